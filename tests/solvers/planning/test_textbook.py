"""Sweeps that can be checked against a book or by hand."""

import numpy as np
import pytest

from solvers.catalogue import load_world
from solvers.exact import evaluate
from solvers.mdp import pairs_of
from solvers.planning import PLANNERS
from solvers.planning.state import EVALUATING, IMPROVING, POINTING
from solvers.problem import build
from solvers.runs.clock import Limit
from solvers.runs.units import Unit
from solvers.worlds import GraphWorld, GridWorld
from solvers.worlds.graph import Transition


def start(name, world, rules=None, **settings):
    world = load_world(world) if isinstance(world, str) else world
    return PLANNERS[name](build(world.with_rules(rules or {})), **settings)


def to_the_end(run):
    run.advance(Limit(round=100_000))
    assert run.done
    return run


@pytest.mark.parametrize("name", ["value-iteration", "q-iteration"])
@pytest.mark.parametrize(
    "sweeps, top_row", [(0, [0, 0, 0, 0]), (2, [0, 0, 0.72, 1]), (3, [0, 0.5184, 0.7848, 1])]
)
def test_the_first_sweeps_of_the_book_grid(name, sweeps, top_row):
    assert to_the_end(start(name, "berkeley-book", sweeps=sweeps)).values()[:4] == pytest.approx(top_row)


def test_evaluating_the_uniform_policy_follows_sutton_and_barto():
    run = start("policy-evaluation", "corners-4x4")
    run.step(2, Unit.ROUND)
    assert list(run.values()[:4]) == [0, -1.75, -2, -2]
    run.step(8, Unit.ROUND)
    assert run.values()[:4] == pytest.approx([0, -6.1, -8.4, -9.0], abs=0.05)
    assert to_the_end(run).values()[:4] == pytest.approx([0, -14, -20, -22], abs=1e-6)


def test_in_place_reads_the_newest_values():
    world = GridWorld(cells=np.array([[1, 0, 0]], np.uint8)).with_rules({"slip": 0, "step_reward": 0})
    assert to_the_end(start("in-place", world, sweeps=1)).values() == pytest.approx([10, 9, 8.1])
    assert to_the_end(start("value-iteration", world, sweeps=1)).values() == pytest.approx([10, 0, 0])


def test_a_count_of_sweeps_stays_finite_where_the_limit_is_not():
    paying = {"gamma": 1, "step_reward": 0.1, "slip": 0}
    assert to_the_end(start("value-iteration", "pacman-4x4", paying, sweeps=5)).values()[0] == pytest.approx(
        0.5
    )
    assert to_the_end(start("value-iteration", "pacman-4x4", paying)).values()[0] == np.inf


def test_a_free_loop_does_not_keep_a_wrong_value():
    # Two sweeps see the +1 before the −2 that follows, and waiting then holds on to it for ever.
    moves = [("a", "wait", "a", 0), ("a", "go", "b", 1), ("b", "go", "end", -2)]
    transitions = tuple(Transition(state, action, to, 1, reward) for state, action, to, reward in moves)
    world = GraphWorld(states=("a", "b", "end"), transitions=transitions, gamma=1)
    assert to_the_end(start("value-iteration", world, sweeps=50)).values()[0] == 1
    run = to_the_end(start("value-iteration", world))
    assert list(run.values()) == [0, -2, 0]
    assert "stall" in run.notes()[0]


def test_policy_iteration_points_toward_a_terminal_then_takes_turns():
    run, stages = start("policy-iteration", "cliff"), []
    assert np.isinf(evaluate(run.problem.model, run.policy())).any()
    while not run.done:
        run.step(1, Unit.PHASE)
        stages.append(run.stage())
        assert np.isfinite(evaluate(run.problem.model, run.policy())).all()
    assert stages == [POINTING, *[EVALUATING, IMPROVING] * (len(stages) // 2)]


@pytest.mark.parametrize("gamma", [0.9, 1])
@pytest.mark.parametrize("seed", range(4))
def test_policy_iteration_only_ever_improves_among_ties(gamma, seed):
    cells = np.zeros((7, 7), np.uint8)
    cells[6, 6] = 1
    run = start(
        "policy-iteration", GridWorld(cells=cells, gamma=gamma), {"slip": 0.2 * (seed % 2)}, seed=seed
    )
    worth = evaluate(run.problem.model, run.policy())
    while not run.done:
        before, worth_before = run.policy(), worth
        run.step(1, Unit.PHASE)
        worth = evaluate(run.problem.model, run.policy())
        if run.stage() == IMPROVING and not run.done and (run.policy() != before).any():
            assert (worth >= worth_before - 1e-9).all() and (worth > worth_before + 1e-9).any()
    assert list(run.best_actions()[pairs_of(run.problem.model, 0)]) == [False, False, True, True]


def test_prioritized_sweeping_takes_the_largest_error_first():
    run = start("prioritized-sweeping", "frozen-lake-8x8")
    firsts = run.problem.model.first_pair[:-1]
    for _ in range(300):
        errors = np.abs(np.maximum.reduceat(run.action_values(), firsts) - run.values())
        run.step()
        assert errors[run.last_state()] == errors.max()


def test_the_policy_settles_before_the_values():
    problem = build(load_world("pacman-4x4"))
    run = to_the_end(PLANNERS["value-iteration"](problem, reference=problem.optimum.values))
    settled = run.state.progress["policy_changed"][0]
    again = type(run)(problem, run.settings)
    again.step(settled - 1, Unit.ROUND)
    assert (again.arrows() != problem.optimum.best).any()
    again.step(1, Unit.ROUND)
    assert (again.arrows() == problem.optimum.best).all() and settled < run.round
