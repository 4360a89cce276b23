"""What every learner in the registry must do."""

from dataclasses import replace
from functools import cache

import numpy as np
import pytest
from pytest import approx

import solvers
from solvers.catalogue import load_world
from solvers.learning import LEARNERS, MODEL_LEARNERS
from solvers.learning.diagnosis import diagnose
from solvers.learning.state import STEERED, TRUNCATED
from solvers.mdp import pair_states, pairs_of, start_value
from solvers.problem import build
from solvers.runs.clock import NO_ACTION
from solvers.runs.units import Unit
from solvers.worlds import GraphWorld
from solvers.worlds.graph import Transition
from solvers.worlds.grid import ACTIONS, WALL

every_learner = pytest.mark.parametrize("learner", MODEL_LEARNERS.values(), ids=MODEL_LEARNERS)
learners_of_q = pytest.mark.parametrize("learner", LEARNERS.values(), ids=LEARNERS)

WORLDS = ["pacman-4x4", "three-states", "mine-robot", "track-small"]


@cache
def builtin(name):
    return build(load_world(name))


def corridor(gamma=0.5):
    moves = (
        Transition("a", "go", "b", 1, 1),
        Transition("b", "go", "c", 1, 2),
        Transition("c", "go", "end", 1, 8),
    )
    return build(GraphWorld(states=("a", "b", "c", "end"), transitions=moves, gamma=gamma))


def steer(run, action):
    run.clock["steer"] = ACTIONS.index(action)
    run.step()


@pytest.mark.parametrize("world", WORLDS)
@every_learner
def test_one_long_call_equals_many_short_ones(learner, world):
    at_once, by_steps = (learner(builtin(world), seed=5, max_steps=150) for _ in range(2))
    at_once.step(700)
    for _ in range(700):
        by_steps.step()
    assert at_once.tick == 700 and not at_once.done
    for one, other in zip(at_once.memory.values(), by_steps.memory.values(), strict=True):
        assert np.array_equal(one, other)


@pytest.mark.parametrize("world", WORLDS)
@learners_of_q
def test_hands_over_a_policy_that_is_greedy_in_its_table(learner, world):
    run = learner(builtin(world), max_steps=2000)
    run.step(50, Unit.ROUND)
    states, policy = pair_states(run.problem.model), run.policy()
    assert run.round == 50
    assert np.bincount(states, policy) == approx(1)
    chosen = (policy > 0) & (run.problem.model.action >= 0)
    assert np.array_equal(run.action_values()[chosen], run.values()[states][chosen])


@learners_of_q
def test_learns_the_discounted_return(learner):
    run = learner(corridor(), alpha=0.5, step_floor=0.5, kappa=0)
    run.step(600, Unit.ROUND)
    assert run.values() == approx([4, 6, 8, 0])
    assert run.curves().means["return"] == approx(4)
    assert run.curves().means["steps"] == approx(3)


@pytest.mark.parametrize("rules", [{}, {"reward_on": "entry"}, {"terminal": "repeat"}])
@learners_of_q
def test_approaches_the_planners_value_under_each_convention(learner, rules):
    problem = build(load_world("pacman-4x4", rules={"slip": 0, **rules}))
    run = learner(problem, episodes=20_000, alpha=0.2, epsilon=0.5, final_epsilon=0, step_floor=0.05)
    run.step(25_000, Unit.ROUND)
    optimum = start_value(problem.model, problem.optimum.values)
    assert start_value(problem.model, run.values()) == approx(optimum, rel=1e-3)
    assert run.curves().means["return"][-1] == approx(optimum, rel=1e-3)


@learners_of_q
def test_a_cut_is_not_a_terminal(learner):
    if learner.name == "mc-exploring-starts":
        pytest.skip("It also starts next to the end. test_control.py has its cut episodes.")
    run = learner(corridor(), alpha=1, max_steps=2, initial_q=20, textbook=True)
    run.step(200, Unit.ROUND)
    assert run.recent_steps(1)["end"] == TRUNCATED
    assert run.values()[1] == (2 + 0.5 * 20 if learner.bootstraps else 20)
    assert any("cut at 2 steps" in each for each in diagnose(run))


@learners_of_q
def test_learns_in_a_world_with_no_end(learner):
    world = GraphWorld(states=("a",), transitions=(Transition("a", "stay", "a", 1, 1),), gamma=0.5)
    run = learner(build(world), textbook=True)
    run.step(5, Unit.ROUND)
    assert run.tick == 5000
    assert run.values()[0] == approx(2, abs=0.01)
    assert any("truncated" in each for each in diagnose(run)) != learner.bootstraps


