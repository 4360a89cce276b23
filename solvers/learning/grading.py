"""Holds a learner's greedy policy against the exact optimum."""

from typing import NamedTuple

import numpy as np

from solvers.analysis import evaluate_starts
from solvers.mdp import Floats, Ints, Policy, mean_value
from solvers.problem import Problem


class Grade(NamedTuple):
    value: float  # exact, and the mean over the starts, like the next
    optimum: float
    starts: Floats  # the value of each
    optimal_starts: int


class Sample(NamedTuple):
    """A grade at one moment of a run."""

    tick: int
    episode: int  # those begun, so the one in progress counts
    grade: Grade


def grade(problem: Problem, policy: Policy) -> Grade:
    starts, best = evaluate_starts(problem.model, policy), problem.optimum.values[problem.model.starts]
    optimal = np.isclose(starts, best, rtol=1e-7, atol=1e-8, equal_nan=True)
    return Grade(mean_value(starts), mean_value(best), starts, int(optimal.sum()))


def wrong_states(problem: Problem, policy: Policy) -> Ints:
    """The states in which the policy may take an action that is not among the best."""
    wrong = (policy > 0) & ~problem.optimum.best
    return np.flatnonzero(np.logical_or.reduceat(wrong, problem.model.first_pair[:-1]))
