"""Choosing how to learn. Every choice on offer is trained, on the same seeds, so luck favours none."""

from abc import abstractmethod
from typing import Any, NamedTuple, TypeVar

import numpy as np
from numpy.random import Generator

from solvers.caching import cached_property
from solvers.errors import InputError
from solvers.mdp import Floats
from solvers.teaching.goals.goal import MOST_STARS, ChooseFeatures, Learn
from solvers.teaching.goals.judge import AttemptT, Judge
from solvers.teaching.numbers import rounded

TrainingT = TypeVar("TrainingT", Learn, ChooseFeatures)

_MOST_EPISODES = 500_000  # over all choices and seeds
_LISTED = 4

Observed = dict[str, Any]
"""Numbers or arrays, by name, that can be averaged over learners."""


class Trial(NamedTuple):
    score: float
    observed: Observed


def share(part: float) -> str:
    """A percentage that never rounds to none or to all."""
    percentage = f"{part:.0%}"
    if 1e-9 < part < 1 - 1e-9:
        return {"0%": "under 1%", "100%": "over 99%"}.get(percentage, percentage)
    return percentage


class TrainingJudge(Judge[TrainingT, AttemptT]):
    tolerance = 0.05  # choices that differ by less than the seeds do should tie
    attempts: list[AttemptT]

    @abstractmethod
    def trial(self, attempt: AttemptT, seed: int) -> Trial:
        """Train one learner, and score it."""

    @abstractmethod
    def account(self, mean: Observed) -> str:
        """What happened to one choice's learners. It says nothing of any other choice."""

    @abstractmethod
    def in_words(self, attempt: AttemptT) -> str: ...

    @cached_property
    def trials(self) -> list[list[Trial]]:
        """By attempt and seed."""
        goal = self.goal
        if len(self.attempts) * goal.seeds * goal.episodes > _MOST_EPISODES:
            raise InputError(f"choices × seeds × episodes must be at most {_MOST_EPISODES:,}.")
        trials = [
            [self.trial(each, seed) for seed in self.until_cancelled(range(goal.seeds))]
            for each in self.attempts
        ]
        if not all(np.isfinite(trial.score) for row in trials for trial in row):
            raise InputError("Some learners end with a policy of no finite value. Use a γ below 1.")
        return trials

    @cached_property
    def alternatives(self) -> Floats:
        return np.array([np.mean([trial.score for trial in row]) for row in self.trials])

    @property
    def _ranked(self) -> list[AttemptT]:
        """The best first."""
        return sorted(self.attempts, key=self.value, reverse=not self.lower_is_better)

    def search(self) -> AttemptT:
        return self._ranked[0]

    def random_attempt(self, rng: Generator) -> AttemptT:
        return self.attempts[rng.integers(len(self.attempts))]

    def value(self, attempt: AttemptT) -> float:
        return float(self.alternatives[self.attempts.index(attempt)])

    def verdict(self, attempt: AttemptT) -> str:
        better = [self.value(each) for each in self._ranked].index(self.value(attempt))
        if self.stars(attempt) == MOST_STARS:
            return "No choice does clearly better."
        rank = f"{better} of the {len(self.attempts)} choices {'does' if better == 1 else 'do'} better."
        observed = [trial.observed for trial in self.trials[self.attempts.index(attempt)]]
        mean = {name: np.mean([each[name] for each in observed], axis=0) for name in observed[0]}
        return f"{rank} {self.account(mean)}"

    def working(self, attempt: AttemptT) -> list[str]:
        """The best few, and doing nothing."""
        listed = dict.fromkeys([*self._ranked[:_LISTED], self.blank])
        lines: list[str] = [f"{self.in_words(each)}: {rounded(self.value(each))}" for each in listed]
        return [f"{self.measure}, over {self.goal.seeds} learners:", *lines]
