"""A large chart for the back row: each curve has its own marker, and its name at its end."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from pygame import Rect

from game.ui.canvas import Canvas, Point
from game.ui.figures import brief
from game.ui.theme import BODY, SMALL, Colour, Palette, Theme, mix
from game.views.charts.axes import Axis, Plot, draw_axes
from game.views.charts.chart import Series, dashes, draw_band, draw_series, series_colours
from game.views.charts.markers import draw_marker, marker_places
from solvers.experiments.figure import Curve
from solvers.mdp import Floats

_ENLARGED = 1.3  # the axes' lettering, against that of a side panel's chart
_LABEL_SIZE, _LEADER, _MARKER = 19, 26, 6.5  # points
_FADE, _NAME_FADE = 0.72, 0.45  # of a curve that is not picked out, toward the background
_REACH = 40  # points from a curve within which the pointer reads it


class LabelledChart(NamedTuple):
    curves: Sequence[Curve]
    x: Axis
    y: Axis
    x_label: str
    y_label: str
    percent: bool = False  # whether the curves are shares, and the axis is in percent
    events: Sequence[float] = ()  # where the world or a setting changes
    picked: frozenset[int] = frozenset()  # if any curves are picked out, the others are faint

    def is_faint(self, index: int) -> bool:
        return index not in self.picked and any(each < len(self.curves) for each in self.picked)

    def heights(self, curve: Curve) -> Floats:
        return np.asarray(curve.y * (100.0 if self.percent else 1.0))


def curve_colour(palette: Palette, index: int) -> Colour:
    colours = (*series_colours(palette), palette.accent, palette.text, mix(palette.bad, palette.violet, 0.55))
    return colours[index % len(colours)]


def draw_labelled(canvas: Canvas, rect: Rect, chart: LabelledChart) -> Iterator[Plot | None]:
    """Draws a little at each step, and yields where values fall: None if there is no room."""
    large = Canvas(canvas.surface, Theme(canvas.colours, canvas.theme.scale * _ENLARGED))
    title = chart.y_label + (", %" if chart.percent else "")
    top = canvas.text(
        title, rect.topleft, "topleft", size=(_LABEL_SIZE, BODY), face="bold", width=rect.width
    ).bottom
    widest = max((canvas.measure(each.label, _LABEL_SIZE, "bold") for each in chart.curves), default=0)
    gutter = min(max(widest + canvas.px(_LEADER + 26), canvas.px(150)), rect.width // 3)
    below, spare = large.line_height(SMALL), canvas.px(48)  # the second is for the last tick's number
    room = Rect(rect.left, top + canvas.px(4), rect.width - gutter + spare, rect.bottom - top - below)
    plot = draw_axes(large, room, chart.x, chart.y, "", (0, spare))
    yield plot
    if plot is None:
        return
    at = (plot.rect.centerx, rect.bottom + canvas.px(4))
    large.text(chart.x_label, at, "midbottom", size=SMALL, colour=canvas.colours.muted, width=plot.rect.width)
    for x in plot.across(chart.events).tolist():
        dashes(canvas, np.full(2, x), np.array([plot.rect.top, plot.rect.bottom]), canvas.colours.muted, 1.5)
        canvas.text(
            "change", (x + canvas.px(6), plot.rect.top + canvas.px(4)), "topleft", colour=canvas.colours.muted
        )
    lines = [_series(chart, index, canvas.colours) for index in range(len(chart.curves))]
    for index, line in enumerate(lines):
        if not chart.is_faint(index):
            draw_band(canvas, plot, line)
            yield plot
    for index, line in sorted(enumerate(lines), key=lambda each: not chart.is_faint(each[0])):
        draw_series(canvas, plot, line, marks_overflow=False)
        for place in marker_places(plot, line.x, line.y, index, len(lines)):
            draw_marker(canvas, place, index, line.colour, _MARKER)
        yield plot
    _draw_labels(canvas, plot, chart, rect.right)


def _series(chart: LabelledChart, index: int, palette: Palette) -> Series:
    curve, factor = chart.curves[index], 100 if chart.percent else 1
    low, high = (None if edge is None else factor * edge for edge in (curve.low, curve.high))
    width = 3 if len(curve.x) <= 200 else 2
    colour = mix(curve_colour(palette, index), palette.panel, _FADE if chart.is_faint(index) else 0)
    return Series(curve.label, curve.x, chart.heights(curve), colour, low, high, width=width)


class _Label(NamedTuple):
    curve: int
    end: tuple[float, float]  # of its curve
    level: float  # in pixels


def _labels(canvas: Canvas, plot: Plot, chart: LabelledChart) -> list[_Label]:
    """In the order of the curves' ends, each as near to its own as the others allow."""
    ends: dict[int, tuple[float, float]] = {}
    for index, curve in enumerate(chart.curves):
        if len(known := np.flatnonzero(~np.isnan(heights := chart.heights(curve)))):
            tail = heights[known[-1 - len(known) // 20 :]]
            is_noisy = (np.diff(tail) > 0).any() and (np.diff(tail) < 0).any() and np.isfinite(tail).all()
            ends[index] = curve.x[known[-1]], tail.mean() if is_noisy else tail[-1]
    order = sorted(ends, key=lambda index: -ends[index][1])
    pitch = min(canvas.px(_LABEL_SIZE * 1.45), plot.rect.height / max(len(order) - 1, 1))
    wanted = [float(plot.up(ends[index][1])) for index in order]
    levels = spread(wanted, pitch, plot.rect.top, plot.rect.bottom - canvas.px(8))
    return [_Label(index, ends[index], level) for index, level in zip(order, levels, strict=True)]


def curve_named_at(canvas: Canvas, plot: Plot, chart: LabelledChart, pointer: Point) -> int | None:
    """The curve whose name is under the pointer."""
    away = {label.curve: abs(label.level - pointer[1]) for label in _labels(canvas, plot, chart)}
    if pointer[0] < plot.rect.right + canvas.px(_LEADER / 2) or not away:
        return None
    nearest = min(away, key=away.__getitem__)
    return nearest if away[nearest] <= canvas.px(_LABEL_SIZE) else None


def _draw_labels(canvas: Canvas, plot: Plot, chart: LabelledChart, right: int) -> None:
    left = plot.rect.right + canvas.px(_LEADER)
    for index, (x, height), level in _labels(canvas, plot, chart):
        label, fade = chart.curves[index].label, _NAME_FADE * chart.is_faint(index)
        colour = mix(curve_colour(canvas.colours, index), canvas.colours.panel, fade)
        if not plot.y.excludes(height):
            across = np.array([plot.across(x) + canvas.px(4), left - canvas.px(4)])
            up, faint = np.array([plot.up(height), level]), mix(colour, canvas.colours.panel, 0.5)
            if across[0] < plot.rect.right:  # a solid line would pass for more of the curve
                dashes(canvas, across, up, faint, 1)
            else:
                canvas.lines(list(zip(across.tolist(), up.tolist(), strict=True)), faint, 1)
        draw_marker(canvas, (left + canvas.px(6), level), index, colour, _MARKER)
        at, sizes = (left + canvas.px(20), level), (_LABEL_SIZE, BODY, SMALL)
        canvas.text(label, at, size=sizes, face="bold", colour=colour, width=right - at[0])


def spread(wanted: Sequence[float], pitch: float, top: float, bottom: float) -> list[float]:
    """Levels at least `pitch` apart and as near as can be to those wanted, which rise."""
    groups: list[list[float]] = []  # of neighbours that touch: where each would have the first of all be
    for index, level in enumerate(wanted):
        groups.append([level - index * pitch])
        while len(groups) > 1 and np.mean(groups[-2]) > np.mean(groups[-1]):
            groups[-2:] = [groups[-2] + groups[-1]]
    lowest = bottom - (len(wanted) - 1) * pitch
    firsts = [min(max(float(np.mean(group)), top), lowest) for group in groups for _ in group]
    return [first + index * pitch for index, first in enumerate(firsts)]


def draw_reading(canvas: Canvas, plot: Plot, chart: LabelledChart, pointer: Point) -> None:
    """The number of the point that is nearest to the pointer, if one is near."""
    nearest, found = float(canvas.px(_REACH)), None
    for index, curve in enumerate(chart.curves):
        heights = chart.heights(curve)
        away = np.hypot(plot.across(curve.x) - pointer[0], plot.up(heights) - pointer[1])
        away[np.isnan(away) | chart.is_faint(index)] = np.inf
        if len(away) and away.min() < nearest:
            nearest, found = float(away.min()), (index, int(away.argmin()))
    if found is None:
        return
    index, place = found
    curve, factor, unit = chart.curves[index], 100 if chart.percent else 1, ("%" if chart.percent else "")
    height, colour = float(chart.heights(curve)[place]), curve_colour(canvas.colours, index)
    margin = np.nan if curve.high is None else factor * float(curve.high[place]) - height
    words = f"{brief(height)}{unit}" + (f" ± {brief(float(f'{margin:.2g}'))}" if np.isfinite(margin) else "")
    at = (float(plot.across(curve.x[place])), float(plot.up(height)))
    canvas.disc(at, 10, colour, outline=3)
    draw_card(canvas, at, plot.rect, f"{curve.label}: {words}", f"{chart.x_label}: {curve.x[place]:,g}")


def draw_card(canvas: Canvas, at: Point, within: Rect, heading: str, detail: str) -> None:
    """Two lines above a point, or below it where there is no room."""
    gap, width = canvas.px(10), max(canvas.measure(heading, _LABEL_SIZE, "bold"), canvas.measure(detail))
    card = Rect(0, 0, min(width + 2 * gap, within.width), canvas.px(60))
    card.midbottom = round(at[0]), round(at[1]) - 2 * gap
    if card.top < within.top:
        card.top = round(at[1]) + 2 * gap
    card.clamp_ip(within)
    canvas.box(card, canvas.colours.text, 8)
    ink, room = canvas.colours.panel, card.width - 2 * gap
    canvas.text(
        heading,
        (card.left + gap, card.top + canvas.px(19)),
        size=_LABEL_SIZE,
        face="bold",
        colour=ink,
        width=room,
    )
    canvas.text(detail, (card.left + gap, card.top + canvas.px(43)), colour=ink, width=room)
