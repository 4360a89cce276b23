"""Line charts and histograms."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from pygame import Rect

from game.ui.canvas import Canvas
from game.ui.figures import brief
from game.ui.theme import SMALL, Colour, Palette, mix
from game.views.charts.axes import Axis, Plot, draw_axes
from game.views.charts.markers import draw_marker, marker_places
from solvers.mdp import Floats, Ints

_DASH = 7  # points
_MARKER = 4.5  # points
_MOST_BARS = 40
_OUTLIER_SPREADS = 6  # how far beyond the quartiles a sample is an outlier
_OUTLIER_GUTTER = 26  # points
_OVERSHOOT = 4  # plot heights: a line is aimed no further off the chart than this


class Series(NamedTuple):
    """A line through (x, y), with x rising. NaN leaves a gap. A mark shows where it is off the chart."""

    label: str
    x: ArrayLike
    y: ArrayLike
    colour: Colour
    low: ArrayLike | None = None  # with `high`, a band round the line
    high: ArrayLike | None = None
    dashed: bool = False
    width: float = 2


class Reference(NamedTuple):
    """A dashed line at one value: level in a chart, upright in a histogram."""

    label: str
    value: float
    colour: Colour
    earlier: Sequence[tuple[float, float]] = ()  # in a chart: (x, its value up to that x), in order

    @property
    def levels(self) -> list[float]:
        return [*(level for _, level in self.earlier), self.value]


class _Key(NamedTuple):
    label: str
    colour: Colour
    swatch: Sequence[tuple[float, float]] = ()  # the stretches of a sample line; none for a remark
    marker: int | None = None
    width: float = 2


_SOLID, _DASHED = ((0, 1),), ((0, 0.38), (0.62, 1))


@dataclass(frozen=True, kw_only=True)
class Chart:
    series: Sequence[Series] = ()
    references: Sequence[Reference] = ()
    x_label: str = ""
    y_label: str = ""
    log_x: bool = False
    log_y: bool = False
    y_range: tuple[float | None, float | None] = (None, None)  # the axis goes no further than this
    y_covers: Sequence[float] = ()  # and at least as far as these
    cursor: float | None = None  # an x to mark, such as the present moment
    empty: str = ""  # what to say while there is nothing to draw
    blank: bool = False  # the axes and the key, for sketching the lines on paper


class Histogram(NamedTuple):
    samples: ArrayLike
    references: Sequence[Reference]
    x_label: str
    y_label: str


def series_colours(palette: Palette) -> tuple[Colour, ...]:
    return palette.blue, palette.bad, palette.good, palette.violet


def draw_chart(canvas: Canvas, rect: Rect, chart: Chart) -> Plot | None:
    """Draw on a panel. Returns where values fall, for drawing more; None if it has no axes."""
    canvas.subjects.append(chart)
    xs = _joined([each.x for each in chart.series])
    levels = [each.levels for each in chart.references]
    ys = _joined([*(each.y for each in chart.series), *levels, chart.y_covers])
    bands = _joined([edge for each in chart.series for edge in (each.low, each.high) if edge is not None])
    y = Axis.covering(_held(ys, chart.y_range), log=chart.log_y, margin=0.2)
    # Bands may widen the axis a little, but one wild early band must not flatten the lines.
    y = Axis.covering(
        _held(_joined([ys, _held(bands, (y.low, y.high))]), chart.y_range), log=chart.log_y, margin=0.05
    )
    markers = _markers(chart, canvas.on_paper)
    keys = [
        _Key(each.label, each.colour, _DASHED if each.dashed else _SOLID, marker, each.width)
        for each, marker in zip(chart.series, markers, strict=True)
    ]
    keys += [_Key(each.label, each.colour, _DASHED) for each in chart.references]
    keys.append(_Key(_beyond_words(ys, y), canvas.colours.muted))
    with canvas.clipped(rect):
        room = _draw_key(canvas, rect, chart.y_label, keys)
        if not len(xs) and chart.empty and not chart.blank:  # axes would show numbers that mean nothing
            canvas.paragraph(chart.empty, room, colour=canvas.colours.muted, centred=True, middle=True)
            return None
        plot = draw_axes(canvas, room, Axis.covering(xs, log=chart.log_x), y, chart.x_label)
        if plot is None or chart.blank:
            return plot
        for each in chart.series:
            draw_band(canvas, plot, each)
        for reference in chart.references:
            _draw_reference(canvas, plot, reference)
        for each in chart.series:
            draw_series(canvas, plot, each)
        for each, marker in zip(chart.series, markers, strict=True):
            if marker is not None:
                for at in marker_places(plot, each.x, each.y, marker, len(markers)):
                    draw_marker(canvas, at, marker, each.colour, _MARKER)
        if chart.cursor is not None:
            x = float(plot.across(chart.cursor))
            canvas.lines([(x, plot.rect.top), (x, plot.rect.bottom)], canvas.colours.accent, 1)
    return plot


def _markers(chart: Chart, on_paper: bool) -> list[int | None]:
    """By series. Each colour has a shape too on paper, and wherever lines differ in nothing but colour."""
    colours = list(dict.fromkeys(each.colour for each in chart.series))
    strokes = {(each.width, each.dashed) for each in chart.series}
    needed = len(colours) > (1 if on_paper else len(strokes))
    return [colours.index(each.colour) if needed else None for each in chart.series]


def draw_histogram(
    canvas: Canvas,
    rect: Rect,
    samples: ArrayLike,
    references: Sequence[Reference] = (),
    *,
    x_label: str = "",
    y_label: str = "",
    blank: bool = False,
) -> Plot | None:
    """Bars that count the finite samples, with an upright line at each reference.

    Far outliers would squeeze the rest together, so those of each side get one bar, set apart.
    """
    canvas.subjects.append(Histogram(samples, references, x_label, y_label))
    values = _joined([samples])
    below, bulk, above = _split_outliers(values[np.isfinite(values)])
    marked = _joined([[each.value for each in references]])
    if len(below) or len(above):
        marked = marked[np.abs(marked - np.median(bulk)) <= 2 * np.ptp(bulk)]
    span = Axis.covering(_joined([bulk, marked]), margin=0.04)
    counts, edges = np.histogram(
        bulk, _bin_edges(bulk, span, min(_MOST_BARS, rect.width // canvas.px(9) + 1))
    )
    tallest = max(1, int(counts.max()), len(below), len(above))
    x, y = Axis(edges[0], edges[-1]), Axis(0, 1.05 * tallest, whole=True)
    keys = [_Key(each.label + _pointer(x, each.value), each.colour, _DASHED) for each in references]
    keys += [_Key(_outlier_words(each), canvas.colours.bad, _SOLID) for each in (below, above) if len(each)]
    gutter = canvas.px(_OUTLIER_GUTTER)
    with canvas.clipped(rect):
        room = _draw_key(canvas, rect, y_label, keys)
        plot = draw_axes(canvas, room, x, y, x_label, (gutter * bool(len(below)), gutter * bool(len(above))))
        if plot is None or blank:
            return plot
        sides = plot.across(edges).round().astype(int).tolist()
        for count, left, right in zip(counts.tolist(), sides, sides[1:], strict=False):
            _draw_bar(canvas, plot, left, max(1, right - left - 1), count, canvas.colours.blue)
        for outliers, left in ((below, plot.rect.left - gutter), (above, plot.rect.right + gutter // 2)):
            _draw_bar(canvas, plot, left, gutter // 2, len(outliers), canvas.colours.bad)
        for each in references:
            if np.isfinite(each.value) and not x.excludes(each.value):
                across = np.full(2, plot.across(each.value))
                dashes(canvas, across, np.array([plot.rect.top, plot.rect.bottom]), each.colour, 2)
    return plot


def _split_outliers(values: Floats) -> tuple[Floats, Floats, Floats]:
    """The far outliers below, the bulk, and those above. There are none unless the bulk gains much room."""
    if len(values) and np.ptp(values):
        first, median, third = np.quantile(values, [0.25, 0.5, 0.75], method="nearest").tolist()
        # Where most samples are equal, so are the quartiles.
        unequal = np.abs(values - median)[values != median]
        spread = third - first or float(np.quantile(unequal, 0.25, method="lower"))
        low, high = first - _OUTLIER_SPREADS * spread, third + _OUTLIER_SPREADS * spread
        bulk = values[(low <= values) & (values <= high)]
        if np.ptp(bulk) < np.ptp(values) / 3:
            return values[values < low], bulk, values[values > high]
    return values[:0], values, values[:0]


def _outlier_words(outliers: Floats) -> str:
    low, high = brief(outliers.min()), brief(outliers.max())
    return f"{len(outliers):,} at {low}" if low == high else f"{len(outliers):,} from {low} to {high}"


def _pointer(axis: Axis, value: float) -> str:
    """An arrow toward a value that is off a level axis."""
    return " ←" if value < axis.low else " →" if value > axis.high else ""


def _beyond_words(values: Floats, axis: Axis) -> str:
    """How far the lines go where they leave the chart, such as "▼ to −0.106"."""
    beyond, remarks = values[axis.excludes(values)], []
    for sign, side, furthest in (
        ("▼", beyond[beyond < axis.low], np.min),
        ("▲", beyond[beyond > axis.high], np.max),
    ):
        ends = [
            brief(furthest(part)) for part in (side[np.isfinite(side)], side[np.isinf(side)]) if len(part)
        ]
        if ends:
            remarks.append(f"{sign} to {', '.join(ends)}")
    return "  ".join(remarks)


def _draw_bar(canvas: Canvas, plot: Plot, left: int, width: int, count: int, colour: Colour) -> None:
    if count:
        top = min(int(plot.up(count)), plot.rect.bottom - canvas.px(2))
        canvas.box(Rect(left, top, width, plot.rect.bottom - top), colour, 1.5)


def _draw_reference(canvas: Canvas, plot: Plot, reference: Reference) -> None:
    sides = [plot.rect.left, *plot.across([x for x, _ in reference.earlier]).tolist(), plot.rect.right]
    for level, left, right in zip(reference.levels, sides, sides[1:], strict=False):
        if np.isfinite(level) and not plot.y.excludes(level):
            thickness, dash = max(1, canvas.px(1.5)), max(1, canvas.px(_DASH))
            top = round(float(plot.up(level))) - thickness // 2
            for x in range(round(left), round(right), round(1.7 * dash)):
                canvas.box(Rect(x, top, min(dash, round(right) - x), thickness), reference.colour, 0)


def _bin_edges(values: Floats, span: Axis, most: int) -> Floats:
    """Histogram bins. Where samples are multiples of one step, so is the width, to avoid false gaps."""
    width = (span.high - span.low) / most
    distinct = np.unique(values[:2000])
    steps = np.diff(distinct)
    step = float(steps[steps > width / 1000].min(initial=np.inf))
    if not np.isfinite(step):
        step = width
    step = min(step, 2 * width)
    width = step * np.ceil(width / step)
    anchor = (distinct[0] if len(distinct) else span.low) - step / 2
    first = anchor - width * np.ceil((anchor - span.low) / width)
    return np.asarray(first + width * np.arange(np.ceil((span.high - first) / width) + 1))


def _joined(arrays: Sequence[ArrayLike]) -> Floats:
    return np.concatenate([np.zeros(0), *(np.asarray(each, np.float64).ravel() for each in arrays)])


def _held(values: Floats, limits: tuple[float | None, float | None]) -> Floats:
    low, high = limits
    return values[np.isfinite(values)].clip(-np.inf if low is None else low, np.inf if high is None else high)


def _draw_key(canvas: Canvas, rect: Rect, title: str, keys: list[_Key]) -> Rect:
    """Draw the y axis's name and what each line is, in as many rows as it takes. Returns the room left."""
    line, swatch, gap = canvas.line_height(SMALL), canvas.px(30 if canvas.on_paper else 20), canvas.px(5)
    x, y = rect.left, rect.top + line // 2
    if title:
        x = canvas.text(title, (x, y), size=SMALL, face="bold", width=rect.width).right + 3 * gap
    for label, colour, stretches, marker, width in (key for key in keys if key.label):
        indent = swatch + gap if stretches else 0
        if x > rect.left and x + indent + canvas.measure(label, SMALL) > rect.right:
            x, y = rect.left, y + line
        for start, end in stretches:
            canvas.lines([(x + start * swatch, y), (x + end * swatch, y)], colour, 1.2 * width)
        if marker is not None:
            draw_marker(canvas, (x + swatch / 2, y), marker, colour, _MARKER)
        x += indent
        x = canvas.text(label, (x, y), size=SMALL, colour=colour, width=rect.right - x).right + 2 * gap
    top = rect.top if x == rect.left else y + line // 2
    return Rect(rect.left, top, rect.width, rect.bottom - top)


