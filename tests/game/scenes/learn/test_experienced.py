"""Learn on the bandit and the mountain car, by real events."""

import math

import numpy as np
import pytest

from game.scenes import SCENES
from game.scenes.board_area import BOARD
from game.ui.figures import figure
from solvers.catalogue import load_world
from solvers.errors import InputError
from solvers.formats.runs.file import save_run


def at(driver, tick, learner=None):
    if learner:
        driver.click("Learner")
        driver.click(learner)
    driver.scene.playback.go_to(tick)
    driver.wait(0.1)
    return driver.scene.run


@pytest.mark.parametrize(
    ("name", "rules"), [("bandit", {}), ("bandit", {"new_arms": True, "arms": 50}), ("mountain-car", {})]
)
def test_no_tab_is_blank_and_edit_has_the_rules(drive, words, name, rules):
    world = load_world(name, rules=rules)
    driver = drive(world, "edit", size=(1024, 640))
    assert {rule.label for rule in world.rules.catalogue().values()} <= set(driver.names())
    for tab in SCENES:
        driver.click(f"tab/{tab}")
        driver.wait(0.2)
        assert driver.app.scene_name == tab and not driver.app.dialogs and driver.visible(), tab
        assert driver.app.shown_scene or tab in ("plan", "race")


def test_a_pull_is_explained_and_taken_back(drive, words):
    driver = drive("bandit", "learn")
    run = at(driver, 30)
    steps = run.recent_steps()
    arm, before = steps["pair"][-1], words(driver)
    paid = steps["reward"][steps["pair"] == arm]
    assert f"Pulled arm {arm + 1}" in before and f"1/{len(paid)} × " in before
    assert figure(paid.mean(), 3) in before
    driver.press(".", ".", ",", ",")
    driver.wait(0.5)
    assert figure(paid.mean(), 3) in words(driver) and driver.scene.run.tick == 30


def test_a_click_on_an_arm_explains_its_bound(drive, words):
    driver = drive("bandit", "learn", simple=True)
    count = np.count_nonzero(at(driver, 40, "Upper confidence bound").recent_steps()["pair"] == 9)
    driver.click(BOARD, 0.98)
    shown = words(driver)
    assert f"2 × √(ln 41 / {count})" in shown and figure(2 * math.sqrt(math.log(41) / count)) in shown
    assert driver.scene.view_state()["spot"] == [10]
    with pytest.raises(InputError, match="no spot"):
        driver.scene.set_view_state({"spot": [11]})


def test_digits_pull_arms_only_at_the_wheel(drive, words):
    driver = drive("bandit", "learn")
    at(driver, 0, "Gradient bandit")
    driver.press("k", "3")
    assert driver.scene.run.counts().tolist() == np.eye(10)[2].tolist()
    assert "(1 − 0.10)" in words(driver)
    driver.press("k", "2")
    assert driver.app.scene_name == "play"


def test_a_learner_of_tables_gives_way_when_the_model_goes(drive):
    driver = drive("bandit", "learn")
    driver.scene.choose("q-learning")
    assert at(driver, 20).name == "q-learning"
    driver.click("Rules")
    driver.click("New arms each run")
    driver.wait(0.2)
    assert driver.scene.run.name == "epsilon-greedy" and not driver.scene.run.problem.has_model


def test_a_click_on_the_map_adds_up_the_tiles(drive, words):
    driver = drive("mountain-car", "learn")
    at(driver, 5000)
    driver.click(BOARD, 0.8)
    shown = words(driver).replace("−", "-").replace("▸", "").split("\n")
    rows = [shown[(place := shown.index(f"tiling {n}")) + 1 : place + 4] for n in range(1, 9)]
    sums = np.array(shown[shown.index("sum: Q") + 1 :][:3], float)
    assert np.array(rows, float).sum(axis=0) == pytest.approx(sums, abs=0.05) and sums.max() < -5
    assert driver.scene.spot == pytest.approx((-0.3, 0), abs=0.1)


def test_the_cars_first_update_and_a_steered_one(drive, words):
    driver = drive("mountain-car", "learn")
    at(driver, 0)
    driver.press("right", "right")
    shown = words(driver)
    assert "forward (one move behind you)" in shown and "0.00 + 8 tiles × (−0.063)" in shown
    assert "−0.50" in shown


def test_the_car_is_resumed_and_its_weights_outlast_an_edit(drive, words, tmp_path):
    driver = drive("mountain-car", "learn")
    save_run(run := at(driver, 30_000), tmp_path / "car.run")
    driver = drive()
    driver.drop(tmp_path / "car.run")
    assert driver.scene.run.tick == 30_000 and "steps an episode" in words(driver)
    driver.scene.change_rule("engine", 2)
    driver.settle()
    assert driver.scene.run.env.engine == 0.002 and np.array_equal(driver.scene.run.q.weights, run.q.weights)


def test_diverged_weights_are_drawn_and_explained(drive, words):
    driver = drive("mountain-car", "learn")
    driver.scene.change_settings(alpha=1)
    at(driver, 50_000)
    for _ in range(4):
        driver.press("t")
    assert "weights have diverged" in words(driver)
