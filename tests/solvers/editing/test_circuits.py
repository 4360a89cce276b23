"""A circuit whose finish lies behind its start is noticed, and one click makes the car lap it."""

import numpy as np
import pytest

from solvers.catalogue import load_world
from solvers.editing.flaws import find_flaws
from solvers.problem import build
from solvers.worlds import TrackWorld
from solvers.worlds.racetrack import FINISH, ROAD, START, WALL

KINDS = {"#": WALL, ".": ROAD, "S": START, "F": FINISH}


def ring(*lines, turns=0, **rules):
    """A road three cells wide round an island, with these rows of cells in its bottom straight."""
    rows = (
        ["." * 20] * 3 + ["..." + "#" * 14 + "..."] * 5 + [line.center(20, ".") for line in (lines * 3)[:3]]
    )
    cells = np.array([[KINDS[each] for each in row] for row in rows], np.int8)
    return TrackWorld(cells=np.rot90(cells, turns).copy()).with_rules(rules)


def flaws(world):
    return find_flaws(world, build(world))


def moves(world):
    problem = build(world)
    return -problem.optimum.values[problem.model.starts].max()


@pytest.mark.parametrize("turns", range(4))
@pytest.mark.parametrize(
    "lines",
    [
        ("FS",),
        ("SF",),
        ("F.S",),
        ("F....S",),
        ("FFSS",),
        ("..", "FS", ".."),
        ("FS..", ".FS.", "..FS"),
        ("F#S", "F.S", "F#S"),
    ],
)
def test_the_cure_makes_the_car_lap(lines, turns):
    world = ring(*lines, turns=turns, directions="any")
    (flaw,) = flaws(world)
    cured = flaw.mend(world)
    assert moves(world) <= 3 and moves(cured) >= 12
    assert np.array_equal(cured.cells == START, world.cells == START)
    assert not flaws(cured)


@pytest.mark.parametrize("rules", [{"collision": "landing"}, {"directions": "up-right"}])
def test_the_cure_changes_a_rule_that_would_defeat_it(rules):
    world = ring("SF", **rules)
    assert moves(flaws(world)[0].mend(world)) == moves(ring(".S#F"))


def test_a_wall_that_can_be_jumped_is_no_cure():
    world = ring("F#S", collision="landing")
    (flaw,) = flaws(world)
    assert moves(world) < 6 and flaw.mend(world) == ring("F#S")


def test_sound_tracks_are_left_alone():
    two_ways = ring("S")
    two_ways.cells[:3, 8] = FINISH
    for world in (two_ways, ring("F#S"), *map(load_world, ("track-small", "track-wide", "track-loop"))):
        assert not flaws(world)


def test_the_editor_offers_the_cure(drive, words):
    user = drive(ring("FS"), "edit")
    assert "reverses" in words(user)
    user.click("Fix")
    assert user.app.session.world == ring("F#S.")
    assert not user.scene.checker.flaws
