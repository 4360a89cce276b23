"""A large world's planner runs in a worker. Here every world counts as large."""

from dataclasses import replace
from threading import Event

import numpy as np
import pytest

from game.scenes.plan import reading, runner
from solvers.planning import PLANNERS, Planner
from solvers.runs.units import Unit
from solvers.worlds import grid
from tests.driver import key_events


@pytest.fixture
def driver(drive, monkeypatch):
    monkeypatch.setattr(runner, "_MOST_OUTCOMES_ON_THE_SPOT", 0)
    monkeypatch.setattr(reading, "_MOST_PAIRS_ON_DEMAND", 0)
    driver = drive("pacman-4x4", "plan")
    driver.press("r")
    return driver


def hold_up(monkeypatch, method):
    """Make a method of planners wait until the event is set."""
    go_on, original = Event(), getattr(Planner, method)

    def waiting(*arguments):
        assert go_on.wait(60), "a frame waited for it"
        return original(*arguments)

    monkeypatch.setattr(Planner, method, waiting)
    return go_on


def frames(driver):
    for _ in range(3):
        driver.app.frame(driver.surface, 1 / 60)


def test_frames_go_on_during_a_long_tick_and_the_last_order_is_obeyed(driver, monkeypatch):
    go_on, scene = hold_up(monkeypatch, "advance"), driver.scene
    for tick in (100, 70, 40):
        scene.playback.go_to(tick)
        frames(driver)
        assert driver.app.shown_scene is scene and scene.playback.seeking and scene.inspector.run.tick == 0
    go_on.set()
    driver.settle()
    plain = PLANNERS["value-iteration"](scene.run.problem)
    plain.step(40)
    assert scene.inspector.run.tick == 40
    assert np.array_equal(scene.layers.shading.values, plain.values())


def test_no_wall_is_lost_while_the_worker_carries_the_run_over(driver, monkeypatch):
    driver.press(".", ".")
    go_on, scene = hold_up(monkeypatch, "carry_over"), driver.scene
    for column in (1, 2, 3):
        world = scene.editable_world()
        cells = world.cells.copy()
        cells[0, column] = grid.WALL
        scene.change_world(replace(world, cells=cells))
        while scene.session.solving or scene.session.problem.world is not scene.session.world:
            frames(driver)
        frames(driver)
    assert scene.runner.editing
    go_on.set()
    driver.settle()
    assert list(scene.world.cells[0]) == [grid.EMPTY, *[grid.WALL] * 3]
    assert scene.run.round == 2


def test_a_layer_appears_once_the_worker_has_its_numbers(driver, monkeypatch):
    driver.press(".", ".")
    go_on, layers = hold_up(monkeypatch, "action_values"), driver.scene.layers
    layers.name = "q"
    frames(driver)
    assert layers.shading.q is None and layers.has_arrows
    go_on.set()
    driver.settle()
    assert np.array_equal(layers.shading.q, driver.scene.run.action_values())


def test_a_new_planner_is_set_up_behind_the_waiting_screen(driver, monkeypatch):
    go_on = hold_up(monkeypatch, "set_up")
    driver.scene.choose("in-place")
    frames(driver)
    assert driver.app.shown_scene is None and driver.app.working
    go_on.set()
    driver.settle()
    assert driver.app.shown_scene.inspector.run.name == "in-place"


def test_steps_and_a_step_back_land_on_whole_phases(driver):
    driver.scene.choose("policy-iteration")
    driver.settle()
    driver.press("r")
    for key, phase in zip("...,,", (1, 2, 3, 2, 1), strict=True):
        driver.app.post(key_events(key))
        frames(driver)
        while driver.scene.playback.seeking:
            frames(driver)
        plain = PLANNERS["policy-iteration"](driver.scene.problem_on_screen)
        plain.step(phase, Unit.PHASE)
        assert driver.scene.inspector.run.tick == plain.tick


def test_settings_and_the_planner_change_during_a_long_tick(driver, monkeypatch):
    scene = driver.scene
    scene.choose("modified-policy-iteration")
    driver.settle()
    go_on = hold_up(monkeypatch, "advance")
    scene.playback.go_to(40)
    frames(driver)
    scene.tune(tolerance=0.01)
    scene.tune(evaluation_sweeps=2)
    frames(driver)
    go_on.set()
    driver.settle()
    assert (scene.run.settings.tolerance, scene.run.settings.evaluation_sweeps) == (0.01, 2)
    driver.press("r")
    go_on.clear()
    scene.playback.go_to(40)
    frames(driver)
    scene.choose("in-place")
    frames(driver)
    go_on.set()
    driver.settle()
    assert (scene.run.name, scene.run.settings.tolerance) == ("in-place", 0.01)
