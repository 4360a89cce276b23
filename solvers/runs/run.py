"""An algorithm at work on a problem."""

import math
from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping
from functools import cache, cached_property
from time import perf_counter
from typing import Any, ClassVar, NamedTuple, Self, get_type_hints

import numpy as np
from numpy.typing import NDArray

from solvers.errors import InputError
from solvers.mdp import Floats, Ints, Model, Policy
from solvers.problem import Match, Problem, match
from solvers.runs.clock import Limit, Records, make_clock, make_log
from solvers.runs.settings import Settings
from solvers.runs.units import NEVER, Unit
from solvers.worlds.description import Rule

_SLICE_SECONDS = 0.04  # Python notices Ctrl-C only between calls of a kernel


class Curves(NamedTuple):
    """A run's log: for each stretch of rounds, where it ended and the mean of each figure."""

    rounds: Ints
    ticks: Ints
    means: dict[str, Floats]
    counts: Ints  # of the rounds behind each mean, which leaves out exploring starts


def read_log(log: Records, figures: tuple[str, ...]) -> Curves:
    rows = log[: np.count_nonzero(log["rounds"])]
    means = {name: rows["sums"][:, index] / rows["rounds"] for index, name in enumerate(figures)}
    return Curves(rows["round"].copy(), rows["tick"].copy(), means, rows["rounds"].copy())


class Run(ABC):
    """Each algorithm is a subclass, which makes its arrays in `set_up` and calls its kernel in `advance`.

    All that changes lives in those arrays, and one call of 5,000 ticks must equal 5,000 calls of one, bit
    for bit: rewinding relies on both.
    """

    name: ClassVar[str]  # as typed on the command line
    title: ClassVar[str]
    pseudocode: ClassVar[tuple[str, ...]]
    units: ClassVar[Mapping[Unit, str]]  # the singular name of each unit that it can be stepped by
    figures: ClassVar[tuple[str, ...]]  # the names of what `end_round` logs
    sliders: ClassVar[tuple[str, ...]] = ()  # the settings that are always in view

    settings: Settings  # a subclass declares its own by annotating this again

    def __init__(self, problem: Problem, settings: Settings | None = None, **changes: Any) -> None:
        """The run at tick 0. Settings that belong to other algorithms are left out."""
        self.problem = problem
        self.settings = self.settings_type().pick((vars(settings) if settings else {}) | changes)
        self.clock, self.log = make_clock(), make_log()
        self.set_up()

    @classmethod
    @cache
    def settings_type(cls) -> type[Settings]:
        declared: type[Settings] = get_type_hints(cls)["settings"]
        return declared

    @classmethod
    def catalogue(cls) -> dict[str, Rule]:
        """The settings that can be given by name."""
        return cls.settings_type().catalogue()

    @abstractmethod
    def set_up(self) -> None:
        """Make the arrays. The same problem and settings always give the same ones."""

    @abstractmethod
    def advance(self, limit: Limit) -> None:
        """Call the kernel."""

    @abstractmethod
    def carry_over(self, old: Self, same: Match) -> None:
        """Take over what a run knew before an edit. Its clock and log are already here."""

    @abstractmethod
    def values(self) -> Floats:
        """The present estimate of V, by state."""

    @abstractmethod
    def action_values(self) -> Floats:
        """The present estimate of Q, by pair."""

    @abstractmethod
    def policy(self) -> Policy:
        """The policy that the algorithm would hand over now."""

    def in_force(self, name: str) -> float:
        """A setting's value, also where the choice was left to the algorithm."""
        value: float = getattr(self.settings, name)
        return value

    @cached_property
    def memory(self) -> dict[str, NDArray[Any]]:
        """Every array that can change, by its path, such as "state.rng"."""
        found: dict[int, tuple[str, NDArray[Any]]] = {}
        for path, array in changing_arrays(vars(self)):
            found.setdefault(id(array), (path, array))
        return dict(found.values())

    def count(self, unit: Unit) -> int:
        return int(self.clock[unit.value][0])

    @property
    def tick(self) -> int:
        return self.count(Unit.TICK)

    @property
    def round(self) -> int:
        return self.count(Unit.ROUND)

    @property
    def done(self) -> bool:
        return bool(self.clock["done"][0])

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

    def curves(self) -> Curves:
        return read_log(self.log, self.figures)

    def edited(self, problem: Problem, settings: Settings) -> Self:
        """A new run that goes on from this one in a changed world, or with changed settings."""
        new = type(self)(problem, settings)
        new.clock[:], new.log[:] = self.clock, self.log
        new.clock["done"] = False
        new.carry_over(self, match(self.problem, problem))
        return new


def changing_arrays(parts: Mapping[str, object], path: str = "") -> Iterator[tuple[str, NDArray[Any]]]:
    """Arrays, also those inside named tuples. Left out are models, read-only arrays and private caches."""
    for name, part in parts.items():
        if isinstance(part, np.ndarray) and part.flags.writeable:
            yield path + name, part
        elif hasattr(part, "_asdict") and not isinstance(part, Model) and not name.startswith("_"):
            yield from changing_arrays(part._asdict(), f"{path}{name}.")
