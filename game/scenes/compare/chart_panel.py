"""Beneath the caption in Compare's side panel: the chart of the runs, or of a study over seeds."""

from functools import partial

from pygame import Rect

from game.scenes.compare.live_runs import LiveRuns
from game.scenes.compare.panes import ExperiencePane
from game.ui.controls import segmented
from game.ui.frame import Ui
from game.ui.layout import Space, footnote
from game.views.charts.chart import draw_chart
from game.views.charts.comparison import MEASURES, contest_chart, study_caption, study_chart
from game.views.drawing.held import HeldPicture
from solvers.experiments.contest import Contest
from solvers.experiments.lineups import ALGORITHMS
from solvers.experiments.study import shared_measures

_FASTEST_FOLLOWED = 20  # steps or sweeps a second


class ChartPanel:
    def __init__(self, runs: LiveRuns) -> None:
        self.measure = "error"  # the chart asked for
        self._runs, self._held = runs, HeldPicture(6)

    @property
    def measures(self) -> tuple[str, ...]:
        """The charts that suit what is running."""
        runs = self._runs
        if runs.studies.study:
            return runs.studies.study.measures
        if shown := [pane.presenter for pane in runs.panes if isinstance(pane, ExperiencePane)]:
            return shown[0].race_measures if runs.all_learn else ("estimate",)
        if runs.all_learn:
            shared = shared_measures([ALGORITHMS[each.algorithm] for each in runs.running])
            if any(each.uses_features for each in runs.running):  # only a study grades their policies
                return shared if "won" in shared else ("steps", "estimate")
            return (*shared, "estimate")
        return ("estimate",) if any(each.learns for each in runs.running) else ("error", "estimate")

    @property
    def shown_measure(self) -> str:
        return self.measure if self.measure in self.measures else self.measures[0]

    def draw(self, ui: Ui, space: Space, contest: Contest, *, own_lineup: bool) -> None:
        runs, measure, study = self._runs, self.shown_measure, self._runs.studies.study
        if len(measures := self.measures) > 1:
            tabs = {name: MEASURES[name].tab for name in measures}
            tips = {name: MEASURES[name].axis for name in measures}
            place, choose = ui.room("tabs", space, simple=True).top(), partial(setattr, self, "measure")
            segmented(ui, place, "Chart", tabs, measure, choose, tips=tips, key="t")
        if runs.all_learn:
            room = ui.room("tools", space, simple=own_lineup or study is not None)
            runs.studies.draw(ui, room.bottom(), runs.ask_for_study)
        if measure in ("won", "score") and any(each.run.in_force("epsilon") for each in contest.timelines):
            footnote(ui, space, "These are training games, in which random moves cost some wins.")
        if study:
            footnote(ui, space, study_caption(study, measure))
        brisk = runs.playback is not None and runs.playback.moving and runs.playback.speed > _FASTEST_FOLLOWED
        self._held.draw(ui, space.rest, partial(self._draw_chart, ui, space.rest, contest), hold=brisk)

    def _draw_chart(self, ui: Ui, rect: Rect, contest: Contest) -> None:
        if study := self._runs.studies.study:
            chart = study_chart(study, self.shown_measure, ui.colours)
        else:
            samples = [pane.greedy_samples for pane in self._runs.panes]
            chart = contest_chart(contest, self.shown_measure, ui.colours, samples)
        draw_chart(ui, rect, chart)
