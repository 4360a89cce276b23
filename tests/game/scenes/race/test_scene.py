"""The Race scene, used through real events."""

import numpy as np
import pytest

from solvers.catalogue import load_world
from solvers.errors import InputError
from solvers.racetracks.importance import short_track
from solvers.racetracks.laps import place_of
from solvers.runs.units import Unit
from solvers.worlds import TrackWorld
from solvers.worlds.racetrack import ACTIONS, FINISH, ROAD, START, WALL


def train(app, episodes):
    app.scene.playback.go_to(episodes, Unit.ROUND)
    app.settle()
    app.wait(0.1)


@pytest.fixture
def app(drive):
    return drive("track-small", "race")


def test_play_gathers_speed_and_gives_a_competent_car(app):
    assert app.scene.run.tick == 0 and app.scene.curve.latest.grade.value < -100
    app.click("Train the car")
    app.wait(1, step=0.1)
    assert 0 < app.scene.run.round < 12
    app.wait(6, step=0.1)
    grade = app.scene.curve.latest.grade
    assert grade.value > 1.5 * grade.optimum


def test_a_chosen_speed_is_left_alone(app):
    app.press("space", "]")
    app.wait(2, step=0.25)
    assert app.scene.playback.speed == 4


def test_one_car_goes_move_by_move_and_rewinds(app):
    app.click("One car")
    app.wait(1.1)
    assert app.scene.playback.can_be_followed() and app.scene.run.tick == 5
    app.press("space")
    before = app.scene.run.agent.copy()
    app.press(".", ".", ",", ",")
    assert app.scene.run.agent == before


def test_epsilon_and_floor_change_in_mid_run_but_initial_q_starts_over(app):
    train(app, 500)
    learned = app.scene.run.action_values().copy()
    app.click("Step floor", 0.5)
    app.click("Explore ε", 0.9)
    run = app.scene.run
    assert run.round == 500 and np.array_equal(run.action_values(), learned)
    assert run.in_force("step_floor") > 0 and run.agent["epsilon"] > 0.5
    app.click("Type Initial Q")
    app.answer("-123")
    assert app.scene.run.tick == 0 and app.scene.run.action_values()[0] == -123


def test_a_hopeful_initial_q_is_pointed_out(app, words):
    app.scene.start_over(initial_q=0)
    train(app, 10)
    assert "above the best possible" in words(app)


def test_the_walk_names_each_aid_where_it_acts(app, words):
    train(app, 3000)
    app.click("Walk back")
    wanted = {"An exploring start.", "floor 10/("}
    for _ in range(60):
        wanted -= {each for each in wanted if each in words(app)}
        app.press(".")
    assert not wanted


def test_the_walk_shows_the_kernels_lines_and_follows_the_keys(app):
    train(app, 2000)
    app.click("Walk back")
    while app.scene.run.last_walk().used < 3:
        app.press(".")
    walk = app.scene.run.last_walk()
    assert {f"Move {walk.moves - back}" for back in range(3)} <= set(app.names())
    app.press("down", "down", "up")
    assert app.scene.view_state()["line"] == 2
    app.click("Train")
    assert app.scene.playback.speed == 3  # as it was before the walk


@pytest.mark.parametrize("layer", ["Value", "Visits", "Error", "Lines"])
def test_each_layer_changes_the_picture_of_the_track(app, layer):
    train(app, 3000)
    app.click("Drive")  # where nothing moves
    track = app.app.input.named("Board").rect.inflate(-200, -200)
    bare = app.surface.subsurface(track).copy().get_buffer().raw
    app.click(layer)
    app.wait(0.3)
    assert (
        app.surface.subsurface(app.app.input.named("Board").rect.inflate(-200, -200)).copy().get_buffer().raw
        != bare
    )


def test_driving_by_key_pad_and_track(drive):
    app = drive(short_track().with_rules({"noise": 0}), "race")
    app.click("Drive")
    app.press("a")  # left is forbidden
    app.press("w")
    app.click("Pad up")
    assert app.scene.view_state()["moves"] == ["up", "up"]
    app.click(app.scene.view.cell_centre((0, 2)))  # from row 2, column 1, at 2 up
    assert app.scene.view_state()["moves"] == ["up", "up", "right"]
    app.press(",", "c", "s", "s")
    assert app.scene.driving.actions[2] == ACTIONS.index("down-right")
    app.press("r")
    assert app.scene.view_state()["moves"] == []


def test_a_race_ends_with_the_result(drive):
    cells = np.array([[FINISH], [ROAD], [ROAD], [START]], np.int8)
    app = drive(TrackWorld(cells=cells), "race")
    train(app, 2000)
    app.click("Drive")
    app.press("w", "s", "s", "w")
    app.wait(1)
    assert app.scene.driving.result().startswith("Finished in 3 moves: 1 behind the learned car, 1 behind")
    assert len(app.scene.driving.actions) == 3


def test_noise_brings_the_two_best_lines(app):
    app.click("Drive")
    app.press("w")
    app.click("Noise", 0.25)
    app.wait(0.2)
    noisy, calm = app.scene.driving.lines
    assert noisy.finished and calm.finished and noisy.origin.tolist() != calm.origin.tolist()
    assert noisy.origin[0] == calm.origin[0] == place_of(app.scene.run.problem, noisy.steps["state"][0])


