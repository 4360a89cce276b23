"""The Play scene, used through real events."""

from dataclasses import replace

import numpy as np
import pygame
import pytest
import tomli_w

import solvers
from solvers.catalogue import load_world
from solvers.errors import InputError
from solvers.policies import find_policy, state_at
from solvers.text.tables import parse_toml
from solvers.worlds.grid import WALL

SMALL_CHASE = load_world("russell-norvig", rules={"mode": "chase"})


def at(driver, place, toward=(0, 0)):
    view = driver.scene.view
    x, y = view.centre_of(state_at(driver.scene.problem, place))
    return x + toward[0] * view.cell_size * 0.4, y + toward[1] * view.cell_size * 0.4


def choose(driver, title):
    driver.click("Policy")
    driver.click(title)


def dry(name="pacman-4x4"):
    return load_world(name, rules={"slip": 0})


def test_it_opens_moving_and_adds_up_the_reward(drive, words):
    driver = drive(dry(), "play")
    driver.wait(3)
    text = words(driver)
    assert "Score\n9.4\nReached the food." in text
    assert f"Return G, discounted\n{driver.scene.problem.optimum.values[0]:.3f}" in text
    driver.press(",", ",")
    assert "Score\n−0.5" in words(driver)


def test_a_click_starts_from_that_cell(drive, words):
    driver = drive(dry(), "play")
    driver.click(at(driver, (2, 3)))
    driver.wait(1)
    assert "Score\n9.9" in words(driver)
    assert "Value of (2,3)\n8.400" in words(driver)
    driver.press("o")
    assert driver.scene.simulator.episode.trajectory.state(0) == 0


def test_a_slip_is_called_out(drive, words):
    driver = drive(load_world("pacman-4x4", rules={"slip": 1}), "play")
    driver.press("home", ".")
    assert "slip!" in words(driver)


def test_saved_and_random_policies_show_their_worth(drive, words):
    driver = drive("pacman-4x4", "play")
    choose(driver, "Policy 3")
    assert "2.428\nOptimal\n2.524\nGap\n0.095" in words(driver)
    choose(driver, "A random policy")
    first = driver.scene.chooser.evaluated.policy
    assert "4¹³ = 67,108,864" in words(driver)
    driver.press("n")
    assert not np.array_equal(first, driver.scene.chooser.evaluated.policy)


def test_the_planners_policy_follows_the_plan_scene(drive):
    driver = drive("pacman-4x4", "play")
    choose(driver, "The planner's policy (none yet)")
    assert driver.app.dialogs
    driver.press("return")
    driver.click("Plan")
    driver.press("home", ".")
    driver.click("Play")
    choose(driver, "The planner's policy")
    assert (driver.scene.chooser.evaluated.policy == driver.app.session.planner_policy[1]).all()
    assert driver.scene.chooser.evaluated.values[0] < 2.5
    driver.click("Plan")
    driver.press("end")
    driver.click("Play")
    assert driver.scene.chooser.evaluated.values[0] == pytest.approx(2.5237, abs=1e-4)


def test_the_value_follows_each_painted_arrow_and_the_painting_can_be_kept(drive, words):
    driver = drive(dry(), "play")
    driver.click("Paint arrows")
    driver.click(at(driver, (0, 0), toward=(0, -1)))
    assert "Value of the start\n−0.667" in words(driver)
    driver.click(at(driver, (0, 0)))  # turns from up to right
    assert "Gap\n0.000" in words(driver)
    choose(driver, "Policy 1")
    choose(driver, "Your painted arrows")
    driver.click("Keep…")
    driver.answer("Mine")
    assert driver.app.session.world.policies["Mine"].startswith(">")
    assert driver.scene.chooser.evaluated.spec.source == "Mine"


