"""A world with no model, under the learners and the timeline that serve tables."""

import numpy as np
import pytest

import solvers
from solvers.algorithms import ALGORITHMS
from solvers.formats.runs.file import save_run
from solvers.problem import build
from solvers.rng import make_rng
from solvers.runs.timeline import Timeline
from solvers.worlds.mountain_car import MountainCar
from solvers.worlds.mountain_car.environment import drive

TAKE_FEATURES = ("q-learning", "sarsa", "expected-sarsa")


@pytest.fixture
def car():
    return build(MountainCar())


def bits(run):
    return {path: array.tobytes() for path, array in run.memory.items()}


@pytest.mark.parametrize(
    ("before", "throttle", "after"),
    [
        ((0.0, 0.0), 1, (-0.0015, -0.0015)),  # gravity beats the engine
        ((0.0, 0.01), 0, (0.0075, 0.0075)),
        ((-0.5, 0.0), -1, (-0.501176843, -0.001176843)),  # cos 1.5 = 0.0707372
        ((-1.0, 0.07), 1, (-0.93, 0.07)),  # the top speed
        ((-1.19, -0.05), -1, (-1.2, 0.0)),  # the wall
    ],
)
def test_physics(before, throttle, after):
    assert drive(*before, throttle) == pytest.approx(after, abs=1e-9)


@pytest.mark.parametrize(("swings", "arrives"), [(False, False), (True, True)])
def test_only_a_car_that_swings_gets_up_the_hill(car, swings, arrives):
    env, rng = car.environment(), make_rng(0)
    state = env.reset(rng)
    assert -0.6 <= env.position[state] < -0.4 and env.velocity[state] == 0
    for _ in range(200):
        action = 0 if swings and env.velocity[state] < 0 else 2
        reward, state, _ = env.step(env.pairs(state)[0] + action, rng)
        assert reward == -1
        if env.is_terminal(state):
            break
    assert env.is_terminal(state) == arrives


def test_near_states_share_tiles_and_actions_share_none(car):
    env = car.environment()
    features = car.features(env)

    def tiles(position, velocity, action=0):
        env.position[0], env.velocity[0] = position, velocity
        return {features.entry(action, index)[0] for index in range(features.active)}

    here, width = tiles(-0.5, 0.001), 1.7 / 8
    assert [len(here & tiles(-0.5 + share * width, 0.001)) for share in (0, 0.25, 0.5, 1)] == [8, 6, 4, 0]
    assert not here & tiles(-0.5, 0.001, action=1)
    assert min(tiles(-1.2, -0.07)) == 0 and max(tiles(0.5, 0.07, action=2)) < features.size


@pytest.mark.parametrize("learner", TAKE_FEATURES)
def test_it_is_learned_with_the_default_settings(car, learner):
    steps = solvers.train(car, learner, 500).run.curves().means["steps"]
    assert steps[0] > 500 and 80 < steps[-20:].mean() < 200


def test_a_run_cut_anywhere_gives_the_same_bits(car):
    whole, cut = solvers.start(car, "q-learning"), solvers.start(car, "q-learning")
    for ticks in np.random.default_rng(0).integers(0, 100, 300).tolist():
        cut.step(ticks)
    whole.step(cut.tick)
    assert whole.round > 2 and bits(whole) == bits(cut)


def test_the_timeline_rewinds_it_across_edits(car):
    timeline, seen = Timeline(solvers.start(car, "q-learning")), {}
    edits = {5000: (car, timeline.run.settings.changed(epsilon=0)), 9000: (build(MountainCar(gamma=0.99)),)}
    for tick in (7, 5000, 5001, 9000, 40_000):
        timeline.seek(tick)
        if tick in edits:
            timeline.edit(*edits[tick])
        seen[tick] = bits(timeline.run)
    for tick in (5001, 7, 40_000, 5000, 9000):
        timeline.seek(tick)
        assert bits(timeline.run) == seen[tick]
    assert timeline.history_size > 0


def test_new_settings_leave_the_car_and_the_weights_as_they_are(car):
    run = solvers.start(car, "q-learning")
    run.step(101)
    edited = run.edited(car, run.settings.changed(epsilon=0.5))
    assert edited.agent["steps"] == 101 and edited.agent["state"] == run.agent["state"]
    assert np.array_equal(edited.env.position, run.env.position)
    assert np.array_equal(edited.q.weights, run.q.weights) and run.q.weights.any()


@pytest.mark.parametrize("name", sorted(ALGORITHMS.keys() - TAKE_FEATURES - {"approximate-q"}))
def test_an_algorithm_that_needs_a_table_refuses_with_the_cause(car, name):
    with pytest.raises(solvers.InputError, match="no model, because its states cannot be listed"):
        solvers.start(car, name)


def test_it_has_no_exact_answer_and_cannot_be_saved(car, tmp_path):
    with pytest.raises(solvers.InputError, match="no model"):
        solvers.solve(car)
    with pytest.raises(solvers.InputError, match="features"):
        save_run(solvers.start(car, "q-learning"), tmp_path / "car.run")
    assert not list(tmp_path.iterdir())
