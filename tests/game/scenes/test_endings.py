"""Wins, losses and setbacks are acted out and heard."""

import numpy as np
import pygame
import pytest

from game.views.drawing import art
from game.views.drawing.incidents import Fate
from game.views.presenters import presenter_for
from solvers.catalogue import load_world
from solvers.problem import build
from solvers.racetracks.laps import lap, start_of_race
from solvers.worlds.racetrack import ACTIONS


def listen(driver):
    heard = []
    driver.app.context.sounds.play = heard.append
    return heard


def playing(drive, name, start=None):
    driver = drive(load_world(name).with_rules({"slip": 0}), "play")
    driver.scene.set_view_state({"mode": "you", "values": False} | ({"start": start} if start else {}))
    driver.settle()
    return driver


def count(driver, cell, colour):
    pixels = pygame.surfarray.array3d(driver.surface.subsurface(driver.scene.view.cell_rect(cell)))
    return np.count_nonzero((pixels == colour).all(axis=2))


@pytest.mark.parametrize(
    ("world", "start", "key", "fate", "banner"),
    [
        ("pacman-4x4", [2, 3], "down", Fate.WON, "Perfect play! Reached the food."),
        ("pacman-4x4", [2, 1], "down", Fate.CAUGHT, "Caught by the monster!"),
        ("frozen-lake-4x4", [0, 1], "down", Fate.FELL, "Fell into the hole!"),
    ],
)
def test_an_ending_is_shown_and_heard_once(drive, words, world, start, key, fate, banner):
    driver = playing(drive, world, start)
    heard = listen(driver)
    driver.press(key)
    assert heard == []
    driver.wait(2.2, step=0.2)
    assert heard == [fate.value] and driver.scene.incidents.at_rest and banner in words(driver)


def test_food_is_eaten_and_comes_back_on_a_rewind(drive):
    driver = playing(drive, "pacman-4x4", [2, 3])
    driver.press("down")
    driver.wait(2.2, step=0.2)
    assert count(driver, (3, 3), art.RED) == 0
    driver.press(",")
    assert count(driver, (3, 3), art.RED) > 100 and driver.scene.incidents.incident is None


def test_he_falls_off_the_cliff_before_he_is_back_at_the_start(drive):
    driver = drive("cliff", "play")
    driver.press("right")
    driver.wait(0.5, step=0.1)
    assert count(driver, (3, 1), art.YELLOW) > 50 and count(driver, (3, 0), art.YELLOW) == 0
    driver.wait(0.8, step=0.1)
    assert count(driver, (3, 1), art.YELLOW) == 0 and count(driver, (3, 0), art.YELLOW) > 50


def test_a_car_drives_into_the_wall_before_it_is_back_at_the_start(drive):
    driver = drive("track-small", "play")
    driver.press("up")
    while not driver.scene.incidents.incident:
        driver.press("up")
    driver.wait(0.3, step=0.1)
    wall = tuple(map(round, driver.scene.incidents.incident.place))
    start = driver.scene.problem.layout.coordinates(driver.scene.simulator.episode.state)
    assert count(driver, wall, art.YELLOW) > 0 and count(driver, start, art.YELLOW) == 0


def test_a_fast_run_is_silent_but_shows_its_ending(drive):
    driver = drive(load_world("pacman-4x4").with_rules({"slip": 0}), "play")
    heard = listen(driver)
    driver.scene.playback.set_speed(20)
    driver.wait(1)
    assert heard == [] and driver.scene.incidents.incident.fate is Fate.WON


def test_a_crash_and_a_perfect_lap(drive, words):
    driver = drive("track-small", "race")
    driver.click("Drive")
    heard, problem = listen(driver), driver.scene.run.problem
    for pair in lap(problem, problem.optimum.policy, start_of_race(problem, 0)).steps["pair"]:
        driver.click(f"Pad {ACTIONS[problem.model.action[pair]]}")
    driver.wait(0.4, step=0.2)
    assert heard == ["perfect"] and "Perfect lap!" in words(driver)
    driver.press("r")
    for _ in range(12):
        driver.press("up")
        driver.wait(0.2, step=0.2)
    assert set(heard[1:]) == {"crash"}


def test_the_arcade_sounds_each_pellet(drive):
    driver = drive("maze-small", "play")
    heard, match = listen(driver), driver.scene.match
    driver.scene.choose_player("lookahead", seed=1)
    pellets = match.view.pellets_left
    for _ in range(8):
        driver.wait(0.1)
    driver.scene.clock.pause()
    driver.wait(0.3)
    assert heard.count("pellet") == pellets - match.view.pellets_left > 0


def endings(world):
    problem, presenter = build(world), presenter_for(world)
    last_moves = np.flatnonzero(problem.model.terminal[problem.model.successor])
    return {
        incident and incident.fate for incident in (presenter.incident(problem, 0, n) for n in last_moves)
    }


def test_arriving_is_no_loss_where_every_move_costs_as_much():
    corridor = load_world("short-corridor")
    assert endings(corridor) == endings(corridor.graph) == {None}
    assert endings(load_world("exam-week")) == {Fate.WON, Fate.LOST}
