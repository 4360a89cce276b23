"""What a set of homework can be asked for. The window reads this without importing numba."""

import numpy as np

from solvers.problem import Problem
from solvers.worlds.description import Rule

KINDS = {
    "sweeps": "Values after k sweeps",
    "policy": "The greedy policy",
    "policy-iteration": "A step of policy iteration",
    "q-learning": "A Q-learning trace",
    "sarsa": "A SARSA trace",
    "monte-carlo": "Monte Carlo returns",
    "prediction": "TD(0) and Monte Carlo",
    "features": "Q-learning on features",
}
USUAL_KINDS = ("sweeps", "policy", "policy-iteration", "q-learning", "monte-carlo")

STUDENTS = Rule("Students", "How many sheets to make", low=1, high=2000, whole=True)
USUAL_STUDENTS = 30


def usual_kinds(problem: Problem) -> tuple[str, ...]:
    """Where episodes end and no state has two actions, as on the random walk, there is no control to ask."""
    only_predicts = problem.has_model and not problem.endless and np.diff(problem.model.first_pair).max() <= 1
    return ("sweeps", "prediction") if only_predicts else USUAL_KINDS
