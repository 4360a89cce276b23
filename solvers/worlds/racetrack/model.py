"""Compiles a racetrack. A state is a cell and a velocity, and only reachable ones are built."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from solvers.errors import MAX_STATES, InputError
from solvers.jit import allocating_kernel, kernel
from solvers.mdp import EXIT, NOWHERE, Floats, Ints, Model, make_model
from solvers.worlds.layout import BoardLayout, Place
from solvers.worlds.racetrack.description import ACTIONS, COAST, FINISH, START, WALL, TrackDescription
from solvers.worlds.racetrack.driving import Physics, allowed, physics_of, travel
from solvers.worlds.racetrack.size import check_size, refuse_if_huge

_FORBIDDEN, _CRASH = -1, -2
_SPEED_BIAS = 2048  # keeps packed velocities positive


@dataclass(frozen=True, eq=False, kw_only=True)
class TrackLayout(BoardLayout):
    """The restart state, where there is one, is last and on no cell; it is beyond `len(cell)`."""

    velocity: Ints  # (down, right) of each state
    physics: Physics
    state_keys: NDArray[np.int64]

    def keys(self) -> NDArray[Any]:
        return self.state_keys

    def describe(self, state: int) -> str:
        if state >= len(self.cell):
            return "the start line"
        return f"{super().describe(state)}, {self.describe_velocity(state)}"

    def describe_velocity(self, state: int) -> str:
        """Such as "2 up 1 right"."""
        down, right = self.velocity[state]
        parts = [f"{abs(down)} {'down' if down > 0 else 'up'}"] if down else []
        parts += [f"{abs(right)} {'right' if right > 0 else 'left'}"] if right else []
        return " ".join(parts) or "at rest"

    def layer(self, state: int) -> Ints:
        down, right = self.velocity[state]
        return self._on_cells(np.flatnonzero((self.velocity[:, 0] == down) & (self.velocity[:, 1] == right)))

    def shown_states(self, start: int, values: Floats, slack: float = 0.0) -> Ints:
        """Each cell's best state. Of those within `slack` of the best, always the same one."""
        flat = self.cell[:, 0].astype(np.intp) * self.shape[1] + self.cell[:, 1]
        best = np.full(self.shape[0] * self.shape[1], -np.inf)
        np.fmax.at(best, flat, values[: len(flat)])
        return self._on_cells(np.flatnonzero(~(values[: len(flat)] < best[flat] - slack)))

    def state_at(self, place: Place, start: int, optimal_values: Callable[[], Floats]) -> int:
        state = super().state_at(place, start, optimal_values)
        if state == NOWHERE and self.holds(place):
            # Cars pass most cells without ever being at rest there.
            return int(self.shown_states(start, optimal_values())[place])
        return state

    def _on_cells(self, states: Ints) -> Ints:
        layer = np.full(self.shape, NOWHERE, np.int32)
        layer[self.cell[states, 0], self.cell[states, 1]] = states
        return layer


def build_track(world: TrackDescription) -> tuple[Model, TrackLayout]:
    for kind, name in ((START, "start"), (FINISH, "finish")):
        if not (world.cells == kind).any():
            raise InputError(f"The track has no {name} cell.")
    refuse_if_huge(world)
    directions = world.rules.directions
    physics, keys, table = _explore_track(world, "up-right" if directions == "auto" else directions)
    notes: tuple[str, ...] = ()
    if directions == "auto" and not (world.cells[keys >> 34, keys >> 24 & 1023] == FINISH).any():
        physics, keys, table = _explore_track(world, "any")
        notes = ("This track cannot be finished going only up and right, so it uses directions=any.",)
    cell = np.stack([keys >> 34, keys >> 24 & 1023], axis=1).astype(np.int16)
    model = _assemble(world, table, finished=world.cells[cell[:, 0], cell[:, 1]] == FINISH)
    if not model.terminal.any():
        hint = " Try directions=any." if directions == "up-right" else ""
        raise InputError(
            f"This track cannot be finished: no finish cell can be reached from the start line.{hint}"
        )
    layout = TrackLayout(
        action_names=ACTIONS,
        notes=notes,
        shape=world.cells.shape,
        cell=cell,
        velocity=(np.stack([keys >> 12 & 4095, keys & 4095], axis=1) - _SPEED_BIAS).astype(np.int16),
        physics=physics,
        state_keys=keys if model.restart == NOWHERE else np.append(keys, -1),
    )
    return model, layout


def _explore_track(world: TrackDescription, directions: str) -> tuple[Physics, NDArray[np.int64], Ints]:
    physics = physics_of(world, directions)
    keys, table = _explore(physics, world.rules.crash == "stop", world.rules.noise > 0, MAX_STATES)
    check_size(len(keys))
    return physics, keys, table


