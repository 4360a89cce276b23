"""Stripes over some cells of a board, to mark a problem there."""

from functools import lru_cache

import numpy as np
import pygame
from pygame import Surface

from game.ui.canvas import Canvas
from game.ui.theme import Palette, mix
from game.views.boards.viewport import Viewport
from game.views.drawing.camera import Camera
from solvers.mdp import Flags


class Hatch:
    def __init__(self, cells: Flags) -> None:
        self.cells = cells
        self._drawn: tuple[object, Surface] | None = None

    def draw(self, canvas: Canvas, camera: Camera) -> None:
        rows, columns = self.cells.shape
        area = Viewport.seen_by(camera, (rows, columns)).area
        key = tuple(area), camera.origin, camera.size, canvas.theme
        if self._drawn is None or self._drawn[0] != key:
            x, y = camera.to_world(area.topleft)
            across = (x + (np.arange(area.width) + 0.5) / camera.size).astype(int).clip(0, columns - 1)
            down = (y + (np.arange(area.height) + 0.5) / camera.size).astype(int).clip(0, rows - 1)
            image = _stripes(area.size, canvas.px(12), canvas.colours).copy()
            pygame.surfarray.pixels_alpha(image).T[...] *= self.cells[down].take(across, axis=1)
            self._drawn = key, image
        canvas.surface.blit(self._drawn[1], area)


@lru_cache(maxsize=2)
def _stripes(size: tuple[int, int], pitch: int, colours: Palette) -> Surface:
    """Diagonal stripes on a translucent ground, which shows on any colour of the heatmap."""
    stripe = (pitch / 10 + 0.5 - np.abs(np.arange(pitch) - pitch / 2)).clip(0, 1)
    period = np.array(
        [(*mix(colours.panel, colours.bad, share), 150 + 70 * share) for share in stripe], np.uint8
    )
    along = np.add.outer(np.arange(size[1], dtype=np.int16), np.arange(size[0], dtype=np.int16)) % pitch
    return pygame.image.frombytes(period.view(np.uint32)[along].tobytes(), size, "RGBA")
