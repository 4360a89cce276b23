"""Stripes over some cells of a board, to mark a problem there."""

from functools import lru_cache, partial

import numpy as np
from pygame import Surface

from game.ui.canvas import Canvas
from game.ui.theme import Palette, Theme, mix
from game.views.boards.viewport import Viewport
from game.views.drawing.camera import Camera
from game.views.drawing.latest import Latest
from game.views.drawing.scales import Pixels, packed
from game.views.drawing.sprite_canvas import blank_image, pixels_of
from solvers.mdp import Flags


class Hatch:
    def __init__(self, cells: Flags) -> None:
        self.cells = cells
        self._image = Latest[Surface]()

    def draw(self, canvas: Canvas, camera: Camera) -> None:
        rows, columns = self.cells.shape
        viewport = Viewport.seen_by(camera, (rows, columns))
        image = self._image.get(partial(self._render, viewport, canvas.theme), viewport, canvas.theme)
        canvas.surface.blit(image, viewport.area)

    def _render(self, viewport: Viewport, theme: Theme) -> Surface:
        rows, columns = viewport.pixel_cells()
        image = blank_image(viewport.area.size)
        marked = viewport.cut(self.cells).take(columns, axis=1).take(rows, axis=0)
        np.multiply(_stripes(image.size, theme.px(12), theme.colours), marked, out=pixels_of(image))
        return image


@lru_cache(maxsize=2)
def _stripes(size: tuple[int, int], pitch: int, colours: Palette) -> Pixels:
    """Diagonal stripes on a translucent ground, which shows on any colour of the heatmap."""
    stripe = (pitch / 10 + 0.5 - np.abs(np.arange(pitch) - pitch / 2)).clip(0, 1)
    period = np.array(
        [packed(mix(colours.panel, colours.bad, share), int(150 + 70 * share)) for share in stripe], np.uint32
    )
    along = np.add.outer(np.arange(size[1], dtype=np.int16), np.arange(size[0], dtype=np.int16)) % pitch
    return period.take(along)
