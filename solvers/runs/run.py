"""An algorithm at work on a problem."""

import math
from abc import ABC, abstractmethod
from collections.abc import Iterator
from time import perf_counter
from typing import Any, NamedTuple

import numpy as np

from solvers.errors import InputError
from solvers.mdp import Floats, Ints, Policy
from solvers.problem import Match, Problem, match
from solvers.runs.clock import Limit, Records
from solvers.runs.settings import Settings
from solvers.runs.units import NEVER, Unit

_SLICE_SECONDS = 0.04  # Python notices Ctrl-C only between calls of a kernel

Memory = Any
"""A named tuple of arrays with at least `clock` and `log`. It holds all that a run needs to go on."""


class Algorithm(ABC):
    """One resumable kernel, with what the window and the commands need to know about it.

    One call of 5,000 ticks must equal 5,000 calls of one, bit for bit: rewinding relies on it.
    """

    name: str  # as typed on the command line
    title: str
    pseudocode: tuple[str, ...]
    units: dict[Unit, str]  # the singular name of each unit that it can be stepped by
    figures: tuple[str, ...]  # the names of what `end_round` logs
    tunables: tuple[str, ...] = ()  # the settings worth a control

    @abstractmethod
    def prepare(self, problem: Problem, settings: Settings) -> Memory:
        """The memory at tick 0. The same arguments always give the same memory."""

    @abstractmethod
    def advance(self, run: "Run", limit: Limit) -> None:
        """Call the kernel."""

    @abstractmethod
    def carry(self, old: "Run", new: "Run", same: Match) -> None:
        """Copy what is known into a fresh run on an edited problem. The clock and log are already there."""

    @abstractmethod
    def values(self, run: "Run") -> Floats:
        """The present estimate of V, by state."""

    @abstractmethod
    def action_values(self, run: "Run") -> Floats:
        """The present estimate of Q, by pair."""

    @abstractmethod
    def policy(self, run: "Run") -> Policy:
        """The policy that the algorithm would hand over now."""


class Curves(NamedTuple):
    """A run's log: for each stretch of rounds, where it ended and the mean of each figure."""

    rounds: Ints
    ticks: Ints
    means: dict[str, Floats]


def read_log(log: Records, figures: tuple[str, ...]) -> Curves:
    rows = log[: np.count_nonzero(log["rounds"])]
    means = {name: rows["sums"][:, index] / rows["rounds"] for index, name in enumerate(figures)}
    return Curves(rows["round"].copy(), rows["tick"].copy(), means)


class Run:
    def __init__(self, algorithm: Algorithm, problem: Problem, settings: Settings | None = None) -> None:
        self.algorithm = algorithm
        self.problem = problem
        self.settings = settings or Settings()
        self.memory: Memory = algorithm.prepare(problem, self.settings)

    def count(self, unit: Unit) -> int:
        return int(self.memory.clock[unit.value][0])

    @property
    def tick(self) -> int:
        return self.count(Unit.TICK)

    @property
    def round(self) -> int:
        return self.count(Unit.ROUND)

    @property
    def done(self) -> bool:
        return bool(self.memory.clock["done"][0])

    def advance(self, limit: Limit) -> None:
        self.algorithm.advance(self, limit)

    def step(self, count: int = 1, unit: Unit = Unit.TICK) -> None:
        """Go on by `count` ticks, rounds or phases, or until done."""
        if not (count >= 0 and count % 1 == 0):
            raise InputError(f"A run steps forward by a whole number, not {count}. A Timeline can go back.")
        self.advance(Limit(**{unit.value: min(self.count(unit) + int(count), NEVER)}))

    def slices(self, last_round: int = NEVER) -> Iterator[None]:
        """Run to the end of that round, pausing now and then to let the caller report or give up."""
        ticks = 1000
        while not self.done and self.round < last_round:
            began = perf_counter()
            self.advance(Limit(tick=self.tick + ticks, round=last_round))
            ticks = math.ceil(ticks * _SLICE_SECONDS / max(perf_counter() - began, _SLICE_SECONDS / 8))
            yield

    def values(self) -> Floats:
        return self.algorithm.values(self)

    def action_values(self) -> Floats:
        return self.algorithm.action_values(self)

    def policy(self) -> Policy:
        return self.algorithm.policy(self)

    def curves(self) -> Curves:
        return read_log(self.memory.log, self.algorithm.figures)

    def edited(self, problem: Problem, settings: Settings) -> "Run":
        """A new run that goes on from this one in a changed world, or with changed settings."""
        new = Run(self.algorithm, problem, settings)
        new.memory.clock[:] = self.memory.clock
        new.memory.clock["done"] = False
        new.memory.log[:] = self.memory.log
        self.algorithm.carry(self, new, match(self.problem, problem))
        return new
