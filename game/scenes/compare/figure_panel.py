"""An experiment's figure with its caption and sliders. It is run again whenever a slider moves."""

import os
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial
from math import log2

from game.scenes.rule_controls import rule_stops
from game.scenes.setting_controls import setting_stops
from game.services.jobs import Jobs
from game.ui.controls import button, progress_bar, segmented, segmented_width, toggle
from game.ui.figures import plain
from game.ui.frame import Ui
from game.ui.input import Control
from game.ui.layout import Space, centred, columns
from game.ui.sliders import SLIDER_ROW, slider
from game.ui.theme import BODY, HEADING, SMALL
from game.views.charts.comparison import figure_footnote
from game.views.figure_view import FigureView
from solvers.errors import InputError
from solvers.experiments.conditions import SliderState
from solvers.experiments.experiment import SEED, Experiment
from solvers.experiments.figure import Figure
from solvers.experiments.measures import describe
from solvers.problem import Problem

_PATIENCE = 1.5  # seconds for which the old curves stay, in the hope of replacing them whole
_COUNT_STOPS = (1, 2, 5, *(lead * 10**power for power in range(1, 4) for lead in (1, 2, 5)), 10_000)
_LONGEST_CAPTION = 3  # lines
_CROWD = 4  # curves


@dataclass
class _Request:
    experiment: Experiment
    figure: Figure | None = None  # once the worker has made it
    age: float = 0.0  # seconds


def _short(value: float) -> str:
    """A small power of two is a fraction."""
    return f"1/{1 / value:.0f}" if 0 < value < 0.02 and log2(value).is_integer() else plain(value)


