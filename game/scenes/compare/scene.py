"""Two to four algorithms side by side, on one colour scale and one transport."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache, partial
from typing import Annotated

import numpy as np
from pygame import Rect

from game.scenes.base import Rows, Scene
from game.scenes.compare.boards import draw_boards
from game.scenes.compare.lineup import Lineup
from game.scenes.compare.panes import Pane, make_pane
from game.scenes.compare.settings_sheet import settings_sheet
from game.scenes.compare.studies import StudyPanel
from game.scenes.transport import draw_transport
from game.services.context import Context
from game.services.playback import SPEEDS, Playback
from game.services.view_state import OneOf, ViewState
from game.ui.controls import button, dropdown, segmented, segmented_width
from game.ui.frame import Ui
from game.ui.layout import Space, footnote, write
from game.ui.theme import BODY, SMALL
from game.views.charts.chart import draw_chart
from game.views.charts.comparison import MEASURES, contest_chart, study_caption, study_chart
from game.views.drawing.camera import Gaze
from game.views.drawing.scales import ColourScale
from game.views.frame import Frame
from game.views.presenters import presenter_for
from game.views.world_view import WorldView
from solvers.catalogue import load_world
from solvers.errors import InputError
from solvers.experiments import study
from solvers.experiments.contest import Contest
from solvers.experiments.lineups import (
    ALGORITHMS,
    MOST,
    PRESETS,
    Entrant,
    Preset,
    RunSpec,
    check_suited,
    make_specs,
)
from solvers.mdp import state_count
from solvers.problem import Problem
from solvers.runs.units import NEVER, Unit
from solvers.worlds.ghost_games import is_ghost_game

LAYERS = {"values": "Values", "q": "Q"}

_FEATURES_SPEED = 1000  # steps a second
_OWN_RACE = "Choose each pane's algorithm and settings. All get the same number of backups or steps."


@dataclass(frozen=True, kw_only=True)
class CompareViewState(ViewState):
    """A key that is left out follows the `race`, or stays as it is. Giving `seeds` starts a study."""

    described_as = "the Compare view"

    race: Annotated[str, OneOf(PRESETS)] | None = None
    runs: tuple[str, ...] | None = None
    chart: Annotated[str, OneOf(MEASURES)] | None = None
    layer: Annotated[str, OneOf(LAYERS)] | None = None
    seeds: Annotated[int, study.SEEDS] | None = None
    episodes: Annotated[int, study.EPISODES] | None = None


class CompareScene(Scene):
    """A race goes on through edits of the world and of settings. Other algorithms begin a new one."""

    view_state_type = CompareViewState

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self.lineup = Lineup(self._lineup_changed)
        self.contest: Contest | None = None
        self.panes: list[Pane] = []
        self.studies = StudyPanel(context.jobs, context.show, lambda: context.session is not self.session)
        self.scale = ColourScale.of_values(())
        self.layer = "values"
        self.measure = "error"  # the chart asked for
        self._gaze = Gaze()
        self._stale = False
        self._afresh = False  # whether the next runs begin a new race, even with the same algorithms
        self._staged = False  # a lesson is about to move along the race, so it has to be there at once
        self._study_wanted = False
        usual = "features" if presenter_for(self.world).scene == "play" else "policy-vs-value"
        self._enter(next(filter(self._is_home_of, PRESETS.values()), PRESETS[usual]))

    @property
    def needs_model(self) -> bool:  # type: ignore[override]
        """Only a ghost game can be learned without one."""
        return not is_ghost_game((self.session.problem or self.session).world)

    @property
    def preset(self) -> str | None:
        """The ready-made race that is on, if one is."""
        suited = (name for name, each in PRESETS.items() if self._runs_here(each))
        return next((name for name in suited if PRESETS[name].entrants == self.lineup.entrants), None)

    @property
    def measures(self) -> tuple[str, ...]:
        """The charts that suit what is running."""
        if self.studies.study:
            return self.studies.study.measures
        if self._all_learn:
            shared = study.shared_measures([ALGORITHMS[each.algorithm] for each in self._running])
            if any(each.uses_features for each in self._running):  # only a study grades their policies
                return shared if "won" in shared else ("steps", "estimate")
            return (*shared, "estimate")
        return ("estimate",) if any(each.learns for each in self._running) else ("error", "estimate")

    @property
    def _shown_measure(self) -> str:
        return self.measure if self.measure in self.measures else self.measures[0]

    @property
    def _running(self) -> tuple[Entrant, ...]:
        return tuple(pane.entrant for pane in self.panes)

    @property
    def _all_learn(self) -> bool:
        return all(each.learns for each in self._running)

    def problem_changed(self, problem: Problem) -> None:
        self._stale = True
        if not all(entrant.suits(problem) for entrant in self.lineup.entrants):
            self._enter(PRESETS["policy-vs-value" if problem.has_model else "features"])

    def catch_up(self) -> None:
        super().catch_up()
        if self._stale and (problem := self.session.problem):
            self._stale = False
            entrants, jobs = self.lineup.entrants, self.context.jobs
            specs = partial(make_specs, entrants, problem)
            if self._goes_on():
                jobs.start(
                    self, specs, partial(self._go_on, entrants, self.context.input.gesture), self._refuse
                )
            else:
                jobs.start(self, lambda: Contest(specs()), partial(self._begin, entrants), self._refuse)
            jobs.hurry(self)
        if self._staged:
            self.context.jobs.finish(self)
        self._staged = False

    def update(self, elapsed: float) -> None:
        super().update(elapsed)
        if self.playback:
            for pane in self.panes:
                pane.update(elapsed, self.playback)

    def draw(self, ui: Ui, rect: Rect) -> None:
        if self.contest is None or self.playback is None:
            ui.text("Getting ready…", rect.center, "center", colour=ui.colours.muted)
            return
        regions = self.regions(ui, rect)
        space = Space(ui, regions.board, gap=8)
        footer, by_tick = space.bottom(44), self.playback.unit is Unit.TICK
        frames = [self._frame(pane, ui.time, by_tick) for pane in self.panes]
        draw_boards(ui, space.rest, self.panes, frames, self.lineup, self._show_settings)
        self._draw_footer(ui, ui.panel(footer, 6))
        if regions.side:
            self._draw_side(ui, ui.panel(regions.side), self.contest)
        work = self.contest.units[Unit.TICK]
        draw_transport(
            ui,
            regions.transport,
            self.playback,
            f"{work.capitalize()} {self.contest.tick:,} for each",
            marks=self.contest.finishes(),
            marks_mean=f"marks: {'weights diverged' if self._all_learn else 'a planner finished'}",
            finite=not any(each.learns for each in self._running),
            skips=True,
        )

    def _frame(self, pane: Pane, time: float, by_tick: bool) -> Frame:
        problem = pane.timeline.run.problem
        frame = Frame(world=problem.world, problem=problem, time=time, scale=self.scale)
        return pane.filled(frame, self.layer == "q" and pane.view.detailed, by_tick)

    def _draw_footer(self, ui: Ui, rect: Rect) -> None:
        bar, room = Space(ui, rect), len(self.lineup.entrants) < MOST
        button(
            ui, bar.right(110), "Add a pane", self.lineup.add, key="a", enabled=room, tip="Add an algorithm"
        )
        tabular = [pane for pane in self.panes if not pane.entrant.uses_features]
        if not tabular:
            room_left, remark = bar.rest.inflate(-ui.px(16), 0), self.panes[0].remark
            ui.text(
                remark, room_left.midleft, size=(BODY, SMALL), colour=ui.colours.muted, width=room_left.width
            )
            return
        place, choose = bar.right(segmented_width(ui, LAYERS) + 12), partial(setattr, self, "layer")
        segmented(ui, place, "Layer", LAYERS, self.layer, choose, key="l")
        tabular[0].view.legend(ui, bar.left(min(330, bar.rest.width / ui.theme.scale)))

    def _draw_side(self, ui: Ui, rect: Rect, contest: Contest) -> None:
        space, preset, measure = Space(ui, rect), self.preset, self._shown_measure
        row = Space(ui, space.top())
        self.rules.button(ui, row.right(66))
        titles = {name: each.title for name, each in PRESETS.items() if each.world or self._runs_here(each)}
        dropdown(ui, row.rest, "Ready-made races", titles, preset or "", self._choose_preset, key="m")
        write(ui, space, PRESETS[preset].caption if preset else _OWN_RACE, colour=ui.colours.muted)
        if len(self.measures) > 1:
            tabs, tips = ({name: MEASURES[name][part] for name in self.measures} for part in (0, 1))
            choose = partial(setattr, self, "measure")
            segmented(ui, space.top(), "Chart", tabs, measure, choose, tips=tips, key="t")
        if self._all_learn:
            self.studies.draw(ui, space.bottom(), self._start_study)
        if measure in ("won", "score") and any(each.run.in_force("epsilon") for each in contest.timelines):
            footnote(ui, space, "These are training games, in which random moves cost some wins.")
        if shown := self.studies.study:
            footnote(ui, space, study_caption(shown, measure))
            chart = study_chart(shown, measure, ui.colours)
        else:
            chart = contest_chart(contest, measure, ui.colours, [pane.greedy_samples for pane in self.panes])
        draw_chart(ui, space.rest, chart)

    def tables(self) -> dict[str, Rows]:
        found: dict[str, Rows] = {"curves": self.contest.rows} if self.contest else {}
        return found | ({"study": self.studies.study.rows} if self.studies.study else {})

    def capture_view(self) -> CompareViewState:
        if self.contest and len(self.contest.periods) > 1:
            raise InputError(
                "This race was edited on the way, so a lesson could not replay it. Restart it first."
            )
        runs, shown = tuple(each.text() for each in self.lineup.entrants), self.studies.study
        view = CompareViewState(runs=runs, chart=self._shown_measure, layer=self.layer)
        return replace(view, seeds=shown.seeds, episodes=shown.episodes) if shown else view

    def restore_view(self, view: CompareViewState) -> None:
        studies = self.studies
        runs = None if view.runs is None else [Entrant.from_text(run) for run in view.runs]
        if problem := self.session.problem:
            check_suited(runs or (PRESETS[view.race].entrants if view.race else ()), problem)
        if view.race:
            self._enter(PRESETS[view.race])
        if runs is not None:
            self.lineup.set(runs)
        self.measure, self.layer = view.chart or self.measure, view.layer or self.layer
        studies.seeds, studies.episodes = view.seeds or studies.seeds, view.episodes or studies.episodes
        self._study_wanted |= view.seeds is not None
        self.context.jobs.cancel(self)  # a race still being made would take the study, and then be replaced
        self._stale = self._staged = self._afresh = True

    def _choose_preset(self, name: str) -> None:
        preset = PRESETS[name]
        if preset.world and not self._runs_here(preset):
            self.context.documents.open(preset.world, "compare")  # whose new scene opens on this race
        else:
            self._enter(preset)
            if self.playback:
                self.playback.playing = True

    def _enter(self, preset: Preset) -> None:
        self.measure, self.studies.episodes = preset.measure, preset.episodes
        self.lineup.set(preset.entrants)
        self._afresh = True

    def _is_home_of(self, preset: Preset) -> bool:
        return preset.world is not None and _title_of(preset.world) == self.world.title

    def _runs_here(self, preset: Preset) -> bool:
        if preset.entrants[0].uses_features:
            return is_ghost_game(self.world)
        problem = self.session.problem
        return self._is_home_of(preset) if preset.world else problem is None or problem.has_model

    def _lineup_changed(self) -> None:
        self.kernels = tuple(dict.fromkeys(entrant.algorithm for entrant in self.lineup.entrants))
        self._stale = True

    def _show_settings(self, index: int) -> None:
        self.context.show(settings_sheet(self.lineup, index, lambda: self.panes, self.world.gamma))

    def _start_study(self) -> None:
        assert self.contest is not None
        self.studies.start(self.contest.specs)

    def _goes_on(self) -> bool:
        """Whether the runs on screen can carry on as the entrants that are now wanted."""
        running, wanted = self._running, self.lineup.entrants
        alike = len(running) == len(wanted) and all(map(Entrant.starts_like, running, wanted))
        return alike and not self._afresh

    def _go_on(self, entrants: tuple[Entrant, ...], gesture: object, specs: Sequence[RunSpec]) -> None:
        assert self.contest is not None and self.playback is not None
        self.studies.close()
        wants_the_end = self.contest.done and not self.playback.playing
        self.contest.edit(specs, gesture)
        for pane, entrant in zip(self.panes, entrants, strict=True):
            pane.entrant = entrant
        self.scale = _common_scale(self.contest, self._all_learn)
        if wants_the_end:
            self.playback.go_to(NEVER)

    def _begin(self, entrants: tuple[Entrant, ...], contest: Contest) -> None:
        self.studies.close()
        self._afresh &= entrants != self.lineup.entrants
        before = self.playback if self.contest and self.contest.units == contest.units else None
        self.contest = contest
        self.panes = [
            make_pane(entrant, timeline, WorldView(self._gaze), self.context.jobs)
            for entrant, timeline in zip(entrants, contest.timelines, strict=True)
        ]
        self.view = self.panes[0].view
        self.scale = _common_scale(contest, self._all_learn)
        playing = self.playback is None or self.playback.playing
        self.playback = (
            Playback(contest, before.unit, before.speed, playing)
            if before
            else _first_playback(contest, playing)
        )
        if self._study_wanted and entrants == self.lineup.entrants:
            self._study_wanted = False
            self._start_study()

    def _refuse(self, error: InputError) -> None:
        """Go back to what was running, such as after γ = 1 in a world with no end."""
        running = self._running
        if not running or running == self.lineup.entrants:  # then the world is new, and no longer suits a γ
            running = tuple(each.changed(gamma=None) for each in self.lineup.entrants)
        self.lineup.set(running)
        raise error


def _common_scale(contest: Contest, exploring: bool) -> ColourScale:
    """Fitted to where the runs are heading, with more room below for those that pay for exploring."""
    if not contest.specs[0].problem.has_model:
        return ColourScale.of_values(())
    values, rewards = contest.optimal_values(), contest.specs[0].problem.model.reward
    return ColourScale.of_answer(np.minimum(values, 1.5 * values) if exploring else values, rewards)


def _first_playback(contest: Contest, playing: bool) -> Playback:
    """A pace at which a race takes some tens of seconds."""
    if Unit.ROUND in contest.units:
        return Playback(contest, Unit.ROUND, 3, playing)
    if all("won" in spec.algorithm.figures for spec in contest.specs):
        return Playback(contest, Unit.TICK, _FEATURES_SPEED, playing)
    wanted = 6 * state_count(contest.specs[0].problem.model)
    return Playback(contest, Unit.TICK, next(speed for speed in SPEEDS if speed >= wanted), playing)


@cache
def _title_of(builtin: str) -> str:
    return load_world(builtin).title
