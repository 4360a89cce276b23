"""The teacher's world, from which each student's is made, and how a sheet shows and explains its kind."""

import math
from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping
from typing import Generic, TypeVar

from numpy.random import Generator

from solvers.problem import Problem
from solvers.teaching.homework.page import Picture
from solvers.worlds import World

WorldT = TypeVar("WorldT", bound=World, covariant=True)

INSTEAD_OF_ZERO = -1.0  # with rewards of 0, most answers would be 0: easy to guess, and the same for all
_LEAST_TOP_REWARD = 5


class Master(ABC, Generic[WorldT]):
    """Making one raises InputError, with the cause, if the world does not fit on a sheet."""

    def __init__(self, world: WorldT) -> None:
        self.world = world

    @property
    @abstractmethod
    def has_zero_reward(self) -> bool:
        """Whether `varied` will replace a reward of 0."""

    @abstractmethod
    def varied(self, rng: Generator, spread: int) -> "Master[WorldT]":
        """The same world with other rewards, up to `spread` times as large."""

    @abstractmethod
    def picture(self) -> Picture:
        """The world with its rewards."""

    @abstractmethod
    def conventions(self) -> list[str]:
        """Sentences from which, with the picture, its model can be worked out."""

    @abstractmethod
    def labelled(self, problem: Problem, columns: Mapping[str, Mapping[int, str]]) -> Picture:
        """Something written on each state. `columns` holds the texts by heading, then by state."""


def scale_for(rewards: Iterable[float]) -> float:
    """The power of ten that makes the largest reward big enough to vary in whole numbers."""
    largest = max(map(abs, rewards), default=0) or _LEAST_TOP_REWARD
    return float(10 ** max(0, math.ceil(math.log10(_LEAST_TOP_REWARD / largest))))


def varied_reward(reward: float, rng: Generator, spread: int) -> float:
    """A round number of the same sign, from half its size to `spread` times."""
    size = abs(reward)
    unit = 10.0 ** math.floor(math.log10(size if size < 50 else size / 5) + 1e-9)
    unit = min(unit, 1.0) if size < 50 else unit
    units = round(size / unit)
    drawn = int(rng.integers(max(1, units // 2), spread * units, endpoint=True))
    return math.copysign(round(drawn * unit, 12), reward)