def test_painting_works_from_the_keyboard_and_survives_an_edit(drive):
    driver = drive(dry(), "play")
    driver.press("home", "b")
    while driver.app.input.focus != "Board":
        driver.press("tab")
    driver.press("right", "return")
    ((place, action),) = driver.scene.chooser.spec.arrows.items()
    assert place == (0, 1)
    world = driver.app.session.world
    driver.scene.change_world(replace(world, cells=np.where(np.eye(4, k=-3), np.uint8(WALL), world.cells)))
    driver.settle()
    problem = driver.scene.problem
    assert len(problem.model.terminal) == 14
    pair = driver.scene.chooser.evaluated.likeliest_pair(state_at(problem, place))
    assert problem.layout.action_names[problem.model.action[pair]] == action


def test_a_saved_policy_that_no_longer_fits_gives_way(drive):
    driver = drive("pacman-4x4", "play")
    choose(driver, "Policy 3")
    driver.scene.change_world(replace(driver.app.session.world, cells=np.array([[0, 0, 1]], np.uint8)))
    driver.settle()
    assert driver.scene.chooser.evaluated.spec.source == "optimal"
    assert driver.scene.problem.layout.shape == (1, 3)


def test_hovering_shows_the_transitions(drive, words):
    driver = drive("pacman-4x4", "play")
    driver.hover(at(driver, (2, 2), toward=(-1, 0)))
    text = words(driver)
    assert "T(s′ | (2,2), ←)" in text
    assert all(part in text for part in (".8 to (2,1)", ".1 to (1,2)", ".1 to (3,2)"))


def test_a_crowd_meets_its_expectation_and_rewinds(drive, words):
    driver = drive("pacman-4x4", "play")
    driver.click("A crowd")
    driver.click("10,000")
    driver.press("home", ".", ".", ".")
    early = driver.scene.simulator.episode.batch.rollouts.copy()
    driver.press("end")
    assert "10,000 finished · 0 on the way · 0 never finish" in words(driver)
    totals = driver.scene.simulator.episode.batch.returns(discounted=False)
    assert totals.mean() == pytest.approx(
        driver.scene.simulator.expectation.fresh.total, abs=4 * totals.std() / 100
    )
    driver.press("home", ".", ".", ".", ".", ",")
    assert (driver.scene.simulator.episode.batch.rollouts == early).all()


def test_those_that_never_finish_are_counted_apart(drive, words):
    driver = drive("pacman-4x4", "play")
    arrows = [{"at": [0, 0], "action": "left"}, {"at": [1, 0], "action": "up"}]
    driver.scene.set_view_state({"mode": "crowd", "arrows": arrows})
    driver.settle()
    assert "0 finished · 0 on the way · 100 never finish" in words(driver)


def test_an_arrow_key_takes_over_and_is_scored(drive, words):
    driver = drive("cliff", "play")
    driver.press("up", "up", "down", "down", "right")
    text = words(driver)
    assert "Best play expects\n−13.00\nYour decisions\n−104.00\nYour luck\n+0.00" in text
    assert "2 of 5 moves were best" in text
    driver.press(",", "up")
    assert "Your decisions\n−4.00" in words(driver)


def test_the_timeline_spans_the_episode_on_show(drive):
    driver = drive("cliff", "play")
    driver.press("up", "right", "right", "right")
    driver.click("Timeline", 0.5)
    assert driver.scene.simulator.episode.time == 2


def test_in_real_time_he_keeps_his_heading(drive):
    driver = drive("cliff", "play")
    driver.press("up", "right", "space")
    driver.wait(5)
    assert driver.scene.simulator.episode.state == state_at(driver.scene.problem, (2, 11))


def test_the_heatmap_follows_a_chase(drive):
    driver = drive(SMALL_CHASE, "play")
    driver.press("home")
    for _ in range(3):
        driver.press(".")
        driver.wait(0.5)
        layout, under = driver.scene.problem.layout, driver.scene.view.state_at(at(driver, (0, 0)))
        assert layout.ghost_cells(under) == layout.ghost_cells(driver.scene.simulator.episode.state)


