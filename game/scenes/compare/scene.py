"""An experiment's figure, or two to four algorithms side by side on one colour scale and one transport."""

from dataclasses import replace
from pathlib import Path

from pygame import Rect

from game.scenes.base import Rows, Scene
from game.scenes.compare.boards import Boards
from game.scenes.compare.chart_panel import ChartPanel
from game.scenes.compare.choices import lineup_of, own_experiment, runs_on, usual_experiment
from game.scenes.compare.figure_panel import FigurePanel
from game.scenes.compare.live_runs import LiveRuns
from game.scenes.compare.menu import ExperimentMenu, draw_modes
from game.scenes.compare.view_state import CompareViewState
from game.scenes.transport import draw_transport
from game.services.context import Context
from game.services.experiments import open_experiment
from game.services.playback import Playback
from game.services.view_state import chosen
from game.ui.frame import Ui
from game.ui.layout import Space
from game.ui.theme import BODY, SMALL
from game.views.charts.comparison import MEASURES
from game.views.presenters import presenter_for
from game.views.world_view import WorldView
from solvers.errors import InputError, check_name
from solvers.experiments.contest import Contest
from solvers.experiments.experiment import Experiment
from solvers.experiments.files import (
    built_in_experiments,
    find_experiment,
    parse_experiment,
    races,
    read_experiment,
)
from solvers.experiments.lineups import FEWEST, Entrant, check_count, check_suited
from solvers.experiments.study import study_stage
from solvers.problem import Problem
from solvers.runs.units import Unit
from solvers.worlds.ghost_games import is_ghost_game

_OWN_RACE = "Choose each pane's algorithm and settings. All get the same number of backups or steps."