class FigurePanel:
    """`abandoned` is asked from the worker, and says that nobody can look at the result any more."""

    def __init__(self, experiment: Experiment, jobs: Jobs, abandoned: Callable[[], bool]) -> None:
        self.experiment, self.measure = experiment, experiment.measures[0]
        self.positions: dict[str, float] = {}  # of the sliders that were moved, and the seed
        self.figure: Figure | None = None  # the one on show
        self.view = FigureView(picked=experiment.picked)
        self.trouble = ""
        self._jobs, self._abandoned = jobs, abandoned
        self._problem: Problem | None = None
        self._request: _Request | None = None
        self._sliders: list[SliderState] = []
        self._built: list[Problem] = []
        self._live = False  # whether time is passing, as it does not for a still picture

    @property
    def running(self) -> bool:
        return self._jobs.busy(self)

    def move(self, positions: Mapping[str, float]) -> None:
        """Raises InputError, and stays as it was, if that would make the experiment too large."""
        self.experiment.slid(self.positions | dict(positions))
        self.positions |= positions
        self.stop()

    def stop(self) -> None:
        """It runs again at the next `update`."""
        if self._request and self._request.figure:
            self._request.figure.cancel()
        self._request = None

    def update(self, elapsed: float, problem: Problem) -> None:
        self._live = elapsed > 0
        if problem is not self._problem:
            self._problem = problem
            self.stop()
        if (request := self._request) is None:
            request = self._request = _Request(self.experiment.slid(self.positions))
            run = partial(self._run, request, problem, [problem, *self._built])
            self._jobs.start(self, run, lambda _: None, partial(self._refuse, request))
        request.age += elapsed
        if made := request.figure:
            self._sliders, self._built = made.sliders, made.conditions.problems
            if self.figure is None or made.finished or (request.age > _PATIENCE and made.runs_done):
                self.figure, self.trouble = made, ""

    def _run(self, request: _Request, problem: Problem, built: list[Problem]) -> None:
        figure = Figure(request.experiment, problem.world, built)
        figure.curves()  # the first call imports a slow library, which a frame must not wait for
        request.figure = figure

        def watch(_: float) -> None:
            if request is not self._request or self._abandoned():
                figure.cancel()

        watch(0)
        figure.run(watch, workers=max((os.cpu_count() or 1) - 1, 1))  # one core is the window's

    def _refuse(self, request: _Request, error: InputError) -> None:
        """A slider that has gone too far only says so, since a dialog would end the drag."""
        if request is self._request:
            request.figure, self.trouble = None, str(error)
            if self.figure is None or not self.figure.finished:
                raise InputError(f"{self.experiment.title}: {error}")

    def draw_tabs(self, ui: Ui, space: Space) -> None:
        if len(measures := self.experiment.measures) > 1:
            tabs = {name: describe(name).tab for name in measures}
            tips = {name: describe(name).axis for name in measures}
            place = ui.room("tabs", space, simple=True).right(min(segmented_width(ui, tabs) + 12, 330))
            segmented(
                ui, place, "Chart", tabs, self.measure, partial(setattr, self, "measure"), tips=tips, key="t"
            )

    def draw(self, ui: Ui, space: Space) -> None:
        caption = self.experiment.caption
        if caption and ui.shows("panel", simple=True):
            size = HEADING if ui.paragraph_height(caption, space.rest.width, HEADING) <= ui.px(56) else BODY
            height = ui.paragraph_height(caption, space.rest.width, size)
            ui.paragraph(
                caption, space.top_pixels(min(height, _LONGEST_CAPTION * ui.line_height(size))), size=size
            )
        self._draw_sliders(ui, ui.room("settings", space, simple=True))
        self._draw_status(ui, Space(ui, space.bottom(24)))
        if self.figure:
            held = ui.input.held is not None
            self.view.draw(ui, space.rest, self.figure, self.measure, gradually=self._live, held=held)
        if self.trouble:
            ui.veil(space.rest, ui.colours.panel, 0.9)
            words = centred(ui, space.rest, 700, 200)
            ui.paragraph(self.trouble, words, size=HEADING, colour=ui.colours.bad, centred=True, middle=True)
            return
        control = Control(
            "Figure", space.rest, press=lambda pointer: self.view.pick(ui, space.rest, pointer.at)
        )
        if pointer := ui.pointer_on(ui.add(control)):
            self.view.point(ui, space.rest, pointer)

    def _draw_status(self, ui: Ui, row: Space) -> None:
        if self._sliders and self.figure and self.figure.conditions.learns:
            seed = self.positions.get("seed", self.experiment.seed)
            reseed = partial(self.move, {"seed": (seed + 1) % SEED.high})
            place = ui.room("restart", row, simple=True).right(110)
            button(
                ui,
                place,
                "New seed",
                reseed,
                key="r",
                tip=f"Run it again with other luck. This is seed {seed:.0f}",
            )
        place = row.right(120)
        if self.running:
            progress_bar(
                ui, place, self._request.figure.progress if self._request and self._request.figure else None
            )
        if self.figure:
            words = figure_footnote(self.figure, self.measure)
            if (chart := self.view.chart) and len(chart.curves) >= _CROWD and not ui.bare:
                words = f"{words} Click names to pick out curves.".strip()
            ui.text(
                words, row.rest.midleft, size=(BODY, SMALL), colour=ui.colours.muted, width=row.rest.width
            )

    def _draw_sliders(self, ui: Ui, space: Space) -> None:
        count = len(self.experiment.sliders)
        if not (count and (row := space.bottom(SLIDER_ROW))):
            return
        gap = 36 if count > 3 else 76  # wide, or a number would seem to belong to the next label
        for place, state in zip(
            columns(ui, centred(ui, row, 620 * count, SLIDER_ROW), count, gap), self._sliders, strict=False
        ):
            about, value = state.about, self.positions.get(state.key, state.value)
            change = partial(lambda key, new: self.move({key: new}), state.key)
            if about.switch:
                toggle(
                    ui,
                    centred(ui, place, 240, SLIDER_ROW),
                    about.label,
                    bool(value),
                    change,
                    tip=about.meaning,
                )
                continue
            usual = rule_stops if state.of_world else setting_stops
            stops = about.stops or (_COUNT_STOPS if state.name in ("runs", "steps") else usual(state.name))
            allowed = [stop for stop in stops if about.low <= stop <= about.high]
            shown = f"{value:,.0f}" if about.whole else _short(value)
            slider(
                ui,
                place,
                about,
                value,
                allowed if len(allowed) > 1 else (about.low, about.high),
                change,
                shown=shown,
            )