@kernel
def _pack(row: int, column: int, down: int, right: int) -> int:
    return row << 34 | column << 24 | (down + _SPEED_BIAS) << 12 | (right + _SPEED_BIAS)


@kernel
def _drive(physics: Physics, key: int, action: int, crash_stops: bool) -> int:
    """The key of the state that an acceleration leads to, or _CRASH."""
    row, column = key >> 34, key >> 24 & 1023
    old_down, old_right = (key >> 12 & 4095) - _SPEED_BIAS, (key & 4095) - _SPEED_BIAS
    down, right = old_down + action // 3 - 1, old_right + action % 3 - 1
    if physics.move_first:
        ground, to_row, to_column = travel(physics, row, column, old_down, old_right)
    else:
        ground, to_row, to_column = travel(physics, row, column, down, right)
    if ground == WALL:
        return _pack(row, column, 0, 0) if crash_stops else _CRASH
    return _pack(to_row, to_column, 0, 0) if ground == FINISH else _pack(to_row, to_column, down, right)


@allocating_kernel
def _explore(physics: Physics, crash_stops: bool, noisy: bool, limit: int) -> tuple[NDArray[np.int64], Ints]:
    """Breadth-first search from the start line, stopping once past `limit` states.

    Returns the states' keys and, for each, ten successors: one for every action, then one for noise.
    """
    start_rows, start_columns = np.nonzero(physics.cells == START)
    keys = [_pack(start_rows[i], start_columns[i], 0, 0) for i in range(len(start_rows))]
    number = {keys[0]: 0}  # an empty one would not tell numba its types
    for state, key in enumerate(keys):
        number[key] = state
    table = np.empty((1024, 10), np.int32)
    state = 0
    while state < len(keys) <= limit:
        if state == len(table):
            table = np.concatenate((table, np.empty_like(table)))
        key = keys[state]
        down, right = (key >> 12 & 4095) - _SPEED_BIAS, (key & 4095) - _SPEED_BIAS
        finished = physics.cells[key >> 34, key >> 24 & 1023] == FINISH
        for slot in range(10):
            action = COAST if slot == 9 else slot
            possible = noisy if slot == 9 else allowed(physics, down + slot // 3 - 1, right + slot % 3 - 1)
            reached = _drive(physics, key, action, crash_stops) if possible and not finished else _FORBIDDEN
            if reached >= 0:
                known = number.get(reached, len(keys))
                if known == len(keys):
                    number[reached] = known
                    keys.append(reached)
                reached = known
            table[state, slot] = reached
        state += 1
    return np.array(keys), table[:state]


def _assemble(world: TrackDescription, table: Ints, finished: NDArray[np.bool_]) -> Model:
    noise = world.rules.noise
    starts = np.arange(np.count_nonzero(world.cells == START))
    restart = len(table) if (table == _CRASH).any() else NOWHERE
    is_pair = table[:, :9] != _FORBIDDEN
    is_pair[finished, 0] = True
    state, action = (each.astype(np.int32) for each in np.nonzero(is_pair))
    exits = finished[state]
    meant = table[:, :9][is_pair]

    # Each pair has up to two outcomes: the acceleration meant, and none at all.
    meant_probability = np.where(action == COAST, 1.0, 1 - noise)
    if noise > 0:
        probability = np.stack([meant_probability, np.where(action == COAST, 0.0, noise)], axis=1)
        successor = np.stack([meant, table[state, 9]], axis=1)
        effect = np.stack([action, np.full_like(action, COAST)], axis=1)
    else:
        probability, successor, effect = meant_probability[:, None], meant[:, None], action[:, None]
    happens = (probability > 0) & ~exits[:, None]
    successor = successor[happens]

    fan = starts if restart != NOWHERE else starts[:0]
    extra = int(restart != NOWHERE)

    def then(array: NDArray[Any], value: float, count: int) -> NDArray[Any]:
        """The array, followed by the restart state's entries."""
        return np.concatenate([array, np.full(count, value, array.dtype)])

    return make_model(
        pairs_per_state=then(is_pair.sum(axis=1), 1, extra),
        terminal=then(finished, False, extra),
        action=then(np.where(exits, np.int32(EXIT), action), EXIT, extra),
        reward=then(np.where(exits, 0.0, -1.0), 0, extra),
        outcomes_per_pair=then(happens.sum(axis=1), len(fan), extra),
        successor=np.concatenate([np.where(successor == _CRASH, np.int32(restart), successor), fan]),
        probability=then(probability[happens], 1 / len(starts), len(fan)),
        payoff=then(np.full(len(successor), -1.0), 0, len(fan)),
        effect=then(effect[happens], COAST, len(fan)),
        starts=starts,
        restart=restart,
        gamma=world.gamma,
    )
