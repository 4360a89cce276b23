import threading

import numpy as np
import pygame
import pytest

from game.cli import main
from game.scenes.arcade import ArcadeScene
from game.scenes.arcade.players import AGENTS, Decision, PacmanPlayer
from solvers.catalogue import load_world
from solvers.errors import InputError
from solvers.worlds import GridWorld
from solvers.worlds.pacman import MazeWorld
from solvers.worlds.pacman.maze import RIGHT

CORRIDOR = "P..."
SIDE_TURN = "P    .|%%% %%|%%%.%%"
DOOMED = "P  G."
TURN = 1 / 6  # seconds, in real time


def maze(rows, **fields):
    symbols = np.array([list(row) for row in rows.split("|")])
    cells = np.vectorize(lambda symbol: max(" .G%o".find(symbol), 0))(symbols).astype(np.uint8)
    return MazeWorld(cells=cells, start=tuple(np.argwhere(symbols == "P")[0].tolist()), **fields)


def choose(driver, menu, option):
    driver.click(menu)
    driver.click(option)


def turn_by_turn(drive, world):
    driver = drive(world)
    choose(driver, "Pace", "Turn by turn")
    return driver


def move(driver, *keys):
    for key in keys:
        driver.press(key)
        driver.wait(0.6, step=0.2)


def watch(driver, turns):
    """Each of an agent's decisions comes from a job."""
    for _ in range(turns):
        driver.wait(0.2, step=0.2)


def game(driver):
    return driver.scene.match.view


def test_a_maze_opens_ready_and_waits_with_no_model_and_few_controls(drive, words):
    driver = drive("maze-arcade")
    driver.wait(1)
    assert isinstance(driver.scene, ArcadeScene) and driver.app.session.problem is None
    assert "Ready!" in words(driver) and game(driver).turns == 0
    assert 1 <= sum(each.focusable and not each.everywhere for each in driver.app.input.controls) <= 8


def test_a_win_keeps_a_best_score_for_that_maze_and_those_ghosts(drive, words):
    driver = drive(maze(CORRIDOR))
    driver.press("right")
    driver.wait(3)
    assert {"You win!", "Score 527 in 3 moves", "A new best score!"} <= set(words(driver).split("\n"))
    driver.press("return")
    assert "Ready!" in words(driver) and game(driver).pellets_left == 3

    driver = turn_by_turn(drive, maze(CORRIDOR, title="Renamed"))
    move(driver, "s", "right", "right", "right")
    driver.wait(2)
    assert game(driver).score == 526 and "new best" not in words(driver)
    assert drive(maze(CORRIDOR)).scene.best_score == 527
    choose(driver, "Ghosts", "Directional ghosts")
    assert driver.scene.best_score is None and game(driver).turns == 0
    assert drive(maze("P....")).scene.best_score is None


def test_a_catch_is_a_loss(drive, words):
    driver = drive(maze(DOOMED))
    driver.press("right")
    driver.wait(4)
    assert game(driver).lost and "Game over" in words(driver) and driver.scene.best_score is None


def test_an_early_turn_is_taken_at_the_opening_and_a_wall_stops_him(drive):
    driver = drive(maze(SIDE_TURN))
    driver.press("right")
    driver.wait(0.05)
    driver.press("down")
    driver.wait(2)
    assert game(driver).pacman == (2, 3) and game(driver).pellets_left == 1 and game(driver).turns > 5


def test_two_quick_keys_are_both_taken(drive):
    driver = drive(maze("P  .|   ."))
    driver.press("down", "right")
    driver.wait(1)
    assert game(driver).pacman == (1, 3)


def test_motion_is_even_from_frame_to_frame(drive):
    driver = drive(maze("P" + " " * 12 + "."))
    driver.press("right")
    driver.wait(0.2)
    places = []
    for _ in range(40):
        driver.app.frame(driver.surface, 0.023)
        places.append(game(driver).turns + driver.scene.clock.glide)
    assert np.diff(places) == pytest.approx(0.023 / TURN)


def test_turn_by_turn_waits_and_ignores_a_move_into_a_wall(drive):
    driver = turn_by_turn(drive, maze(SIDE_TURN))
    move(driver, "down", "right", "right")
    driver.wait(2)
    assert (game(driver).turns, game(driver).pacman) == (2, (0, 2))


