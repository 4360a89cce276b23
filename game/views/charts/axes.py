"""The axes of a chart: their ranges, ticks and labels."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike
from pygame import Rect

from game.ui.canvas import Canvas
from game.ui.figures import brief, figure
from game.ui.theme import SMALL, mix
from solvers.mdp import Flags, Floats

_MOST_DECADES = 16
_MOST_LEVELS = 10  # lines across a chart, however tall
_TINY, _HUGE = 1e-290, 1e290  # beyond these, the arithmetic of an axis would underflow or overflow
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
        usable = values[np.isfinite(values) & (values > 0 if log else True)].clip(
            _TINY if log else -_HUGE, _HUGE
        )
        if not len(usable):
            return cls(1, 10, log) if log else cls(0, 1, whole=True)
        low, high = float(usable.min()), float(usable.max())
        if log:
            low = max(low, high / 10**_MOST_DECADES)
            spare = (high / low) ** margin if high >= 10 * low else math.sqrt(10 * low / high)
            return cls(low / spare, high * spare, log) if margin else cls(low, max(high, 10 * low), log)
        whole = not margin and bool((usable == usable.round()).all())
        if high - low <= max(1e-9 * max(abs(low), abs(high)), _TINY):
            spare = max(1.0, abs(high) / 10)
            return cls(low - spare * bool(margin), high + spare, whole=whole)
        return cls(low - margin * (high - low), high + margin * (high - low), whole=whole)

    def shares(self, values: ArrayLike, overshoot: float = 0.0) -> Floats:
        """How far along each value is, from 0 to 1, and at most `overshoot` beyond. NaN stays NaN."""
        numbers = np.asarray(values, np.float64)
        with np.errstate(divide="ignore", over="ignore"):
            if self.log:
                shares = np.log(np.maximum(numbers, 0) / self.low) / math.log(self.high / self.low)
            else:
                shares = (numbers - self.low) / (self.high - self.low)
        return np.asarray(np.minimum(np.maximum(shares, -overshoot), 1 + overshoot))

    def excludes(self, values: ArrayLike) -> Flags:
        """Which values lie beyond either end."""
        return np.asarray(np.abs(self.shares(values, overshoot=1) - 0.5) > 0.5 + 1e-9)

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
        rough = max((self.high - self.low) / most, 1.0 * self.whole, _TINY)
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

    def up(self, values: ArrayLike, overshoot: float = 0.0) -> Floats:
        return self.rect.bottom - 1 - self.y.shares(values, overshoot) * (self.rect.height - 1)


def draw_axes(
    canvas: Canvas, rect: Rect, x: Axis, y: Axis, x_label: str, gutters: tuple[int, int] = (0, 0)
) -> Plot | None:
    """Draw the grid and its labels, with `gutters` pixels free at each side. None if there is no room."""
    colours, line, gap = canvas.colours, canvas.line_height(SMALL), canvas.px(6)
    height = rect.height - line - line // 2 - gap // 2
    y_ticks = y.ticks(min(height // canvas.px(30), _MOST_LEVELS))
    if len(y_ticks) < 2:  # one alone gives no scale
        y_ticks = y.ticks(5)
    left = max(canvas.measure(text, SMALL, "mono") for text in ("000", *(text for _, text in y_ticks))) + gap
    width = rect.width - left - sum(gutters)
    plot = Plot(Rect(rect.left + left + gutters[0], rect.top + line // 2, width, height), x, y)
    if plot.rect.width < 20 or plot.rect.height < 10:
        return None
    rule = max(1, canvas.px(1))
    faint, levels = mix(colours.line, colours.panel, 0.3), plot.up([value for value, _ in y_ticks])
    for level, (_, text) in zip(map(round, levels.tolist()), y_ticks, strict=True):
        canvas.surface.fill(faint, (plot.rect.left, level, plot.rect.width, rule))
        canvas.text(
            text, (rect.left + left - gap, level), "midright", size=SMALL, face="mono", colour=colours.muted
        )
    canvas.surface.fill(colours.line, (plot.rect.left, plot.rect.bottom, plot.rect.width, rule))
    named = canvas.text(
        x_label, rect.bottomright, "bottomright", size=SMALL, colour=colours.muted, width=rect.width // 2
    )
    free, x_ticks = rect.left, x.ticks(plot.rect.width // canvas.px(64))
    middles = plot.across([value for value, _ in x_ticks])
    for middle, (_, text) in zip(map(round, middles.tolist()), x_ticks, strict=True):
        half = canvas.measure(text, SMALL, "mono") // 2
        canvas.surface.fill(colours.line, (middle, plot.rect.bottom, rule, gap // 2 + rule))
        if free <= middle - half and middle + half <= named.left - gap * bool(x_label):
            canvas.text(
                text, (middle, rect.bottom), "midbottom", size=SMALL, face="mono", colour=colours.muted
            )
            free = middle + half + gap
    return plot
