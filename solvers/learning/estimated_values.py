"""A learner's Q, with the values and the greedy policy that follow from it."""

from typing import NamedTuple

from solvers.learning.grading import wrong_states
from solvers.learning.greedy import best_values, greedy_policy
from solvers.mdp import Floats, Ints, Policy
from solvers.problem import Problem
from solvers.runs.run import Run


class EstimatedValues(NamedTuple):
    problem: Problem
    q: Floats
    values: Floats
    policy: Policy | None
    wrong: Ints | None  # the states whose greedy action is not optimal

    @classmethod
    def of(cls, run: Run, with_policy: bool = False, with_wrong: bool = False) -> "EstimatedValues":
        problem, q = run.problem, run.action_values()
        policy = greedy_policy(problem.model, q) if with_policy or with_wrong else None
        wrong = wrong_states(problem, policy) if with_wrong and policy is not None else None
        return cls(problem, q, best_values(problem.model, q), policy if with_policy else None, wrong)
