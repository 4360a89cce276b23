"""Edits of a Pac-Man maze as a whole. None of them needs its model."""

from dataclasses import replace

import numpy as np

from solvers.editing.board import resize, with_start
from solvers.editing.shapes import Box, flood, rectangle
from solvers.errors import check_size
from solvers.mdp import Flags
from solvers.worlds.pacman import EMPTY, GHOST, PELLET, WALL, MazeWorld
from solvers.worlds.pacman.maze import MAX_GHOSTS, MAX_MAZE_SIDE


def blank_maze(rows: int, columns: int) -> MazeWorld:
    """Only the outer wall, and Pac-Man."""
    check_size(rows, columns)
    outer_wall = rectangle((rows, columns), Box(0, 0, rows, columns), thickness=1)
    return with_usual_start(MazeWorld(cells=np.where(outer_wall, WALL, EMPTY).astype(np.uint8)))


def with_usual_start(world: MazeWorld) -> MazeWorld:
    """Pac-Man starts as near to the middle of the bottom as the walls and ghosts allow."""
    rows, columns = world.shape
    row, column = np.indices(world.shape)
    distance = (rows - row) + np.abs(column - (columns - 1) // 2)
    taken = np.isin(world.cells, (WALL, GHOST))
    return with_start(world, divmod(int(np.argmin(distance + taken * (rows + columns))), columns))


def reachable_cells(world: MazeWorld) -> Flags:
    """Those that Pac-Man can walk to."""
    if (start := world.start_cell()) is None:
        return np.zeros(world.shape, bool)
    passages = (world.cells != WALL).astype(np.int8)
    passages[start] = True
    return flood(passages, start)


def cells_of(world: MazeWorld, kind: int) -> Flags:
    """Whatever was pasted over Pac-Man does not count."""
    found: Flags = world.cells == kind
    if start := world.start_cell():
        found[start] = False
    return found


def unreachable_pellets(world: MazeWorld) -> Flags:
    return cells_of(world, PELLET) & ~reachable_cells(world)


def filled_with_pellets(world: MazeWorld) -> MazeWorld:
    """A pellet on every empty cell that Pac-Man can walk to."""
    return _painted(world, cells_of(world, EMPTY) & reachable_cells(world), PELLET)


def without_unreachable_pellets(world: MazeWorld) -> MazeWorld:
    return _painted(world, unreachable_pellets(world), EMPTY)


def without_extra_ghosts(world: MazeWorld) -> MazeWorld:
    """Those that move first stay."""
    extra = world.cells == GHOST
    for home in world.ghost_homes()[:MAX_GHOSTS]:
        extra[home] = False
    return _painted(world, extra, EMPTY)


def cropped_to_limit(world: MazeWorld) -> MazeWorld:
    rows, columns = world.shape
    return resize(world, min(rows, MAX_MAZE_SIDE), min(columns, MAX_MAZE_SIDE))


def _painted(world: MazeWorld, where: Flags, kind: int) -> MazeWorld:
    return replace(world, cells=np.where(where, kind, world.cells).astype(np.uint8))
