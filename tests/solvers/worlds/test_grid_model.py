"""The grid builder against the rules, written out one move at a time."""

import random
from collections import defaultdict
from dataclasses import replace

import numpy as np
import pytest

from solvers.catalogue import load_world
from solvers.errors import InputError
from solvers.exact import evaluate
from solvers.mdp import NOWHERE, outcomes_of, pair_states, pairs_of, start_value, state_count, uniform_policy
from solvers.problem import build, match
from solvers.worlds.grid import EMPTY, MOVES, STANDARD_TILES, WALL, GridWorld, Tile

SYMBOLS = ".GX#pcjm"


def world_of(text, jump=(0, 0), gamma=0.9, wind=(), **rules):
    own = (
        Tile("p", "pickup", 3, pickup=True),
        Tile("c", "cliff", -7, restart=True),
        Tile("j", "jump", 5, jump=jump),
        Tile("m", "mud", -2),
    )
    cells = np.array([[SYMBOLS.index(symbol) for symbol in row] for row in text.split("/")], np.uint8)
    return GridWorld(cells=cells, tiles=STANDARD_TILES + own, gamma=gamma, wind=wind).with_rules(rules)


def table(problem, values=None):
    values = problem.optimum.values if values is None else values
    layer = problem.layout.layer(problem.model.starts[0])
    return np.where(layer == NOWHERE, np.nan, values[layer])


def one_move(world, cell, taken, direction):
    """Where a move with no wind ends, the pickups then gone, and what it pays."""
    rules, on_entry = world.rules, world.rules.reward_on == "entry"

    def tile(at):
        return world.tiles[world.cells[at]]

    def reward(at):
        return rules.step_reward if at in taken or tile(at).jump else world.tile_rewards()[world.cells[at]]

    if to := tile(cell).jump:
        pay = tile(cell).reward
        if on_entry and (tile(to).terminal or (tile(to).pickup and to not in taken)):
            pay += reward(to)
    else:
        to, pay = (cell[0] + MOVES[direction][0], cell[1] + MOVES[direction][1]), 0
        if not (0 <= to[0] < world.cells.shape[0] and 0 <= to[1] < world.cells.shape[1]):
            to, pay = cell, rules.edge_reward
        to = cell if world.cells[to] == WALL else to
        pay += reward(to) if on_entry else reward(cell) + (reward(to) if tile(to).restart else 0)
        to = world.start_cell() if tile(to).restart else to
    emptied = to if on_entry else cell
    return to, taken | {emptied} if tile(emptied).pickup else taken, round(pay, 9)


@pytest.mark.parametrize("seed", range(60))
def test_every_outcome_follows_the_rules(seed):
    rng = random.Random(seed)
    rows = ["." + rng.choice(".Gp") + "j", *("".join(rng.choices(".." + SYMBOLS, k=3)) for _ in range(2))]
    slip = rng.choice([0, 0.2, 1])
    rules = {"reward_on": rng.choice(["state", "entry"]), "terminal": rng.choice(["once", "repeat"])}
    world = world_of("/".join(rows), jump=(0, 1), slip=slip, edge_reward=-0.5, **rules)
    problem = build(world)
    model, layout = problem.model, problem.layout

    def situation(state):
        gone = frozenset(cell for bit, cell in enumerate(layout.pickups) if layout.taken[state] >> bit & 1)
        return tuple(layout.cell[state].tolist()), gone

    assert len({situation(state) for state in range(state_count(model))}) == state_count(model)
    for state in np.flatnonzero(~model.terminal):
        assert model.action[pairs_of(model, state)].tolist() == [0, 1, 2, 3]
        for action, pair in enumerate(pairs_of(model, state)):
            expected, found = defaultdict(float), defaultdict(float)
            for turn, probability in ((0, 1 - slip), (1, slip / 2), (3, slip / 2)):
                if probability:
                    expected[one_move(world, *situation(state), (action + turn) % 4)] += probability
            for outcome in outcomes_of(model, pair):
                result = *situation(model.successor[outcome]), round(model.payoff[outcome], 9)
                assert result == one_move(world, *situation(state), model.effect[outcome])
                found[result] += model.probability[outcome]
            assert found == pytest.approx(expected)
            assert model.reward[pair] == pytest.approx(sum(key[2] * p for key, p in expected.items()))


