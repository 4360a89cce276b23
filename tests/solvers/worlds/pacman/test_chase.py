"""The chase model against a plain simulation of its rules."""

import itertools
import math
import re
from collections import defaultdict
from dataclasses import replace

import numpy as np
import pytest

from solvers.errors import InputError
from solvers.mdp import NOWHERE, outcomes_of, pairs_of, state_count
from solvers.problem import build, match
from solvers.worlds.grid import MOVES, STANDARD_TILES, GridWorld, Tile


def chase(rows, **rules):
    cells = np.array([[".GX#".index(symbol) for symbol in row] for row in rows.split("/")], np.uint8)
    return GridWorld(cells=cells).with_rules({"mode": "chase", **rules})


def situation(layout, state):
    cell = tuple(layout.cell[state].tolist())
    return cell, tuple(layout.ghost_cells(state)), frozenset(layout.pellet_cells(state))


def by_the_rules(world, pacman, ghosts, pellets, action):
    """The probability of each (situation, reward on entry) after one turn."""
    open_cells = {tuple(cell) for cell in np.argwhere(world.cells != 3).tolist()}
    rules, probabilities = world.rules, defaultdict(float)

    def beside(cell):
        return [(cell[0] + down, cell[1] + right) for down, right in MOVES]

    def replies(ghost, prey):
        steps = [cell for cell in beside(ghost) if cell in open_cells] or [ghost]
        weights = [3 if math.dist(cell, prey) < math.dist(ghost, prey) else 1 for cell in steps]
        return [(cell, weight / sum(weights)) for cell, weight in zip(steps, weights, strict=True)]

    for turn, probability in ((0, 1 - rules.slip), (1, rules.slip / 2), (3, rules.slip / 2)):
        there = beside(pacman)[(action + turn) % 4]
        there = there if there in open_cells else pacman
        over = there in ghosts or pellets == {there}
        for reply in itertools.product(
            *([(ghost, 1)] if over else replies(ghost, there) for ghost in ghosts)
        ):
            after = tuple(cell for cell, _ in reply)
            reward = rules.goal_reward if there in pellets else rules.step_reward
            reward = rules.pit_reward if there in after else reward
            probabilities[(there, after, pellets - {there}), reward] += probability * math.prod(
                p for _, p in reply
            )
    return {key: probability for key, probability in probabilities.items() if probability}


@pytest.mark.parametrize("rows", ["..G/.#X/G..", ".XG/X#./G..", ".G#X/.X##", ".G#X", ".G/G."])
@pytest.mark.parametrize("slip", [0, 0.2])
def test_every_turn_follows_the_stated_rules(rows, slip):
    world = chase(rows, slip=slip, reward_on="entry")
    problem = build(world)
    model, layout = problem.model, problem.layout
    for state in range(state_count(model)):
        pacman, ghosts, pellets = situation(layout, state)
        assert model.terminal[state] == (pacman in ghosts or not pellets)
        for action, pair in enumerate(() if model.terminal[state] else pairs_of(model, state)):
            found = defaultdict(float)
            for outcome in outcomes_of(model, pair):
                after = situation(layout, model.successor[outcome])
                found[after, model.payoff[outcome]] += model.probability[outcome]
            assert found == pytest.approx(by_the_rules(world, pacman, ghosts, pellets, action))
            assert model.reward[pair] == pytest.approx(sum(pay * p for (_, pay), p in found.items()))


def test_the_game_starts_as_the_map_shows():
    problem = build(chase(".XG/X#./G.."))
    assert situation(problem.layout, problem.model.starts[0]) == ((0, 0), ((0, 1), (1, 0)), {(0, 2), (2, 0)})


@pytest.mark.parametrize(
    ("rules", "value"),
    [
        ({}, -0.1 + 0.9 * 10 + 0.81 * -0.1 + 0.729 * 10),
        ({"reward_on": "entry"}, 10 + 0.9 * -0.1 + 0.81 * 10),
        ({"terminal": "repeat"}, -0.1 + 0.9 * 10 + 0.81 * -0.1 + 0.729 * 100),
    ],
)
def test_each_pellet_pays_once_under_every_convention(rules, value):
    problem = build(chase(".G.G", slip=0, **rules))
    assert problem.optimum.values[problem.model.starts[0]] == pytest.approx(value)


def test_a_layer_keeps_the_ghosts_and_the_pellets_left():
    layout = build(chase("..G/.#X/G..")).layout
    for state in range(len(layout.cell)):
        pacman, ghosts, pellets = situation(layout, state)
        layer = layout.layer(state)
        assert layer[pacman] == state
        assert layer[1, 1] == NOWHERE
        for cell in [(0, 0), (0, 2)] if pellets else []:
            assert situation(layout, layer[cell]) == (cell, ghosts, pellets - {cell})


def test_states_are_found_again_after_an_edit():
    old, new = build(chase("..G./.#X./G...")), build(chase("..G#/.#X./G..."))
    assert len(set(new.layout.keys().tolist())) == state_count(new.model)
    for state, before in enumerate(match(old, new).states):
        assert situation(new.layout, state) == situation(old.layout, before)


def test_a_refusal_counts_the_states_and_its_advice_fits(monkeypatch):
    world = chase(".GGG/X#.G/G..X")
    states = state_count(build(world).model)
    monkeypatch.setattr("solvers.worlds.pacman.chase_size.MAX_STATES", 5000)
    with pytest.raises(InputError, match=f"takes {states:,} states") as refusal:
        _ = build(world).model
    assert re.search("keep 2 ghosts and 3 pellets or 1 ghost and 5 pellets", str(refusal.value))
    assert state_count(build(chase(".GG./X#../G..X")).model) <= 5000
    assert not build(chase(".GGG/X#../G..X")).has_model


def test_an_astronomical_chase_is_refused():
    cells = np.random.default_rng(0).integers(0, 4, (300, 300), np.uint8)
    with pytest.raises(InputError, match=r"about \d\.\d × 10\^\d+ states"):
        build(replace(chase("."), cells=cells))


def test_a_chase_with_too_many_outcomes_is_refused():
    with pytest.raises(InputError, match="limit is 100,000,000 outcomes"):
        _ = build(chase("/".join([".GX.......", "..X....G.G", *["." * 10] * 8]))).model


def test_a_chase_needs_food_and_plain_tiles():
    with pytest.raises(InputError, match="needs food"):
        build(chase("..X"))
    tiles = (*STANDARD_TILES, Tile("L", "lightning", 1, pickup=True))
    with pytest.raises(InputError, match="lightning"):
        build(replace(chase("."), cells=np.array([[0, 1, 4]], np.uint8), tiles=tiles))
