"""The physics of one move on a racetrack."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from solvers.jit import kernel
from solvers.worlds.racetrack.description import FINISH, NO_SPEED_CAP, ROAD, WALL, TrackDescription


class Physics(NamedTuple):
    """A track and its rules, in the form that kernels take."""

    cells: NDArray[np.int8]
    up_right: bool
    max_speed: int
    move_first: bool
    landing: bool


def physics_of(world: TrackDescription, directions: str) -> Physics:
    rules = world.rules
    return Physics(
        cells=np.array(world.cells, np.int8, order="C"),
        up_right=directions == "up-right",
        max_speed=min(rules.max_speed, NO_SPEED_CAP),
        move_first=rules.order == "move-first",
        landing=rules.collision == "landing",
    )


@kernel
def allowed(physics: Physics, down: int, right: int) -> bool:
    """Whether a car may accelerate to this velocity."""
    if max(abs(down), abs(right)) > physics.max_speed:
        return False
    return not physics.up_right or (down <= 0 and right >= 0 and (down != 0 or right != 0))


@kernel
def travel(physics: Physics, row: int, column: int, down: int, right: int) -> tuple[int, int, int]:
    """How a move ends (ROAD, WALL or FINISH), and on which cell."""
    if physics.landing:
        return _land(physics, row, column, down, right)
    return _follow_path(physics, row, column, down, right)


@kernel
def _ground(physics: Physics, row: int, column: int) -> int:
    rows, columns = physics.cells.shape
    if not (0 <= row < rows and 0 <= column < columns) or physics.cells[row, column] == WALL:
        return WALL
    return FINISH if physics.cells[row, column] == FINISH else ROAD


@kernel
def _follow_path(physics: Physics, row: int, column: int, down: int, right: int) -> tuple[int, int, int]:
    """Visit each cell whose interior the segment crosses. Through a corner it goes diagonally."""
    rows_crossed = columns_crossed = 0
    while rows_crossed < abs(down) or columns_crossed < abs(right):
        # The times at which the next row and column borders are met, scaled to whole numbers.
        next_row = (2 * rows_crossed + 1) * abs(right)
        next_column = (2 * columns_crossed + 1) * abs(down)
        if next_row <= next_column:
            rows_crossed += 1
            row += 1 if down > 0 else -1
        if next_column <= next_row:
            columns_crossed += 1
            column += 1 if right > 0 else -1
        ground = _ground(physics, row, column)
        if ground != ROAD:
            return ground, row, column
    return ROAD, row, column


@kernel
def _land(physics: Physics, row: int, column: int, down: int, right: int) -> tuple[int, int, int]:
    for box_row in range(min(row, row + down), max(row, row + down) + 1):
        for box_column in range(min(column, column + right), max(column, column + right) + 1):
            if _ground(physics, box_row, box_column) == FINISH:
                return FINISH, box_row, box_column
    return _ground(physics, row + down, column + right), row + down, column + right