def test_turn_by_turn_loses_none_of_a_burst_of_keys(drive):
    driver = turn_by_turn(drive, maze(SIDE_TURN))
    driver.press("right", "right", "right", "down")
    driver.wait(1)
    assert (game(driver).turns, game(driver).pacman) == (4, (1, 3))


@pytest.mark.parametrize(
    "leave",
    [
        lambda driver: driver.press("space"),
        lambda driver: driver.press("0", "2"),
        lambda driver: driver.press("f1", "escape"),
        lambda driver: driver.press("ctrl+o", "escape"),
        lambda driver: driver.press("f10", "escape"),
        lambda driver: driver.post(pygame.WINDOWFOCUSLOST),
    ],
)
def test_it_pauses_when_it_is_left(drive, words, leave):
    driver = drive(maze("P" + " " * 20 + "."))
    driver.press("right")
    driver.wait(0.5)
    turns = game(driver).turns
    leave(driver)
    driver.wait(1)
    assert 0 < turns == game(driver).turns and "Paused" in words(driver)
    driver.press("right")
    driver.wait(0.5)
    assert game(driver).turns > turns


def test_taking_moves_back_does_not_redraw_the_luck_of_the_ghosts(drive):
    driver = turn_by_turn(drive, maze("P.%     |%%%  G  |%%%     |%%%  G  "))
    move(driver, *"s" * 8)
    first = game(driver).ghosts
    driver.press(*"," * 6)
    assert game(driver).turns == 2
    move(driver, *"s" * 6)
    assert game(driver).turns == 8 and game(driver).ghosts == first


def test_after_a_rewind_space_replays_and_an_arrow_branches(drive):
    driver = drive(maze(SIDE_TURN))
    driver.press("right")
    driver.wait(0.8)
    driver.press("space", "home", "space")
    driver.wait(0.5)
    assert game(driver).pacman in ((0, 3), (0, 4))
    driver.press("home", ".", ".", ".", "down")
    driver.wait(0.5)
    assert game(driver).pacman == (2, 3)


@pytest.mark.parametrize("help_key", [",", "h"])
def test_rewinding_or_a_hint_earns_no_best_score(drive, help_key):
    driver = turn_by_turn(drive, maze(CORRIDOR))
    move(driver, "right", help_key, "right", "right", "right")
    assert game(driver).won and driver.scene.best_score is None
    move(driver, "r", "right", "right", "right")
    assert driver.scene.best_score == 527


def test_a_best_score_that_is_damaged_or_cannot_be_saved_does_not_stop_play(drive, words, scratch_home):
    move(turn_by_turn(drive, maze(CORRIDOR)), "right", "right", "right")
    file = scratch_home / "progress.json"
    file.write_bytes(b"\xff score = ")
    driver = turn_by_turn(drive, maze(CORRIDOR))
    assert driver.scene.best_score is None
    file.unlink()
    file.mkdir()
    move(driver, "right", "right", "right")
    assert driver.scene.best_score == 527 and "until you quit" in words(driver)


def test_a_hint_points_away_from_a_ghost_and_pauses(drive, words):
    driver = drive(maze(".  P G"))
    driver.press("h")
    driver.wait(1)
    assert "Hint: go left" in words(driver) and game(driver).turns == 0
    futures = driver.scene.match.decision.futures
    assert futures and all(future.cells[0] == (0, 3) for each in futures.values() for future in each)


def test_watching_lookahead_and_then_playing_against_its_score(drive, words):
    driver = drive(maze(CORRIDOR))
    choose(driver, "Player", "Watch lookahead")
    watch(driver, 5)
    driver.wait(2)
    seed = driver.scene.match.record.seed
    assert "Maze cleared!" in words(driver) and game(driver).score == 527 and driver.scene.best_score is None
    driver.click("Beat its score")
    choose(driver, "Pace", "Turn by turn")
    move(driver, "s", "s", "right", "right", "right")
    driver.wait(2)
    assert "2 behind lookahead" in words(driver) and driver.scene.rival.record.seed == seed


def test_the_rival_plays_the_game_that_is_watched(drive):
    driver = drive("maze-tiny")
    driver.scene.set_view_state({"player": "lookahead", "seed": 4})
    driver.scene.playback.go_to(1000)
    driver.settle()
    watched = driver.scene.match.record
    driver.scene.set_view_state({"player": "versus", "seed": 4})
    driver.settle()
    assert watched.over and driver.scene.rival.record.actions == watched.actions


