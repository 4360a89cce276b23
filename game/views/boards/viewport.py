"""The cells of a board that a camera sees."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from pygame import Rect, Surface

from game.views.drawing.camera import Camera
from solvers.mdp import Flags, Ints

TILED = 8  # pixels a cell from which each cell has sprites, and so a whole size


@dataclass(frozen=True)
class Viewport:
    """Equal viewports show the same cells at the same pixels, so one can key a cache."""

    top: int
    left: int
    rows: int
    columns: int
    size: float
    origin: tuple[int, int]  # the pixel of cell (0, 0)'s corner
    box: tuple[int, int, int, int]

    @classmethod
    def seen_by(cls, camera: Camera, shape: tuple[int, ...]) -> "Viewport":
        size, (x, y) = camera.size, camera.origin
        area = Rect(x, y, max(1, round(shape[1] * size)), max(1, round(shape[0] * size))).clip(camera.rect)
        top, left = int((area.top - y) / size), int((area.left - x) / size)
        bottom = min(math.ceil((area.bottom - y) / size), shape[0])
        right = min(math.ceil((area.right - x) / size), shape[1])
        return cls(top, left, bottom - top, right - left, size, (x, y), (area.x, area.y, area.w, area.h))

    @property
    def area(self) -> Rect:
        return Rect(self.box)

    @property
    def tiled(self) -> bool:
        return self.size >= TILED

    def cut(self, cells: NDArray[Any]) -> NDArray[Any]:
        """The visible part of an array that covers the whole board."""
        return cells[self.top : self.top + self.rows, self.left : self.left + self.columns]

    def pixel_cells(self) -> tuple[Ints, Ints]:
        """The visible row under each row of pixels, and the visible column under each column."""
        x, y, width, height = self.box
        rows = (np.arange(y, y + height) + 0.5 - self.origin[1]) / self.size - self.top
        columns = (np.arange(x, x + width) + 0.5 - self.origin[0]) / self.size - self.left
        return rows.astype(np.intp).clip(0, self.rows - 1), columns.astype(np.intp).clip(0, self.columns - 1)

    def corners(self, chosen: Flags, shift: tuple[int, int] = (0, 0)) -> list[tuple[int, int]]:
        """The top left pixel of each chosen visible cell, in reading order."""
        rows, columns = np.nonzero(chosen)
        xs = ((columns + self.left) * self.size).astype(int) + self.origin[0] + shift[0]
        ys = ((rows + self.top) * self.size).astype(int) + self.origin[1] + shift[1]
        return list(zip(xs.tolist(), ys.tolist(), strict=True))

    def stamp(
        self,
        surface: Surface,
        chosen: Flags,
        codes: Ints,
        image: Callable[[int], Surface],
        shift: tuple[int, int] = (0, 0),
    ) -> None:
        """Draw `image(code)` on each chosen visible cell."""
        listed = codes[chosen].tolist()
        images = {code: image(code) for code in set(listed)}
        surface.fblits(zip(map(images.__getitem__, listed), self.corners(chosen, shift), strict=True))
