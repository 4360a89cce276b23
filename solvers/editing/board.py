"""Painting, moving and resizing the cells of any world on a map."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any, NamedTuple, TypeVar, cast

import numpy as np
from numpy.typing import NDArray

from solvers.editing.policies import NO_ARROW, arrows_of, with_policy
from solvers.editing.shapes import Box
from solvers.errors import check_size
from solvers.mdp import Flags
from solvers.worlds import BoardWorld, GridWorld, MazeWorld, TrackWorld, racetrack
from solvers.worlds.description import Cell
from solvers.worlds.grid import EMPTY

Board = BoardWorld
AnyBoard = TypeVar("AnyBoard", bound=BoardWorld)
BoardWithStart = TypeVar("BoardWithStart", GridWorld, MazeWorld)


class Clip(NamedTuple):
    """A copied block of cells, with the symbols that its numbers stand for."""

    cells: NDArray[Any]
    symbols: Mapping[int, str]


def blank_grid(rows: int, columns: int) -> GridWorld:
    check_size(rows, columns)
    return GridWorld(cells=np.full((rows, columns), EMPTY, np.uint8))


def blank_track(rows: int, columns: int) -> TrackWorld:
    check_size(rows, columns)
    return TrackWorld(cells=np.full((rows, columns), racetrack.WALL, np.int8))


def background(world: Board) -> int:
    """What the eraser leaves: a grid is drawn on empty ground, and a track is cut out of wall."""
    return world.background


def paint(world: Board, where: Flags, kind: int) -> Board:
    """The same world, if nothing changes. The marked start is spared whatever nobody could start on."""
    cells: Any = world.cells.copy()
    cells[where] = kind
    for cell in world.protected_cells(kind):
        cells[cell] = world.cells[cell]
    return world if np.array_equal(cells, world.cells) else replace(world, cells=cells)


def with_start(world: BoardWithStart, cell: Cell) -> BoardWithStart:
    cells: Any = world.cells.copy()
    if world.blocks_start(cells[cell]):
        cells[cell] = world.background
    return replace(world, cells=cells, start=cell)


def with_wind(world: GridWorld, where: Flags, push: int) -> GridWorld:
    """Set the upward push of every column that `where` touches."""
    wind = np.where(where.any(axis=0), push, world.wind or 0)
    return replace(world, wind=tuple(wind.tolist()) if wind.any() else ())


def copy(world: Board, box: Box) -> Clip:
    return Clip(world.cells[box.slices].copy(), world.symbols)


def clear(world: Board, box: Box) -> Board:
    cells: Any = world.cells.copy()
    cells[box.slices] = world.background
    return replace(world, cells=cells)


def paste(world: Board, clip: Clip, corner: Cell) -> Board:
    """Tiles are matched by symbol. One that has been removed since the copy leaves empty cells."""
    number = {symbol: code for code, symbol in world.symbols.items()}
    source = np.full_like(clip.cells, world.background)
    for code in np.unique(clip.cells).tolist():
        source[clip.cells == code] = number.get(clip.symbols[code], world.background)
    target = Box(*corner, *source.shape).within(world.cells.shape)
    cells: Any = world.cells.copy()
    cells[target.slices] = source[target.moved((-corner[0], -corner[1])).slices]
    return replace(world, cells=cells)


def move(world: Board, box: Box, by: Cell) -> Board:
    """The start and the targets of jumps go along, as long as they stay on the map."""
    moved = paste(clear(world, box), copy(world, box), box.within(world.cells.shape).moved(by)[:2])

    def follow(cell: Cell) -> Cell:
        to = cell[0] + by[0], cell[1] + by[1]
        return to if box.holds(cell) and world.holds(to) else cell

    return moved.relocated(follow)


def resize(world: AnyBoard, rows: int, columns: int, anchor: tuple[float, float] = (0, 0)) -> AnyBoard:
    """`anchor` is the point that stays put, from (0, 0) at the top left to (1, 1) at the bottom right."""
    check_size(rows, columns)
    height, width = world.cells.shape
    if (rows, columns) == (height, width):
        return world
    down, right = int((rows - height) * anchor[0]), int((columns - width) * anchor[1])
    kept = Box(down, right, height, width).within((rows, columns))

    def reframe(old: NDArray[Any], blank: int) -> NDArray[Any]:
        new = np.full((rows, columns), blank, old.dtype)
        new[kept.slices] = old[kept.moved((-down, -right)).slices]
        return new

    resized: Any = world.reframed(reframe(world.cells, world.background), (down, right))
    for name in world.saved_policies:
        resized = with_policy(resized, name, reframe(arrows_of(cast(GridWorld, world), name), NO_ARROW))
    return cast(AnyBoard, resized)
