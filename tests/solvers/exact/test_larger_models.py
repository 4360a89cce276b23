"""Models big enough for the fast graph, against SciPy's sparse solver."""

from dataclasses import replace

import numpy as np
import pytest
from scipy import sparse
from scipy.sparse.linalg import spsolve

from benchmarks.models import city, random_graph, random_grid, scattered_grid
from solvers.catalogue import load_world
from solvers.exact import (
    evaluate,
    evaluate_starts,
    expected_visits,
    iteration,
    optimum,
    ordering,
    solve_exactly,
)
from solvers.exact.certificate import certify
from solvers.exact.chain import follow
from solvers.exact.iteration import by_gauss_seidel, by_krylov, by_ordered_sweeps
from solvers.exact.lookahead import action_values
from solvers.exact.mixing import sweep_and_shift
from solvers.exact.reachability import Reachability
from solvers.mdp import NOWHERE, pair_states, pairs_of, state_count, uniform_policy
from solvers.problem import build
from solvers.worlds.racetrack import COAST, FINISH, START, TrackWorld

CHASE = np.array([[0, 0, 0, 1], [1, 3, 0, 0], [0, 0, 2, 1]], np.uint8)
MODELS = {
    "random grid": lambda gamma: build(random_grid(30, 4, gamma)).model,
    "scattered": lambda gamma: build(scattered_grid(30, 1, gamma).with_rules({"reward_on": "entry"})).model,
    "icy city": lambda gamma: build(city(40, 2, gamma).with_rules({"slip": 2 / 3})).model,
    "always slips": lambda gamma: build(city(30, 3, gamma).with_rules({"slip": 1})).model,
    "noisy track": lambda gamma: build(load_world("track-small", gamma=gamma, rules={"noise": 0.2})).model,
    "chase": lambda gamma: (
        build(replace(random_grid(4, 0, gamma), cells=CHASE).with_rules({"mode": "chase"})).model
    ),
    "dense graph": lambda gamma: random_graph(60, 3, 37, 1, min(gamma, 0.99)),
    "sparse graph": lambda gamma: random_graph(400, 3, 3, 1, min(gamma, 0.99)),
}


def discounted_moves(model):
    discount = np.where(pair_states(model) == model.restart, 1.0, model.gamma)
    shape = (len(model.action), state_count(model))
    moves = sparse.csr_array((model.probability, model.successor, model.first_outcome), shape, copy=True)
    return sparse.diags_array(discount) @ moves


def equations(model, policy):
    choose = sparse.csr_array((policy, (pair_states(model), np.arange(len(policy)))))
    return sparse.eye_array(state_count(model)) - choose @ discounted_moves(model), choose @ model.reward


def linear_solve(model, policy, among):
    system, reward = equations(model, policy)
    values = np.full(len(among), -np.inf)
    values[among] = spsolve(system.tocsr()[among][:, among].tocsc(), reward[among])
    return values


def finish(method):
    return next(answer for answer in method if answer is not None)


def true_optimum(model):
    """The values of our policy by a linear solve, after a check that no action improves on them."""
    solution = solve_exactly(model, 1e-12)
    finite = np.isfinite(solution.values)
    values = linear_solve(model, solution.policy, finite)
    q = model.reward + discounted_moves(model) @ values
    np.testing.assert_allclose(np.maximum.reduceat(q, model.first_pair[:-1]), values, rtol=1e-12, atol=1e-12)
    return values


@pytest.mark.parametrize("gamma", [0, 0.9, 0.99, 0.999999, 1])
@pytest.mark.parametrize("name", MODELS)
def test_values_and_policy_are_within_the_tolerance(name, gamma):
    model = MODELS[name](gamma)
    truth = true_optimum(model)
    for tolerance in (1e-2, 1e-6, 1e-9):
        solution = solve_exactly(model, tolerance)
        np.testing.assert_allclose(solution.values, truth, rtol=1e-9 * (gamma > 0.99), atol=tolerance)
        attained = linear_solve(model, solution.policy, np.isfinite(truth))
        np.testing.assert_allclose(attained, truth, rtol=1e-9, atol=2 * tolerance)


@pytest.mark.parametrize("name", [name for name in MODELS if name not in ("always slips", "chase")])
@pytest.mark.parametrize("gamma", [0.99, 1])
def test_ordinary_models_need_no_linear_solve(name, gamma, monkeypatch):
    monkeypatch.delattr(optimum, "improve")
    assert np.isfinite(solve_exactly(MODELS[name](gamma), 1e-6).values).any()


