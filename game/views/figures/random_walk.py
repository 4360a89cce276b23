"""The walk's row of states, under its estimates and the true values (the book's example 6.2)."""

from dataclasses import replace

import numpy as np
from pygame import Rect

from game.ui.canvas import Canvas, Point
from game.ui.figures import amount, figure
from game.ui.layout import Space
from game.ui.theme import BODY, SMALL
from game.views.charts.axes import Axis, Plot, draw_axes
from game.views.drawing.curves import xy
from game.views.drawing.scales import BLANK
from game.views.figures.lines import draw_other_values, draw_values_line
from game.views.figures.painter import Area, FigurePainter
from game.views.painter import Pose
from solvers.mdp import Floats
from solvers.worlds.textbook import RandomWalk

_WIDEST = 64  # points, of a state


class WalkPainter(FigurePainter[RandomWalk]):
    @property
    def has_strip(self) -> bool:
        return False  # the agent walks along the row

    def draw_scene(self, canvas: Canvas, rect: Rect, state: int | None) -> None:
        count = self.world.rules.length + 2
        self._draw_row(canvas, rect.left + (np.arange(count) + 0.5) * rect.width / count, rect)
        if state is not None:
            self._draw_agents(canvas, 0.6)

    def draw_figure(self, canvas: Canvas, rect: Rect) -> None:
        if self.values is None:
            self.draw_scene(canvas, rect, None)
            return
        assert self.frame.problem is not None
        count, rules, space = len(self.values), self.world.rules, Space(canvas, rect, gap=0)
        width = min(0.7 * rect.width / count, canvas.px(_WIDEST), rect.height / 6)
        row, title = space.bottom_pixels(round(width + canvas.px(24))), space.top(22)
        true = self.frame.problem.optimum.values
        bounds = [0] if self.shows_amounts else [rules.left_reward, rules.right_reward, *true[1:-1]]
        x, y = Axis(-0.5, count - 0.5), Axis.covering(np.append(self.values[1:-1], bounds), margin=0.05)
        if (plot := draw_axes(canvas, space.rest, x, y, "")) is None:
            return
        # The row of states takes the place of the axis.
        canvas.box(
            Rect(rect.left, plot.rect.bottom, rect.width, space.rest.bottom - plot.rect.bottom),
            canvas.colours.panel,
            0,
        )
        if not self.shows_amounts:
            draw_other_values(canvas, plot, replace(self.frame, reference=None))
            draw_values_line(canvas, plot, true, canvas.colours.muted, 1.5)
            for at in zip(plot.across(range(1, count - 1)), plot.up(true[1:-1]), strict=True):
                canvas.disc(at, min(7, width / 4), canvas.colours.muted, 1.5)
            _draw_key(canvas, title)
        self._draw_estimates(canvas, plot, self.values, true)
        across = plot.across(range(count))
        self._draw_row(canvas, across, row.move(0, -canvas.px(4)), width)
        self.areas.append(
            Area(
                np.arange(count),
                across + 1j * plot.rect.centery,
                complex(plot.rect.width / count, plot.rect.height),
            )
        )

    def _draw_estimates(self, canvas: Canvas, plot: Plot, values: Floats, true: Floats) -> None:
        """A number goes above its point, unless it would hide the true value there."""
        colours, pitch = canvas.colours, plot.rect.width / len(values) / canvas.theme.scale
        draw_values_line(canvas, plot, values, colours.good, 3)
        for state in range(1, len(values) - 1):
            if np.isnan(values[state]):
                continue
            x, y, lit = float(plot.across(state)), float(plot.up(values[state])), state == self.frame.focus
            canvas.disc((x, y), min(5, pitch / 4), colours.accent if lit else colours.good)
            if pitch >= 56 or lit:
                hides = canvas.px(3) < y - plot.up(true[state]) < canvas.px(36) and not self.shows_amounts
                above = y - canvas.px(34) > plot.rect.top and not hides
                at, anchor = (x, y + canvas.px(-10 if above else 10)), "midbottom" if above else "midtop"
                text, ink = figure(values[state], self.frame.digits), colours.accent if lit else colours.text
                patch = Rect(0, 0, canvas.measure(text, face="mono") + canvas.px(6), canvas.px(19))
                patch = patch.move_to(**{anchor: at})
                canvas.box(patch, colours.panel, 4)  # or the other lines would strike it out
                canvas.text(text, patch.center, "center", face="mono", colour=ink)

    def _draw_row(self, canvas: Canvas, across: Floats, rect: Rect, width: float | None = None) -> None:
        colours, paints, rules, names = (
            canvas.colours,
            self.paints(canvas),
            self.world.rules,
            self.world.states(),
        )
        pitch = across[1] - across[0]
        self.width = max(min(0.8 * pitch, width or canvas.px(_WIDEST), rect.height), 2)
        self.places = across + 1j * (rect.centery if width is None else rect.bottom - self.width / 2)
        self.areas.append(Area(np.arange(len(across)), self.places, complex(pitch, self.width)))
        levels = [BLANK] * len(across) if self.values is None else self.levels(self.values).tolist()
        points = self.width / canvas.theme.scale
        size = min(round(points * 0.5), 24)
        canvas.lines([xy(self.places[0]), xy(self.places[-1])], colours.muted, 2)
        for at, name, level in list(zip(self.places.tolist(), names, levels, strict=True))[1:-1]:
            canvas.disc(xy(at), points / 2, paints.colours[level])
            if size >= 9:
                canvas.text(name, xy(at), "center", size=size, face="bold", colour=paints.ink(level))
        for at, reward in ((self.places[0], rules.left_reward), (self.places[-1], rules.right_reward)):
            box = Rect(0, 0, self.width, self.width).move_to(center=xy(at))
            canvas.box(box, colours.good if reward > 0 else colours.bad if reward < 0 else colours.muted, 4)
            if size >= 9:
                text, sizes = amount(reward, signed=reward != 0), (size, 0.7 * size)
                canvas.text(
                    text, box.center, "center", size=sizes, face="bold", colour=colours.panel, width=box.width
                )

    def _caption_at(self, centre: complex) -> Point:
        return centre.real, centre.imag - self.span * 0.72

    def _pose(self) -> Pose | None:
        """Above the row, so that the state's name shows."""
        pose = super()._pose()
        return pose and (pose[0] - 1j * (0.8 * self.span + 4), pose[1])


def _draw_key(canvas: Canvas, rect: Rect) -> None:
    colours = canvas.colours
    used = canvas.text(
        "● Estimated value",
        rect.midleft,
        size=(BODY, SMALL),
        face="bold",
        colour=colours.good,
        width=rect.width // 2,
    )
    canvas.text("○ True value", (used.right + canvas.px(18), rect.centery), size=BODY, colour=colours.muted)
