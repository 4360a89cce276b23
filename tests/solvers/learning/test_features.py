"""One algorithm on a table and on linear features, under one timeline."""

import numpy as np
import pytest

import solvers
from solvers.algorithms import ALGORITHMS, unused_settings
from solvers.formats.runs.file import save_run
from solvers.mdp import pair_states
from solvers.runs.timeline import Timeline


@pytest.mark.parametrize("learner", ["q-learning", "sarsa", "expected-sarsa"])
def test_one_feature_for_each_pair_is_a_table(learner):
    problem = solvers.load("pacman-4x4")
    table = solvers.start(problem, learner, textbook=True)
    linear = solvers.start(problem, learner, features=np.eye(len(problem.model.action)))
    table.step(5000), linear.step(5000)
    assert table.round == linear.round > 100
    assert np.array_equal(table.action_values(), linear.action_values())


def heading(problem):
    """Two features whatever the map's size: a constant, and the distance to the food after the move."""
    model, cells = problem.model, problem.layout.cell
    reached = model.successor[np.minimum(model.first_outcome[:-1], len(model.successor) - 1)]
    distance = np.abs(cells[reached] - cells[model.terminal][0]).sum(axis=1)
    return np.column_stack([np.ones(len(distance)), distance / 10])


def open_field(tmp_path):
    (tmp_path / "field.txt").write_text("S" + "." * 9 + "\n" + ("." * 10 + "\n") * 8 + "." * 9 + "G\n")
    return solvers.load(tmp_path / "field.txt", gamma=1, slip=0, step_reward=-1, goal_reward=0)


def test_two_weights_learn_what_takes_a_table_400_entries(tmp_path):
    problem = open_field(tmp_path)
    training = solvers.train(problem, "q-learning", 2000, features=heading(problem), alpha=0.05)
    assert training.run.q.weights == pytest.approx([-1, -10], abs=1e-3)
    assert training.policy_value == -18


def test_the_same_timeline_rewinds_weights(tmp_path):
    problem = open_field(tmp_path)
    timeline = Timeline(solvers.start(problem, "q-learning", features=heading(problem)))
    seen = {}
    for tick in (10, 500, 200_000):
        timeline.seek(tick)
        seen[tick] = timeline.run.q.weights.copy()
    for tick in (500, 200_000, 10):
        timeline.seek(tick)
        assert np.array_equal(timeline.run.q.weights, seen[tick])
    assert not np.array_equal(seen[10], seen[500])
    assert all(len(array) != len(pair_states(problem.model)) for array in timeline.run.memory.values())


@pytest.mark.parametrize("features", [[["words"]], [[1.0]], np.zeros((54, 2)), np.full((54, 2), np.nan)])
def test_bad_features_are_refused(features):
    with pytest.raises(solvers.InputError, match="a row for each of 54 pairs"):
        solvers.start(solvers.load("pacman-4x4"), "q-learning", features=features)


def test_named_features_are_said_to_have_no_effect_on_a_table():
    assert unused_settings(ALGORITHMS["q-learning"], {"features": "classic"}) == (
        "The setting features has no effect on q-learning.",
    )


def test_weights_are_not_saved_as_a_table(tmp_path):
    with pytest.raises(solvers.InputError, match="features"):
        save_run(solvers.start(solvers.load("pacman-4x4"), "sarsa", features=np.eye(54)), tmp_path / "a.run")
