"""Which part of a world is in view, and how large."""

import math
from dataclasses import dataclass

from pygame import Rect

from game.ui.canvas import Point


@dataclass
class Gaze:
    """A zoom and a pan, which several cameras can share."""

    magnification: float = 1.0
    centre: Point = (0.5, 0.5)  # as shares of the world's extent


class Camera:
    """Maps a world's own (x, y), such as column and row, to pixels."""

    def __init__(self, gaze: Gaze | None = None) -> None:
        self.overscroll = 0.0  # how far past the world's edge it may look, in units
        self.rect = Rect(0, 0, 1, 1)
        self.size = 1.0  # pixels a unit
        self.origin = (0, 0)  # the pixel of (0, 0)
        self._extent = (1.0, 1.0)
        self._largest = 1.0
        self._whole_from = math.inf
        self._gaze = gaze or Gaze()

    def place(self, rect: Rect, extent: Point, largest: float, whole_from: float = math.inf) -> None:
        """Look at `extent` through `rect`. A unit is up to `largest` pixels, and whole from `whole_from`."""
        self.rect, self._extent, self._largest, self._whole_from = rect.copy(), extent, largest, whole_from
        self._settle()

    @property
    def zoomed(self) -> bool:
        return self._gaze.magnification > 1

    def fit(self) -> None:
        self._gaze.magnification = 1.0
        self._settle()

    def zoom(self, at: Point, factor: float) -> None:
        """Magnify, keeping what is under the pixel `at` in place."""
        before, centre = self.size, self._gaze.centre
        self._gaze.magnification *= factor
        self._settle()
        self._gaze.centre, growth = centre, self.size / before - 1
        self.pan(((self.rect.centerx - at[0]) * growth, (self.rect.centery - at[1]) * growth))

    def pan(self, by: Point) -> None:
        """Drag the world by some pixels."""
        x, y = (self._gaze.centre[axis] - by[axis] / (self.size * self._extent[axis]) for axis in (0, 1))
        self._gaze.centre = (x, y)
        self._settle()

    def to_pixel(self, point: Point) -> Point:
        return self.origin[0] + point[0] * self.size, self.origin[1] + point[1] * self.size

    def to_world(self, pixel: Point) -> Point:
        return (pixel[0] - self.origin[0]) / self.size, (pixel[1] - self.origin[1]) / self.size

    def _settle(self) -> None:
        """Keep the magnification within bounds and the world in view."""
        room = (max(self.rect.width, 1), max(self.rect.height, 1))
        fitting = min(room[0] / self._extent[0], room[1] / self._extent[1], self._largest)
        self._gaze.magnification = min(max(self._gaze.magnification, 1.0), self._largest / fitting)
        size = fitting * self._gaze.magnification
        self.size = float(int(size + 1e-9)) if size >= self._whole_from else size
        spans = [self.size * length for length in self._extent]
        halves = [min(0.5, (room[axis] / 2 - self.overscroll * self.size) / spans[axis]) for axis in (0, 1)]
        x, y = (min(max(self._gaze.centre[axis], halves[axis]), 1 - halves[axis]) for axis in (0, 1))
        self._gaze.centre = (x, y)
        self.origin = (
            round(self.rect.left + room[0] / 2 - x * spans[0]),
            round(self.rect.top + room[1] / 2 - y * spans[1]),
        )
