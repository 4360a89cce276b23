"""What the judges of all kinds of goal share: an attempt goes in, and a score comes out."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator
from concurrent.futures import CancelledError
from threading import Event
from typing import Generic, NamedTuple, TypeVar

import numpy as np
from numpy.random import Generator

from solvers.caching import cached_property
from solvers.errors import InputError
from solvers.mdp import NOWHERE, Floats, pairs_of, start_value
from solvers.policies import state_at
from solvers.problem import Problem
from solvers.teaching.goals.goal import MOST_STARS, Goal
from solvers.teaching.numbers import rounded
from solvers.worlds.layout import Place

GoalT = TypeVar("GoalT", bound=Goal)
AttemptT = TypeVar("AttemptT")
PieceT = TypeVar("PieceT")

MOST_ALTERNATIVES = 3000  # that a judge will solve one by one
SAMPLES = 200
TIE = 1e-7


class Judgement(NamedTuple):
    stars: int  # 0 if the goal was missed
    yours: float
    best: float
    beats: float  # the share of the alternatives that do worse
    verdict: str  # a sentence that gives nothing away
    working: tuple[str, ...]


class Judge(ABC, Generic[GoalT, AttemptT]):
    """An attempt is plain data, such as a tuple of moves. A goal that is ill set raises InputError."""

    measure: str  # the name of what `value` gives
    among: str  # what the alternatives are
    lower_is_better = False
    tolerance = 0.0  # the share of the stake within which two values count as equal
    blank: AttemptT  # doing nothing

    def __init__(self, goal: GoalT, problem: Problem) -> None:
        self.goal, self.problem = goal, problem
        self.cancelled = Event()  # set by another thread, once nobody waits for the result

    def until_cancelled(self, pieces: Iterable[PieceT]) -> Iterator[PieceT]:
        """For a long loop. It raises, so that half a result is never cached."""
        for piece in pieces:
            if self.cancelled.is_set():
                raise CancelledError
            yield piece

    @classmethod
    def kernel_stages(cls, goal: GoalT) -> tuple[str, ...]:
        """The stages of `solvers.warmup` that it calls on."""
        return ("rollouts",)

    @abstractmethod
    def read(self, written: object) -> AttemptT:
        """An attempt from the way in which a lesson file holds it."""

    @abstractmethod
    def search(self) -> AttemptT:
        """The best attempt."""

    @abstractmethod
    def random_attempt(self, rng: Generator) -> AttemptT: ...

    @abstractmethod
    def value(self, attempt: AttemptT) -> float: ...

    @abstractmethod
    def verdict(self, attempt: AttemptT) -> str: ...

    @abstractmethod
    def working(self, attempt: AttemptT) -> list[str]:
        """Sentences with the numbers behind an attempt."""

    def complete(self, attempt: AttemptT) -> bool:
        """Whether it has come far enough to earn a star."""
        return True

    @cached_property
    def best(self) -> float:
        return self.value(self.search())

    @cached_property
    def stake(self) -> float:
        """The shortfall from the best at which no star is left. By default, that of doing nothing."""
        return abs(self.best - self.value(self.blank))

    @cached_property
    def alternatives(self) -> Floats:
        """The values of other attempts."""
        rng = np.random.default_rng(0)
        return np.array([self.value(self.random_attempt(rng)) for _ in self.until_cancelled(range(SAMPLES))])

    @cached_property
    def solution(self) -> AttemptT:
        return self.search() if self.goal.solution is None else self.read(self.goal.solution)

    def stars(self, attempt: AttemptT) -> int:
        """Three for the best, two within a quarter of the stake, and one within the stake."""
        if not self.complete(attempt):
            return 0
        shortfall = (self.best - self.value(attempt)) * (-1 if self.lower_is_better else 1)
        if shortfall <= TIE + (self.tolerance and self.tolerance * self.stake):
            return MOST_STARS
        if not shortfall < self.stake * (1 - self.tolerance) - TIE:
            return 0
        return 2 if shortfall <= self.stake / 4 + TIE else 1

    def score(self, attempt: AttemptT) -> Judgement:
        yours, others = self.value(attempt), self.alternatives
        worse = others > yours + TIE if self.lower_is_better else others < yours - TIE
        words = self.verdict(attempt), tuple(self.working(attempt))
        return Judgement(self.stars(attempt), yours, self.best, float(worse.mean()), *words)


def acting_state(problem: Problem, place: Place) -> int:
    state = existing_state(problem, place)
    if problem.model.terminal[state]:
        raise InputError(f"The episode ends at {_written(place)}, so no move is made there.")
    return state


def existing_state(problem: Problem, place: Place) -> int:
    if (state := state_at(problem, place)) == NOWHERE:
        raise InputError(f"This world has no state at {_written(place)}.")
    return state


def _written(place: Place) -> str:
    return repr(place if isinstance(place, str) else list(place))


def action_of(problem: Problem, pair: int) -> str:
    return problem.layout.action_names[int(problem.model.action[pair])]


def best_start_value(problem: Problem) -> float:
    value = start_value(problem.model, problem.optimum.values)
    if not np.isfinite(value):
        raise InputError(
            f"The best play is worth {rounded(value)} here, so nothing can be scored against it."
        )
    return value


def points_at_stake(problem: Problem) -> float:
    """What an episode is played for: its best value or its largest reward, whichever is more."""
    return max(abs(best_start_value(problem)), float(problem.model.payoff.max(initial=0)), 2 * TIE)


def action_values_in_words(problem: Problem, state: int, taken: str = "") -> str:
    """Such as "up 6, right 4, down −10": the optimal Q of a state's best four actions. `taken` wins a tie."""
    q = problem.optimum.action_values
    pairs = sorted(
        pairs_of(problem.model, state), key=lambda pair: -q[pair] - TIE * (action_of(problem, pair) == taken)
    )[:4]
    names = [action_of(problem, pair) for pair in pairs]
    link = " is worth " if any(name[-1:].isdigit() for name in names) else " "  # or two numbers would meet
    return ", ".join(f"{name}{link}{rounded(q[pair])}" for name, pair in zip(names, pairs, strict=True))
