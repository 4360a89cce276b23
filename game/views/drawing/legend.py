"""The key to a colour scale."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np
from pygame import Rect, Surface

from game.ui.canvas import Canvas, Point
from game.ui.figures import brief
from game.ui.theme import SMALL, Colour, Theme
from game.ui.typeset import text_width
from game.views.drawing.scales import LEVELS, ColourScale, ramp
from game.views.drawing.sprite_canvas import image_of


class _Label(NamedTuple):
    text: str
    at: Point
    anchor: str
    size: float
    ink: Colour


class _Legend(NamedTuple):
    bar: Surface
    place: Rect
    labels: list[_Label]


def draw_legend(canvas: Canvas, rect: Rect, scale: ColourScale) -> None:
    """A bar between its two end values. A scale need not be even, so the bar carries values along it too."""
    if (legend := _lay_out(tuple(rect), scale, canvas.theme)) is None:
        return
    canvas.surface.blit(legend.bar, legend.place)
    for text, at, anchor, size, ink in legend.labels:
        canvas.text(text, at, anchor, size=size, face="mono", colour=ink)


@lru_cache(maxsize=8)
def _lay_out(box: tuple[int, ...], scale: ColourScale, theme: Theme) -> _Legend | None:
    def width(text: str, size: float) -> int:
        return text_width(text, "mono", theme.px(size))

    rect, gap, low, high = Rect(box), theme.px(6), scale.knots[0], scale.knots[-1]
    # Room for five letters at least, so that the bar keeps still while the numbers change.
    ends = [max(width(text, SMALL) for text in (brief(end, signed=True), "00000")) for end in (low, high)]
    bar = Rect(rect.left + ends[0] + gap, 0, rect.width - sum(ends) - 2 * gap, min(theme.px(18), rect.height))
    bar.centery = rect.centery
    if bar.width < theme.px(20) or bar.height < 1 or len(scale.knots) < 2:
        return None
    labels = [
        _Label(brief(end, signed=scale.kind == "value"), (x, bar.centery), anchor, SMALL, theme.colours.muted)
        for end, x, anchor in ((low, bar.left - gap, "midright"), (high, bar.right + gap, "midleft"))
    ]
    colours, first, last = ramp(scale.kind, theme.colours), scale.places[0], scale.places[-1]
    levels = (np.linspace(first, last, bar.width) * (LEVELS - 1)).round().astype(np.intp)
    middles = np.interp(first + (last - first) * np.array([0.5, 0.25, 0.75]), scale.places, scale.knots)
    taken: list[Rect] = []
    figures = 1 if len({f"{middle:.1g}" for middle in middles}) > 1 else 2
    for value in (0.0, *(float(f"{middle:.{figures}g}") for middle in middles)):
        share = (float(np.interp(value, scale.knots, scale.places)) - first) / (last - first)
        text = brief(value)
        room = Rect(0, bar.top, width(text, SMALL - 2) + 3 * gap, bar.height)
        room.centerx = bar.left + round(share * (bar.width - 1))
        if bar.contains(room.inflate(-2 * gap, 0)) and room.collidelist(taken) < 0:
            taken.append(room)
            ink = colours.ink(int(levels[room.centerx - bar.left]))
            labels.append(_Label(text, room.center, "center", SMALL - 2, ink))
    return _Legend(image_of(colours.pixels[None, levels], bar.size), bar, labels)