class CompareScene(Scene):
    """Holds the experiment that is on, and shows either its figure or its runs on boards."""

    view_state_type = CompareViewState
    needs_model = False  # each line-up and experiment says for itself what it needs

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self.runs = LiveRuns(context, self._abandoned)
        self.boards = Boards(self.runs, context.show, presenter_for(self.world).comparing_layer)
        self.chart = ChartPanel(self.runs)
        self._menu = ExperimentMenu(self._choose)
        self.on_boards = True
        self.figures = FigurePanel(races()["policy-vs-value"], context.jobs, self._abandoned)
        self._ready_made: tuple[Entrant, ...] = ()  # the line-up as the experiment last gave it
        opening, context.workspace.opening = context.workspace.opening, None
        if opening and opening.world is self.world:
            self._enter(opening.experiment, on_boards=opening.on_boards)
        else:
            usual = (
                "features"
                if presenter_for(self.world).scene == "play" and is_ghost_game(self.world)
                else "policy-vs-value"
            )
            experiment = own_experiment(self.world) or races()[usual]
            self._enter(experiment, on_boards=experiment.race)

    @property
    def playback(self) -> Playback | None:  # type: ignore[override]
        return self.runs.playback

    @property
    def view(self) -> WorldView | None:  # type: ignore[override]
        return self.runs.panes[0].view if self.runs.panes else None

    @property
    def kernels(self) -> tuple[str, ...]:  # type: ignore[override]
        entrants = self.runs.lineup.entrants if self.on_boards else self._figure_entrants
        names = dict.fromkeys(each.algorithm for each in entrants)
        repeated = [
            each.algorithm
            for each in entrants
            if each.learns and (self.runs.study_wanted or not self.on_boards)
        ]
        return (*names, *dict.fromkeys(study_stage(name, self.world) for name in repeated))

    @property
    def is_light(self) -> bool:
        return super().is_light and self.on_boards and not self.runs.study_wanted

    @property
    def preset(self) -> str | None:
        """The experiment that is on, if one is. A race that was changed in the panes is the user's own."""
        if not self.on_boards or self.runs.lineup.entrants == self._ready_made:
            return self.figures.experiment.name
        return None

    def problem_changed(self, problem: Problem) -> None:
        self.runs.mark_stale()
        if self.on_boards and not all(entrant.suits(problem) for entrant in self.runs.lineup.entrants):
            experiment = usual_experiment(problem)
            self._enter(experiment, on_boards=experiment.race)

    def catch_up(self) -> None:
        super().catch_up()
        if self.on_boards and self.session.problem:
            self.runs.catch_up(self.session.problem)

    def update(self, elapsed: float) -> None:
        super().update(elapsed)
        if not self.on_boards and self.session.problem:
            self.figures.update(elapsed, self.session.problem)
        self.runs.update(elapsed)

    def draw(self, ui: Ui, rect: Rect) -> None:
        if not self.on_boards:
            self._draw_figure(ui, rect)
        elif self.runs.contest and self.playback:
            self._draw_runs(ui, rect, self.runs.contest, self.playback)
        else:
            ui.text("Getting ready…", rect.center, "center", colour=ui.colours.muted)

    def _draw_runs(self, ui: Ui, rect: Rect, contest: Contest, playback: Playback) -> None:
        regions = self.regions(ui, rect)
        self.boards.draw(ui, regions.board, self.world, by_tick=playback.unit is Unit.TICK)
        if regions.side:
            self._draw_side(ui, ui.panel(regions.side), contest)
        draw_transport(
            ui,
            regions.transport,
            playback,
            f"{contest.units[Unit.TICK].capitalize()} {contest.tick:,} for each",
            marks=contest.finishes(),
            marks_mean=f"marks: {'weights diverged' if self.runs.all_learn else 'a planner finished'}",
            finite=not any(each.learns for each in self.runs.running),
            skips=True,
        )

    def _draw_side(self, ui: Ui, rect: Rect, contest: Contest) -> None:
        space, on = Space(ui, rect), self.figures.experiment if self.preset else None
        row = Space(ui, space.top())
        self.rules.button(ui, ui.room("rules", row).right(66))
        self._menu.draw(ui, row.rest, on)
        caption = on.caption if on else _OWN_RACE
        height = min(ui.paragraph_height(caption, space.rest.width), 5 * ui.line_height())
        ui.paragraph(caption, space.top_pixels(height), colour=ui.colours.muted)
        if on:
            draw_modes(ui, ui.room("mode", space, simple=True).top(), self.on_boards, self._switch)
        self.chart.draw(ui, space, contest, own_lineup=on is None)

    def _draw_figure(self, ui: Ui, rect: Rect) -> None:
        space, experiment = Space(ui, ui.panel(rect), gap=6), self.figures.experiment
        row, self.board_rect = Space(ui, space.top(34), gap=12), rect
        self.rules.button(ui, ui.room("rules", row).right(66))
        if self._can_be_raced:
            draw_modes(ui, ui.room("mode", row, simple=True).right(180), self.on_boards, self._switch)
        self.figures.draw_tabs(ui, row)
        self._menu.draw(ui, row.left(min(440, row.rest.width / ui.theme.scale)), experiment)
        source = experiment.figure or (f"Chapter {experiment.chapter}" if experiment.chapter else "")
        ui.text(source, row.rest.midleft, size=(BODY, SMALL), colour=ui.colours.muted, width=row.rest.width)
        self.figures.draw(ui, space)

    @property
    def _can_be_raced(self) -> bool:
        problem, entrants = self.session.problem, self._figure_entrants
        return (
            len(entrants) >= FEWEST and problem is not None and all(each.suits(problem) for each in entrants)
        )

    def tables(self) -> dict[str, Rows]:
        if not self.on_boards:
            return {"curves": self.figures.figure.rows} if self.figures.figure else {}
        found: dict[str, Rows] = {"curves": self.runs.contest.rows} if self.runs.contest else {}
        return found | ({"study": self.runs.studies.study.rows} if self.runs.studies.study else {})

    def capture_view(self) -> CompareViewState:
        if not self.on_boards:
            figures, on = self.figures, self.figures.experiment
            sliders = {key: float(value) for key, value in figures.positions.items()}
            view = CompareViewState(chart=figures.measure, sliders=sliders or None)
            is_ours = on == built_in_experiments().get(on.name)
            return replace(view, experiment=on.name) if is_ours else replace(view, experiment_text=on.text)
        if self.runs.contest and len(self.runs.contest.periods) > 1:
            raise InputError(
                "This race was edited on the way, so a lesson could not replay it. Restart it first."
            )
        runs, shown = tuple(each.text() for each in self.runs.lineup.entrants), self.runs.studies.study
        view = CompareViewState(runs=runs, chart=self.chart.shown_measure, layer=self.boards.layer)
        return replace(view, seeds=shown.seeds, episodes=shown.length) if shown else view

    def restore_view(self, view: CompareViewState) -> None:
        on_boards = view.race or view.runs is not None or view.seeds or view.layer
        if view.experiment or view.experiment_text:
            if on_boards:
                raise InputError("A view with an experiment takes no race, runs, seeds or layer.")
            text = view.experiment_text
            self._enter(parse_experiment(text, "lesson") if text else find_experiment(view.experiment or ""))
        if on_boards or self.on_boards:
            self._restore_boards(view)
            return
        check_name(measure := view.chart or self.figures.measure, self.figures.experiment.measures, "chart")
        self.figures.measure = measure
        self.figures.move({key: int(x) if x.is_integer() else x for key, x in (view.sliders or {}).items()})

    def _restore_boards(self, view: CompareViewState) -> None:
        studies = self.runs.studies
        if view.sliders:
            raise InputError("sliders belong to an experiment: name one.")
        view = replace(view, chart=view.chart and chosen(view.chart, MEASURES, "chart"))
        runs = None if view.runs is None else [Entrant.from_text(run) for run in view.runs]
        if problem := self.session.problem:
            check_suited(runs or (lineup_of(races()[view.race]) if view.race else ()), problem)
        if view.race or (runs is None and not self.on_boards):
            self._enter(races()[view.race] if view.race else self.figures.experiment, on_boards=True)
        if runs is not None:
            self.runs.lineup.set(runs)
            self.figures.stop()
            self.on_boards = True
        self.chart.measure, self.boards.layer = (
            view.chart or self.chart.measure,
            view.layer or self.boards.layer,
        )
        studies.seeds, studies.episodes = view.seeds or studies.seeds, view.episodes or studies.episodes
        self.runs.study_wanted |= view.seeds is not None
        self.runs.stage()

    def _choose(self, path: Path) -> None:
        """A race that is chosen from the boards stays on them."""
        experiment = read_experiment(path)
        on_boards = self.on_boards and experiment.race
        if runs_on(experiment, self.world, self.session.problem):
            self._enter(experiment, on_boards=on_boards)
            if self.playback:
                self.playback.playing = True
        else:
            open_experiment(self.context, experiment, on_boards=on_boards)

    def _enter(self, experiment: Experiment, *, on_boards: bool = False) -> None:
        entrants = lineup_of(experiment)
        if on_boards:
            check_count(entrants)
        self.figures.stop()
        self._figure_entrants = entrants
        self.figures = FigurePanel(experiment, self.context.jobs, self._abandoned)
        self.chart.measure, self.runs.studies.episodes = experiment.measures[0], experiment.length or 500
        self._switch(on_boards)

    def _switch(self, on_boards: bool) -> None:
        """The boards take the settings that the sliders have."""
        self.on_boards, figures = on_boards, self.figures
        if on_boards:
            self._ready_made = lineup_of(figures.experiment.slid(figures.positions))
            self.runs.begin_afresh(self._ready_made)
            if figures.running:
                figures.stop()
        else:
            self.runs.stop()

    def _abandoned(self) -> bool:
        return self.context.session is not self.session
