"""The cells that a drawing tool covers, as flags shaped like the map. What falls outside is left out."""

from typing import NamedTuple

import numpy as np

from solvers.mdp import Flags, Ints
from solvers.worlds.description import Cell

Shape = tuple[int, ...]


class Box(NamedTuple):
    """A block of cells, which may reach outside the map."""

    top: int
    left: int
    height: int
    width: int

    @classmethod
    def between(cls, one: Cell, other: Cell) -> "Box":
        top, left = map(min, one, other)
        return cls(top, left, abs(one[0] - other[0]) + 1, abs(one[1] - other[1]) + 1)

    @classmethod
    def around(cls, cell: Cell, size: int) -> "Box":
        return cls(cell[0] - (size - 1) // 2, cell[1] - (size - 1) // 2, size, size)

    @property
    def slices(self) -> tuple[slice, slice]:
        return (
            slice(max(self.top, 0), max(self.top + self.height, 0)),
            slice(max(self.left, 0), max(self.left + self.width, 0)),
        )

    def holds(self, cell: Cell) -> bool:
        return 0 <= cell[0] - self.top < self.height and 0 <= cell[1] - self.left < self.width

    def moved(self, by: Cell) -> "Box":
        return self._replace(top=self.top + by[0], left=self.left + by[1])

    def within(self, shape: Shape) -> "Box":
        top, left = max(self.top, 0), max(self.left, 0)
        bottom, right = min(self.top + self.height, shape[0]), min(self.left + self.width, shape[1])
        return Box(top, left, max(bottom - top, 0), max(right - left, 0))


class Mirror(NamedTuple):
    """The ways in which whatever is drawn is repeated on the other side of the map."""

    left_right: bool = False
    up_down: bool = False

    def cover(self, where: Flags) -> Flags:
        """The cells and their images."""
        if self.left_right:
            where = where | where[:, ::-1]
        return where | where[::-1] if self.up_down else where

    def images(self, box: Box, shape: Shape) -> list[Box]:
        """The box itself comes first."""
        tops = (box.top, shape[0] - box.top - box.height)[: 1 + self.up_down]
        lefts = (box.left, shape[1] - box.left - box.width)[: 1 + self.left_right]
        return [box._replace(top=top, left=left) for top in tops for left in lefts]


def line(shape: Shape, start: Cell, end: Cell, size: int = 1) -> Flags:
    """What a square brush covers on its way. It steps one way at a time, so a thin road has no gaps."""
    covered = np.zeros(shape, bool)
    down, right = end[0] - start[0], end[1] - start[1]
    length = abs(down) + abs(right)
    for step in range(length + 1):
        rows = round(step * abs(down) / max(length, 1))
        cell = (
            start[0] + (rows if down > 0 else -rows),
            start[1] + (step - rows if right > 0 else rows - step),
        )
        covered[Box.around(cell, size).slices] = True
    return covered


def rectangle(shape: Shape, box: Box, thickness: int | None = None) -> Flags:
    """Filled, or an outline of some thickness."""
    covered = np.zeros(shape, bool)
    covered[box.slices] = True
    if thickness is not None:
        inside = Box(box.top, box.left, box.height - 2 * thickness, box.width - 2 * thickness)
        covered[inside.moved((thickness, thickness)).slices] = False
    return covered


def flood(cells: Ints, at: Cell) -> Flags:
    """The cells of one kind that are joined to `at` by their sides."""
    from scipy import ndimage

    labels, _ = ndimage.label(cells == cells[at])
    return np.asarray(labels == labels[at])
