"""From values to actions."""

import math

import numpy as np

from solvers.analysis.fates import find_fates
from solvers.analysis.routes import Routes
from solvers.jit import kernel
from solvers.mdp import NOWHERE, Flags, Floats, Ints, Model, Policy, policy_of_choices
from solvers.rounding import LAST_BIT

_NOISE = 1e-13  # of a state's best value


def best_pairs(model: Model, q: Floats, slack: float = 0.0) -> Flags:
    """The pairs within `slack` of their state's best. Rounding never hides a tie; NaN beats only −∞."""
    best = np.empty(len(q), np.bool_)
    _mark_best(model, np.ascontiguousarray(q, np.float64), float(slack), best)
    return best


def greedy_policy(model: Model, q: Floats, slack: float = 0.0) -> Policy:
    """One best action in each state. Ties break toward ending the episode."""
    routes = Routes(model)
    choices = greedy_choices(routes, q, slack)
    if model.gamma == 1 and not (q < np.inf).all():
        # Every move within a farm is worth +∞, but only some of them really collect it.
        fates = find_fates(routes)
        choices = np.where(~(fates.values < np.inf) & ~np.isfinite(q[choices]), fates.choices, choices)
    return policy_of_choices(model, choices)


def greedy_choices(routes: Routes, q: Floats, slack: float = 0.0) -> Ints:
    model = routes.model
    best = best_pairs(model, q, slack)
    choices = routes.first_of(best)
    if np.count_nonzero(best) == len(choices):
        return choices
    ending = routes.toward(model.terminal, best)
    choices = np.where(ending.pair == NOWHERE, choices, ending.pair)
    if model.gamma == 1 and not ending.reaches.all():
        # Where ending is not best, the value is collected on the way to a loop that pays nothing.
        worthless = np.abs(q) <= slack + _NOISE * np.abs(q[np.isfinite(q)]).max(initial=0)
        resting = routes.staying(~ending.reaches, best & worthless & (model.reward == 0))
        settling = routes.toward(routes.states_with(resting), best, avoiding=ending.reaches)
        settled = np.where(settling.pair == NOWHERE, routes.first_of(resting), settling.pair)
        choices = np.where(settling.reaches, settled, choices)
    return choices


@kernel
def _mark_best(model: Model, q: Floats, slack: float, best: Flags) -> None:
    largest = 0.0
    for value in q:
        if largest < abs(value) < math.inf:
            largest = abs(value)
    for state in range(len(model.terminal)):
        pairs = range(model.first_pair[state], model.first_pair[state + 1])
        top, undefined = -math.inf, False
        for pair in pairs:
            top = q[pair] if q[pair] > top else top
            undefined |= math.isnan(q[pair])
        # Where large terms cancel, a value near 0 is left with their rounding.
        enough = top - slack - _NOISE * abs(top) - LAST_BIT * largest if math.isfinite(top) else top
        for pair in pairs:
            best[pair] = math.isnan(q[pair]) if undefined and top == -math.inf else q[pair] >= enough
