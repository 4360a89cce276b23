"""The axes of a chart: their ranges, ticks and labels."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike
from pygame import Rect

from game.ui.canvas import Canvas
from game.ui.figures import brief, figure
from game.ui.theme import SMALL, mix
from solvers.mdp import Floats

_MOST_DECADES = 16
_UNITS = ((1e9, "G"), (1e6, "M"), (1e3, "k"))


@dataclass(frozen=True)
class Axis:
    low: float
    high: float
    log: bool = False
    whole: bool = False  # ticks only at whole numbers

    @classmethod
    def covering(cls, values: Floats, *, log: bool = False, margin: float = 0.0) -> "Axis":
        """An axis over all the values that it can show, and `margin` of that range more at each end."""
        usable = values[np.isfinite(values) & (values > 0 if log else True)]
        if not len(usable):
            return cls(1, 10, log) if log else cls(0, 1, whole=True)
        low, high = float(usable.min()), float(usable.max())
        if log:
            low = max(low, high / 10**_MOST_DECADES, 1e-300)
            spare = (high / low) ** margin if high >= 10 * low else math.sqrt(10 * low / high)
            return cls(low / spare, high * spare, log) if margin else cls(low, max(high, 10 * low), log)
        whole = not margin and bool((usable == usable.round()).all())
        if high - low <= 1e-9 * max(abs(low), abs(high)):
            spare = max(1.0, abs(high) / 10)
            return cls(low - spare * bool(margin), high + spare, whole=whole)
        return cls(low - margin * (high - low), high + margin * (high - low), whole=whole)

    def shares(self, values: ArrayLike) -> Floats:
        """How far along each value is. What lies beyond, ±∞ too, is held at the end; NaN stays NaN."""
        held = np.clip(np.asarray(values, np.float64), self.low, self.high)
        if self.log:
            return np.asarray(np.log(held / self.low) / math.log(self.high / self.low))
        return (held - self.low) / (self.high - self.low)

    def ticks(self, most: int) -> list[tuple[float, str]]:
        """Round values with their labels, about `most` of them at most."""
        most = max(most, 2)
        if self.log:
            first, last = math.ceil(math.log10(self.low) - 1e-9), math.floor(math.log10(self.high) + 1e-9)
            stride = max(1, math.ceil((last - first + 1) / most))
            leads = (1, 2, 5) if 3 * math.log10(self.high / self.low) <= most else (1,)
            values = [
                lead * 10.0**power
                for power in range(first - 1, last + 1)
                if power % stride == 0
                for lead in leads
            ]
            return [
                (value, f"{value / 1e3:g}k" if 1e3 <= value < 1e4 else brief(value))
                for value in values
                if self.low * (1 - 1e-9) <= value <= self.high * (1 + 1e-9)
            ]
        rough = max((self.high - self.low) / most, 1.0 * self.whole)
        power = 10.0 ** math.floor(math.log10(rough))
        step = next(power * each for each in (1, 2, 5, 10) if power * each >= rough * (1 - 1e-9))
        values = [
            step * index for index in range(math.ceil(self.low / step), math.floor(self.high / step) + 1)
        ]
        largest = max(abs(self.low), abs(self.high))
        if not 1e-3 <= largest < 1e12:
            return [(value, brief(value)) for value in values]
        unit, suffix = next(
            (each for each in _UNITS if largest >= 10 * each[0] and step >= each[0] / 10), (1, "")
        )
        digits = max(0, -math.floor(math.log10(step / unit) + 1e-9))
        return [(value, f"{figure(value / unit, digits)}{suffix}" if value else "0") for value in values]


@dataclass(frozen=True)
class Plot:
    """The part of a chart inside its axes."""

    rect: Rect
    x: Axis
    y: Axis

    def across(self, values: ArrayLike) -> Floats:
        return self.rect.left + self.x.shares(values) * (self.rect.width - 1)

    def up(self, values: ArrayLike) -> Floats:
        return self.rect.bottom - 1 - self.y.shares(values) * (self.rect.height - 1)


def draw_axes(canvas: Canvas, rect: Rect, x: Axis, y: Axis, x_label: str) -> Plot | None:
    """Draw the grid and its labels. None if there is no room for a chart."""
    colours, line, gap = canvas.colours, canvas.line_height(SMALL), canvas.px(6)
    height = rect.height - line - line // 2 - gap // 2
    y_ticks = y.ticks(height // canvas.px(30))
    if len(y_ticks) < 2:  # one alone gives no scale
        y_ticks = y.ticks(5)
    left = max(canvas.measure(text, SMALL, "mono") for text in ("000", *(text for _, text in y_ticks))) + gap
    plot = Plot(Rect(rect.left + left, rect.top + line // 2, rect.width - left, height), x, y)
    if plot.rect.width < 20 or plot.rect.height < 10:
        return None
    rule = max(1, canvas.px(1))
    for value, text in y_ticks:
        level = round(float(plot.up(value)))
        canvas.surface.fill(
            mix(colours.line, colours.panel, 0.3), (plot.rect.left, level, plot.rect.width, rule)
        )
        canvas.text(
            text, (plot.rect.left - gap, level), "midright", size=SMALL, face="mono", colour=colours.muted
        )
    canvas.surface.fill(colours.line, (plot.rect.left, plot.rect.bottom, plot.rect.width, rule))
    named = canvas.text(
        x_label, rect.bottomright, "bottomright", size=SMALL, colour=colours.muted, width=rect.width // 2
    )
    free = rect.left
    for value, text in x.ticks(plot.rect.width // canvas.px(64)):
        middle, half = round(float(plot.across(value))), canvas.measure(text, SMALL, "mono") // 2
        canvas.surface.fill(colours.line, (middle, plot.rect.bottom, rule, gap // 2 + rule))
        if free <= middle - half and middle + half <= named.left - gap * bool(x_label):
            canvas.text(
                text, (middle, rect.bottom), "midbottom", size=SMALL, face="mono", colour=colours.muted
            )
            free = middle + half + gap
    return plot
