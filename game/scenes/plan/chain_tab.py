"""A tab that treats a graph under a fixed policy as a Markov chain, and lets its distribution flow."""

from collections.abc import Mapping
from functools import partial
from types import MappingProxyType

import numpy as np
from pygame import Rect

from game.scenes.places import same_state
from game.scenes.transport import draw_transport
from game.services.playback import Playback
from game.ui.figures import counted
from game.ui.frame import Ui
from game.ui.input import Control
from game.ui.layout import Space, footnote
from game.views.charts.chart import Chart, Series, draw_chart, series_colours
from game.views.drawing.scales import ColourScale
from game.views.frame import Flow, Frame
from game.views.panels.chain import draw_chain
from solvers.errors import InputError
from solvers.exact import markov
from solvers.mdp import Floats, Policy
from solvers.problem import Problem
from solvers.runs.units import Unit

_FLOWING_SHARE = 0.75  # of a step's time
_CHARTED, _LONGEST_LEAP = 40, 1_000_000  # steps
_SETTLED = 5e-4  # the three decimals on screen no longer change
_PROBABILITY = ColourScale((0.0, 0.25, 1.0), (0.0, 0.5, 1.0), "amount")


class Steps:
    """The chain's clock, for the transport. Any step's distribution is one power of the matrix away."""

    units: Mapping[Unit, str] = MappingProxyType({Unit.TICK: "step"})
    begin, progress = 0, 0.0
    done = busy = rewinds_slowly = False
    step: int
    end: int
    stepped: bool  # whether it came here by one step forward, which the drops then show

    def __init__(self) -> None:
        self.restart()

    def count(self, unit: Unit) -> int:
        return self.step

    def aim(self, count: int, unit: Unit = Unit.TICK) -> None:
        count = min(max(count, 0), self.step + _LONGEST_LEAP)
        self.stepped, self.step, self.end = count == self.step + 1, count, max(self.end, count)

    def halt(self) -> None:
        """It is never on its way anywhere."""

    def work(self, seconds: float) -> None:
        """Aiming is all the work."""

    def restart(self) -> None:
        self.step, self.end, self.stepped = 0, _CHARTED, False


class ChainTab:
    """Call `update` on each frame in which it shows, then `draw`; `frame` is what the board should show."""

    def __init__(self) -> None:
        self.steps = Steps()
        self.playback = Playback(self.steps, speed=1, playing=True)
        self.start: int | None = None  # None: the world's own
        self._source: tuple[Problem, Policy] | None = None
        self._matrix: Floats = np.ones((1, 1))
        self._long_run: markov.LongRun | None = None
        self._refusal = ""

    @property
    def step(self) -> int:
        """The one on show, which is the last until the drops have arrived."""
        return self.steps.step - (self._progress > 0)

    @property
    def _progress(self) -> float:
        share = self.playback.since_moved * max(self.playback.speed, 1) / _FLOWING_SHARE
        return max(share, 1e-9) if self.steps.stepped and share < 1 else 0.0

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
        self.playback.update(elapsed, 0.0)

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
        self.start, self._long_run = state, None
        self.steps.restart()

    def draw_transport(self, ui: Ui, rect: Rect) -> None:
        draw_transport(ui, rect, self.playback, f"The chain after {counted(self.step, 'step')}")

    def draw(self, ui: Ui, rect: Rect) -> None:
        if self._source is None or self._long_run is None:
            ui.paragraph(self._refusal, rect, colour=ui.colours.muted)
            return
        problem, now = self._source[0], self.distribution(self.step)
        space = Space(ui, rect, gap=6)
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


def _verdict(long_run: markov.LongRun, now: Floats, choices: bool) -> str:
    chain = "Under the planner's policy, the" if choices else "The"
    if long_run.period is None:
        return f"{chain} distribution never settles: its cycle is over {markov.LONGEST_CYCLE:,} steps long."
    if long_run.period > 1:
        return f"{chain} distribution never settles: it cycles every {long_run.period} steps."
    gap = float(np.abs(now - long_run.shares).max())
    return f"{chain} distribution " + (
        "has settled at its limit." if gap < _SETTLED else f"is within {gap:.3f} of its limit."
    )
