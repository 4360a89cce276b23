"""Compiles a grid world. A state is a cell and the set of pickups taken."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from solvers.errors import MAX_STATES, InputError, too_many_states
from solvers.mdp import EXIT, NOWHERE, Flags, Floats, Ints, Model, make_model
from solvers.worlds.description import Cell
from solvers.worlds.grid import ACTIONS, MOVES, WALL, GridWorld
from solvers.worlds.layout import BoardLayout


@dataclass(frozen=True, eq=False, kw_only=True)
class GridLayout(BoardLayout):
    pickups: tuple[Cell, ...]
    taken: Ints  # by state: bit i is set once pickups[i] is gone
    states: Ints  # by (taken, row, column)

    def layer(self, state: int) -> Ints:
        return np.asarray(self.states[self.taken[state]])

    def keys(self) -> NDArray[Any]:
        keys = self.cell_keys()
        for bit, pickup in enumerate(self.pickups):
            # Marked by position, so that adding or removing one pickup leaves the others' marks alone.
            keys ^= (self.taken >> bit & 1).astype(np.int64) * (hash(pickup) % 2**42 << 20)
        return keys

    def describe(self, state: int) -> str:
        held = f", {int(self.taken[state]).bit_count()} of {len(self.pickups)} taken" if self.pickups else ""
        return super().describe(state) + held


def slip_table(slip: float) -> tuple[Ints, Floats]:
    """The directions that each action can take (as meant, then to either side) and their chances."""
    chances = np.array([1 - slip, slip / 2, slip / 2])
    directions = (np.arange(4)[:, None] + [0, -1, 1]) % 4
    return directions[:, chances > 0], chances[chances > 0]


def walk(world: GridWorld, cells: Ints) -> tuple[Ints, Flags]:
    """From each flat cell index, in each direction: the cell reached, and whether the edge was bumped."""
    rows, columns = world.cells.shape
    wall = world.cells.ravel() == WALL
    row, column = np.divmod(cells[:, None].astype(np.int32), columns)
    moves = np.array(MOVES, np.int32)
    to_row, to_column = row + moves[:, 0], column + moves[:, 1]
    bumped = (to_row < 0) | (to_row >= rows) | (to_column < 0) | (to_column >= columns)
    reached = np.where(bumped, cells[:, None], to_row * columns + to_column)
    reached = np.where(wall[reached], cells[:, None], reached)
    if any(world.wind):
        # The wind is added before clipping, so a move off the edge uses up one cell of a wind against it.
        push = np.clip(world.wind, -rows, rows)[column] + np.where(bumped, -moves[:, 0], 0) * (
            np.sign(world.wind)[column] == moves[:, 0]
        )
        for gust in range(int(np.abs(push).max())):
            blown = reached - np.sign(push) * columns
            free = (gust < np.abs(push)) & (blown >= 0) & (blown < wall.size)
            reached = np.where(free & ~wall[blown % wall.size], blown, reached)
    return reached, bumped


def standing_cells(world: GridWorld) -> Flags:
    """The cells that an agent can be on."""
    passing = np.array([tile.restart for tile in world.tiles])
    return np.asarray((world.cells != WALL) & ~passing[world.cells])


def flat_index(world: GridWorld, cell: Cell | None, what: str) -> int:
    """The flat index of a cell that must be one to stand on."""
    if cell is None:
        raise InputError("The map has no empty cell to start from.")
    rows, columns = world.cells.shape
    row, column = cell
    if not (0 <= row < rows and 0 <= column < columns):
        raise InputError(f"{what} (row {row}, column {column}) is outside the map.")
    if world.cells[cell] == WALL or world.tiles[world.cells[cell]].restart:
        raise InputError(
            f"{what} (row {row}, column {column}) is on a {world.tiles[world.cells[cell]].name}."
        )
    return row * columns + column


def build_grid(world: GridWorld) -> tuple[Model, GridLayout]:
    start = flat_index(world, world.start_cell(), "The start")
    layout = _number_states(world)
    destination, pay = _moves(world, layout, start)
    tile = world.cells[layout.cell[:, 0], layout.cell[:, 1]]
    terminal = np.array([each.terminal for each in world.tiles])[tile]
    directions, chances = slip_table(world.rules.slip)

    # A terminal keeps its first pair only, as its exit, with one outcome if it repeats and else none.
    repeats = world.rules.terminal == "repeat"
    worth = np.array(world.tile_rewards())[tile[terminal]] * (repeats or world.rules.reward_on == "state")
    destination[terminal] = np.flatnonzero(terminal)[:, None]
    pay[terminal] = worth[:, None]
    is_pair = ~terminal[:, None] | (np.arange(4) == 0)
    outcome_counts = np.where(terminal, int(repeats), len(chances)).astype(np.uint8)[:, None] * is_pair
    is_outcome = np.arange(len(chances)) < outcome_counts[:, :, None]

    payoff = np.take(pay, directions, axis=1)
    # Written as a correction to the intended move, so that equal payoffs give that payoff to the last bit.
    reward = payoff[:, :, 0].copy()
    for side in range(1, len(chances)):
        reward += chances[side] * (payoff[:, :, side] - payoff[:, :, 0])
    probability = np.tile(chances, (len(terminal), 4, 1))
    probability[terminal] = 1.0
    model = make_model(
        pairs_per_state=np.where(terminal, 1, 4),
        terminal=terminal,
        action=np.where(terminal[:, None], np.int32(EXIT), np.arange(4, dtype=np.int32))[is_pair],
        reward=reward[is_pair],
        outcomes_per_pair=outcome_counts[is_pair],
        successor=np.take(destination, directions, axis=1)[is_outcome],
        probability=probability[is_outcome],
        payoff=payoff[is_outcome],
        effect=np.tile(directions.astype(np.int8), (len(terminal), 1, 1))[is_outcome],
        starts=[layout.states[0].flat[start]],
        gamma=world.gamma,
        pays_at_end=world.rules.reward_on == "state",
    )
    return model, layout


def _number_states(world: GridWorld) -> GridLayout:
    standing = standing_cells(world)
    is_pickup = np.array([tile.pickup for tile in world.tiles])[world.cells]
    pickup_count, cell_count = int(is_pickup.sum()), int(standing.sum())
    on_entry = world.rules.reward_on == "entry"
    # Where entering takes the pickup, nobody stands on one that is still there.
    if ((2 * cell_count - on_entry * pickup_count) << pickup_count) // 2 > MAX_STATES:
        raise too_many_states(
            f"about {cell_count:,} × 2^{pickup_count}", "Each pickup doubles them: remove some pickups."
        )
    pickups = tuple((int(row), int(column)) for row, column in np.argwhere(is_pickup))
    sets = np.arange(1 << pickup_count)
    exists = np.repeat(standing[None], len(sets), axis=0)
    for bit, (row, column) in enumerate(pickups if on_entry else ()):
        exists[:, row, column] = sets >> bit & 1
    states = np.full(exists.shape, NOWHERE, np.int32)
    taken, *cell = np.nonzero(exists)
    states[exists] = np.arange(len(taken))
    for bit, (row, column) in enumerate(pickups if on_entry else ()):
        states[:, row, column] = states[sets | 1 << bit, row, column]
    return GridLayout(
        action_names=ACTIONS,
        shape=world.cells.shape,
        cell=np.stack(cell, axis=1).astype(np.int16),
        pickups=pickups,
        taken=taken.astype(np.int32),
        states=states,
    )


def _moves(world: GridWorld, layout: GridLayout, start: int) -> tuple[Ints, Floats]:
    """From each state, in each direction: the state reached and the reward paid."""
    rules, columns = world.rules, world.cells.shape[1]
    tile = world.cells.ravel()
    cell_reward = np.array(world.tile_rewards())[tile]
    pickup_bit = np.zeros(tile.size, np.int32)
    for bit, (row, column) in enumerate(layout.pickups):
        pickup_bit[row * columns + column] = 1 << bit
    jumps = np.array([each.jump is not None for each in world.tiles])[tile]
    restarts = np.array([each.restart for each in world.tiles])[tile]

    here = layout.cell[:, 0].astype(np.int32) * columns + layout.cell[:, 1]
    taken = layout.taken[:, None]
    there, bumped = walk(world, here)
    paying = there if rules.reward_on == "entry" else here[:, None]
    # A jump pays on leaving under either convention, and a pickup that is gone is an empty cell.
    ordinary = jumps[paying] | (pickup_bit[paying] & taken != 0)
    pay = np.where(ordinary, rules.step_reward, cell_reward[paying]) + rules.edge_reward * bumped
    falls = restarts[there]
    if rules.reward_on == "state":
        pay[falls] += cell_reward[there[falls]]
    there[falls] = start
    for index, each in enumerate(world.tiles):
        if each.jump is not None and (leaving := tile[here] == index).any():
            there[leaving] = flat_index(world, each.jump, f"The target of jump {each.symbol!r}")
            pay[leaving] = world.tile_rewards()[index]
    states = layout.states.reshape(len(layout.states), -1)
    return states[taken | pickup_bit[here, None], there].astype(np.uint32), pay