def test_a_graphs_action_is_painted_by_clicking_its_state(drive):
    driver = drive("three-states", "play")
    driver.press("b")
    driver.click(at(driver, "s0"))
    assert driver.scene.chooser.spec.arrows == {"s0": "a1"}
    assert driver.scene.chooser.evaluated.values[0] == 0


@pytest.mark.parametrize(
    "view",
    [
        {"mode": "you", "seed": 4, "start": [0, 1], "moves": ["right", "right", "up"]},
        {"mode": "crowd", "policy": "random", "policy_seed": 3, "crowd": 10000, "discounted": True},
        {"policy": "Policy 2", "arrows": [{"at": [0, 3], "action": "left"}], "values": False, "paint": True},
    ],
)
def test_a_view_comes_back_as_it_was_written(drive, view):
    driver = drive("pacman-4x4", "play")
    driver.scene.set_view_state(view)
    assert parse_toml(tomli_w.dumps(driver.scene.view_state())).items() >= view.items()


def test_a_bad_view_is_refused_and_changes_nothing(drive):
    scene = drive("pacman-4x4", "play").scene
    before = scene.view_state()
    bad = [
        {"mode": "fly"},
        {"start": [1, 1]},
        {"start": [1]},
        {"moves": ["jump"]},
        {"crowd": 5},
        {"seed": -1},
    ]
    for view in [*bad, {"policy": "planner"}, {"arrows": [3]}, {"tab": "x"}]:
        with pytest.raises(InputError):
            scene.set_view_state({"mode": "crowd", **view})
        assert scene.view_state() == before


def test_the_exported_trajectory_adds_up(drive):
    driver = drive(dry(), "play")
    driver.press("end")
    _, *rows = driver.scene.tables()["trajectory"]()
    assert rows[-1][:4] == (6, "row 3, column 3", "", 10)
    assert sum(row[4] for row in rows) == pytest.approx(solvers.solve(driver.scene.problem).start_value)


@pytest.mark.parametrize(
    "world", ["mine-robot", "jumping-grid", "track-small", "exam-week", "weather-chain", SMALL_CHASE]
)
def test_any_keys_and_clicks_are_safe(drive, world):
    driver, rng = drive(world, "play", size=(1024, 640)), np.random.default_rng(0)
    keys = ["m", "m", "b", "k", "t", "v", "r", "o", "a", "e", "up", "right", ".", ",", "end", "home", "space"]
    board = pygame.Rect(driver.scene.view.camera.rect).scale_by(0.6)
    for _ in range(40):
        driver.press(rng.choice(keys).item())
        if rng.random() < 0.3:
            driver.click(rng.uniform(board.topleft, board.bottomright))
        driver.app.frame(driver.surface, 0.2)
        assert not driver.app.dialogs
        assert 0 <= driver.scene.simulator.episode.time <= driver.scene.simulator.episode.end


def test_the_planners_policy_is_written_as_arrows(drive):
    driver = drive("pacman-4x4", "play")
    scene = driver.scene
    policy = find_policy(scene.problem, "Policy 1")
    driver.app.session.planner_policy = scene.problem, policy
    choose(driver, "The planner's policy")
    scene.set_view_state(scene.view_state())
    assert scene.chooser.spec.source == "optimal"
    assert (scene.chooser.evaluated.policy == policy).all()


def test_infinite_values_do_not_trouble_any_mode(drive, words):
    driver = drive(load_world("pacman-4x4", gamma=1, rules={"step_reward": 0.1}), "play")
    for keys in (["end"], ["m", ".", "."], ["right", "down", "down"]):
        driver.press(*keys)
        assert "+∞" in words(driver)


def test_dealing_is_not_counted_as_a_best_move(drive, words):
    driver = drive("blackjack", "play", simple=True)
    driver.click("Play it yourself")
    driver.press("d")
    assert driver.scene.simulator.episode.time == 1
    assert "were best" not in words(driver) and "…" not in words(driver)