def _pixel_columns(across: Floats, pixels: float) -> tuple[Floats, Ints]:
    """Group points into columns `pixels` wide: each group's x, and where it starts."""
    firsts = np.flatnonzero(np.diff(across // pixels, prepend=-1))
    return across[firsts], firsts


def draw_series(canvas: Canvas, plot: Plot, series: Series, *, marks_overflow: bool = True) -> None:
    values = _joined([series.y])
    if not len(values):
        return
    across = plot.across(_joined([series.x]))
    with canvas.clipped(plot.rect.inflate(canvas.px(8), canvas.px(4))):
        _draw_line(canvas, plot, series, across, plot.up(values, _OVERSHOOT))
    beyond, side = np.flatnonzero(plot.y.excludes(values) & marks_overflow), canvas.px(4)
    if not len(beyond):
        return
    marked = beyond[_pixel_columns(across[beyond], canvas.px(16))[1]]
    for x, y, value in np.column_stack([across[marked], plot.up(values[marked]), values[marked]]).tolist():
        tip = side if value < plot.y.low else -side
        canvas.polygon([(x - side, y - tip), (x + side, y - tip), (x, y + tip)], series.colour)


def _draw_line(canvas: Canvas, plot: Plot, series: Series, across: Floats, up: Floats) -> None:
    columns, firsts = _pixel_columns(across, canvas.px(2) or 1)
    width = series.width
    if len(across) > 2 * len(columns):
        # Each column keeps its highest and lowest point, in the order of the trend, so no spike is lost.
        highest, lowest = np.fmin.reduceat(up, firsts), np.fmax.reduceat(up, firsts)
        falling = up[firsts] < up[np.append(firsts[1:], len(up)) - 1]
        across = np.repeat(columns, 2)
        up = np.where(falling, [highest, lowest], [lowest, highest]).T.ravel()
    if np.nansum(np.abs(np.diff(up.clip(plot.rect.top, plot.rect.bottom)))) > 40 * plot.rect.width:
        width = min(width, 0.7)  # so jagged that a thick line would be a blot, and slow
    # A level stretch needs only its ends.
    quarters, needed = (4 * up).round(), np.ones(len(up), bool)
    needed[1:-1] = (quarters[1:-1] != quarters[:-2]) | (quarters[1:-1] != quarters[2:])
    across, up = across[needed], up[needed]
    gaps = np.flatnonzero(np.isnan(up))
    for first, end in zip(np.append(0, gaps + 1).tolist(), np.append(gaps, len(up)).tolist(), strict=True):
        if end - first == 1:
            canvas.disc((across[first], up[first]), series.width * 1.4, series.colour)
        elif end > first and series.dashed:
            dashes(canvas, across[first:end], up[first:end], series.colour, width)
        elif end > first:
            points = zip(across[first:end].tolist(), up[first:end].tolist(), strict=True)
            canvas.lines(list(points), series.colour, width)


def dashes(canvas: Canvas, across: Floats, up: Floats, colour: Colour, width: float) -> None:
    travelled = np.append(0, np.hypot(np.diff(across), np.diff(up)).cumsum())
    starts = np.arange(0, travelled[-1], max(canvas.px(_DASH * 1.7), travelled[-1] / 400, 1))
    ends = np.stack([starts, starts + canvas.px(_DASH)], axis=1)
    for xs, ys in zip(
        np.interp(ends, travelled, across).tolist(), np.interp(ends, travelled, up).tolist(), strict=True
    ):
        canvas.lines(list(zip(xs, ys, strict=True)), colour, width)


def draw_band(canvas: Canvas, plot: Plot, series: Series) -> None:
    if series.low is None or series.high is None:
        return
    across = plot.across(_joined([series.x])) - plot.rect.left
    top, bottom = (plot.up(_joined([edge])) - plot.rect.top for edge in (series.high, series.low))
    known = ~np.isnan(top + bottom)
    if np.count_nonzero(known) < 2:
        return
    columns, firsts = _pixel_columns(across[known], canvas.px(2) or 1)
    upper = np.stack([columns, np.minimum.reduceat(top[known], firsts)], axis=1)
    lower = np.stack([columns, np.maximum.reduceat(bottom[known], firsts)], axis=1)
    if len(columns) > 1:
        corners = np.concatenate([upper, lower[::-1]]).tolist()
        canvas.wash(plot.rect, corners, mix(series.colour, canvas.colours.panel, 0.1), 70)
