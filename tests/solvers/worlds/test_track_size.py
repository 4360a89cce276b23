"""The quick count of a track's states, against the states that building it lists."""

from itertools import product

import numpy as np
import pytest

from solvers.errors import InputError
from solvers.problem import build
from solvers.worlds.racetrack import FINISH, START, TrackWorld, model, size
from solvers.worlds.racetrack.description import ROAD, WALL


def rubble(seed, finish_column=-1, **rules):
    cells = np.random.default_rng(seed).choice([ROAD, WALL], (14, 22), p=[0.9, 0.1]).astype(np.int8)
    cells[-1, 3:7], cells[:4, finish_column] = START, FINISH
    return TrackWorld(cells=cells).with_rules(rules)


RULES = {
    "directions": ("auto", "any"),
    "order": ("accelerate-first", "move-first"),
    "collision": ("path", "landing"),
    "crash": ("restart", "stop"),
    "max_speed": (2, 1000),
    "finish_column": (-1, 0),  # the second cannot be reached going up and right
}


@pytest.mark.parametrize(("seed", "choices"), list(enumerate(product(*RULES.values()))))
def test_a_track_is_refused_unlisted_exactly_when_it_is_over_the_limit(seed, choices, monkeypatch):
    world = rubble(seed, noise=0.1 * (seed % 3), **dict(zip(RULES, choices, strict=True)))
    states = len(build(world).layout.cell)
    monkeypatch.setattr(size, "MAX_STATES", states)
    size.refuse_if_huge(world)
    monkeypatch.setattr(size, "MAX_STATES", states - 1)
    monkeypatch.delattr(model, "_explore")
    with pytest.raises(InputError, match="Lower max_speed"):
        build(world)


def test_the_limit_is_exact_even_if_only_slow_cars_can_be_counted(monkeypatch):
    world = rubble(0, directions="any", max_speed=9)
    states = len(build(world).layout.cell)
    monkeypatch.setattr(size, "_MOST_BITS", 10 * world.cells.size)
    monkeypatch.setattr(size, "MAX_STATES", states)
    assert len(build(world).layout.cell) == states
    monkeypatch.setattr(size, "MAX_STATES", states - 1)
    with pytest.raises(InputError, match="Lower max_speed"):
        build(world)
