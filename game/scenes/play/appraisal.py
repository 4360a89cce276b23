"""The policy that the user has chosen, and what it is worth."""

from typing import NamedTuple

from game.scenes.policy_sources import OPTIMAL
from solvers.exact import evaluate, why_not_finite
from solvers.mdp import Floats, Policy
from solvers.planning.policy_spec import PolicySpec
from solvers.policies import carried, count_policies
from solvers.problem import Problem

PLANNER = "planner"  # a source that only Play has: the policy as Plan left it


class Appraisal(NamedTuple):
    problem: Problem
    choice: PolicySpec
    policy: Policy
    values: Floats
    notes: tuple[str, ...]  # why some values are not numbers
    policies: dict[int, int]  # how many there are: see `count_policies`


def appraise(problem: Problem, choice: PolicySpec, planned: tuple[Problem, Policy] | None) -> Appraisal:
    """It can take a while. `planned` is the planner's policy and the problem that it was for."""
    model, count = problem.model, count_policies(problem.model)
    if choice == PolicySpec(OPTIMAL):
        best = problem.optimum
        return Appraisal(problem, choice, best.policy, best.values, best.notes, count)
    if choice.source == PLANNER and planned is not None:
        policy = choice.laid_over(problem, carried(planned[1], planned[0], problem))
    else:
        policy = choice.policy(problem)
    values = evaluate(model, policy)
    return Appraisal(
        problem, choice, policy, values, (*why_not_finite(model, values, policy).values(),), count
    )
