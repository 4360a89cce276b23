"""What the transport bar drives in Play: one episode, a person's game, or a crowd."""

from collections.abc import Callable
from functools import partial
from time import perf_counter

import numpy as np

from solvers.mdp import Model, Policy, pairs_of
from solvers.runs.units import Unit
from solvers.simulation.rollouts import Swarm
from solvers.simulation.trajectory import Terms, Trajectory

_CROWD_SLICE = 30_000  # steps between looks at the clock


class _Reel:
    units = {Unit.TICK: "step"}  # noqa: RUF012
    begin = 0
    rewinds_slowly = False

    def __init__(self, again: Callable[[], object]) -> None:
        self.time = self.end = 0
        self.stepped = False  # whether it came to `time` by one step forward, which can be animated
        self._again = again

    @property
    def busy(self) -> bool:
        return False

    @property
    def progress(self) -> float:
        return 1.0

    def count(self, unit: Unit) -> int:
        return self.time

    def halt(self) -> None:
        """Only a crowd takes time to get anywhere."""

    def work(self, seconds: float) -> None:
        """Likewise."""

    def restart(self) -> None:
        self._again()

    def _arrive(self, time: int) -> None:
        if time != self.time:
            self.stepped, self.time = time == self.time + 1, time


class Episode(_Reel):
    """A trajectory that is already made, with a place in it."""

    def __init__(self, trajectory: Trajectory, again: Callable[[], object]) -> None:
        super().__init__(again)
        self.trajectory, self.end = trajectory, trajectory.length
        self.terms: Terms = trajectory.terms(0)

    @property
    def state(self) -> int:
        return self.trajectory.state(self.time)

    @property
    def done(self) -> bool:
        return self.trajectory.over(self.time)

    def aim(self, count: int, unit: Unit = Unit.TICK) -> None:
        self._arrive(min(max(count, 0), self.end))
        self.terms = self.trajectory.terms(self.time)


class Game(Episode):
    """A person's episode. A step past its end takes `heading`, so that it can run in real time."""

    def __init__(self, trajectory: Trajectory, again: Callable[[], object], idle: int | None) -> None:
        """After each move the heading becomes `idle`, if there is such an action: a car coasts."""
        super().__init__(trajectory, again)
        self.heading: int | None = None
        self._idle = idle

    def turn(self, action: int) -> None:
        """Choose the next move, in place of any that were made from here."""
        self.heading = action
        self.end = self.trajectory.length = self.time

    def aim(self, count: int, unit: Unit = Unit.TICK) -> None:
        if count > self.end == self.time and not self.done:
            model = self.trajectory.model
            for pair in pairs_of(model, self.state):
                if model.action[pair] == self.heading:
                    self.trajectory.take(pair, self.time)
                    self.end = self.trajectory.length
                    self.heading = self.heading if self._idle is None else self._idle
                    break
        super().aim(count)


class Release(_Reel):
    """A crowd. Going back lets the same crowd out again, out of sight until it has caught up."""

    def __init__(
        self,
        model: Model,
        policy: Policy,
        size: int,
        seed: int,
        start: int,
        cap: int,
        again: Callable[[], object],
    ) -> None:
        super().__init__(again)
        self.cap = cap
        self._let_out = partial(Swarm, model, policy, size, seed, start)
        self.swarm = self._walking = self._let_out()
        self._walked = self._target = 0

    @property
    def done(self) -> bool:
        return self.time == self.cap or bool(self.swarm.finished.all())

    @property
    def busy(self) -> bool:
        return self._target != self.time

    @property
    def progress(self) -> float:
        return self._walked / max(self._target, 1)

    def aim(self, count: int, unit: Unit = Unit.TICK) -> None:
        self._target = min(max(count, 0), self.cap)
        if self._target >= self.time:
            self._walking, self._walked = self.swarm, self.time
        elif self._target < self._walked:
            self._walking, self._walked = self._let_out(), 0

    def halt(self) -> None:
        self.aim(self.time)

    def work(self, seconds: float) -> None:
        deadline = perf_counter() + seconds
        while self.busy:
            swarm = self._walking
            if walking := np.count_nonzero(~swarm.finished):
                swarm.walk(min(self._walked + 1 + _CROWD_SLICE // int(walking), self._target))
                self._walked = int(swarm.walkers["steps"].max())
            else:
                self._target = self._walked
            if swarm is self.swarm or self._walked == self._target:
                self.swarm, self.end = swarm, max(self.end, self._walked)
                self._arrive(self._walked)
            if perf_counter() > deadline:
                return
