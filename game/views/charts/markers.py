"""A shape for each curve, which tells it from the others where colour cannot."""

from math import ceil, cos, pi, sin

import numpy as np
from numpy.typing import ArrayLike
from pygame import Surface

from game.ui.canvas import Canvas, Point
from game.ui.theme import Colour
from game.views.charts.axes import Plot
from game.views.drawing.curves import stamp
from game.views.drawing.sprite_cache import sprite
from game.views.drawing.sprite_canvas import SpriteCanvas

_MARKERS_A_CURVE = 12
_SHAPES = ((0, 0.0), (4, pi / 4), (3, -pi / 2), (4, 0.0), (3, pi / 2), (5, -pi / 2))  # corners, and turn


def draw_marker(canvas: Canvas, at: Point, index: int, colour: Colour, size: float) -> None:
    """The first six are filled, and the next six hollow. `size` is a radius in points."""
    stamp(canvas, _marker(index, colour, canvas.colours.panel, size, canvas.theme.scale), complex(*at))


@sprite
def _marker(index: int, colour: Colour, panel: Colour, size: float, scale: float) -> Surface:
    corners, turn = _SHAPES[index % len(_SHAPES)]
    pixels = 2 * ceil(1.35 * (size + 1.5) * scale) + 1  # odd, so that it has a middle pixel
    canvas, layers = SpriteCanvas(pixels, panel), [(size + 1.5, panel), (size, colour)]
    for radius, paint in layers + ([(size * 0.45, panel)] if index >= len(_SHAPES) else []):
        reach = radius * scale / pixels
        if corners:
            reach *= 1.35 if corners == 3 else 1.2
            angles = [turn + 2 * pi * each / corners for each in range(corners)]
            canvas.polygon([(0.5 + reach * cos(a), 0.5 + reach * sin(a)) for a in angles], paint)
        else:
            canvas.disc((0.5, 0.5), reach, paint)
    return canvas.finish()


def marker_places(plot: Plot, x: ArrayLike, y: ArrayLike, index: int, count: int) -> list[Point]:
    """On every point if there are few. Otherwise each of `count` curves has places of its own."""
    across, heights = plot.across(x), np.asarray(y, np.float64)
    places = np.arange(len(across))
    if len(across) > _MARKERS_A_CURVE:
        shares = (np.arange(_MARKERS_A_CURVE // 2) + (index + 0.5) / count) / (_MARKERS_A_CURVE // 2)
        places = np.unique(across.searchsorted(across[0] + shares * np.ptp(across)).clip(max=len(across) - 1))
    places = places[np.isfinite(heights[places]) & ~plot.y.excludes(heights[places])]
    return list(zip(across[places].tolist(), plot.up(heights[places]).tolist(), strict=True))
