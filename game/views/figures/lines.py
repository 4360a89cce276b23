"""Values against a row of states, as in the book's figure 4.3 and example 6.2."""

import math
from itertools import groupby

import numpy as np
from pygame import Rect

from game.ui.canvas import Canvas
from game.ui.layout import Space
from game.ui.theme import BODY, SMALL, Colour, mix
from game.views.charts.axes import Axis, Plot, draw_axes
from game.views.charts.markers import draw_marker, marker_places
from game.views.frame import Frame
from solvers.mdp import Floats

_LEAST_WITH_TITLE = 70  # points
_MARKER = 3.5  # points


def draw_titled_axes(canvas: Canvas, rect: Rect, title: str, x: Axis, y: Axis) -> Plot | None:
    space = Space(canvas, rect, gap=0)
    if rect.height >= canvas.px(_LEAST_WITH_TITLE):
        canvas.text(title, space.top(20).midleft, size=(BODY, SMALL), face="bold", width=rect.width)
    return draw_axes(canvas, space.rest, x, y, "", (0, canvas.px(14)))


def draw_values_line(canvas: Canvas, plot: Plot, values: Floats, colour: Colour, width: float) -> None:
    """Through the states between the two terminals. It breaks where a value is hidden."""
    states = np.arange(1, len(values) - 1)
    points = np.column_stack([plot.across(states), plot.up(values[states])])
    for hidden, part in groupby(points.tolist(), key=lambda point: math.isnan(point[1])):
        if not hidden:
            canvas.lines(list(part), colour, width)


def draw_other_values(canvas: Canvas, plot: Plot, frame: Frame) -> None:
    """The values of earlier rounds, and the true ones, as thin marked lines with a key at the top left."""
    colours, line = canvas.colours, canvas.line_height(SMALL)
    lines = list(zip(frame.earlier.items(), (colours.violet, colours.blue, colours.bad), strict=False))
    if frame.reference is not None:
        lines.append((("true", frame.reference), colours.good))
    for index, ((name, values), ink) in enumerate(lines):
        draw_values_line(canvas, plot, values, mix(ink, colours.panel, 0.25), 1.5)
        shape = index + 1  # discs are for the present values
        for at in marker_places(plot, np.arange(1, len(values) - 1), values[1:-1], index, len(lines)):
            draw_marker(canvas, at, shape, ink, _MARKER)
        if plot.rect.height >= 6 * line:
            x, y = plot.rect.left + canvas.px(10), plot.rect.top + (index + 0.7) * line
            patch = Rect(x, y - line / 2, canvas.measure(name, SMALL) + canvas.px(24), line)
            canvas.box(patch.inflate(canvas.px(10), 0), colours.panel, 0)  # or the grid would strike it out
            canvas.lines([(x, y), (x + canvas.px(18), y)], ink, 1.5)
            draw_marker(canvas, (x + canvas.px(9), y), shape, ink, _MARKER)
            canvas.text(name, (x + canvas.px(24), y), size=SMALL, colour=ink)
