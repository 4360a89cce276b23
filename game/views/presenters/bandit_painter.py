"""Draws a bandit as in Sutton and Barto's figure 2.1: a column of rewards over each arm's machine."""

import math
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, NamedTuple, cast

import numpy as np
from pygame import Rect, Surface

from game.ui.canvas import Canvas, Point
from game.ui.figures import brief, figure
from game.ui.layout import Space
from game.ui.theme import BODY, HEADING, SMALL, Colour, mix
from game.views.charts.axes import Axis, Plot
from game.views.drawing import art
from game.views.drawing.scales import DARK_INK
from game.views.drawing.sprite_cache import sprite
from game.views.drawing.sprite_canvas import SpriteCanvas, layered, rounded
from game.views.frame import Frame, Spot
from game.views.painter import pill
from game.views.presenters.picture_painter import PicturePainter
from solvers.mdp import Floats, Ints
from solvers.worlds.bandit import Bandit
from solvers.worlds.bandit.payouts import Payouts

if TYPE_CHECKING:  # these import kernels, which the home screen does without
    from solvers.bandits import BanditLearner
    from solvers.worlds.bandit.environment import BanditEnvironment

_REACH = 2.7  # standard deviations to which a reward's distribution is drawn
_GUTTER, _ROW, _MACHINE = 58, 21, 84  # points
_FEW_PULLS = 150
_LEAST_LABELLED = 150  # points of height


class Arms(NamedTuple):
    """All that is shown. Arrays are by arm, but for the last two, which are by pull."""

    means: Floats
    revealed: bool
    counts: Floats | Ints | None = None
    estimates: Floats | None = None
    estimate_name: str = "Q"
    bonuses: Floats | None = None
    preferences: Floats | None = None
    probabilities: Floats | None = None
    pulled: Ints = np.zeros(0, np.intp)
    rewards: Floats = np.zeros(0)

    @classmethod
    def of(cls, frame: Frame) -> "Arms":
        if (seen := frame.experience) is None:
            means = cast(Bandit, frame.world).means
            estimates = frame.q[:-1] if frame.q is not None and len(frame.q) == len(means) + 1 else None
            return cls(means, not len(frame.hidden), estimates=estimates)
        learner, pulled, rewards = seen.learner, seen.steps["pair"].astype(np.intp), seen.steps["reward"]
        arms = cls(cast("BanditEnvironment", seen.env).means, seen.revealed, pulled=pulled, rewards=rewards)
        if learner is None:
            payouts = Payouts.of(pulled, rewards, arms.means)
            return arms._replace(counts=payouts.counts, estimates=payouts.averages, estimate_name="average")
        bandit = cast("BanditLearner", learner)
        probabilities = bandit.probabilities()
        return arms._replace(
            counts=bandit.counts(),
            estimates=bandit.estimates(),
            bonuses=bandit.bonuses(),
            preferences=None if probabilities is None else bandit.q.entries[:-1],
            probabilities=probabilities,
        )


class _Row(NamedTuple):
    label: str
    numbers: Floats | Ints
    colour: Colour
    write: Callable[[float], str]