@pytest.mark.parametrize(
    ("reward_on", "terminal", "worth"),
    [("state", "once", 10), ("entry", "once", 0), ("state", "repeat", 100), ("entry", "repeat", 100)],
)
def test_what_a_terminal_is_worth(reward_on, terminal, worth):
    assert table(build(world_of(".G.", reward_on=reward_on, terminal=terminal)))[0, 1] == pytest.approx(worth)


@pytest.mark.parametrize(("reward_on", "total"), [("state", 3 - 4 + 10), ("entry", 3 - 3 + 10)])
def test_a_pickup_pays_once(reward_on, total):
    world = world_of("p...G", gamma=1, slip=0, step_reward=-1, reward_on=reward_on)
    assert table(build(world))[0, 1] == pytest.approx(total)


def test_pickups_on_a_large_walled_map_take_room_only_for_the_open_cells():
    cells = np.full((1024, 1024), WALL, np.uint8)
    cells[0, :14] = [EMPTY, *[SYMBOLS.index("p")] * 12, 1]
    assert build(replace(world_of(".G"), cells=cells)).layout.states.size == 14 << 12


def test_too_many_pickups_are_refused():
    with pytest.raises(InputError, match="pickup"):
        build(world_of("." + "p" * 40 + "G"))


@pytest.mark.parametrize("wind", [(0, 1, 2), (-1, 5, -2)])
def test_wind_is_that_of_the_column_left_and_is_clipped_after_adding(wind):
    problem = build(world_of(".../.../.../...", wind=wind, slip=0))
    model, cell = problem.model, problem.layout.cell
    for pair, state in enumerate(pair_states(model)):
        expected = np.clip(cell[state] + MOVES[model.action[pair]] - [wind[cell[state, 1]], 0], 0, [3, 2])
        assert cell[model.successor[model.first_outcome[pair]]].tolist() == expected.tolist()


def test_wind_never_blows_through_a_wall():
    problem = build(world_of("./#/./.", wind=(3,), slip=0))
    assert problem.layout.cell[problem.model.successor[-4]].tolist() == [2, 0]


@pytest.mark.parametrize(
    ("name", "changes", "row", "expected", "error"),
    [
        ("pacman-absorbing", {}, 0, [16.937, 21.282, 28.784, 34.470], 1e-3),
        ("russell-norvig", {}, 2, [0.7053, 0.6553, 0.6114, 0.3879], 1e-4),
        ("russell-norvig", {"reward_on": "entry"}, 2, [0.7453, 0.6953, 0.6514, 0.4279], 1e-4),
        ("jumping-grid", {}, 0, [21.98, 24.42, 21.98, 19.42, 17.48], 1e-2),
        ("corners-4x4", {}, 0, [0, -1, -2, -3], 0),
        ("frozen-lake-4x4", {"gamma": 1}, 0, [14 / 17] * 4, 1e-12),
        ("frozen-lake-8x8", {"gamma": 1}, 0, [1] * 8, 1e-12),
    ],
)
def test_published_optimal_values(name, changes, row, expected, error):
    problem = build(load_world(name).with_rules(changes))
    assert table(problem)[row] == pytest.approx(expected, abs=error)
    attained = evaluate(problem.model, problem.optimum.policy)
    assert start_value(problem.model, attained) == pytest.approx(
        start_value(problem.model, problem.optimum.values)
    )


@pytest.mark.parametrize(
    ("name", "top_row"),
    [("jumping-grid", [3.31, 8.79, 4.43, 5.32, 1.49]), ("corners-4x4", [0, -14, -20, -22])],
)
def test_published_values_of_the_uniform_policy(name, top_row):
    problem = build(load_world(name))
    values = evaluate(problem.model, uniform_policy(problem.model))
    assert table(problem, values)[0] == pytest.approx(top_row, abs=0.005)


def test_states_and_pairs_are_matched_by_place_across_an_edit():
    old, new = build(world_of(".p#/.pG")), build(world_of("..../#p.G"))
    same = match(old, new)
    for state, before in enumerate(same.states):
        cell = tuple(new.layout.cell[state].tolist())
        assert (before == NOWHERE) == (cell in [(0, 2), (0, 3), (1, 3)])
        if before != NOWHERE:
            assert tuple(old.layout.cell[before].tolist()) == cell
            assert old.layout.taken[before] == new.layout.taken[state] << 1
            pairs = same.pairs[pairs_of(new.model, state)].tolist()
            assert pairs == ([NOWHERE] * 4 if cell == (1, 2) else list(pairs_of(old.model, before)))
