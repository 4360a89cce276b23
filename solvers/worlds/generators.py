"""Seeded random tracks, mazes and caves. Each can always be finished."""

import numpy as np
from numpy.typing import NDArray

from solvers.errors import InputError, check_size
from solvers.mdp import Flags
from solvers.worlds import racetrack
from solvers.worlds.grid import EMPTY, GOAL, MOVES, PIT, WALL, GridWorld
from solvers.worlds.racetrack import TrackWorld

SMALLEST_SIDE = 5


def generate_track(rows: int = 100, columns: int = 100, seed: int = 0) -> TrackWorld:
    """Punch holes in a full rectangle, each widened to the nearer of two corners, until half is left.

    Both walls are staircases, so a road whose every row overlaps the next can be driven up and right.
    """
    random = _random(rows, columns, seed)
    left, right = np.zeros(rows, int), np.full(rows, columns)  # each row's road is left <= column < right
    narrowest = max(2, min(rows, columns) // 8)
    bite = max(1, rows * columns // 25)  # many small holes make a rounder bend than a few large ones
    for _ in range(3000):
        road = (right - left).sum()
        if road <= rows * columns / 2:
            break
        row, column = random.integers(rows), random.integers(columns)
        new_left, new_right = left.copy(), right.copy()
        if row / (rows - 1) + column / (columns - 1) < 1:
            new_left[: row + 1] = np.maximum(left[: row + 1], column + 1)
        else:
            new_right[row:] = np.minimum(right[row:], column)
        reach = min(narrowest, rows - 1)
        is_wide = (new_right[reach:] - new_left[:-reach]).min() >= narrowest
        if is_wide and new_right[reach - 1] == columns and road - (new_right - new_left).sum() <= bite:
            left, right = new_left, new_right
    across = np.arange(columns)
    is_road = (left[:, None] <= across) & (across < right[:, None])
    cells = np.where(is_road, racetrack.ROAD, racetrack.WALL).astype(np.int8)
    cells[-1, is_road[-1]] = racetrack.START
    cells[is_road[:, -1], -1] = racetrack.FINISH
    return TrackWorld(title=f"Track {seed}", cells=cells)


def generate_maze(rows: int = 21, columns: int = 31, seed: int = 0) -> GridWorld:
    """Corridors dug by depth-first search, with a few walls knocked through so that routes compete."""
    random = _random(rows, columns, seed)
    height, width = (rows + 1) // 2, (columns + 1) // 2
    # Rooms are numbered on a grid with a border that counts as already dug.
    stride = width + 2
    dug = np.pad(np.zeros((height, width), bool), 1, constant_values=True).ravel().tolist()
    steps = [down * stride + right for down, right in MOVES]
    draws = iter(random.random(height * width).tolist())
    trail, doors = [stride + 1], []
    dug[trail[0]] = True
    while trail:
        here = trail[-1]
        if fresh := [here + step for step in steps if not dug[here + step]]:
            there = fresh[int(next(draws) * len(fresh))]
            dug[there] = True
            trail.append(there)
            doors.append((here, there))
        else:
            trail.pop()
    cells = np.full((rows, columns), WALL, np.uint8)
    cells[::2, ::2] = EMPTY
    room_rows, room_columns = np.divmod(np.array(doors), stride)
    cells[room_rows.sum(axis=1) - 2, room_columns.sum(axis=1) - 2] = EMPTY
    between_rooms = np.indices(cells.shape).sum(axis=0) % 2 == 1
    cells[between_rooms & (random.random(cells.shape) < 0.08)] = EMPTY
    cells[2 * height - 2, 2 * width - 2] = GOAL
    return GridWorld(title=f"Maze {seed}", cells=cells, start=(0, 0), gamma=_far_sighted(rows, columns))


def generate_cave(rows: int = 32, columns: int = 48, seed: int = 0) -> GridWorld:
    """Noise smoothed by majority vote. The largest hollow is kept, with a monster here and there."""
    from scipy import ndimage

    random = _random(rows, columns, seed)
    hollow: Flags = np.zeros((rows, columns), bool)
    while hollow.sum() < rows * columns / 4:
        open_ground = random.random((rows, columns)) < 0.56
        for _ in range(4):
            open_ground = _neighbours(open_ground) >= 5
        labels, _ = ndimage.label(open_ground)
        hollow = open_ground & (labels == np.bincount(labels[open_ground], minlength=1).argmax())
    cells = np.where(hollow, EMPTY, WALL).astype(np.uint8)
    # A monster with open ground all round it, and no other monster there, cannot block the way.
    lairs = (random.random(cells.shape) < 0.03) & (_neighbours(hollow) == 9)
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


def _random(rows: int, columns: int, seed: int) -> np.random.Generator:
    check_size(rows, columns)
    if min(rows, columns) < SMALLEST_SIDE:
        raise InputError(f"A generated map is at least {SMALLEST_SIDE} × {SMALLEST_SIDE} cells.")
    if seed < 0:
        raise InputError(f"A seed is 0 or more, not {seed}.")
    return np.random.default_rng(seed)


def _neighbours(marked: Flags) -> NDArray[np.uint8]:
    """How many cells of each 3 × 3 block are marked."""
    padded = np.pad(marked.astype(np.uint8), 1)
    down = padded[:-2] + padded[1:-1] + padded[2:]
    return np.asarray(down[:, :-2] + down[:, 1:-1] + down[:, 2:])


def _far_sighted(rows: int, columns: int) -> float:
    """A discount under which the goal can still be felt from the start."""
    return 0.99 if rows + columns <= 100 else 0.999
