"""The gambler's values and stakes against capital (the book's figure 4.3), and the chips and the coin."""

import math
from functools import lru_cache

import numpy as np
from pygame import Rect, Surface

from game.ui.canvas import Canvas, Point
from game.ui.figures import figure
from game.ui.layout import Space, rows
from game.ui.theme import BODY, HEADING, SMALL, TITLE, Colour, mix
from game.views.charts.axes import Axis, Plot
from game.views.drawing import art
from game.views.drawing.curves import xy
from game.views.drawing.scales import BLANK, DARK_INK, packed
from game.views.drawing.sprite_cache import sprite
from game.views.drawing.sprite_canvas import SpriteCanvas
from game.views.figures.lines import draw_other_values, draw_titled_axes, draw_values_line
from game.views.figures.painter import Area, FigurePainter
from game.views.painter import dots
from solvers.mdp import EXIT, Floats, pair_states, pairs_of
from solvers.worlds.textbook import Gambler

_STACKS = 10


class GamblerPainter(FigurePainter[Gambler]):
    """A state's number is its capital, and action `a` stakes `a + 1`."""

    _stakes: Plot | None = None

    @property
    def has_strip(self) -> bool:
        return False  # the agent stands on the chart

    def draw_figure(self, canvas: Canvas, rect: Rect) -> None:
        frame, goal, space = self.frame, self.world.rules.goal, Space(canvas, rect, gap=0)
        canvas.text("Capital", space.bottom(18).center, "center", size=SMALL, colour=canvas.colours.muted)
        has_stakes = frame.policy is not None or frame.q is not None or self.values is None
        places = rows(canvas, space.rest, 1 + (has_stakes and self.values is not None), 10)
        capital, self._stakes, self.width = Axis(-0.5, goal + 0.5, whole=True), None, canvas.px(10)
        if has_stakes:
            stakes = Axis(0, 1.04 * (goal // 2) + 0.5, whole=True)
            self._stakes = draw_titled_axes(canvas, places[-1], self._stakes_title(), capital, stakes)
            if self._stakes:
                self._draw_stakes(canvas, self._stakes)
        if self.values is not None:
            ends = np.append(self.values, [0, 0 if self.shows_amounts else 1])
            meaning = "Value: the chance of winning" if self.world.gamma == 1 else "Value"
            title = "" if self.shows_amounts else meaning
            if plot := draw_titled_axes(canvas, places[0], title, capital, Axis.covering(ends, margin=0.02)):
                self._draw_values(canvas, plot, self.values)

    @property
    def _marks_stakes(self) -> bool:
        """Not where the colours are the policy itself."""
        return self.frame.policy is not None and (self.frame.q is None or not self.shows_amounts)

    def _stakes_title(self) -> str:
        if self.frame.q is not None:
            title = f"Stake: {self.pair_symbol} in colour"
            return f"{title}, and dots on the best" if self._marks_stakes else title
        tied = self.frame.policy is not None and self.choices()[1].any()
        keys = ["dots are ties or other choices"] if tied else []
        if len(self.frame.flipped):
            keys.append("▼ has just changed")
        return f"Stake ({'; '.join(keys)})" if keys else "Stake"

    def _add(self, canvas: Canvas, plot: Plot, heights: Floats) -> float:
        """Make the plot's columns stand for the states, and light the one in focus. Returns their width."""
        capital = np.arange(len(self.places))
        across, pitch = plot.across(capital), plot.rect.width / len(capital)
        self.places[:] = across + 1j * plot.up(np.nan_to_num(heights))
        self.areas.append(Area(capital, across + 1j * plot.rect.centery, complex(pitch, plot.rect.height)))
        if self.frame.focus is not None:
            band = Rect(0, plot.rect.top, max(pitch, 2), plot.rect.height).move_to(
                centerx=across[self.frame.focus]
            )
            canvas.box(band, mix(canvas.colours.accent, canvas.colours.panel, 0.7), 0)
        return pitch

    def _draw_values(self, canvas: Canvas, plot: Plot, values: Floats) -> None:
        frame, paints, pitch = self.frame, self.paints(canvas), self._add(canvas, plot, values)
        ground = float(plot.up(0))
        tints = _tinted(paints.colours, canvas.colours.panel)
        for at, level in zip(self.places.tolist(), self.levels(values).tolist(), strict=True):
            if level != BLANK:
                _draw_bar(canvas, ground, at, pitch, tints[level])
        if not self.shows_amounts:
            draw_other_values(canvas, plot, frame)
        draw_values_line(canvas, plot, values, canvas.colours.text, 2)
        state = frame.agent.state if frame.agent and frame.focus is None else frame.focus
        if state is not None and plot.rect.width >= canvas.px(460):
            words = f"capital {state}: {'?' if np.isnan(values[state]) else figure(values[state], 3)}"
            at = (plot.rect.right, plot.rect.top - canvas.px(18))
            canvas.text(words, at, "midright", size=BODY, face="mono", colour=canvas.colours.accent)

    def _draw_stakes(self, canvas: Canvas, plot: Plot) -> None:
        frame, model, colours = self.frame, self.model, canvas.colours
        pitch = self._add(canvas, plot, np.zeros(len(self.places)))
        bets = model.action != EXIT
        points = plot.across(pair_states(model)) + 1j * plot.up(model.action + 1)
        side = min(max(round(pitch * 0.55), 2), canvas.px(7))
        if frame.q is not None:
            rise = plot.rect.height / (plot.y.high - plot.y.low)
            paints = self.paints(canvas).pixels[self.levels(frame.q)]
            dots(canvas, points[bets], paints[bets], min(math.ceil(min(pitch, 2 * rise)), canvas.px(14)))
        if frame.policy is None or not self._marks_stakes:
            return
        taken = bets & (frame.policy > 0)
        if frame.q is None:
            smallest = self.choices()[0]
            tops = self.places.real + 1j * plot.up(smallest + 1)
            taken &= model.action != smallest[pair_states(model)]
            changed, ground = set(map(int, frame.flipped)), float(plot.up(0))
            for state, at in enumerate(tops.tolist()):
                _draw_bar(canvas, ground, at, pitch, colours.violet if state in changed else colours.blue)
            flag = _flag(max(round(pitch), canvas.px(7)), colours.accent)
            corners = tops[sorted(changed)] - flag.width * (0.5 + 1.2j)
            canvas.surface.fblits([(flag, xy(corner)) for corner in corners.tolist()])
        if self.values is not None:  # where nothing is learned yet, all stakes tie
            taken &= (self.values != frame.untouched)[pair_states(model)]
        ink = colours.muted if frame.q is None else colours.text
        dots(canvas, points[taken], np.array(packed(ink), np.uint32), side)
        if frame.pair is not None and bets[frame.pair]:
            canvas.disc((points[frame.pair].real, points[frame.pair].imag), 7, colours.accent, 2)

    def pair_at(self, pixel: Point) -> int | None:
        plot, state = self._stakes, self.state_at(pixel)
        if plot is None or state is None or not plot.rect.collidepoint(pixel):
            return None
        pairs = pairs_of(self.model, state)
        return pairs[int(np.argmin(np.abs(plot.up(self.model.action[pairs] + 1) - pixel[1])))]

    def draw_scene(self, canvas: Canvas, rect: Rect, state: int | None) -> None:
        colours, goal, agent = canvas.colours, self.world.rules.goal, self.frame.agent
        space = Space(canvas, rect.scale_by(0.92), gap=8)
        coin = space.right(space.rest.width * 0.26 / canvas.theme.scale)
        if state is None or agent is None:
            _draw_chips(canvas, space.rest.scale_by(1, 0.8), 0.55 * goal, goal)
            _draw_coin(canvas, coin, "H", 1)
            return
        line = space.top(44)
        used = canvas.text(f"Capital {state}", line.midleft, size=TITLE, face="bold")
        canvas.text(f"The goal is {goal}", line.midright, "midright", size=HEADING, colour=colours.muted)
        self.places[:] = complex(used.right + canvas.px(50), line.bottom)
        _draw_chips(
            canvas,
            space.rest,
            state + ((state if agent.to is None else agent.to) - state) * agent.progress,
            goal,
        )
        path = self.history(state)
        face = "" if agent.to is not None or len(path) < 2 else "H" if state > path[-2] else "T"
        _draw_coin(canvas, coin, face, abs(math.cos(2 * math.pi * agent.progress)))
        heads = f"Heads {self.world.rules.heads:.0%} of the time"
        words = (
            {"H": "Heads: won {}", "T": "Tails: lost {}"}[face].format(abs(state - path[-2]))
            if face
            else heads
        )
        at = (coin.centerx, coin.centery + min(coin.size) * 0.45)
        canvas.text(words, at, "midtop", size=(HEADING, BODY, SMALL), width=coin.width + canvas.px(16))


@lru_cache(maxsize=4)
def _tinted(colours: tuple[Colour, ...], panel: Colour) -> list[Colour]:
    return [mix(colour, panel, 0.45) for colour in colours]


@sprite
def _flag(pixels: int, colour: Colour) -> Surface:
    canvas = SpriteCanvas(pixels, colour)
    canvas.polygon([(0, 0), (1, 0), (0.5, 1)], colour)
    return canvas.finish()


def _draw_bar(canvas: Canvas, ground: float, top: complex, pitch: float, colour: Colour) -> None:
    left, right = round(top.real - pitch / 2), round(top.real + pitch / 2) - (pitch >= 4)
    bar = Rect(left, top.imag, right - left, 0).union((left, ground, 0, 0))
    canvas.surface.fill(colour, bar.clip(canvas.surface.get_clip()))


def _draw_chips(canvas: Canvas, rect: Rect, capital: float, goal: int) -> None:
    """A place for every chip up to the goal, filled stack by stack."""
    high = math.ceil(goal / min(_STACKS, math.ceil(math.sqrt(goal))))
    width, height = rect.width / math.ceil(goal / high), rect.height / high
    for chip in range(goal):
        stack, level = divmod(chip, high)
        place = Rect(
            rect.left + stack * width, rect.bottom - (level + 1) * height, width * 0.88, height * 0.84
        )
        canvas.box(place, canvas.colours.good if chip < round(capital) else canvas.colours.raised, 8)


def _draw_coin(canvas: Canvas, rect: Rect, face: str, turn: float) -> None:
    """`turn` is how much of its width is seen as it spins."""
    side = min(rect.size) * 0.8
    coin = Rect(0, 0, max(side * turn, 4), side).move_to(center=rect.center)
    canvas.box(coin, mix(art.YELLOW, DARK_INK, 0.3), 999)
    canvas.box(coin.scale_by(0.86), art.YELLOW, 999)
    if turn > 0.99:
        size = round(side * 0.5 / canvas.theme.scale)
        canvas.text(face or "?", coin.center, "center", size=size, face="bold", colour=DARK_INK)
