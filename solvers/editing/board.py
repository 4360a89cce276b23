"""Painting, moving and resizing the cells of a grid world or a racetrack."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from solvers.editing.shapes import Box
from solvers.errors import check_size
from solvers.mdp import Flags
from solvers.worlds import GridWorld, TrackWorld, racetrack
from solvers.worlds.description import Cell
from solvers.worlds.grid import EMPTY, WALL, Tile

Board = GridWorld | TrackWorld


class Clip(NamedTuple):
    """A copied block of cells, with the tiles that its numbers stand for."""

    cells: NDArray[Any]
    tiles: tuple[Tile, ...]


def blank_grid(rows: int, columns: int) -> GridWorld:
    check_size(rows, columns)
    return GridWorld(cells=np.full((rows, columns), EMPTY, np.uint8))


def blank_track(rows: int, columns: int) -> TrackWorld:
    check_size(rows, columns)
    return TrackWorld(cells=np.full((rows, columns), racetrack.WALL, np.int8))


def background(world: Board) -> int:
    """What the eraser leaves: a grid is drawn on empty ground, and a track is cut out of wall."""
    return EMPTY if isinstance(world, GridWorld) else racetrack.WALL


def paint(world: Board, where: Flags, kind: int) -> Board:
    """The same world, if nothing changes. The marked start is spared whatever nobody could start on."""
    cells: Any = world.cells.copy()
    cells[where] = kind
    if isinstance(world, GridWorld) and (start := _marked_start(world)) and _blocks_start(world, kind):
        cells[start] = world.cells[start]
    return world if np.array_equal(cells, world.cells) else replace(world, cells=cells)


def with_start(world: GridWorld, cell: Cell) -> GridWorld:
    cells: Any = world.cells.copy()
    if _blocks_start(world, cells[cell]):
        cells[cell] = EMPTY
    return replace(world, cells=cells, start=cell)


def with_wind(world: GridWorld, where: Flags, push: int) -> GridWorld:
    """Set the upward push of every column that `where` touches."""
    wind = np.where(where.any(axis=0), push, world.wind or 0)
    return replace(world, wind=tuple(wind.tolist()) if wind.any() else ())


def copy(world: Board, box: Box) -> Clip:
    return Clip(world.cells[box.slices].copy(), world.tiles if isinstance(world, GridWorld) else ())


def clear(world: Board, box: Box) -> Board:
    cells: Any = world.cells.copy()
    cells[box.slices] = background(world)
    return replace(world, cells=cells)


def paste(world: Board, clip: Clip, corner: Cell) -> Board:
    """Tiles are matched by symbol. One that has been removed since the copy leaves empty cells."""
    source = clip.cells
    if isinstance(world, GridWorld):
        index = {tile.symbol: number for number, tile in enumerate(world.tiles)}
        source = np.array([index.get(tile.symbol, EMPTY) for tile in clip.tiles], np.uint8)[source]
    target = Box(*corner, *source.shape).within(world.cells.shape)
    cells: Any = world.cells.copy()
    cells[target.slices] = source[target.moved((-corner[0], -corner[1])).slices]
    return replace(world, cells=cells)


def move(world: Board, box: Box, by: Cell) -> Board:
    """The start and the targets of jumps go along, as long as they stay on the map."""
    moved = paste(clear(world, box), copy(world, box), box.within(world.cells.shape).moved(by)[:2])
    whole = Box(0, 0, *world.cells.shape)

    def follow(cell: Cell) -> Cell:
        to = cell[0] + by[0], cell[1] + by[1]
        return to if box.holds(cell) and whole.holds(to) else cell

    return _relocated(moved, follow) if isinstance(moved, GridWorld) else moved


def resize(world: Board, rows: int, columns: int, anchor: tuple[float, float] = (0, 0)) -> Board:
    """`anchor` is the point that stays put, from (0, 0) at the top left to (1, 1) at the bottom right."""
    check_size(rows, columns)
    height, width = world.cells.shape
    if (rows, columns) == (height, width):
        return world
    down, right = int((rows - height) * anchor[0]), int((columns - width) * anchor[1])
    cells: NDArray[Any] = np.full((rows, columns), background(world), world.cells.dtype)
    kept = Box(down, right, height, width).within(cells.shape)
    cells[kept.slices] = world.cells[kept.moved((-down, -right)).slices]
    if isinstance(world, TrackWorld):
        return replace(world, cells=cells)
    pushes = dict(enumerate(world.wind, right))
    wind = tuple(pushes.get(column, 0) for column in range(columns))
    resized = replace(world, cells=cells, wind=wind if any(wind) else (), policies={})
    resized = _relocated(resized, lambda cell: (cell[0] + down, cell[1] + right))
    return replace(resized, start=_marked_start(resized))


def _relocated(world: GridWorld, follow: Callable[[Cell], Cell]) -> GridWorld:
    tiles = tuple(replace(tile, jump=follow(tile.jump)) if tile.jump else tile for tile in world.tiles)
    return replace(world, tiles=tiles, start=world.start and follow(world.start))


def _marked_start(world: GridWorld) -> Cell | None:
    return world.start if world.start and Box(0, 0, *world.cells.shape).holds(world.start) else None


def _blocks_start(world: GridWorld, kind: int) -> bool:
    return kind == WALL or world.tiles[kind].terminal or world.tiles[kind].restart
