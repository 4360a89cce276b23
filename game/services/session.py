"""The world that all scenes share, and its problem, which is built and solved in the background."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from time import perf_counter
from typing import TYPE_CHECKING, Protocol

from game.services.jobs import Jobs
from game.services.kernels import Kernels
from game.services.level import OpenLevel
from solvers.errors import InputError
from solvers.mdp import Policy
from solvers.problem import Problem, build
from solvers.worlds import World

if TYPE_CHECKING:
    from solvers.learning import Learner


class Trainer(Protocol):
    """A scene whose training run ends with the session. `TrainingScene` documents the members."""

    def when_safe(self, then: Callable[[], object]) -> None: ...
    def set_aside(self) -> Path | None: ...


def solved(world: World) -> Problem:
    """For a worker: the problem, with its optimum already found if it has one."""
    problem = build(world)
    if problem.has_model:
        _ = problem.optimum
    return problem


class Session:
    """One opened world through all its edits. Opening another makes a new session, with new scenes."""

    def __init__(self, world: World, jobs: Jobs, kernels: Kernels) -> None:
        self.world = world
        self.problem: Problem | None = None  # the latest that could be built, with its optimum found
        self.problem_stages: tuple[str, ...] = ()  # the kernels that `problem` calls on
        self.gesture: object = None  # the drag or key press that led to `problem`
        self.fault = ""  # why `world` cannot be built, if it cannot
        self.planner_policy: tuple[Problem, Policy] | None = None  # as Plan left it, for Play to follow
        self.painted_policy: tuple[Problem, Policy] | None = None  # in Play, for Learn to evaluate
        self.trainers: list[Trainer] = []
        self.resumed: Learner | None = None  # read from a file, until Learn or Race takes it
        self.learner: str | None = None  # the one last asked for, which can decide what Learn looks like
        self.staged = False  # whether a lesson began it, and is still going on
        self.level: OpenLevel | None = None  # set if a level began it
        self._jobs, self._kernels = jobs, kernels
        self._requested: World | None = None
        self._gesture_requested: object = None
        self._edited_at = perf_counter()

    @property
    def solving(self) -> bool:
        return self._requested is not self.world or self._jobs.busy(self)

    def solving_for(self) -> float:
        """Seconds since the edit that is still being solved."""
        return perf_counter() - self._edited_at if self.solving else 0.0

    def edit(self, world: World, gesture: object = None) -> None:
        self._edited_at = perf_counter()
        self.world, self._gesture_requested = world, gesture

    def adopt(self, problem: Problem) -> None:
        """Take a world that is already built and solved."""
        self._jobs.cancel(self)
        self.world = self._requested = problem.world
        self._accept(None, problem)

    def solve(self, scene_stages: tuple[str, ...] = ()) -> None:
        """Bring `problem` up to date with `world`. Called on each frame in which a scene needs it.

        The scene's stages are compiled first, since a small world is solved sooner than its kernels are.
        """
        if self._requested is not self.world:
            # The job itself waits for the compiler, if the world proves too large to interpret.
            self._kernels.ready((*scene_stages, *self.world.kernel_stages), or_interpreted=True)
            self._requested = self.world
            accept = partial(self._accept, self._gesture_requested)
            self._jobs.start(self, partial(solved, self.world), accept, self._refuse)
            self._jobs.hurry(self)

    def close(self) -> None:
        self._jobs.cancel(self)

    def _accept(self, gesture: object, problem: Problem) -> None:
        self.problem, self.gesture, self.fault = problem, gesture, ""
        stages = problem.world.kernel_stages
        self.problem_stages = tuple(each for each in stages if each != "exact" or problem.has_model)

    def _refuse(self, error: InputError) -> None:
        self.fault = str(error)
