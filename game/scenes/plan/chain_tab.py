"""A tab that treats a graph under a fixed policy as a Markov chain, and lets its distribution flow."""

from functools import partial

import numpy as np
from pygame import Rect

from game.scenes.places import same_state
from game.ui import icons
from game.ui.controls import button
from game.ui.figures import counted
from game.ui.frame import Ui
from game.ui.input import Control
from game.ui.layout import Space, footnote
from game.views.chain import draw_chain
from game.views.chart import Chart, Series, draw_chart, series_colours
from game.views.frame import Flow, Frame
from game.views.scales import ColourScale
from solvers import markov
from solvers.errors import InputError
from solvers.mdp import Floats, Policy
from solvers.problem import Problem

_STEP_SECONDS = 0.9
_CHARTED = 40  # steps
_SETTLED = 5e-4  # the three decimals on screen no longer change
_PROBABILITY = ColourScale((0.0, 0.25, 1.0), (0.0, 0.5, 1.0), "amount")


class ChainTab:
    """Call `update` on each frame in which it shows, then `draw`; `frame` is what the board should show."""

    def __init__(self) -> None:
        self.step = 0
        self.start: int | None = None  # None: the world's own
        self.playing = True
        self._progress = 0.0  # of the way to the next step
        self._source: tuple[Problem, Policy] | None = None
        self._matrix: Floats = np.ones((1, 1))
        self._long_run: markov.LongRun | None = None
        self._refusal = ""

    def update(self, elapsed: float, problem: Problem, policy: Policy) -> None:
        if (
            self._source is None
            or self._source[0] is not problem
            or not np.array_equal(self._source[1], policy)
        ):
            if self._source is not None and self.start is not None:
                self.start = same_state(self.start, self._source[0], problem)
            self._source, self._long_run = (problem, policy.copy()), None
            try:
                self._matrix, self._refusal = markov.transition_matrix(problem.model, policy), ""
            except InputError as error:
                self._refusal = str(error)
        if self._long_run is None and not self._refusal:
            self._long_run = markov.long_run(self._matrix, self.distribution(0))
        if self.playing or self._progress:
            self._progress += elapsed / _STEP_SECONDS
        if self._progress >= 1:
            self.step, self._progress = self.step + 1, 0.0

    def distribution(self, step: int) -> Floats:
        assert self._source is not None
        start = self._source[0].model.starts[0] if self.start is None else self.start
        first = np.eye(len(self._matrix))[start]
        return markov.after(self._matrix, first, step)

    def frame(self, time: float) -> Frame:
        assert self._source is not None
        problem, policy = self._source
        if self._refusal:
            return Frame(world=problem.world, problem=problem, policy=policy)
        now = self.distribution(self.step)
        flow = Flow(now, self._progress)
        return Frame(
            world=problem.world,
            problem=problem,
            time=time,
            values=now,
            scale=_PROBABILITY,
            digits=3,
            policy=policy,
            flow=flow,
        )

    def begin_at(self, state: int | None) -> None:
        self.start, self.step, self._progress, self._long_run = state, 0, 0.0, None

    def draw(self, ui: Ui, rect: Rect) -> None:
        if self._source is None or self._long_run is None:
            ui.paragraph(self._refusal, rect, colour=ui.colours.muted)
            return
        problem, now = self._source[0], self.distribution(self.step)
        space = Space(ui, rect, gap=6)
        self._draw_controls(ui, space.top())
        verdict = _verdict(self._long_run, now, choices=len(problem.model.action) > len(now))
        footnote(ui, space, verdict)
        names = [problem.layout.describe(state) for state in range(len(now))]
        rows = draw_chain(ui, space.rest, names, self._matrix, now, self._long_run.shares)
        if rows and len(names) <= len(series_colours(ui.colours)):
            space.top_pixels(rows[-1].bottom - space.rest.top)
            self._draw_history(ui, space.rest, names)
        for state, row in enumerate(rows):
            tip = f"Long run: {self._long_run.shares[state]:.4f}. Click to start from {names[state]}"
            ui.add(Control(f"Start from {names[state]}", row, tip, activate=partial(self.begin_at, state)))

    def _draw_history(self, ui: Ui, rect: Rect, names: list[str]) -> None:
        if rect.height >= ui.px(90):
            steps = range(max(0, self.step - _CHARTED), self.step + 1)
            shares = np.array([self.distribution(step) for step in steps]).T
            lines = zip(names, shares, series_colours(ui.colours), strict=False)
            series = [Series(name, steps, line, colour) for name, line, colour in lines]
            draw_chart(ui, rect, Chart(series=series, x_label="step"))

    def _draw_controls(self, ui: Ui, rect: Rect) -> None:
        space = Space(ui, rect, gap=6)
        again = partial(self.begin_at, self.start)
        button(ui, space.left(36), "Chain: start again", again, icon=icons.RESTART, key="z")
        button(ui, space.left(36), "Chain: step back", self._step_back, icon=icons.STEP_BACK, key="x")
        icon = icons.PAUSE if self.playing else icons.PLAY
        button(ui, space.left(36), "Chain: flow or pause", self._toggle, icon=icon, key="f")
        button(ui, space.left(36), "Chain: one step", self._step_on, icon=icons.STEP, key="n")
        ui.text(f"After {counted(self.step, 'step')}", space.rest.midright, "midright", face="bold")

    def _toggle(self) -> None:
        self.playing = not self.playing

    def _step_on(self) -> None:
        self.step += self._progress > 0
        self.playing, self._progress = False, 1e-9

    def _step_back(self) -> None:
        self.step = max(self.step - 1, 0)
        self.playing, self._progress = False, 0.0


def _verdict(long_run: markov.LongRun, now: Floats, choices: bool) -> str:
    chain = "Under this policy, the" if choices else "The"
    if long_run.period is None:
        return f"{chain} distribution never settles: its cycle is over {markov.LONGEST_CYCLE:,} steps long."
    if long_run.period > 1:
        return f"{chain} distribution never settles: it cycles every {long_run.period} steps."
    gap = float(np.abs(now - long_run.shares).max())
    return f"{chain} distribution " + (
        "has settled at its limit." if gap < _SETTLED else f"is within {gap:.3f} of its limit."
    )
