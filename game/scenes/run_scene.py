"""A scene that runs one algorithm on a timeline."""

from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, Any

from game.playback import Playback
from game.scenes.base import Rows, Scene
from solvers.problem import Problem
from solvers.runs.run import Algorithm, Run
from solvers.runs.settings import Settings
from solvers.runs.tables import RUN_TABLES
from solvers.runs.timeline import Timeline
from solvers.runs.units import Unit
from solvers.worlds import World

if TYPE_CHECKING:
    from game.app import App


class RunScene(Scene):
    """`timeline` and `playback` exist from the first `update` on."""

    algorithms: Mapping[str, Algorithm]  # the first is the one it opens with
    timeline: Timeline
    playback: Playback

    def __init__(self, app: "App") -> None:
        super().__init__(app)
        self.algorithm = next(iter(self.algorithms.values()))
        self.kernels = (*type(self).kernels, self.algorithm.name)
        self._started = False
        self._pending: tuple[Settings | None] | None = (None,)

    @property
    def run(self) -> Run:
        """A different object after an edit or a seek: do not keep it."""
        return self.timeline.run

    @property
    def world(self) -> World:
        return self.run.problem.world if self._started else self.session.world

    def first_settings(self, problem: Problem) -> Settings:
        """The settings of a fresh run of `self.algorithm`. By default, those of the last run."""
        return self.run.settings if self._started else Settings()

    def carried_settings(self, problem: Problem) -> Settings:
        """The settings to go on with in an edited world."""
        return self.run.settings

    def first_playback(self, timeline: Timeline) -> Playback:
        """The pace at which the scene opens."""
        return Playback(timeline, Unit.TICK, playing=True)

    def run_started(self) -> None:
        """There is a new timeline."""

    def choose(self, name: str, settings: Settings | None = None) -> None:
        """Start afresh with an algorithm, as soon as its kernel is ready."""
        self.algorithm = self.algorithms[name]
        self.kernels = (*type(self).kernels, name)
        self._pending = (settings,)

    def take(self, timeline: Timeline) -> None:
        """Show a timeline, perhaps one made elsewhere, such as a resumed run. Its problem must be solved."""
        self.algorithm, self._pending = timeline.run.algorithm, None
        self.timeline = timeline
        if self._started:
            before = self.playback
            self.playback = Playback(timeline, before.unit, before.speed, before.playing)
        else:
            self.playback = self.first_playback(timeline)
        self._started = True
        self._problem_seen = self.session.problem
        self.run_started()

    def change_settings(self, **changes: Any) -> None:
        """Go on with other settings. All changes within one drag are one edit."""
        problem = self.run.problem
        if self.timeline.segments[-1].world is not problem.world:
            self.session.adopt(problem)  # the later edits of the world go with the discarded future
            self._problem_seen = problem
        self.timeline.edit(problem, replace(self.run.settings, **changes), self.app.input.gesture)

    def tables(self) -> dict[str, Rows]:
        return {name: partial(make, self.run) for name, make in RUN_TABLES.items()}

    def catch_up(self) -> None:
        if self._pending and (problem := self.session.problem):
            settings = self._pending[0] or self.first_settings(problem)
            self.take(Timeline(Run(self.algorithm, problem, settings)))
        super().catch_up()

    def problem_changed(self, problem: Problem) -> None:
        self.timeline.edit(problem, self.carried_settings(problem), self.session.gesture)
