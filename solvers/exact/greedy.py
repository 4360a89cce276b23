"""From values to actions."""

import math

import numpy as np

from solvers.exact.reachability import Reachability
from solvers.exact.value_classes import classify_values
from solvers.jit import kernel
from solvers.mdp import NOWHERE, Flags, Floats, Ints, Model, Policy, policy_of_choices
from solvers.rounding import LAST_BIT

TIE = 5e-11
"""Share of the largest value within which converged action values may count as equal.

Each is known to half of this, so actions that are reported as tied agree within 10⁻¹⁰ of the largest value.
"""

_NOISE = 1e-13  # of a state's best value


def largest_value(values: Floats) -> float:
    """The size of the largest finite value."""
    return float(np.abs(values).max(initial=0, where=np.isfinite(values)))


def best_pairs(model: Model, q: Floats, slack: float = 0.0) -> Flags:
    """The pairs within `slack` of their state's best. Rounding never hides a tie; NaN beats only −∞."""
    best = np.empty(len(q), np.bool_)
    mark_best(model, np.ascontiguousarray(q, np.float64), float(slack), best)
    return best


def greedy_policy(model: Model, q: Floats, slack: float = 0.0) -> Policy:
    """One best action in each state. Ties break toward ending the episode."""
    graph = Reachability(model)
    choices = greedy_choices(graph, q, slack)
    if model.gamma == 1 and not (q < np.inf).all():
        # Every move within a positive cycle is worth +∞, but only some of them really collect it.
        classes = classify_values(graph)
        choices = np.where(~(classes.values < np.inf) & ~np.isfinite(q[choices]), classes.choices, choices)
    return policy_of_choices(model, choices)


def greedy_choices(graph: Reachability, q: Floats, slack: float = 0.0) -> Ints:
    model = graph.model
    best = best_pairs(model, q, slack)
    choices = graph.first_of(best)
    if np.count_nonzero(best) == len(choices):
        return choices
    ending = graph.toward(model.terminal, best)
    choices = np.where(ending.pair == NOWHERE, choices, ending.pair)
    if model.gamma == 1 and not ending.reaches.all():
        # Where ending is not best, the value is collected on the way to a loop that pays nothing.
        worthless = np.abs(q) <= slack + _NOISE * largest_value(q)
        zero_cycles = graph.staying(~ending.reaches, best & worthless & (model.reward == 0))
        settling = graph.toward(graph.states_with(zero_cycles), best, avoiding=ending.reaches)
        settled = np.where(settling.pair == NOWHERE, graph.first_of(zero_cycles), settling.pair)
        choices = np.where(settling.reaches, settled, choices)
    return choices


@kernel
def mark_best(model: Model, q: Floats, slack: float, best: Flags) -> None:
    """`best_pairs`, written into `best`."""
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
