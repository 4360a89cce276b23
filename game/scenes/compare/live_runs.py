"""The runs on Compare's boards, which follow the line-up and the world."""

from collections.abc import Callable, Sequence
from functools import partial

from game.scenes.compare.lineup import Lineup
from game.scenes.compare.panes import Pane, make_pane
from game.scenes.compare.starting_line import common_scale, first_playback
from game.scenes.compare.studies import StudyPanel
from game.services.context import Context
from game.services.playback import Playback
from game.views.drawing.camera import Gaze
from game.views.drawing.scales import ColourScale
from game.views.world_view import WorldView
from solvers.errors import InputError
from solvers.experiments.contest import Contest
from solvers.experiments.lineups import Entrant, RunSpec, make_specs
from solvers.problem import Problem
from solvers.runs.units import NEVER


class LiveRuns:
    """A race goes on through edits of the world and of settings. Other algorithms begin a new one."""

    def __init__(self, context: Context, abandoned: Callable[[], bool]) -> None:
        self.lineup = Lineup(self.mark_stale)
        self.contest: Contest | None = None
        self.playback: Playback | None = None
        self.panes: list[Pane] = []
        self.scale = ColourScale.of_values(())
        self.studies = StudyPanel(context.jobs, context.show, abandoned)
        self.study_wanted = False  # it waits for its kernels
        self._context, self._gaze = context, Gaze()
        self._stale = False
        self._afresh = False  # whether the next runs begin a new race, even with the same algorithms
        self._staged = False  # a lesson is about to move along the race, so it has to be there at once

    @property
    def running(self) -> tuple[Entrant, ...]:
        return tuple(pane.entrant for pane in self.panes)

    @property
    def all_learn(self) -> bool:
        return all(each.learns for each in self.running)

    def mark_stale(self) -> None:
        """The line-up or the world has changed."""
        self._stale = True

    def ask_for_study(self) -> None:
        self.study_wanted = True

    def begin_afresh(self, entrants: Sequence[Entrant]) -> None:
        self.lineup.set(entrants)
        self._afresh = True

    def stage(self) -> None:
        """Begin a new race, and have the next `catch_up` wait for it."""
        self._context.jobs.cancel(self)  # a race still being made would take the study, and then be replaced
        self._stale = self._staged = self._afresh = True

    def stop(self) -> None:
        self._context.jobs.cancel(self)
        self.studies.close()
        self.contest, self.panes, self.playback = None, [], None

    def catch_up(self, problem: Problem) -> None:
        entrants, jobs = self.lineup.entrants, self._context.jobs
        if self._stale:
            self._stale = False
            specs = partial(make_specs, entrants, problem)
            if self._can_go_on_as(entrants):
                go_on = partial(self._go_on, entrants, self._context.input.gesture)
                jobs.start(self, specs, go_on, self._refuse)
            else:
                jobs.start(self, lambda: Contest(specs()), partial(self._begin, entrants), self._refuse)
            jobs.hurry(self)
        if self._staged:
            jobs.finish(self)
        self._staged = False

    def update(self, elapsed: float) -> None:
        """Call it after the playback's."""
        if self.study_wanted and self.contest and self.running == self.lineup.entrants and not self._afresh:
            self.study_wanted = False
            self.studies.start(self.contest.specs)
        if self.playback:
            for pane in self.panes:
                pane.update(elapsed, self.playback)

    def _can_go_on_as(self, wanted: tuple[Entrant, ...]) -> bool:
        running = self.running
        alike = len(running) == len(wanted) and all(map(Entrant.starts_like, running, wanted))
        return alike and not self._afresh

    def _go_on(self, entrants: tuple[Entrant, ...], gesture: object, specs: Sequence[RunSpec]) -> None:
        if not self._can_go_on_as(entrants):  # a race that was asked for earlier has begun meanwhile
            self.mark_stale()
            return
        assert self.contest is not None and self.playback is not None
        self.studies.close()
        wants_the_end = self.contest.done and not self.playback.playing
        self.contest.edit(specs, gesture)
        for pane, entrant in zip(self.panes, entrants, strict=True):
            pane.entrant = entrant
        self.scale = common_scale(self.contest, self.all_learn)
        if wants_the_end:
            self.playback.go_to(NEVER)

    def _begin(self, entrants: tuple[Entrant, ...], contest: Contest) -> None:
        self.studies.close()
        self._afresh &= entrants != self.lineup.entrants
        before = self.playback if self.contest and self.contest.units == contest.units else None
        self.contest = contest
        self.panes = [
            make_pane(entrant, timeline, WorldView(self._gaze), self._context.jobs)
            for entrant, timeline in zip(entrants, contest.timelines, strict=True)
        ]
        self.scale = common_scale(contest, self.all_learn)
        playing = self.playback is None or self.playback.playing
        self.playback = (
            Playback(contest, before.unit, before.speed, playing)
            if before
            else first_playback(contest, playing)
        )

    def _refuse(self, error: InputError) -> None:
        """Go back to what was running, such as after γ = 1 in a world with no end."""
        running = self.running
        if not running or running == self.lineup.entrants:  # then the world is new, and no longer suits a γ
            running = tuple(each.changed(gamma=None) for each in self.lineup.entrants)
        self.lineup.set(running)
        raise error