@pytest.mark.parametrize("seed", range(3))
def test_a_graph_with_two_outcomes_an_action_settles_by_shifting(seed):
    """Its residual stays put for several rounds, while the policy takes shape."""
    model = random_graph(3000, 4, 2, seed)
    values, settled = sweep_and_shift(model, 1e-8)
    backed_up = (model.reward + discounted_moves(model) @ values).reshape(-1, 4).max(axis=1)
    assert settled and np.abs(backed_up - values).max() <= 1.01e-8


@pytest.mark.parametrize("gamma", [0.99, 1])
def test_the_certificate_refuses_values_that_are_off(gamma):
    model = MODELS["noisy track"](gamma)
    assert model.restart != NOWHERE
    truth = true_optimum(model)
    for error, accepted in [(1e-11, True), (1.1e-6, False), (-1.1e-6, False)]:
        values = truth + error * truth / truth.min()  # spread thinly over the whole episode
        assert (certify(model, values, action_values(model, values), 1e-6) is not None) == accepted


@pytest.mark.parametrize("name", MODELS)
def test_every_way_of_evaluating_agrees(name):
    model = MODELS[name](0.95)
    policy, everywhere = uniform_policy(model), np.ones(state_count(model), bool)
    truth = linear_solve(model, policy, everywhere)
    chain = follow(model, policy, np.arange(len(truth)))

    for values in (evaluate(model, policy), finish(by_gauss_seidel(chain)), finish(by_krylov(chain))):
        np.testing.assert_allclose(values, truth, atol=1e-10)
    arrivals = np.bincount(model.starts, minlength=len(truth)) / len(model.starts)
    visits = spsolve(equations(model, policy)[0].T.tocsc(), arrivals)
    for found in (expected_visits(model, policy), finish(by_krylov(chain, arrivals))):
        np.testing.assert_allclose(found, visits, atol=1e-5)


@pytest.mark.parametrize("gamma", [0.5, 0.99, 0.999999, 1])
@pytest.mark.parametrize("reward_on", ["state", "entry"])
def test_sliding_values_a_policy_to_eleven_places(gamma, reward_on):
    model = build(city(40, 5, gamma).with_rules({"reward_on": reward_on})).model
    solution = solve_exactly(model)
    policy, finite = 0.8 * solution.policy + 0.2 * uniform_policy(model), np.isfinite(solution.values)
    chain = follow(model, policy, model.starts)
    truth = linear_solve(model, policy, finite)[chain.states]
    np.testing.assert_allclose(by_ordered_sweeps(chain, gamma), truth, rtol=0, atol=2e-11)


@pytest.mark.parametrize("gamma", [0.99, 1])
def test_sliding_gives_no_answer_that_it_cannot_prove(gamma, monkeypatch):
    model = build(city(40, 5, gamma)).model
    chain = follow(model, solve_exactly(model).policy, model.starts)
    swept = iteration.Sweeper.values
    monkeypatch.setattr(iteration.Sweeper, "values", lambda sweeper: swept(sweeper) + 1e-9)
    assert by_ordered_sweeps(chain, gamma) is None


def test_a_map_full_of_food_is_swept_in_strips_to_the_same_values(monkeypatch):
    model = build(scattered_grid(80, 2)).model
    everywhere = np.ones(state_count(model), bool)
    rings, truth = ordering.flow_order(Reachability(model), everywhere), true_optimum(model)
    monkeypatch.setattr(ordering, "_CACHED", 1000)
    monkeypatch.setattr(ordering, "_STRIP", 1000)
    strips = ordering.flow_order(Reachability(model), everywhere)
    assert sorted(strips) == sorted(rings) and list(strips) != list(rings)
    np.testing.assert_allclose(solve_exactly(model).values, truth, rtol=0, atol=1e-9)


def test_a_hopeless_driver_on_a_tangled_track_still_gets_a_value():
    cells = np.zeros((5, 90), np.int8)
    cells[:, 0], cells[:, -1] = START, FINISH
    model = build(TrackWorld(cells=cells).with_rules({"directions": "any"})).model
    policy = uniform_policy(model)
    values = evaluate(model, policy)
    system, reward = equations(model, policy)
    assert values[model.starts].max() < -1e5
    np.testing.assert_allclose(system @ values, reward, atol=1e-12 * -values.min())
    np.testing.assert_allclose(evaluate_starts(model, policy), values[model.starts], rtol=1e-11)

    parked = model.starts[0]
    policy[pairs_of(model, parked)] = model.action[pairs_of(model, parked)] == COAST
    assert (evaluate_starts(model, policy) == -np.inf).all()