@learners_of_q
def test_a_person_can_steer_and_it_learns_from_their_moves(learner):
    problem = build(load_world("pacman-4x4", rules={"slip": 0}))
    run = learner(problem, alpha=1, epsilon=0, initial_q=-50)
    route = ["right"] * 3 + ["down"] * 3
    for action in route * 40:
        steer(run, action)
    steps = run.recent_steps(6)
    assert [ACTIONS[action] for action in problem.model.action[steps["pair"]]] == route
    assert (steps["why"] == STEERED).all() and run.clock["steer"] == NO_ACTION
    assert run.values()[0] == approx(10 * 0.85**6 - 0.1 * (1 - 0.85**6) / 0.15, abs=1e-3)


@learners_of_q
def test_values_and_agent_carry_over_an_edit(learner):
    run = learner(builtin("pacman-4x4"))
    run.step(300, Unit.ROUND)
    steer(run, "down")
    cells = run.problem.world.cells.copy()
    cells[0, 2] = WALL
    edited = run.edited(build(replace(run.problem.world, cells=cells)), run.settings)
    old, new = (each.problem.layout.layer(0) for each in (run, edited))
    assert np.array_equal(edited.values()[new[cells != WALL]], run.values()[old[cells != WALL]])
    assert new[old == run.agent["state"]] == edited.agent["state"]
    assert len(edited.recent_steps()) == 0
    edited.step(500)
    assert all(
        step["pair"] in pairs_of(edited.problem.model, step["state"]) for step in edited.recent_steps()
    )


@every_learner
def test_a_change_of_settings_does_not_depend_on_the_model_being_rebuilt(learner):
    run = learner(builtin("pacman-4x4"))
    run.step(203)
    kept, rebuilt = (
        run.edited(each, run.settings.changed(epsilon=0.3))
        for each in (run.problem, build(run.problem.world))
    )
    kept.step(300), rebuilt.step(300)
    assert np.array_equal(kept.action_values(), rebuilt.action_values())


@learners_of_q
def test_follows_a_change_in_the_rewards(learner):
    run = learner(corridor(), kappa=0)
    run.step(3000, Unit.ROUND)
    edited = run.edited(corridor(gamma=1), run.settings)
    edited.step(1000, Unit.ROUND)
    assert edited.values() == approx([11, 10, 8, 0])


@every_learner
def test_a_terminal_start_leaves_nothing_to_learn(learner):
    over = build(GraphWorld(states=("only",), transitions=()))
    for run in (learner(over), learner(corridor()).edited(over, learner.settings_type()())):
        run.step(5, Unit.ROUND)
        assert run.done and run.tick == 0
        assert any("start is a terminal" in each for each in diagnose(run))


@every_learner
def test_describes_itself(learner):
    assert learner.title and len(learner.pseudocode) > 3
    assert "+=" in (line := learner.pseudocode[learner.update_line]) or "update" in line
    assert set(learner.sliders) <= set(learner.catalogue())


@every_learner
def test_the_textbook_switch_leaves_no_aid(learner):
    for world in WORLDS:
        assert learner(builtin(world)).aids() and not learner(builtin(world), textbook=True).aids()


@every_learner
def test_going_on_learns_as_much_as_one_long_run(learner):
    lake = builtin("frozen-lake-8x8")
    resumed, straight = solvers.train(lake, learner.name, 200), solvers.train(lake, learner.name, 2200)
    assert np.array_equal(solvers.resume(resumed.run, 2000).run.action_values(), straight.run.action_values())


def test_prefetching_changes_nothing_that_is_learned_or_saved(monkeypatch):
    noisy = solvers.load("track-small", noise=0.1)
    plain = solvers.start(noisy, "q-learning")
    monkeypatch.setattr("solvers.environments.tabular._FITS_IN_CACHE", 0)
    prefetching = solvers.start(noisy, "q-learning")
    assert len(prefetching.env.outcomes_from) and not len(plain.env.outcomes_from)
    for run in (plain, prefetching):
        run.step(50_000)
    assert plain.memory.keys() == prefetching.memory.keys()
    assert all(np.array_equal(array, prefetching.memory[path]) for path, array in plain.memory.items())
