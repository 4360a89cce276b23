"""What the transport bar drives in Play: one episode, a person's game, or a crowd."""

from collections.abc import Callable, Iterable
from time import perf_counter
from typing import Generic, TypeVar

import numpy as np

from game.scenes.step_counter import StepCounter
from solvers.runs.units import Unit
from solvers.simulation.experience import PlayedGame
from solvers.simulation.rollouts import RolloutBatch
from solvers.simulation.trajectory import RewardTerms, Trajectory

_CROWD_SLICE = 30_000  # steps between looks at the clock

Moves = TypeVar("Moves", bound=Trajectory | PlayedGame)


class _Repeatable(StepCounter):
    def __init__(self, again: Callable[[], object]) -> None:
        self._again = again

    def restart(self) -> None:
        self._again()


class _Watched(_Repeatable, Generic[Moves]):
    """Moves that are already made, and the time step on show."""

    def __init__(self, trajectory: Moves, again: Callable[[], object]) -> None:
        super().__init__(again)
        self.trajectory: Moves = trajectory
        self.end = trajectory.length
        self.terms: RewardTerms = trajectory.terms(0)

    @property
    def state(self) -> int:
        return self.trajectory.state(self.time)

    @property
    def done(self) -> bool:
        return self.trajectory.over(self.time)

    def aim(self, count: int, unit: Unit = Unit.TICK) -> None:
        self._arrive(min(max(count, 0), self.end))
        self.terms = self.trajectory.terms(self.time)


class _Steered(_Watched[Moves]):
    """A person's episode. A step past its end takes `heading`, so that it can run in real time."""

    def __init__(self, trajectory: Moves, again: Callable[[], object], idle: int | None) -> None:
        """After each move the heading becomes `idle`, if there is such an action: a car coasts."""
        super().__init__(trajectory, again)
        self.heading: int | None = None
        self._idle = idle

    def actions(self) -> list[int]:
        """All that were taken, also those after the time step on show."""
        return self.trajectory.actions(self.end)

    def replay(self, actions: Iterable[int]) -> None:
        for action in actions:
            self.turn(action)
            self.aim(self.time + 1)

    def turn(self, action: int) -> None:
        """Choose the next move, in place of any that were made from here."""
        self.heading = action
        self.end = self.trajectory.length = self.time

    def aim(self, count: int, unit: Unit = Unit.TICK) -> None:
        past_the_end = count > self.end == self.time and not self.done
        if past_the_end and self.trajectory.take_action(self.heading, self.time):
            self.end = self.trajectory.length
            self.heading = self.heading if self._idle is None else self._idle
        super().aim(count)


class WatchedEpisode(_Watched[Trajectory]):
    """In a model."""


class SteeredEpisode(_Steered[Trajectory], WatchedEpisode):
    """A person's, in a model."""


class PlayedEpisode(_Steered[PlayedGame]):
    """A person's, in an environment."""


class CrowdEpisodes(_Repeatable):
    """A batch of rollouts. Going back runs the same batch again, out of sight until it has caught up."""

    def __init__(
        self, new_batch: Callable[[], RolloutBatch], max_steps: int, again: Callable[[], object]
    ) -> None:
        super().__init__(again)
        self.max_steps, self._new_batch = max_steps, new_batch
        self.batch = self._walking = new_batch()
        self._walked = self._target = 0

    @property
    def done(self) -> bool:
        return self.time == self.max_steps or bool(self.batch.finished.all())

    @property
    def busy(self) -> bool:
        return self._target != self.time

    @property
    def progress(self) -> float:
        return self._walked / max(self._target, 1)

    def aim(self, count: int, unit: Unit = Unit.TICK) -> None:
        self._target = min(max(count, 0), self.max_steps)
        if self._target >= self.time:
            self._walking, self._walked = self.batch, self.time
        elif self._target < self._walked:
            self._walking, self._walked = self._new_batch(), 0

    def halt(self) -> None:
        self.aim(self.time)

    def work(self, seconds: float) -> None:
        deadline = perf_counter() + seconds
        while self.busy:
            batch = self._walking
            if walking := np.count_nonzero(~batch.finished):
                batch.walk(min(self._walked + 1 + _CROWD_SLICE // int(walking), self._target))
                self._walked = int(batch.rollouts["steps"].max())
            else:
                self._target = self._walked
            if batch is self.batch or self._walked == self._target:
                self.batch, self.end = batch, max(self.end, self._walked)
                self._arrive(self._walked)
            if perf_counter() > deadline:
                return