def test_the_optimal_policy_shows_exact_values_and_an_arrow_takes_over(drive, words):
    driver = drive(maze(CORRIDOR))
    choose(driver, "Player", "Watch the optimal policy")
    assert driver.scene.match.decision.scores == pytest.approx({RIGHT: 527, 4: 526})
    driver.press("right")
    driver.wait(3)
    assert "You win!" in words(driver) and driver.scene.best_score is None


def test_frames_go_on_while_a_player_thinks_and_its_error_pauses_the_game(drive, words, monkeypatch):
    answer = threading.Event()

    class Slow(PacmanPlayer):
        title = "Slow"

        def decide(self, game, rng):
            if answer.is_set():
                raise InputError("Line 3 divides by zero.")
            answer.wait()
            return Decision(RIGHT)

    driver = drive(maze(CORRIDOR))
    monkeypatch.setitem(AGENTS, "lookahead", lambda world: Slow())
    driver.scene.choose_player("lookahead")
    for _ in range(10):
        driver.app.frame(driver.surface, 0.1)
    assert game(driver).turns == 0
    answer.set()
    watch(driver, 4)
    assert game(driver).turns == 1 and not driver.scene.clock.playing
    assert "Line 3" in words(driver)


def test_a_moment_is_restored_and_an_impossible_one_is_refused(drive):
    driver = turn_by_turn(drive, "maze-arcade")
    move(driver, "left", "left", "left", "s")
    state, other = driver.scene.view_state(), drive("maze-arcade")
    other.scene.set_view_state(state)
    assert game(other).turns == 4 and np.array_equal(other.scene.match.game, driver.scene.match.game)
    with pytest.raises(InputError, match="Move 2 cannot be down"):
        other.scene.set_view_state({"moves": ["left", "down"]})
    with pytest.raises(InputError, match="for exact values the limit is"):
        other.scene.set_view_state({"player": "optimal"})


def test_render_shows_the_same_moment_of_lookahead_each_time(tmp_path):
    def picture(at):
        out = tmp_path / "moment.png"
        main(["render", "maze-tiny", "--view", "player=lookahead", "--at", at, "--out", str(out), "--force"])
        return out.read_bytes()

    assert picture("3 steps") == picture("3 steps") != picture("4 steps")


def test_a_maze_with_no_pellet_says_so_and_leads_to_edit(drive, words):
    driver = drive(maze("P G"))
    assert "no pellet" in words(driver)
    driver.click("Fix it in Edit")
    assert driver.app.scene_name == "edit"


def test_plan_solves_a_tiny_maze_and_sends_a_large_one_to_play(drive, words):
    driver = drive("maze-tiny", "plan")
    driver.press("end")
    start, run = driver.app.session.problem.model.starts[0], driver.scene.run
    assert run.values()[start] == pytest.approx(run.problem.optimum.values[start], abs=0.01)
    assert driver.scene.view.scale is not None
    driver = drive("maze-arcade", "plan")
    assert "for exact values the limit is" in words(driver) and "--" not in words(driver)
    driver.click("Play it")
    assert "Ready!" in words(driver)


def test_a_chase_plays_here_only_if_it_is_too_large_for_a_model(drive):
    cells = np.ones((7, 7), np.uint8)
    cells[0, :2], cells[6, 6] = 0, 2
    driver = drive(GridWorld(cells=cells, start=(0, 0)).with_rules({"mode": "chase", "slip": 0}))
    driver.press("right")
    driver.wait(0.5)
    assert isinstance(driver.scene, ArcadeScene) and game(driver).pellets_left < 46
    assert not isinstance(drive(load_world("pacman-chase"), "play").scene, ArcadeScene)


def test_the_view_follows_him_through_a_huge_maze(drive):
    driver = drive(maze("|".join(["P" + "." * 199, *["." * 200] * 199])))
    view = driver.scene.view
    assert view.cell_size >= 20 and driver.scene.board_rect.collidepoint(view.cell_centre((0, 0)))
    driver.press("m")
    assert driver.scene.board_rect.collidepoint(view.cell_centre((199, 199)))
