"""Seeded random mazes and caves. Each can always be finished."""

import numpy as np
from numpy.typing import NDArray

from solvers.mdp import Flags
from solvers.worlds.compass import MOVES
from solvers.worlds.generating import seeded_rng
from solvers.worlds.grid.description import EMPTY, GOAL, PIT, WALL
from solvers.worlds.grid.world import GridWorld


def generate_maze(rows: int = 21, columns: int = 31, seed: int = 0) -> GridWorld:
    """Corridors dug by depth-first search, with a few walls knocked through so that routes compete."""
    rng = seeded_rng(rows, columns, seed)
    height, width = (rows + 1) // 2, (columns + 1) // 2
    # Rooms are numbered on a grid with a border that counts as already dug.
    stride = width + 2
    dug = np.pad(np.zeros((height, width), bool), 1, constant_values=True).ravel().tolist()
    steps = [down * stride + right for down, right in MOVES]
    draws = iter(rng.random(height * width).tolist())
    path, doors = [stride + 1], []
    dug[path[0]] = True
    while path:
        here = path[-1]
        if fresh := [here + step for step in steps if not dug[here + step]]:
            there = fresh[int(next(draws) * len(fresh))]
            dug[there] = True
            path.append(there)
            doors.append((here, there))
        else:
            path.pop()
    cells = np.full((rows, columns), WALL, np.uint8)
    cells[::2, ::2] = EMPTY
    room_rows, room_columns = np.divmod(np.array(doors), stride)
    cells[room_rows.sum(axis=1) - 2, room_columns.sum(axis=1) - 2] = EMPTY
    between_rooms = np.indices(cells.shape).sum(axis=0) % 2 == 1
    cells[between_rooms & (rng.random(cells.shape) < 0.08)] = EMPTY
    cells[2 * height - 2, 2 * width - 2] = GOAL
    return GridWorld(title=f"Maze {seed}", cells=cells, start=(0, 0), gamma=_far_sighted(rows, columns))


def generate_cave(rows: int = 32, columns: int = 48, seed: int = 0) -> GridWorld:
    """Noise smoothed by majority vote. The largest hollow is kept, with a monster here and there."""
    from scipy import ndimage

    rng = seeded_rng(rows, columns, seed)
    hollow: Flags = np.zeros((rows, columns), bool)
    while hollow.sum() < rows * columns / 4:
        open_ground = rng.random((rows, columns)) < 0.56
        for _ in range(4):
            open_ground = _neighbours(open_ground) >= 5
        labels, _ = ndimage.label(open_ground)
        hollow = open_ground & (labels == np.bincount(labels[open_ground], minlength=1).argmax())
    cells = np.where(hollow, EMPTY, WALL).astype(np.uint8)
    # A monster with open ground all round it, and no other monster there, cannot block the way.
    lairs = (rng.random(cells.shape) < 0.03) & (_neighbours(hollow) == 9)
    cells[lairs & (_neighbours(lairs) == 1)] = PIT
    free = np.argwhere(cells == EMPTY)
    start, goal = free[free.sum(axis=1).argmin()], free[free.sum(axis=1).argmax()]
    cells[tuple(goal)] = GOAL
    return GridWorld(
        title=f"Cave {seed}",
        cells=cells,
        start=(int(start[0]), int(start[1])),
        gamma=_far_sighted(rows, columns),
    )


def _neighbours(marked: Flags) -> NDArray[np.uint8]:
    """How many cells of each 3 × 3 block are marked."""
    padded = np.pad(marked.astype(np.uint8), 1)
    down = padded[:-2] + padded[1:-1] + padded[2:]
    return np.asarray(down[:, :-2] + down[:, 1:-1] + down[:, 2:])


def _far_sighted(rows: int, columns: int) -> float:
    """A discount under which the goal can still be felt from the start."""
    return 0.99 if rows + columns <= 100 else 0.999
