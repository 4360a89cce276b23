"""Seeded random tracks. Each can always be finished."""

import numpy as np

from solvers.worlds.generating import seeded_rng
from solvers.worlds.racetrack.description import FINISH, ROAD, START, WALL
from solvers.worlds.racetrack.world import TrackWorld


def generate_track(rows: int = 100, columns: int = 100, seed: int = 0) -> TrackWorld:
    """Punch holes in a full rectangle, each widened to the nearer of two corners, until half is left.

    Both walls are staircases, so a road whose every row overlaps the next can be driven up and right.
    """
    rng = seeded_rng(rows, columns, seed)
    left, right = np.zeros(rows, int), np.full(rows, columns)  # each row's road is left <= column < right
    narrowest = max(2, min(rows, columns) // 8)
    bite = max(1, rows * columns // 25)  # many small holes make a rounder bend than a few large ones
    for _ in range(3000):
        road = (right - left).sum()
        if road <= rows * columns / 2:
            break
        row, column = rng.integers(rows), rng.integers(columns)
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
    cells = np.where(is_road, ROAD, WALL).astype(np.int8)
    cells[-1, is_road[-1]] = START
    cells[is_road[:, -1], -1] = FINISH
    return TrackWorld(title=f"Track {seed}", cells=cells)
