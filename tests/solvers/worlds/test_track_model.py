"""The track builder against exact geometry, and the rules written out one move at a time."""

import itertools
from collections import defaultdict
from fractions import Fraction
from functools import cache

import numpy as np
import pytest

from solvers.errors import InputError
from solvers.mdp import NOWHERE, outcomes_of, pairs_of, start_value
from solvers.problem import build, match
from solvers.worlds.racetrack import ACCELERATIONS, FINISH, ROAD, START, WALL, TrackWorld


def track(text, **rules):
    cells = np.array([["#.SF".index(symbol) - 1 for symbol in row] for row in text.split("/")], np.int8)
    return TrackWorld(cells=cells).with_rules(rules)


@cache
def crossed(down, right):
    """The cells whose open square meets the segment from (0, 0) to (down, right), in order."""
    entries = []
    for cell in itertools.product(range(-6, 7), repeat=2):
        enter, leave = Fraction(0), Fraction(1)
        for centre, speed in zip(cell, (down, right), strict=True):
            if speed:
                first, last = sorted(Fraction(2 * centre + side, 2 * speed) for side in (-1, 1))
                enter, leave = max(enter, first), min(leave, last)
            elif centre:
                leave = Fraction(0)
        if enter < leave:
            entries.append((enter, cell))
    return [cell for _, cell in sorted(entries)]


def one_move(world, row, column, down, right, push):
    rules = world.rules

    def ground(r, c):
        return world.cells[r, c] if 0 <= r < len(world.cells) and 0 <= c < world.cells.shape[1] else WALL

    velocity = down + push[0], right + push[1]
    by = (down, right) if rules.order == "move-first" else velocity
    if rules.collision == "path":
        met = [ground(row + r, column + c) for r, c in crossed(*by)]
    else:
        box = itertools.product(*(range(min(0, part), max(0, part) + 1) for part in by))
        met = [FINISH for r, c in box if ground(row + r, column + c) == FINISH]
        met.append(ground(row + by[0], column + by[1]))
    event = next((kind for kind in met if kind in (WALL, FINISH)), ROAD)
    if event == WALL:
        return "restart" if rules.crash == "restart" else (row, column, 0, 0)
    return "finish" if event == FINISH else (row + by[0], column + by[1], *velocity)


@pytest.mark.parametrize("noise", [0, 0.25])
@pytest.mark.parametrize("crash", ["restart", "stop"])
@pytest.mark.parametrize("collision", ["path", "landing"])
@pytest.mark.parametrize("order", ["accelerate-first", "move-first"])
@pytest.mark.parametrize("directions", ["up-right", "any"])
def test_every_outcome_follows_the_rules(directions, order, collision, crash, noise):
    rng = np.random.default_rng(len(directions + order + collision + crash))
    cells = rng.choice([ROAD, WALL], (9, 9), p=[0.85, 0.15]).astype(np.int8)
    cells[-1, :2], cells[:2, -1] = START, FINISH
    rules = {"directions": directions, "order": order, "collision": collision, "crash": crash, "noise": noise}
    world = TrackWorld(cells=cells).with_rules(rules | {"max_speed": 3})
    problem = build(world)
    model, layout = problem.model, problem.layout
    names = [tuple(each) for each in np.hstack([layout.cell, layout.velocity]).tolist()] + ["restart"]
    assert {names[start] for start in model.starts} == {(8, 0, 0, 0), (8, 1, 0, 0)}

    def allowed(down, right):
        forward = down <= 0 <= right and (down, right) != (0, 0)
        return max(abs(down), abs(right)) <= 3 and (forward or directions == "any")

    for state in np.flatnonzero(~model.terminal[: len(layout.cell)]):
        _, _, down, right = names[state]
        pushes = [ACCELERATIONS[model.action[pair]] for pair in pairs_of(model, state)]
        assert pushes == [push for push in ACCELERATIONS if allowed(down + push[0], right + push[1])]
        for pair, push in zip(pairs_of(model, state), pushes, strict=True):
            expected, found = defaultdict(float), defaultdict(float)
            expected[one_move(world, *names[state], push)] += 1 - noise
            if noise:
                expected[one_move(world, *names[state], (0, 0))] += noise
            for outcome in outcomes_of(model, pair):
                to = model.successor[outcome]
                found["finish" if model.terminal[to] else names[to]] += model.probability[outcome]
            assert (found, model.reward[pair]) == (expected, -1)


def test_only_landing_lets_a_car_jump_a_wall():
    problem = build(track("S.#...F", collision="landing"))
    assert start_value(problem.model, problem.optimum.values) == -3
    with pytest.raises(InputError, match="cannot be finished"):
        build(track("S.#...F", collision="path"))


def test_a_restart_is_not_discounted():
    problem = build(track("#F/S./##", noise=0.5, max_speed=1, gamma=0.5))
    values = problem.optimum.values
    assert values[problem.model.restart] == pytest.approx(start_value(problem.model, values))


def test_a_track_that_needs_every_direction_opens_so_and_says_so():
    problem = build(track("F.S"))
    assert "directions=any" in problem.notes[0]
    assert start_value(problem.model, problem.optimum.values) == -2


@pytest.mark.parametrize(("text", "missing"), [("..F", "start"), ("S..", "finish")])
def test_a_track_needs_both_lines(text, missing):
    with pytest.raises(InputError, match=missing):
        build(track(text))


def test_states_are_matched_by_place_and_velocity_across_an_edit():
    old, new = build(track("...F/.#../S...")), build(track("...F/..../S..."))
    known = {old.layout.describe(state): state for state in range(len(old.model.terminal))}
    expected = [known.get(new.layout.describe(state), NOWHERE) for state in range(len(new.model.terminal))]
    assert match(old, new).states.tolist() == expected
    assert NOWHERE in expected
