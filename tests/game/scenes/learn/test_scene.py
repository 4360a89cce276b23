"""The Learn scene, used through real events."""

import numpy as np
import pytest
from pytest import approx

from game.ui.figures import figure
from solvers.catalogue import load_world
from solvers.errors import InputError
from solvers.learning import LEARNERS
from solvers.worlds import GraphWorld


@pytest.fixture
def learn(drive):
    def open_at(world="pacman-4x4", learner="q-learning", tick=0, **options):
        driver = drive(world, "learn", **options)
        driver.scene.choose(learner)
        driver.settle()
        driver.scene.playback.go_to(tick)
        driver.settle()
        return driver

    return open_at


@pytest.mark.parametrize("learner", LEARNERS)
@pytest.mark.parametrize("world", ["mine-robot", "three-states", "track-small"])
def test_every_learner_runs_on_every_kind_of_world(learn, words, world, learner):
    driver = learn(world, learner, 1100, size=(1024, 640))
    assert "1,100 steps" in words(driver)
    driver.press("m", "t", "t")
    assert LEARNERS[learner].pseudocode[0] in words(driver)
    driver.press("t")
    assert "learned\n" in words(driver)


def test_the_equation_shows_the_kernels_numbers(learn, words):
    driver = learn("cliff")
    driver.click("Type Step size α")
    driver.answer("0.5")
    driver.press("right")
    shown = words(driver)
    assert "row 3, column 0: right (your move)" in shown
    assert "−100 + 1 ×" in shown and "0.5 × (−100.00)" in shown and "0.00 + (−50.00)" in shown
    assert driver.scene.run.action_values().min() == -50


def test_steered_moves_are_replayed_after_a_rewind(learn):
    driver = learn("cliff", "sarsa")
    driver.press("up", "right", "right")
    run = driver.scene.run
    learned, standing = run.action_values().copy(), driver.scene.latest.standing
    assert run.problem.layout.describe(standing) == "row 2, column 2"
    driver.press("home")
    assert not driver.scene.run.action_values().any()
    driver.press("end")
    assert np.array_equal(driver.scene.run.action_values(), learned)
    driver.press("space")
    assert not driver.scene.at_the_wheel


@pytest.mark.parametrize(
    ("world", "key", "action"), [("three-states", "d", "a2"), ("track-small", "e", "up-right")]
)
def test_steering_on_graphs_and_tracks(learn, world, key, action):
    driver = learn(world)
    driver.press(key)
    problem = driver.scene.run.problem
    assert problem.layout.action_names[problem.model.action[driver.scene.latest.pair]] == action


def test_the_board_follows_the_pickups_held(learn):
    driver = learn("mine-robot")
    view, layout = driver.scene.view, driver.scene.run.problem.layout
    for moves, taken in ((["right"] * 2, 0), (["right"], 1)):
        driver.press(*moves)
        driver.wait(0.5)
        assert layout.taken[view.state_at(view.cell_centre((0, 0)))] == taken


def test_the_table_scrolls_with_the_agent(learn, words):
    driver = learn("cliff")
    assert "\n3,0\n" in words(driver) and "\n0,0\n" not in words(driver)
    driver.press("up", "up", "up", "right")
    assert "\n0,0\n" in words(driver) and "\n3,0\n" not in words(driver)


def test_wrong_actions_are_marked_until_learned(learn, words):
    driver = learn("cliff")
    start = driver.scene.latest.standing
    driver.press("m")
    assert start in driver.scene.estimates.reading.wrong
    driver.scene.playback.go_to(100_000)
    assert "Greedy policy: −13.00, optimal" in words(driver)
    assert start not in driver.scene.estimates.reading.wrong


def test_traces_and_imagined_steps_are_shown(learn, words):
    driver = learn("cliff", "sarsa-lambda")
    driver.press("up", "right", "right", "right")
    assert "Traces: 2 earlier pairs" in words(driver)
    assert sorted(driver.scene.latest.secondary.strengths.values()) == approx([0.81, 0.9, 1])
    assert "10 imagined steps" in words(learn("dyna-maze", "dyna-q", 50))


def test_the_aids_are_listed_and_without_them_a_poor_fit_says_why(learn, words):
    for world, learner, aid, reason in (
        ("three-states", "on-policy-mc", "exploring starts", "truncated at 1,000 steps"),
        ("frozen-lake-4x4", "dyna-q", "outcome counts", "remembers only the latest"),
    ):
        driver = learn(world, learner)
        assert aid in (shown := words(driver).replace("\n", " ")) and reason not in shown
        driver.click("Textbook rule")
        assert "Aids: none" in (shown := words(driver).replace("\n", " ")) and reason in shown


def test_epsilon_can_decay_and_alpha_stay_constant(learn):
    driver = learn()
    driver.click("Decay epsilon")
    driver.click("Decay alpha")
    driver.scene.playback.go_to(300_000)
    driver.settle()
    assert driver.scene.run.agent[["epsilon", "alpha"]].item() == (0, 0.1)


def test_a_new_seed_starts_the_run_again(learn):
    driver = learn(tick=100)
    driver.press("o")
    driver.click("Seed", 1)
    assert driver.scene.run.tick == 0 and driver.scene.run.in_force("seed") == 30


def test_the_inspector_keeps_its_state_across_an_edit(learn, words):
    driver = learn(tick=500)
    driver.click(driver.scene.view.cell_centre((2, 2)))
    assert "row 2, column 2\n" in words(driver) and "▸6.40" in words(driver)
    driver.scene.change_rule("gamma", 0.5)
    shown = words(driver)
    assert "▸" + figure(driver.scene.run.problem.optimum.values[driver.scene.selected]) in shown
    assert "row 2, column 2\n" in shown and driver.scene.run.tick == 500


def test_dragging_a_graphs_state_keeps_what_was_learned(learn):
    driver = learn("three-states", tick=500)
    learned, at = driver.scene.run.action_values().copy(), driver.scene.view.centre_of(2)
    driver.drag(at, (at[0] + 60, at[1] - 10))
    assert driver.scene.world.positions != load_world("three-states").positions
    assert np.array_equal(driver.scene.run.action_values(), learned)


def test_a_world_that_starts_at_its_end(learn, words):
    driver = learn(GraphWorld(states=("only",), transitions=()))
    driver.press("space", "k", "t", "t", "t", "k")
    assert "nothing to learn" in words(driver)


def test_view_state(learn):
    one, other = learn(), learn()
    one.press("m", "b", "l", "t")
    other.scene.set_view_state(one.scene.view_state())
    assert other.scene.view_state() == {"tab": "chart", "layer": "values", "table": False, "wrong": True}
    with pytest.raises(InputError, match="tab"):
        other.scene.set_view_state({"tab": "nonesuch"})


def test_end_skips_to_the_next_power_of_ten_or_back_to_the_furthest_point(learn):
    driver = learn()
    for episode in (10, 100):
        driver.press("end")
        assert driver.scene.run.round == episode
    driver.press("home")
    driver.click("Skip ahead")
    assert driver.scene.run.round == 100


def test_a_lesson_keeps_the_selected_state_with_its_pickups(learn):
    scene = learn("mine-robot").scene
    scene.select(300)
    view = scene.view_state()
    assert view["selected_layer"] > 0
    scene.select(None)
    scene.set_view_state(view)
    assert (scene.selected, scene.side.tab) == (300, "state")
