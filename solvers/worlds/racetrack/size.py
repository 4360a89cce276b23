"""Counts a track's states far faster than they can be listed, so that a huge one is refused at once."""

import math

import numpy as np

from solvers.errors import MAX_STATES, too_many_states
from solvers.jit import allocating_kernel, kernel
from solvers.mdp import Ints
from solvers.operators import unsigned
from solvers.worlds.racetrack.description import FINISH, ROAD, START, WALL, TrackDescription
from solvers.worlds.racetrack.driving import Physics, allowed, physics_of, travel

_MOST_BITS = 2**29  # there is one for each cell and velocity


def check_size(states: int) -> None:
    if states > MAX_STATES:
        raise too_many_states(f"more than {MAX_STATES:,}", "Lower max_speed or use a smaller track.")


def refuse_if_huge(world: TrackDescription) -> None:
    """Where the velocities are too many to mark, only the slower cars count, so none is refused wrongly."""
    physics = physics_of(world, world.rules.directions)
    cells = np.count_nonzero(world.cells != WALL)
    top_speed = min(physics.max_speed, math.isqrt(2 * max(world.cells.shape)) + 2)  # v takes v²/2 cells
    if cells * (2 * top_speed + 1) ** 2 <= MAX_STATES:
        return
    counted_speed = min(top_speed, (math.isqrt(_MOST_BITS // cells) - 1) // 2)
    physics, stops = physics._replace(max_speed=counted_speed), world.rules.crash == "stop"
    if world.rules.directions == "auto":
        states, finishes = count_states(physics._replace(up_right=True), stops)
        check_size(states)
        if finishes or counted_speed < top_speed:
            return
    check_size(count_states(physics, stops)[0])


def count_states(physics: Physics, crash_stops: bool) -> tuple[int, bool]:
    """How many states can be reached, up to just past the limit, and whether a finish is among them."""
    drivable = physics.cells != WALL
    number = drivable.cumsum(dtype=np.int32).reshape(drivable.shape) - 1
    marks = np.zeros(np.count_nonzero(drivable) * (2 * physics.max_speed + 1) ** 2 // 8 + 1, np.uint8)
    return _count(physics, crash_stops, number, marks, MAX_STATES)


@allocating_kernel
def _count(physics: Physics, crash_stops: bool, number: Ints, marks: Ints, limit: int) -> tuple[int, bool]:
    """Breadth-first search of the moves, each a cell and a velocity, so that none is driven twice.

    If cars move first, each move is a state. If not, each that ends on the road leads to a state of its own.
    """
    rows, columns = np.nonzero(physics.cells == START)
    moves = [(rows[index], columns[index], 0, 0) for index in range(len(rows))]
    for move in moves:
        _is_new(physics, number, marks, move)
    states = finishes = 0
    while moves:
        earlier, moves = moves, moves[:0]
        for row, column, down, right in earlier:
            ground, to_row, to_column = travel(physics, row, column, down, right)
            states += ground == ROAD or physics.move_first
            if states + finishes > limit:
                return states + finishes, finishes > 0
            if ground == ROAD:
                for action in range(9):
                    move = to_row, to_column, down + action // 3 - 1, right + action % 3 - 1
                    if allowed(physics, move[2], move[3]) and _is_new(physics, number, marks, move):
                        moves.append(move)
            elif ground == FINISH:
                finishes += _is_new(physics, number, marks, (to_row, to_column, 0, 0))
            elif crash_stops and _is_new(physics, number, marks, (row, column, 0, 0)):
                moves.append((row, column, 0, 0))
    return states + finishes, finishes > 0


@kernel
def _is_new(physics: Physics, number: Ints, marks: Ints, move: tuple[int, int, int, int]) -> bool:
    """Mark a move. Returns whether it was unmarked."""
    row, column, down, right = move
    top, speeds = physics.max_speed, 2 * physics.max_speed + 1
    index = (number[unsigned(row), unsigned(column)] * speeds + down + top) * speeds + right + top
    byte, bit = unsigned(index >> 3), 1 << (index & 7)
    if marks[byte] & bit:
        return False
    marks[byte] |= bit
    return True
