"""Finds a circuit whose finish lies just behind its start, and walls the short way off."""

from dataclasses import replace

import numpy as np

from solvers.mdp import Flags, Floats
from solvers.worlds import TrackWorld
from solvers.worlds.racetrack import FINISH, ROAD, START, WALL

_LAP_RATIO = 3  # a way to the finish is a short cut if another is this many times as long
_AROUND = np.ones((3, 3), bool)  # a car can pass diagonally between two walls


def has_short_cut(world: TrackWorld) -> bool:
    return bool(short_cut(world).any()) or _can_jump_to_finish(world)


def short_cut(world: TrackWorld) -> Flags:
    """The cells across each way to the finish that is far shorter than the lap.

    Every way from start to finish crosses the border between the cells that are nearer to the one and those
    nearer to the other. On a circuit that border has two pieces: behind the start, and on the far side.
    """
    from scipy import ndimage

    from_start, from_finish = _distances(world, START), _distances(world, FINISH)
    nearer_start = from_start < from_finish
    border = (world.cells != WALL) & ~nearer_start & ndimage.binary_dilation(nearer_start, _AROUND)
    pieces, count = ndimage.label(border, _AROUND)
    if count < 2:
        return np.zeros(border.shape, bool)
    lengths = np.array(ndimage.minimum(from_start + from_finish, pieces, np.arange(1, count + 1)))
    return np.isin(pieces, 1 + np.flatnonzero(lengths * _LAP_RATIO <= lengths.max()))


def without_short_cut(world: TrackWorld) -> TrackWorld:
    """With a wall behind the start, and rules under which a car can lap but cannot jump the wall."""
    from scipy import ndimage

    wall, cells = short_cut(world), world.cells.copy()
    # Where the two lines touch, the wall takes the place of the finish, which moves back by a cell.
    moved = ndimage.binary_dilation(wall & (cells == FINISH), _AROUND) & (cells == ROAD)
    cells[moved & (_distances(world, FINISH) <= _distances(world, START))] = FINISH
    cells[wall] = WALL
    directions = "any" if world.rules.directions == "up-right" else world.rules.directions
    return replace(world, cells=cells, rules=replace(world.rules, collision="path", directions=directions))


def _can_jump_to_finish(world: TrackWorld) -> bool:
    """Where only the landing is checked, a thin wall between the lines stops nobody."""
    from scipy import ndimage

    if world.rules.collision != "landing":
        return False
    finish = world.cells == FINISH
    gap = ndimage.distance_transform_cdt(world.cells != START, "chessboard")[finish].min()
    lap = _distances(world, START)[finish].min()
    return bool(gap <= world.rules.max_speed and gap * _LAP_RATIO <= lap < np.inf)


def _distances(world: TrackWorld, kind: int) -> Floats:
    """Of each cell from the nearest cell of this kind, along the road."""
    from scipy.sparse import coo_array, csgraph

    road = world.cells != WALL
    count = np.count_nonzero(road)
    number = np.full(road.shape, -1, np.int32)
    number[road] = np.arange(count)
    # Each cell with the one to its right, and with the three below it.
    here = np.concatenate([number[:, :-1], number[:-1], number[:-1, :-1], number[:-1, 1:]], axis=None)
    there = np.concatenate([number[:, 1:], number[1:], number[1:, 1:], number[1:, :-1]], axis=None)
    joined = (here >= 0) & (there >= 0)
    links = coo_array((np.ones(joined.sum()), (here[joined], there[joined])), shape=(count, count))
    distances = np.full(road.shape, np.inf)
    distances[road] = csgraph.dijkstra(links, False, number[world.cells == kind], min_only=True)
    return distances
