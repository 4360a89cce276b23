"""One moment has one policy and one set of numbers, wherever it is looked at."""

import numpy as np
import pytest

from game.views.world_view import WorldView
from solvers import api
from solvers.exact import evaluate
from solvers.mdp import EXIT, outcomes_of, pair_states, start_value
from solvers.planning import OPTIMISERS, PLANNERS
from solvers.planning.state import EVALUATING_EXACTLY, SEARCHING
from solvers.runs.tables import RUN_TABLES
from solvers.runs.units import NEVER, Unit
from solvers.teaching.questions.answers import answer
from solvers.teaching.questions.question import Question
from tests.game.scenes.plan.test_scene import paused, status, type_into

WORLD = "russell-norvig"
KEEP_A_POLICY = ("policy-iteration", "modified-policy-iteration", "policy-evaluation")


@pytest.fixture
def frames(monkeypatch):
    """Every frame that a board is given, in the window or in a picture."""
    drawn, draw = [], WorldView.draw
    monkeypatch.setattr(
        WorldView, "draw", lambda view, ui, rect, frame: (drawn.append(frame), draw(view, ui, rect, frame))[1]
    )
    return drawn


def one_step_ahead(model, values):
    onward = [
        sum(model.probability[o] * values[model.successor[o]] for o in outcomes_of(model, pair))
        for pair in range(len(model.action))
    ]
    return model.reward + model.gamma * np.array(onward)


def assert_shows(frame, name, tick):
    """The frame has the numbers and policy of a run that nobody watched. Returns that run."""
    run = api.start(api.load(WORLD), name)
    run.step(tick)
    model, arrows = run.problem.model, np.asarray(frame.policy) > 0
    assert np.array_equal(frame.values, run.values()) and np.array_equal(frame.q, run.action_values())
    assert np.array_equal(arrows, run.best_actions()) and arrows[run.policy() > 0].all()
    if name != "q-iteration":
        assert frame.q == pytest.approx(one_step_ahead(model, frame.values))
    if name in KEEP_A_POLICY and not run.done:
        assert np.array_equal(arrows, run.policy() > 0)
    elif name in OPTIMISERS:
        best = np.maximum.reduceat(frame.q, model.first_pair[:-1])[pair_states(model)]
        assert np.array_equal(arrows, frame.q > best - 1e-12)
    return run


@pytest.mark.parametrize("name", PLANNERS)
def test_plan_its_tables_its_questions_and_play_agree(drive, frames, name):
    driver = paused(drive, WORLD, name)
    driver.press("l")
    for tick in (0, 5, 11, 22, 27, 50, 97, NEVER):
        driver.scene.timeline.seek(tick)
        driver.wait(0.1)
        shown, plain = driver.scene.run, assert_shows(frames[-1], name, tick)
        for table in ("values", "q", "policy"):
            assert list(RUN_TABLES[table](shown)) == list(RUN_TABLES[table](plain))
        model = plain.problem.model
        assert [row[-1] for row in RUN_TABLES["q"](shown)][1:] == list(frames[-1].q[model.action != EXIT])
        worth = start_value(model, evaluate(model, plain.policy()))
        assert answer(Question("", ask="greedy-value"), shown.problem, shown).number == worth
        driver.scene.leave()
        assert np.array_equal(driver.app.session.planner_policy[1], plain.policy())


@pytest.mark.parametrize("name", OPTIMISERS)
def test_compare_and_solve_agree(drive, frames, name):
    driver = drive(WORLD, "compare")
    driver.click("Algorithm of pane 2")
    driver.click(PLANNERS[name].title)
    driver.press("r", "l")
    for keys in (".", ".", "u.", "..."):
        driver.press(*keys)
        assert_shows(frames[-1], name, driver.scene.runs.panes[1].timeline.tick)
    for sweeps in (1, 2, 3):
        solved = api.solve(api.load(WORLD), name, sweeps=sweeps)
        run = api.start(solved.problem, name)
        run.step(sweeps, Unit.ROUND)
        assert np.array_equal(solved.best, run.arrows()) and not solved.converged
        assert np.array_equal(solved.values, run.values())


def test_the_window_names_the_exact_steps(drive):
    driver = paused(drive, "frozen-lake-4x4")
    type_into(driver, "Discount γ", "1")
    driver.press("end")
    assert driver.scene.run.stage() == EVALUATING_EXACTLY
    assert "exact evaluation of its policy agrees" in status(driver)
    type_into(driver, "Step reward", "0.1")
    driver.press("r")
    assert not driver.scene.run.values().any()
    driver.press(".")
    assert driver.scene.run.stage() == SEARCHING
    assert status(driver).endswith("states with no finite value")
