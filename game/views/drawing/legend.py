"""The key to a colour scale."""

import math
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

_STRETCHES = np.array([(0.4, 0.6), (0.13, 0.33), (0.67, 0.87)])  # of the bar: each may carry one value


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


def roundest(low: float, high: float) -> float:
    """The value in a range that is a multiple of the largest step: … 10, 5, 2, 1, 0.5 …"""
    if low <= 0 <= high:
        return 0.0
    middle, top = low / 2 + high / 2, math.floor(math.log10(max(abs(low), abs(high))))
    steps = (lead * 10.0**power for power in range(top, top - 3, -1) for lead in (5, 2, 1))
    multiples = (step * round(middle / step) for step in steps)
    return next((each for each in multiples if low <= each <= high), middle)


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
        _Label(brief(end, signed=low < 0), (x, bar.centery), anchor, SMALL, theme.colours.muted)
        for end, x, anchor in ((low, bar.left - gap, "midright"), (high, bar.right + gap, "midleft"))
    ]
    colours, first, last = ramp(scale.kind, theme.colours), scale.places[0], scale.places[-1]
    levels = (np.linspace(first, last, bar.width) * (LEVELS - 1)).round().astype(np.intp)
    stretches = np.interp(first + (last - first) * _STRETCHES, scale.places, scale.knots).tolist()
    taken: list[Rect] = []
    for value in (0.0, *(roundest(*stretch) for stretch in stretches)):
        share = (float(np.interp(value, scale.knots, scale.places)) - first) / (last - first)
        text = brief(value)
        room = Rect(0, bar.top, width(text, SMALL - 2) + 3 * gap, bar.height)
        room.centerx = bar.left + round(share * (bar.width - 1))
        if bar.contains(room.inflate(-2 * gap, 0)) and room.collidelist(taken) < 0:
            taken.append(room)
            ink = colours.ink(int(levels[room.centerx - bar.left]))
            labels.append(_Label(text, room.center, "center", SMALL - 2, ink))
    return _Legend(image_of(colours.pixels[None, levels], bar.size), bar, labels)
