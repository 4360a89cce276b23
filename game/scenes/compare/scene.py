"""Two to four algorithms side by side, on one colour scale and one transport."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cache, partial
from typing import TYPE_CHECKING, Any

import numpy as np
from pygame import Rect

from game.scenes.base import Rows, Scene
from game.scenes.compare.panes import LAYERS, Pane, draw_panes
from game.scenes.compare.side_panel import draw_side_panel
from game.scenes.transport import draw_transport
from game.services.playback import SPEEDS, Playback
from game.services.view_state import LessonTable
from game.ui.frame import Ui
from game.views.charts.comparison import MEASURES
from game.views.drawing.camera import Gaze
from game.views.drawing.scales import ColourScale
from solvers.catalogue import load_world
from solvers.errors import InputError
from solvers.experiments import study
from solvers.experiments.contest import Contest
from solvers.experiments.lineups import ALGORITHMS, RACES, Entrant, Lane, Race, check_count, make_lanes
from solvers.formats.tables import typed
from solvers.learning.settings import STARTING_SETTINGS
from solvers.mdp import state_count
from solvers.problem import Problem
from solvers.runs.units import NEVER, Unit

if TYPE_CHECKING:
    from game.app import App


class CompareScene(Scene):
    """A race goes on through edits of the world and of settings. Other algorithms begin a new one."""

    def __init__(self, app: "App") -> None:
        super().__init__(app)
        self.contest: Contest | None = None
        self.panes: list[Pane] = []
        self.scale = ColourScale.of_values(())
        self.layer = "values"
        self.study: study.Study | None = None
        self.measure = "error"  # the chart asked for
        self.seeds, self.episodes = 30, 500
        self._gaze = Gaze()
        self._stale = False
        self._afresh = False  # whether the next lanes begin a new race, even with the same algorithms
        self._staged = False  # a lesson is about to move along the race, so it has to be there at once
        self._study_wanted = False
        self._enter(
            next((race for race in RACES.values() if self._is_home_of(race)), RACES["policy-vs-value"])
        )

    @property
    def race(self) -> str | None:
        """The ready-made race that is on, if one is."""
        matching = (name for name, race in RACES.items() if race.entrants == self.entrants)
        return next(
            (name for name in matching if not RACES[name].world or self._is_home_of(RACES[name])), None
        )

    @property
    def all_learn(self) -> bool:
        return all(pane.entrant.learns for pane in self.panes)

    @property
    def measures(self) -> tuple[str, ...]:
        """The charts that suit what is running."""
        if self.study:
            return study.MEASURES
        if self.all_learn:
            return (*study.MEASURES, "estimate")
        return ("estimate",) if any(pane.entrant.learns for pane in self.panes) else ("error", "estimate")

    @property
    def shown_measure(self) -> str:
        return self.measure if self.measure in self.measures else self.measures[0]

    @property
    def studying(self) -> bool:
        return self.study is not None and self.app.jobs.busy(self.study)

    def choose_race(self, name: str) -> None:
        race = RACES[name]
        if race.world and not self._is_home_of(race):
            self.app.documents.open(race.world, "compare")  # whose new scene opens on this race
        else:
            self._enter(race)
            if self.playback:
                self.playback.playing = True

    def set_entrants(self, entrants: Sequence[Entrant]) -> None:
        check_count(entrants)
        self.entrants = tuple(entrants)
        self.kernels = tuple(dict.fromkeys(entrant.algorithm for entrant in entrants))
        self._stale = True

    def change_entrant(self, index: int, entrant: Entrant | None) -> None:
        """Replace an entrant, add one after the last, or with None remove one."""
        self.set_entrants(
            [*self.entrants[:index], *([entrant] if entrant else []), *self.entrants[index + 1 :]]
        )

    def change_algorithm(self, index: int, name: str) -> None:
        old = self.entrants[index]
        new = Entrant(name).changed(gamma=old.settings.get("gamma"))
        self.change_entrant(index, replace(old, algorithm=name) if new.learns and old.learns else new)

    def add_entrant(self) -> None:
        """Add the next algorithm of the last one's family that is not running yet."""
        running = {entrant.algorithm for entrant in self.entrants}
        last = self.entrants[-1]
        shared = {
            name: x
            for name, x in last.settings.items()
            if all(e.settings.get(name) == x for e in self.entrants)
        }
        unused = (Entrant(name, shared) for name in ALGORITHMS if name not in running)
        self.change_entrant(len(self.entrants), next(each for each in unused if each.learns == last.learns))

    def start_study(self) -> None:
        assert self.contest is not None
        self.close_study()
        begun = self.study = study.Study(self.contest.lanes, self.seeds, self.episodes)

        def stop_if_abandoned(_: float) -> None:
            if self.app.session is not self.session:
                begun.cancel()

        self.app.jobs.start(begun, partial(begun.run, stop_if_abandoned), lambda _: None)

    def close_study(self) -> None:
        if self.study:
            self.study.cancel()
        self.study = None

    def problem_changed(self, problem: Problem) -> None:
        self._stale = True

    def catch_up(self) -> None:
        super().catch_up()
        if self._stale and (problem := self.session.problem):
            self._stale = False
            entrants = self.entrants
            lanes = partial(make_lanes, entrants, problem)
            if self._goes_on():
                go_on = partial(self._go_on, entrants, self.app.input.gesture)
                self.app.jobs.start(self, lanes, go_on, self._refuse)
            else:
                self.app.jobs.start(
                    self, lambda: Contest(lanes()), partial(self._begin, entrants), self._refuse
                )
            self.app.jobs.hurry(self)
        if self._staged:
            self.app.jobs.finish(self)
        self._staged = False

    def update(self, elapsed: float) -> None:
        super().update(elapsed)
        for pane in self.panes:
            pane.update(elapsed)

    def draw(self, ui: Ui, rect: Rect) -> None:
        if self.contest is None or self.playback is None:
            ui.text("Getting ready…", rect.center, "center", colour=ui.colours.muted)
            return
        regions = self.regions(ui, rect)
        draw_panes(ui, regions.board, self)
        if regions.side:
            draw_side_panel(ui, regions.side, self, self.contest)
        work = self.contest.units[Unit.TICK]
        draw_transport(
            ui,
            regions.transport,
            self.playback,
            f"{work.capitalize()} {self.contest.tick:,} for each",
            marks=self.contest.finishes(),
            marks_mean="marks: a planner finished",
            finite=not any(pane.entrant.learns for pane in self.panes),
            skips=True,
        )

    def tables(self) -> dict[str, Rows]:
        found: dict[str, Rows] = {"curves": self.contest.rows} if self.contest else {}
        return found | ({"study": self.study.rows} if self.study else {})

    def view_state(self) -> dict[str, Any]:
        if self.contest and len(self.contest.legs) > 1:
            raise InputError(
                "This race was edited on the way, so a lesson could not replay it. Restart it first."
            )
        state = {
            "runs": [each.text() for each in self.entrants],
            "chart": self.shown_measure,
            "layer": self.layer,
        }
        return state | ({"seeds": self.study.seeds, "episodes": self.study.episodes} if self.study else {})

    def set_view_state(self, state: Mapping[str, Any]) -> None:
        table = LessonTable(dict(state), "the Compare view")
        race = table.one_of("race", RACES) if "race" in state else None
        measure = table.one_of("chart", MEASURES, RACES[race].measure if race else self.measure)
        layer, runs = table.one_of("layer", LAYERS, self.layer), table.optional("runs", list)
        episodes = table.number("episodes", study.EPISODES, RACES[race].episodes if race else self.episodes)
        seeds = table.number("seeds", study.SEEDS, self.seeds)
        table.finish()
        if runs is not None:
            self.set_entrants([Entrant.from_text(typed(run, str, "each of runs")) for run in runs])
        elif race:
            self.set_entrants(RACES[race].entrants)
        self.measure, self.layer, self.seeds, self.episodes = measure, layer, int(seeds), int(episodes)
        self._study_wanted |= "seeds" in state
        self.app.jobs.cancel(self)  # a race still in the making would take the study, and then be replaced
        self._stale = self._staged = self._afresh = True

    def _enter(self, race: Race) -> None:
        self.measure, self.episodes = race.measure, race.episodes
        self.set_entrants(race.entrants)
        self._afresh = True

    def _is_home_of(self, race: Race) -> bool:
        return race.world is not None and _title_of(race.world) == self.world.title

    def _goes_on(self) -> bool:
        """Whether the runs on screen can carry on as the entrants that are now wanted."""

        def beginning(entrant: Entrant) -> tuple[object, ...]:
            return entrant.algorithm, *map(entrant.settings.get, STARTING_SETTINGS)

        running = [beginning(pane.entrant) for pane in self.panes]
        return not self._afresh and running == [beginning(each) for each in self.entrants]

    def _go_on(self, entrants: tuple[Entrant, ...], gesture: object, lanes: Sequence[Lane]) -> None:
        assert self.contest is not None and self.playback is not None
        self.close_study()
        wants_the_end = self.contest.done and not self.playback.playing
        self.contest.edit(lanes, gesture)
        for pane, entrant in zip(self.panes, entrants, strict=True):
            pane.entrant = entrant
        self.scale = _common_scale(self.contest, self.all_learn)
        if wants_the_end:
            self.playback.go_to(NEVER)

    def _begin(self, entrants: tuple[Entrant, ...], contest: Contest) -> None:
        self.close_study()
        self._afresh &= entrants != self.entrants
        before = self.playback if self.contest and self.contest.units == contest.units else None
        self.contest = contest
        lanes = zip(entrants, contest.timelines, strict=True)
        self.panes = [Pane(entrant, timeline, self._gaze, self.app.jobs) for entrant, timeline in lanes]
        self.view = self.panes[0].view
        self.scale = _common_scale(contest, self.all_learn)
        playing = self.playback is None or self.playback.playing
        self.playback = (
            Playback(contest, before.unit, before.speed, playing)
            if before
            else _first_playback(contest, playing)
        )
        if self._study_wanted and entrants == self.entrants:
            self._study_wanted = False
            self.start_study()

    def _refuse(self, error: InputError) -> None:
        """Go back to what was running, such as after γ = 1 in a world with no end."""
        running = tuple(pane.entrant for pane in self.panes)
        if not running or running == self.entrants:  # then the world is new, and no longer suits a γ
            running = tuple(each.changed(gamma=None) for each in self.entrants)
        self.set_entrants(running)
        raise error


def _common_scale(contest: Contest, exploring: bool) -> ColourScale:
    """Fitted to where the runs are heading, with more room below for those that pay for exploring."""
    problems = dict.fromkeys(lane.problem for lane in contest.lanes)
    values = np.concatenate([each.optimum.values for each in problems])
    rewards = contest.lanes[0].problem.model.reward
    return ColourScale.of_answer(np.minimum(values, 1.5 * values) if exploring else values, rewards)


def _first_playback(contest: Contest, playing: bool) -> Playback:
    """A pace at which a race takes some tens of seconds."""
    if Unit.ROUND in contest.units:
        return Playback(contest, Unit.ROUND, 3, playing)
    wanted = 6 * state_count(contest.lanes[0].problem.model)
    return Playback(contest, Unit.TICK, next(speed for speed in SPEEDS if speed >= wanted), playing)


@cache
def _title_of(builtin: str) -> str:
    return load_world(builtin).title
