from dataclasses import replace

import numpy as np
import pytest

from solvers.catalogue import load_world
from solvers.errors import InputError
from solvers.exact import markov
from solvers.mdp import uniform_policy
from solvers.problem import build


def test_the_matrix_mixes_actions_by_the_policy():
    model = build(load_world("three-states")).model
    expected = [[2.5 / 3, 0.5 / 3, 0], [0, 0.5, 0.5], [0.8, 0.1, 0.1]]
    assert np.allclose(markov.transition_matrix(model, uniform_policy(model)), expected)


@pytest.mark.parametrize("seed", range(10))
def test_the_limit_is_the_eigenvector_for_one(seed):
    matrix = np.random.default_rng(seed).dirichlet(np.full(6, 0.3), 6)
    sizes, vectors = np.linalg.eig(matrix.T)
    wanted = vectors[:, np.argmax(sizes.real)].real
    shares, period = markov.long_run(matrix, np.eye(6)[0])
    assert period == 1 and np.allclose(shares, wanted / wanted.sum())


def test_a_gambler_is_ruined_in_proportion():
    matrix = (np.eye(5, k=1) + np.eye(5, k=-1)) / 2
    matrix[[0, 4]] = np.eye(5)[[0, 4]]
    assert np.allclose(markov.after(matrix, np.eye(5)[1], 2), [0.5, 0.25, 0, 0.25, 0])
    shares, period = markov.long_run(matrix, np.eye(5)[1])
    assert period == 1 and np.allclose(shares, [0.75, 0, 0, 0, 0.25])


def test_cycles_are_found_from_the_distribution_not_the_matrix():
    matrix = np.eye(5)[[1, 0, 3, 4, 2]]  # a loop of two beside a loop of three
    assert markov.long_run(matrix, np.eye(5)[2]).period == 3
    assert markov.long_run(matrix, np.array([0.5, 0.5, 0, 0, 0])).period == 1
    shares, period = markov.long_run(matrix, np.array([0.4, 0, 0.6, 0, 0]))
    assert period == 6 and np.allclose(shares, 0.2)


def test_a_slow_leak_is_followed_to_its_end():
    assert np.allclose(markov.long_run(np.array([[1 - 1e-12, 1e-12], [0, 1]]), np.eye(2)[0]).shares, [0, 1])


def test_a_terminal_keeps_its_probability_and_a_large_world_is_refused():
    model = build(load_world("exam-week")).model
    assert (markov.transition_matrix(model, uniform_policy(model)).diagonal()[model.terminal] == 1).all()
    model = build(load_world("mine-robot")).model
    with pytest.raises(InputError, match="up to 200 states"):
        markov.transition_matrix(model, uniform_policy(model))


def test_the_chain_tab_steps_and_starts_from_a_clicked_row(drive):
    app = drive("weather-chain", "plan")
    app.click("Chain")
    app.press("r", ".")
    app.wait(1)
    assert np.allclose(app.scene.chain.frame(0).values, [0.7, 0.3, 0])
    app.click("Start from rainy")
    app.press(".", ".")
    app.wait(1)
    assert np.allclose(app.scene.chain.frame(0).values, [0.33, 0.3, 0.37])
    app.press(",")
    assert np.allclose(app.scene.chain.frame(0).values, [0.2, 0.3, 0.5])


def test_the_chains_start_keeps_its_state_when_the_states_are_renumbered(drive):
    app = drive("three-states", "plan")
    app.click("Chain")
    app.click("Start from s1")
    app.scene.change_world(replace(app.scene.world, states=("s1", "s2", "s0")))
    app.settle()
    assert app.scene.world.states[0] == "s1"
    assert app.scene.view_state()["chain_start"] == "s1"
