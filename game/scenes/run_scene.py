"""A scene that runs one algorithm on a timeline."""

from collections.abc import Mapping
from functools import partial
from typing import Any, Generic

from game.scenes.base import Grids, Rows, Scene
from game.services.context import Context
from game.services.playback import Playback
from game.views.presenters import presenter_for
from solvers.problem import Problem
from solvers.runs.grids import policy_grids, q_grid, value_grids
from solvers.runs.settings import Settings
from solvers.runs.tables import RUN_TABLES
from solvers.runs.timeline import AnyRun, Timeline
from solvers.runs.units import Unit
from solvers.worlds import World


class RunScene(Scene, Generic[AnyRun]):
    """`timeline` and `playback` exist from the first `update` on."""

    algorithms: Mapping[str, type[AnyRun]]  # the first is the one it opens with
    timeline: Timeline[AnyRun]
    playback: Playback

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self.algorithm = next(iter(self.algorithms.values()))
        self.kernels = (self.algorithm.name, *type(self).kernels)
        self._started = False
        self._chosen: dict[str, Any] = {}  # also the settings that the present algorithm lacks
        self._run_wanted = True  # a fresh one of `algorithm`, as soon as its kernel is ready
        self._settings_wanted: Settings | None = None  # for that run, in place of `first_settings`

    @property
    def run(self) -> AnyRun:
        """A different object after an edit or a seek: do not keep it."""
        return self.timeline.run

    @property
    def shown_run(self) -> AnyRun:
        """As it is on screen, to be read only. It is behind `run` while a worker has that."""
        return self.run

    @property
    def world(self) -> World:
        return self.problem_on_screen.world if self._started else self.session.world

    @property
    def problem_on_screen(self) -> Problem:
        return self.shown_run.problem

    def first_settings(self, problem: Problem) -> Settings:
        """The settings of a fresh run of `self.algorithm`. By default, those chosen for earlier runs."""
        self._chosen |= vars(self.shown_run.settings) if self._started else {}
        return self.algorithm.settings_type().pick(self._chosen)

    def carried_settings(self, problem: Problem) -> Settings:
        """The settings to go on with in an edited world."""
        return self.run.settings

    def first_playback(self, timeline: Timeline[AnyRun]) -> Playback:
        """The pace at which the scene opens."""
        return Playback(timeline, Unit.TICK, playing=True)

    def run_started(self) -> None:
        """There is a new timeline."""

    def choose(self, name: str, settings: Settings | None = None) -> None:
        """Start afresh with an algorithm, as soon as its kernel is ready."""
        self.algorithm = self.algorithms[name]
        self.kernels = (name, *type(self).kernels)
        self._run_wanted, self._settings_wanted = True, settings

    def take(self, timeline: Timeline[AnyRun]) -> None:
        """Show a timeline, perhaps one made elsewhere, such as a resumed run. Its problem must be solved."""
        self.algorithm, self._run_wanted = type(timeline.run), False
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
        self.drop_later_edits()
        self.timeline.edit(self.run.problem, self.run.settings.changed(**changes), self.context.input.gesture)

    def drop_later_edits(self) -> None:
        """Call it before a change that discards the run's future, so that every tab has the same world."""
        problem = self.problem_on_screen
        if self._problem_seen and self._problem_seen.world is not problem.world:
            self.session.adopt(problem)
            self._problem_seen = problem
            self.context.say("The world is back as it was then. Undo, in Edit, restores your later edits.")

    def start_over(self, **changes: Any) -> None:
        """Begin again in the latest world, with other settings: those that matter only at the beginning."""
        problem = self.session.problem or self.run.problem
        self.take(Timeline(type(self.run)(problem, self.run.settings, **changes)))

    def tables(self) -> dict[str, Rows]:
        return {name: partial(make, self.run) for name, make in RUN_TABLES.items()}

    def grids(self) -> dict[str, Grids]:
        run, problem, sign = self.run, self.run.problem, presenter_for(self.world).action_sign
        return {
            "values": lambda: value_grids(problem, run.values().copy()),
            "q": lambda: [q_grid(problem, run.action_values().copy())],
            "policy": lambda: policy_grids(problem, run.policy().copy(), run.values(), sign),
        }

    def catch_up(self) -> None:
        if self._run_wanted and (problem := self.session.problem):
            self.begin_run(problem, self._settings_wanted or self.first_settings(problem))
        super().catch_up()

    def begin_run(self, problem: Problem, settings: Settings) -> None:
        self.take(Timeline(self.algorithm(problem, settings)))

    def problem_changed(self, problem: Problem) -> None:
        self.timeline.edit(problem, self.carried_settings(problem), self.session.gesture)
