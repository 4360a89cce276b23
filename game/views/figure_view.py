"""One measure of an experiment, as a chart or as pictures of its world."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from time import perf_counter
from typing import NamedTuple

import numpy as np
from pygame import Rect, Surface

from game.ui.canvas import Canvas, Point
from game.ui.figures import figure as written
from game.ui.layout import Space, columns, rows
from game.ui.theme import BODY, HEADING, Theme
from game.views.charts.axes import Axis, Plot
from game.views.charts.labelled import LabelledChart, curve_named_at, draw_card, draw_labelled, draw_reading
from game.views.drawing.scales import ColourScale
from game.views.frame import Frame
from game.views.world_view import WorldView
from solvers.experiments.figure import Figure
from solvers.experiments.measures import PICTURES, describe
from solvers.experiments.snapshots import Snapshot
from solvers.mdp import Floats, pairs_of
from solvers.problem import Problem

_SECONDS_A_FRAME = 0.002  # of drawing, while there is an earlier sheet to show
_LOGARITHMIC = ("error", "steps")
_FULL_WIDTH, _SMALLEST = 280, 0.8  # the lettering of a narrower picture shrinks, to no less than this
_LEAST_FILL = 0.4  # of an axis that is kept
_LEAST_IN_RANGE = 0.25  # of a curve's points, or a fixed axis makes room for it
_TALLEST = 1.45  # a picture's place, against its width


class Measured(NamedTuple):
    figure: Figure
    measure: str


@dataclass
class _Sheet:
    """A figure drawn on a surface of its own, perhaps over several frames."""

    look: tuple[tuple[int, int], Theme, str]  # its size, theme and measure
    content: tuple[Figure, int, bool, frozenset[int]]
    image: Surface
    steps: Iterator[object] = field(default_factory=lambda: iter(()))
    chart: LabelledChart | None = None
    plot: Plot | None = None
    panels: list[tuple[Rect, WorldView, Snapshot]] = field(default_factory=list)


class FigureView:
    """Keeps what it drew, since ten curves with their bands take longer than a frame. Draw it on a panel."""

    def __init__(self, *, blank: bool = False, picked: frozenset[int] = frozenset()) -> None:
        """A `blank` one draws no curve, value or policy. It opens with some curves `picked` out."""
        self._blank = blank
        self._shown: _Sheet | None = None
        self._next: _Sheet | None = None
        self._axes: dict[str, Axis] = {}  # of y, by measure
        self._picked = picked

    @property
    def chart(self) -> LabelledChart | None:
        return self._shown.chart if self._shown else None

    def draw(
        self,
        canvas: Canvas,
        rect: Rect,
        figure: Figure,
        measure: str,
        *,
        gradually: bool = False,
        held: bool = False,
    ) -> None:
        """`gradually`, new results may take a few frames. While a slider is `held`, no axis shrinks."""
        if rect.width < 1 or rect.height < 1:
            return
        look, content = (rect.size, canvas.theme, measure), (figure, figure.revision, held, self._picked)
        canvas.subjects.append(Measured(figure, measure))
        if canvas.drawing:
            list(self._paint(_Sheet(look, content, canvas.surface), rect, figure, measure, held))
            return
        gradually = gradually and self._shown is not None and self._shown.look == look
        if not gradually:
            self._next = None
        if not (self._next or (self._shown and (self._shown.look, self._shown.content) == (look, content))):
            self._next = _Sheet(look, content, Surface(rect.size, 0, canvas.surface))
            self._next.steps = self._paint(self._next, self._next.image.get_rect(), figure, measure, held)
        if sheet := self._next:
            deadline = perf_counter() + _SECONDS_A_FRAME
            if not any(gradually and perf_counter() > deadline for _ in sheet.steps):
                self._shown, self._next = sheet, None
        assert self._shown is not None
        canvas.surface.blit(self._shown.image, rect)

    def point(self, canvas: Canvas, rect: Rect, pointer: Point) -> None:
        """Over what was just drawn, write the number that the pointer is at."""
        if (sheet := self._shown) is None:
            return
        if sheet.chart and (plot := sheet.plot):
            draw_reading(canvas, Plot(plot.rect.move(rect.topleft), plot.x, plot.y), sheet.chart, pointer)
        inside = (pointer[0] - rect.left, pointer[1] - rect.top)
        for place, view, snapshot in sheet.panels:
            if place.collidepoint(inside) and (state := view.state_at(inside)) is not None:
                draw_card(canvas, pointer, rect, *_reading(snapshot, state))

    def pick(self, canvas: Canvas, rect: Rect, pointer: Point) -> None:
        """Pick out the curve whose name is under the pointer, or put it back. Elsewhere, put all back."""
        if (sheet := self._shown) and sheet.chart and sheet.plot:
            inside = (pointer[0] - rect.left, pointer[1] - rect.top)
            named = curve_named_at(canvas, sheet.plot, sheet.chart, inside)
            self._picked = frozenset() if named is None else self._picked ^ {named}

    def _paint(self, sheet: _Sheet, rect: Rect, figure: Figure, measure: str, held: bool) -> Iterator[None]:
        canvas = Canvas(sheet.image, sheet.look[1])
        sheet.image.fill(canvas.colours.panel, rect)
        yield
        if measure in PICTURES:
            yield from _paint_pictures(canvas, sheet, rect, list(figure.snapshots), measure, self._blank)
            return
        if (study := figure.study) and measure in study.measures:
            for index in range(len(study.specs)):
                study.band(index, measure)  # it keeps them, and all at once they can take most of a frame
                yield
        sheet.chart = self._chart(figure, measure, held)
        yield
        for plot in draw_labelled(canvas, rect.inflate(0, -canvas.px(8)), sheet.chart):
            sheet.plot = plot
            yield

    def _chart(self, figure: Figure, measure: str, held: bool) -> LabelledChart:
        experiment, curves, percent = figure.experiment, figure.curves(measure), describe(measure).share
        factor, log = 100 if percent else 1, measure in _LOGARITHMIC
        xs = np.concatenate([np.zeros(0), *(each.x for each in curves)], dtype=np.float64)
        x = Axis.covering(xs if experiment.against or measure == "values" else np.append(xs, 0))
        if ends := experiment.ranges.get(measure, (0, 1) if percent else None):
            y = Axis(factor * ends[0], factor * ends[1], log and ends[0] > 0)
            y = _holding(y, [np.asarray(factor * each.y, np.float64) for each in curves])
        else:
            ys = np.concatenate([np.zeros(0), *(each.y for each in curves)], dtype=np.float64)
            y = self._steady(measure, Axis.covering(ys, log=log, margin=0.04), held, np.isfinite(ys).any())
        events = (
            [] if experiment.against else [each.after for each in experiment.changes if each.after < x.high]
        )
        return LabelledChart(
            () if self._blank else curves, x, y, *figure.axis_names(measure), percent, events, self._picked
        )

    def _steady(self, measure: str, fitted: Axis, held: bool, known: np.bool_) -> Axis:
        """An axis grows to hold the curves, and shrinks only once they are at rest in a small part of it."""
        kept = self._axes.get(measure)
        if not known:
            return kept or fitted
        if kept:
            both = Axis(min(kept.low, fitted.low), max(kept.high, fitted.high), fitted.log)
            if held or np.ptp(both.shares([fitted.low, fitted.high])) > _LEAST_FILL:
                fitted = both
        self._axes[measure] = fitted
        return fitted


def _holding(axis: Axis, curves: list[Floats]) -> Axis:
    """A fixed axis crops a curve's extremes, but grows for one that would hardly be seen at all."""
    for heights in curves:
        known = heights[np.isfinite(heights) & (heights > 0 if axis.log else True)]
        if len(known) and np.mean(~axis.excludes(known)) < _LEAST_IN_RANGE:
            bulk = np.quantile(known, (0.1, 0.9))
            wide = Axis.covering(np.array([axis.low, axis.high, *bulk]), log=axis.log, margin=0.1)
            low = wide.low if bulk[0] < axis.low else axis.low
            axis = Axis(low, wide.high if bulk[1] > axis.high else axis.high, axis.log)
    return axis