class BanditPainter(PicturePainter):
    """A spot is an arm's number, from 1."""

    _columns: Sequence[Rect] = ()

    def spot_at(self, pixel: Point) -> Spot | None:
        arm = self.pair_at(pixel)
        return None if arm is None else (arm + 1,)

    def pair_at(self, pixel: Point) -> int | None:
        return next((arm for arm, column in enumerate(self._columns) if column.collidepoint(pixel)), None)

    def _paint(self, canvas: Canvas, rect: Rect, frame: Frame) -> None:
        arms, colours, space = Arms.of(frame), canvas.colours, Space(canvas, rect, gap=2)
        height = rect.height / canvas.theme.scale
        labelled = height >= _LEAST_LABELLED and rect.width >= canvas.px(260)
        if labelled and height >= 300:
            _draw_key(canvas, space.top(24), arms)
        gutter = space.left(_GUTTER * labelled)
        pitch = space.rest.width / len(arms.means)
        self._columns = [
            Rect(space.rest.left + round(arm * pitch), space.rest.top, math.ceil(pitch), space.rest.height)
            for arm in range(len(arms.means))
        ]
        latest = int(arms.pulled[-1]) if len(arms.pulled) else frame.pair
        glide = frame.experience.glide if frame.experience else 1.0
        for arm, column in enumerate(self._columns):
            if arm == latest:
                canvas.box(column, mix(colours.panel, colours.raised, 0.75))
            if frame.spot == (arm + 1,):
                canvas.box(column, colours.accent, outline=2)
        side = round(min(0.88 * pitch, canvas.px(_MACHINE), rect.height * (0.16 if labelled else 0.3)))
        self._draw_machines(canvas, space.bottom_pixels(side), latest if glide < 0.6 else None, labelled)
        for row in reversed(
            _rows(canvas, arms, height >= 300) if labelled and pitch >= canvas.px(24) else []
        ):
            self._draw_row(canvas, space.bottom(_ROW if height >= 300 else 16), gutter, row)
        plot = Plot(space.rest.inflate(0, -canvas.px(10)), Axis(0, 1), _reward_axis(frame, arms))
        if plot.rect.height < 8 or pitch < 2:
            return
        if labelled:
            _draw_scale(canvas, plot, gutter)
        if arms.revealed:
            self._draw_truth(canvas, plot, arms.means, cast(Bandit, frame.world).rules.deviation, labelled)
        if arms.probabilities is not None:
            self._draw_probabilities(canvas, plot, arms.probabilities)
        elif arms.counts is not None and not arms.revealed:
            self._draw_unknowns(canvas, plot, arms.counts)
        few = len(arms.pulled) <= _FEW_PULLS  # a lone payout would hide behind its own average
        newest = None if few else self._draw_payouts(canvas, plot, arms, glide)
        if arms.estimates is not None:
            self._draw_estimates(canvas, plot, arms.estimates, arms.bonuses)
        newest = newest or self._draw_payouts(canvas, plot, arms, glide)
        if newest and labelled:
            canvas.disc(newest, 6 if height >= 300 else 3.5, colours.text)
            if frame.experience and not frame.experience.brisk and height >= 300:
                above = (self._columns[arms.pulled[-1]].centerx, plot.rect.top + canvas.px(8))
                pill(canvas, figure(arms.rewards[-1], signed=True), above, BODY, colours.text, colours.panel)

    def _draw_machines(self, canvas: Canvas, rect: Rect, pulling: int | None, labelled: bool) -> None:
        side = rect.height
        for arm, column in enumerate(self._columns):
            image = _machine(side, art.GHOST_COLOURS[arm % 4], arm == pulling)
            place = image.get_rect(midtop=(column.centerx + side // 16, rect.top))
            canvas.surface.blit(image, place)
            if labelled and side >= canvas.px(22):
                at, size = (
                    (place.left + 0.43 * side, place.top + 0.41 * side),
                    0.4 * side / canvas.theme.scale,
                )
                canvas.text(str(arm + 1), at, "center", size=size, face="bold", colour=DARK_INK)

    def _draw_row(self, canvas: Canvas, rect: Rect, gutter: Rect, row: _Row) -> None:
        at = (gutter.right, rect.centery)
        canvas.text(row.label, at, "midright", size=SMALL, colour=row.colour, width=gutter.width)
        texts, room = (
            [row.write(each) for each in row.numbers.tolist()],
            self._columns[0].width - canvas.px(3),
        )
        sizes = [each for each in (HEADING - 1, BODY, SMALL, 12, 11) if canvas.px(each) <= rect.height - 2]
        size = next((each for each in sizes if canvas.measure(max(texts, key=len), each, "mono") <= room), 10)
        for text, column in zip(texts, self._columns, strict=True):
            at = (column.centerx, rect.centery)
            canvas.text(text, at, "center", size=size, face="mono", colour=row.colour, width=column.width)

    def _draw_truth(
        self, canvas: Canvas, plot: Plot, means: Floats, deviation: float, labelled: bool
    ) -> None:
        colours, width = canvas.colours, min(round(0.86 * self._columns[0].width), canvas.px(90))
        height = round(2 * _REACH * deviation / (plot.y.high - plot.y.low) * plot.rect.height)
        for column, mean, level in zip(self._columns, means, plot.up(means).tolist(), strict=True):
            colour = colours.good if mean == means.max() else colours.muted
            if height > 2:
                bell = _bell(width, height, colour)
                canvas.surface.blit(bell, bell.get_rect(center=(column.centerx, round(level))))
            _bar(canvas, column.centerx, level, width, 2, colour)
            if labelled and mean == means.max():
                at = (column.centerx, plot.rect.bottom)
                canvas.text("best", at, "midbottom", size=SMALL, face="bold", colour=colour)

    def _draw_unknowns(self, canvas: Canvas, plot: Plot, counts: Floats | Ints) -> None:
        for column in (column for column, count in zip(self._columns, counts, strict=True) if not count):
            at, size = (column.centerx, plot.rect.centery), min(0.6 * column.width / canvas.theme.scale, 56)
            canvas.text("?", at, "center", size=size, face="bold", colour=canvas.colours.muted)

    def _draw_probabilities(self, canvas: Canvas, plot: Plot, probabilities: Floats) -> None:
        """As bars from the floor, which reach the top at certainty."""
        for column, share in zip(self._columns, np.nan_to_num(probabilities).tolist(), strict=True):
            bar = Rect(0, 0, max(column.width // 6, 2), max(round(share * plot.rect.height), 1))
            canvas.box(bar.move_to(bottomleft=(column.left + 2, plot.rect.bottom)), canvas.colours.violet, 3)

    def _draw_payouts(self, canvas: Canvas, plot: Plot, arms: Arms, glide: float) -> Point | None:
        """Like rewards lie side by side, so the dots heap up into a bell. Returns where the newest is."""
        if not len(arms.pulled):
            return None
        width = self._columns[0].width
        side = max(min(width // (7 if len(arms.pulled) <= _FEW_PULLS else 12), canvas.px(10)), 3)
        y = plot.up(arms.rewards)
        heaps = arms.pulled * plot.rect.bottom + (y // side).astype(np.intp)
        order = np.argsort(heaps, kind="stable")
        rank = np.empty(len(heaps), np.intp)
        rank[order] = np.arange(len(heaps)) - np.searchsorted(heaps[order], heaps[order])
        aside = (rank + 1) // 2 * (-1) ** rank * float(side)
        aside *= min(1.0, 0.42 * width / max(np.abs(aside).max(), 1))
        x = np.array([column.centerx for column in self._columns])[arms.pulled] + aside
        y[-1] += (plot.rect.bottom - y[-1]) * (1 - glide) ** 3
        dot = _dot(side, canvas.colours.blue)
        canvas.surface.fblits([(dot, at) for at in (np.column_stack([x, y]) - side / 2).round().tolist()])
        return float(x[-1]), float(y[-1])

    def _draw_estimates(self, canvas: Canvas, plot: Plot, estimates: Floats, bonuses: Floats | None) -> None:
        colours, levels = canvas.colours, plot.up(estimates).tolist()
        width = min(round(0.8 * self._columns[0].width), canvas.px(84))
        for arm, (column, level) in enumerate(zip(self._columns, levels, strict=True)):
            if math.isnan(level):
                continue
            if bonuses is not None:
                bound = estimates[arm] + bonuses[arm]
                x, top = column.centerx, float(plot.up(bound))
                canvas.lines([(x, level), (x, top)], colours.violet, 3)
                if bound <= plot.y.high:
                    _bar(canvas, x, top, width // 2, 4, colours.violet)
                else:
                    tip = canvas.px(7)
                    canvas.polygon(
                        [(x, top - tip), (x - tip, top + tip), (x + tip, top + tip)], colours.violet
                    )
            _bar(canvas, column.centerx, level, width + canvas.px(2), 7, colours.panel)
            _bar(canvas, column.centerx, level, width, 4.5, colours.accent)


def _reward_axis(frame: Frame, arms: Arms) -> Axis:
    """Its ends are round, so that they do not give the best mean away."""
    spread = max(_REACH * cast(Bandit, frame.world).rules.deviation, 0.1 * np.ptp(arms.means)) or 1.0
    low, high = float(arms.means.min() - spread), float(arms.means.max() + spread)
    if arms.estimates is not None and frame.experience and frame.experience.learner:
        first = frame.experience.learner.initial_q
        low, high = min(low, first), max(high, first)
    step = 10 ** math.floor(math.log10(high - low) - 0.3) if high > low else 1
    return Axis(math.floor(low / step) * step, math.floor(high / step + 1) * step)


def _rows(canvas: Canvas, arms: Arms, roomy: bool) -> list[_Row]:
    colours = canvas.colours

    def number(value: float) -> str:
        return (
            ""
            if math.isnan(value)
            else "∞"
            if value == math.inf
            else figure(value, 1 + roomy if abs(value) < 10 else 0)
        )

    rows = (
        ("true", arms.means if arms.revealed and roomy else None, colours.muted, number),
        (arms.estimate_name, arms.estimates, colours.accent, number),
        ("bonus", arms.bonuses, colours.violet, number),
        ("H", arms.preferences, colours.accent, number),
        ("π", arms.probabilities, colours.violet, "{:.0%}".format),
        ("pulls", arms.counts, colours.blue, brief),
    )
    return [_Row(label, numbers, ink, write) for label, numbers, ink, write in rows if numbers is not None]


def _draw_key(canvas: Canvas, rect: Rect, arms: Arms) -> None:
    colours, left = canvas.colours, rect.left + canvas.px(_GUTTER)
    keys = (
        (arms.counts is not None, "a recent payout", colours.blue, 10, 10),
        (
            arms.estimates is not None,
            "estimate" if arms.estimate_name == "Q" else "average",
            colours.accent,
            22,
            5,
        ),
        (arms.bonuses is not None, "bonus for being little tried", colours.violet, 4, 18),
        (arms.probabilities is not None, "chance of being next", colours.violet, 8, 18),
        (arms.revealed, "true mean and spread", colours.muted, 22, 2),
    )
    for shown, label, colour, width, height in keys:
        if shown and left + canvas.px(width + 8) + canvas.measure(label, SMALL) <= rect.right:
            _bar(canvas, left + canvas.px(width / 2), rect.centery, canvas.px(width), height, colour)
            at = (left + canvas.px(width + 7), rect.centery)
            left = canvas.text(label, at, size=SMALL, colour=colours.muted).right + canvas.px(20)


def _draw_scale(canvas: Canvas, plot: Plot, gutter: Rect) -> None:
    colours = canvas.colours
    for value, text in plot.y.ticks(plot.rect.height // canvas.px(40)):
        level = round(float(plot.up(value)))
        line = Rect(plot.rect.left, level, plot.rect.width, max(1, canvas.px(1)))
        canvas.surface.fill(mix(colours.line, colours.panel, 0.45 * bool(value)), line)
        at = (gutter.right - canvas.px(4), level)
        canvas.text(text, at, "midright", size=SMALL, face="mono", colour=colours.muted)


def _bar(canvas: Canvas, x: float, y: float, pixels: int, thickness: float, colour: Colour) -> None:
    bar = Rect(0, 0, pixels, max(canvas.px(thickness), 1))
    canvas.box(bar.move_to(center=(round(x), round(y))), colour, 5)


@sprite
def _bell(width: int, height: int, colour: Colour) -> Surface:
    """The Gaussian's density, mirrored."""
    half_width = width / 2 * np.exp(-0.5 * np.linspace(-_REACH, _REACH, height) ** 2)
    inside = half_width[:, None] - np.abs(np.arange(width) + 0.5 - width / 2)
    return layered((colour, 0.26 * (inside + 0.5).clip(0, 1)))


@sprite
def _dot(pixels: int, colour: Colour) -> Surface:
    canvas = SpriteCanvas(pixels, colour)
    canvas.disc((0.5, 0.5), 0.47, colour)
    return canvas.finish()


@sprite
def _machine(pixels: int, colour: Colour, pulled: bool) -> Surface:
    canvas, knob = SpriteCanvas(pixels), (0.89, 0.84 if pulled else 0.2)
    canvas.stroke([(0.76, 0.56), (0.89, 0.56), knob], art.STEEL, 0.06)
    canvas.disc(knob, 0.085, art.RED, edged=True)
    canvas.polygon(rounded(0.06, 0.08, 0.8, 0.96, 0.13), colour, edged=True)
    canvas.polygon(rounded(0.15, 0.19, 0.71, 0.63, 0.06), art.WHITE)
    canvas.polygon(rounded(0.24, 0.75, 0.62, 0.85, 0.04), DARK_INK)
    return canvas.finish()