def test_sampling_runs_again_when_epsilon_moves(app):
    app.click("Sampling")
    assert app.scene.sampling.found.matched < 0.5
    app.click("Explore ε", 0)
    assert app.scene.sampling.found.matched == 1
    heading, first, *_ = app.scene.tables()["sampling"]()
    assert dict(zip(heading, first, strict=True))["ordinary mean"] == first[4]


def test_a_world_that_is_no_track_offers_some(drive):
    app = drive("cliff", "race")
    app.click("Small track")
    app.press("k")
    app.click("Generate, by size and seed…")
    for name, value in (("Rows", 12), ("Columns", 15), ("Seed", 7)):
        app.click(f"Type {name}")
        app.answer(value)
    app.click("Race on it")
    first = app.scene.world
    app.press("n")
    assert (first.title, app.scene.world.title) == ("Track 7", "Track 8")
    assert first.cells.shape == app.scene.world.cells.shape == (12, 15)


@pytest.mark.parametrize("tab", ["Train", "Walk back", "Drive"])
def test_every_rule_can_change_under_every_tab(drive, tab):
    app = drive(short_track(), "race")
    train(app, 300)
    app.click("Error")
    app.click(tab)
    app.press("w", "ctrl+r")
    for control in ("any", "move-first", "landing", "stop"):
        app.click(control)
    app.click("Noise", 1)
    app.click("Top speed", 0)
    app.press("escape", ".", "p", "home")
    app.wait(0.5)
    rules = app.app.session.world.rules
    assert (rules.order, rules.crash, rules.max_speed, rules.noise) == ("move-first", "stop", 1, 1)
    assert not app.app.dialogs


def test_a_track_with_a_dead_end_can_still_be_watched(drive):
    cells = np.array([[FINISH, WALL, WALL], [START, WALL, START]], np.int8)
    app = drive(TrackWorld(cells=cells).with_rules({"crash": "stop"}), "race")
    train(app, 5)
    app.press("l", "l", "l", "t", "t", "w", "l")
    app.wait(0.5)
    assert app.scene.curve.latest.grade.optimum == -np.inf and not app.app.dialogs


def test_saving_and_resuming(app, tmp_path):
    def use_file(item, name):
        app.press("f")
        app.click(item)
        app.answer(tmp_path / name)

    train(app, 700)
    use_file("Save this run…", "mine")
    train(app, 900)
    expected = app.scene.run.action_values().copy()
    use_file("Resume a run…", "mine.run")
    assert app.scene.run.round == 700
    app.click("Walk back")
    train(app, 900)
    assert np.array_equal(app.scene.run.action_values(), expected)

    (tmp_path / "cut.run").write_bytes((tmp_path / "mine.run").read_bytes()[:-9])
    use_file("Resume a run…", "cut.run")
    assert "checksum" in app.app.dialogs[-1].text and app.scene.run.round == 900
    app.click("OK")

    app.app.documents.begin(short_track(), "race")
    app.settle()
    use_file("Resume a run…", "mine.run")
    assert "another track, “Small track”" in app.app.dialogs[-1].text
    app.click("Open its own world")
    assert (app.scene.world.title, app.scene.run.round) == ("Small track", 700)


@pytest.mark.parametrize(
    "state",
    [
        {"tab": "train", "layer": "value", "velocity": [-2, 1]},
        {"tab": "walk", "layer": "track", "line": 3},
        {"tab": "drive", "layer": "lines", "race": 2, "moves": ["up", "coast"]},
        {"tab": "sampling", "layer": "track", "epsilon": 0.5, "seed": 4},
    ],
)
def test_a_view_can_be_put_back(app, state):
    app.scene.set_view_state(state)
    app.settle()
    assert app.scene.view_state() == state


@pytest.mark.parametrize(
    "state",
    [
        {"tab": "pits"},
        {"velocity": [3, 3]},
        {"moves": ["down"]},
        {"epsilon": 2},
        {"seed": -1},
        {"race": -1},
        {"colour": "red"},
    ],
)
def test_a_bad_view_is_refused(app, state):
    with pytest.raises(InputError):
        app.scene.set_view_state(state)


def test_a_car_goes_on_learning_when_the_rules_get_harder(app):
    train(app, 50_000)
    for rule, value in (("crash", "stop"), ("max_speed", 3)):
        app.scene.change_rule(rule, value)
        app.press("x")
        train(app, app.scene.run.round + 80_000)
    grade = app.scene.curve.latest.grade
    assert grade.optimum == -11 and grade.value > -11.5


def test_only_the_textbooks_car_circles_and_it_is_said_how_often(drive, words):
    app = drive(load_world("track-small", rules={"crash": "stop", "max_speed": 3}), "race")
    train(app, 210_000)
    assert app.scene.curve.latest.grade.value > -11.5
    app.click("Textbook rule")
    app.click("Discard")
    train(app, 210_000)
    grade = app.scene.curve.latest.grade
    assert grade.value == -np.inf and f"finishes {grade.finishes:.0%} of its laps" in words(app)


def test_exploring_starts_are_told_apart_from_laps_from_the_line(app, words):
    train(app, 3000)
    assert "◆ exploring start" in words(app)
    app.click("One car")
    app.press("space")
    seen = set()
    for _ in range(60):
        app.press(".")
        if app.scene.run.agent["steps"]:
            said = "From an exploring start" in words(app).replace("\n", " ")
            assert said == app.scene.run.agent["exploring_start"]
            seen.add(said)
    assert seen == {True, False}
