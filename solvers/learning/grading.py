"""Holds a learner's greedy policy against the exact optimum."""

from typing import NamedTuple

import numpy as np

from solvers.analysis import evaluate_starts
from solvers.mdp import Floats, Ints, Policy
from solvers.problem import Problem


class Grade(NamedTuple):
    """Exact values, one for each start."""

    starts: Floats
    best: Floats

    @property
    def value(self) -> float:
        return _mean(self.starts)

    @property
    def optimum(self) -> float:
        return _mean(self.best)

    @property
    def optimal_starts(self) -> int:
        return int(np.isclose(self.starts, self.best, rtol=1e-7, atol=1e-8, equal_nan=True).sum())


def grade(problem: Problem, policy: Policy) -> Grade:
    return Grade(evaluate_starts(problem.model, policy), problem.optimum.values[problem.model.starts])


def wrong_states(problem: Problem, policy: Policy) -> Ints:
    """The states in which the policy may take an action that is not among the best."""
    wrong = (policy > 0) & ~problem.optimum.best
    return np.flatnonzero(np.logical_or.reduceat(wrong, problem.model.first_pair[:-1]))


def _mean(values: Floats) -> float:
    with np.errstate(invalid="ignore"):  # ∞ − ∞ is undefined
        return float(values.mean())
