"""The policy that the user has chosen, and what it is worth."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from solvers.analysis import evaluate, why_not_finite
from solvers.mdp import Floats, Policy
from solvers.planning.recipe import Recipe
from solvers.policies import Place, carried, count_policies, painted
from solvers.problem import Problem

OPTIMAL, RANDOM, UNIFORM, PLANNER = "optimal", "random", "uniform", "planner"
TITLES = {
    OPTIMAL: "The optimal policy",
    RANDOM: "A random policy",
    UNIFORM: "Any action, by chance",
    PLANNER: "The planner's policy",
}


@dataclass(frozen=True)
class Choice:
    """Says where a policy comes from, so that it can be made again in an edited world."""

    source: str = OPTIMAL  # a key of TITLES, or the name of a saved policy
    seed: int = 0  # of a random one
    arrows: Mapping[Place, str] = field(default_factory=dict)  # painted over it


class Appraisal(NamedTuple):
    problem: Problem
    choice: Choice
    policy: Policy
    values: Floats
    notes: tuple[str, ...]  # why some values are not numbers
    policies: dict[int, int]  # how many there are: see `count_policies`


def appraise(problem: Problem, choice: Choice, planned: tuple[Problem, Policy] | None) -> Appraisal:
    """It can take a while. `planned` is the planner's policy and the problem that it was for."""
    model, count = problem.model, count_policies(problem.model)
    if choice == Choice():
        best = problem.optimum
        return Appraisal(problem, choice, best.policy, best.values, best.notes, count)
    policy = painted(problem, _unpainted(problem, choice, planned), choice.arrows)
    values = evaluate(model, policy)
    return Appraisal(
        problem, choice, policy, values, (*why_not_finite(model, values, policy).values(),), count
    )


def _unpainted(problem: Problem, choice: Choice, planned: tuple[Problem, Policy] | None) -> Policy:
    if choice.source == PLANNER and planned is not None:
        return carried(planned[1], planned[0], problem)
    return Recipe(choice.source, choice.seed).policy(problem)
