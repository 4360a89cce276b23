"""The optimal values and a policy that attains them, by the fastest exact route."""

from typing import NamedTuple

import numpy as np

from solvers.analysis.evaluation import evaluate
from solvers.analysis.fates import find_fates, why_not_finite
from solvers.analysis.greedy import action_values, best_pairs, greedy_choices
from solvers.analysis.improvement import improve
from solvers.analysis.routes import Routes
from solvers.mdp import NOWHERE, Flags, Floats, Model, Policy, policy_of_choices


class Solution(NamedTuple):
    values: Floats  # by state; at γ = 1 some may be ±∞, or NaN for ∞ − ∞
    action_values: Floats  # by pair
    best: Flags  # by pair: every action that ties for best
    policy: Policy  # deterministic, and attains the values
    notes: tuple[str, ...]  # why some values are not numbers


def solve_exactly(model: Model, tolerance: float = 1e-9) -> Solution:
    """Every value is within `tolerance` of the truth, or as near as floating point can tell."""
    routes = Routes(model)
    fates = find_fates(routes)
    finite = fates.values == 0
    found = improve(routes, fates.choices, finite, finite & routes.states_with(fates.resting))
    values = np.where(finite, found.values, fates.values)
    q = action_values(model, values)
    choices = np.where(fates.values < np.inf, greedy_choices(routes, q), fates.choices)
    attained = evaluate(model, policy_of_choices(model, choices))
    if not np.allclose(attained[finite], values[finite], rtol=1e-14, atol=tolerance):
        proven = np.where(found.choices == NOWHERE, routes.first_of(fates.resting), found.choices)
        choices = np.where(finite, proven, choices)
    notes = tuple(why_not_finite(model, values).values())
    return Solution(values, q, best_pairs(model, q), policy_of_choices(model, choices), notes)
