"""γ = 1, case by case, with answers worked out on paper."""

import numpy as np
import pytest

from solvers.catalogue import load_world
from solvers.exact import evaluate, solve_exactly, why_not_finite
from solvers.experiments.breakpoints import policy_changes
from solvers.mdp import pairs_of, start_value, uniform_policy
from solvers.problem import build
from solvers.worlds import GridWorld, TrackWorld
from solvers.worlds.graph import GraphWorld, Transition

INF, NAN = np.inf, np.nan


def graph(*lines):
    """Each line is "state action next probability reward"."""
    moves = tuple(Transition(*words[:3], *map(float, words[3:])) for words in map(str.split, lines))
    states = (*dict.fromkeys(move.state for move in moves), "end")
    return build(GraphWorld(states=states, transitions=moves, gamma=1)).model


CASES = {
    "a risk of being trapped": (["a go end .99 5", "a go b .01 5", "b stay b 1 -1"], [-INF, -INF]),
    "a dear safe way": (["a go end .99 5", "a go b .01 5", "a safe end 1 -70", "b stay b 1 -1"], [-70, -INF]),
    "staying beats a costly exit": (["a stay a 1 0", "a leave end 1 -3"], [0]),
    "the prize is taken, though waiting ties": (["a stay a 1 0", "a leave end 1 3"], [3]),
    "a prize on the way to rest": (["a wait a 1 0", "a go b 1 2", "b stay b 1 0", "b go end 1 -1"], [2, 0]),
    "a loop that gains": (["a go b 1 3", "a leave end 1 0", "b back a 1 -2"], [INF, INF]),
    "a loop that loses": (["a go b 1 2", "a leave end 1 0", "b back a 1 -3"], [0, -3]),
    "a loop that breaks even": (
        ["a go b 1 .3", "a leave end 1 1", "b on c 1 -.1", "c on a 1 -.2"],
        [1, 0.7, 0.8],
    ),
    "swinging for ever": (["a go b 1 1", "b back a 1 -1"], [NAN, NAN]),
    "riches or ruin": (["a go b .5 0", "a go c .5 0", "b stay b 1 1", "c stay c 1 -1"], [NAN, INF, -INF]),
}


@pytest.mark.parametrize("name", CASES)
def test_known_values_are_found_and_attained(name):
    lines, expected = CASES[name]
    model = graph(*lines)
    solution = solve_exactly(model)
    np.testing.assert_allclose(solution.values[:-1], expected, atol=1e-12)
    np.testing.assert_allclose(evaluate(model, solution.policy)[:-1], expected, atol=1e-12)
    assert len(solution.notes) == len({str(value) for value in expected if not np.isfinite(value)})


def test_a_tie_between_resting_and_ending_ends():
    model = graph("a stay a 1 0", "a leave end 1 0")
    solution = solve_exactly(model)
    assert solution.best[:2].all()
    assert solution.policy[:2].tolist() == [0, 1]


def test_a_policy_that_takes_an_age_is_evaluated_to_full_precision():
    # Each of 100 steps succeeds half the time, and a failure starts again: 2¹⁰¹ − 2 steps on average.
    names = [*map(str, range(100)), "end"]
    model = graph(*(f"{names[i]} go {to} .5 -1" for i in range(100) for to in (names[i + 1], "0")))
    assert evaluate(model, uniform_policy(model))[0] == pytest.approx(2 - 2.0**101, rel=1e-12)


def test_a_patient_action_wins_by_less_than_rounding_a_step():
    model = graph("a rush end 1 1", "a wait a .9999999999 0", "a wait b 1e-10 0", "b go end 1 1.000001")
    assert solve_exactly(model).values[0] == pytest.approx(1.000001, abs=1e-12)


def test_each_kind_of_endless_value_has_its_sentence():
    model = graph(*CASES["riches or ruin"][0])
    assert list(why_not_finite(model, np.array([INF, 0]))) == ["inf"]
    assert list(why_not_finite(model, np.array([NAN, -INF]), uniform_policy(model))) == ["-inf", "undefined"]


@pytest.mark.parametrize("side", [5, 40])
def test_symmetric_moves_tie_all_along_the_diagonal(side):
    cells = np.zeros((side, side), np.uint8)
    cells[-1, -1] = 1
    problem = build(GridWorld(cells=cells, gamma=1))
    for state in np.diagonal(problem.layout.layer(0))[:-1]:
        assert problem.optimum.best[pairs_of(problem.model, state)].tolist() == [False, False, True, True]


def test_a_large_positive_cycle_is_found_and_followed():
    world = load_world("frozen-lake-8x8", gamma=1, rules={"step_reward": 0.01})
    problem = build(world)
    assert start_value(problem.model, evaluate(problem.model, problem.optimum.policy)) == INF


def test_a_dead_end_is_minus_infinity_when_a_crash_stops_the_car():
    cells = np.array([[0, 0, 2], [0, -1, -1], [1, 0, 0]], np.int8)
    problem = build(TrackWorld(cells=cells).with_rules({"crash": "stop", "directions": "up-right"}))
    stuck = (problem.layout.cell[:, 0] == 2) & (problem.layout.cell[:, 1] > 0)
    assert stuck.any()
    assert ((problem.optimum.values == -INF) == stuck).all()


def test_a_car_whose_pedals_never_work_never_finishes():
    problem = build(load_world("track-small", rules={"noise": 1}))
    assert start_value(problem.model, problem.optimum.values) == -INF


def test_the_slider_marks_are_where_the_policy_changes():
    # Two of the thresholds that Russell and Norvig give for this world.
    world = load_world("russell-norvig")
    changes = policy_changes(world, "step_reward", -2, -0.001)
    for known in (-0.0850, -0.0221):
        assert min(abs(change - known) for change in changes) < 3e-4
    for change in changes:
        before, after = (build(world.with_rules({"step_reward": change + by})) for by in (-3e-4, 3e-4))
        assert (before.optimum.policy != after.optimum.policy).any()


def test_the_mark_for_the_discount_is_where_waiting_starts_to_pay():
    moves = (
        Transition("a", "now", "end", 1, 1),
        Transition("a", "wait", "b", 1, 0),
        Transition("b", "go", "end", 1, 4),
    )
    world = GraphWorld(states=("a", "b", "end"), transitions=moves)
    assert policy_changes(world, "gamma", 0, 1) == pytest.approx([0.25], abs=1e-4)