def _paint_pictures(
    canvas: Canvas, sheet: _Sheet, rect: Rect, snapshots: list[Snapshot], measure: str, blank: bool
) -> Iterator[None]:
    if not snapshots:
        return
    space, of_values = Space(canvas, rect), measure == "value-pictures"
    legend = space.bottom(22) if of_values and not blank else None
    scale = ColourScale.of_values(np.concatenate([each.values for each in snapshots]))
    scale = scale.one_way() if canvas.on_paper else scale
    for place, snapshot in zip(
        _places(canvas, space.rest, len(snapshots), snapshots[0].problem), snapshots, strict=False
    ):
        room, view, problem = Space(canvas, place, gap=2), WorldView(), snapshot.problem
        heading = room.top(24).center
        canvas.text(snapshot.label, heading, "center", size=(HEADING, BODY), face="bold", width=place.width)
        if of_values:
            frame = Frame(world=problem.world, problem=problem, values=snapshot.values, scale=scale)
        else:
            frame = Frame(world=problem.world, problem=problem, policy=snapshot.policy)
        frame = frame.emptied() if blank else frame
        smaller = min(max(place.width / canvas.px(_FULL_WIDTH), _SMALLEST), 1)
        view.draw(
            Canvas(canvas.surface, Theme(canvas.colours, canvas.theme.scale * smaller)), room.rest, frame
        )
        sheet.panels.append((room.rest, view, snapshot))
        yield
    if legend:
        view.legend(canvas, legend.inflate(min(canvas.px(360) - legend.width, 0), 0))


def _places(canvas: Canvas, rect: Rect, count: int, problem: Problem) -> list[Rect]:
    """Equal parts, in as many columns as leaves the pictures largest."""
    tables = problem.layout.tables
    high, wide = problem.world.shape or (1, len(tables) or 2)

    def size(across: int) -> float:
        return min(rect.width / across / wide, (rect.height / -(-count // across) - canvas.px(40)) / high)

    across = max(range(1, count + 1), key=size)
    down = -(-count // across)
    # In a place much taller than its picture, the heading would float far above it.
    tallest = down * (round(rect.width / across * max(high / wide, 1) * _TALLEST) + canvas.px(8))
    used = rect.inflate(0, min(tallest - rect.height, 0))
    return [part for strip in rows(canvas, used, down) for part in columns(canvas, strip, across, 16)]


def _reading(snapshot: Snapshot, state: int) -> tuple[str, str]:
    model, layout = snapshot.problem.model, snapshot.problem.layout
    taken = [model.action[pair] for pair in pairs_of(model, state) if snapshot.policy[pair]]
    actions = ", ".join(layout.action_names[action] for action in taken if action >= 0)
    return " · ".join(filter(None, (f"V = {written(snapshot.values[state], 3)}", actions))), layout.describe(
        state
    )
