"""Proves that values are close to V*, however they were found.

If no backup would change a value by more than ρ, each step of an episode adds at most ρ of error, so the
values are within ρ·H of V*, where H bounds the expected (discounted) number of steps.
"""

import math
from typing import NamedTuple

import numpy as np

from solvers.jit import kernel
from solvers.mdp import NOWHERE, Flags, Floats, Model
from solvers.operators import terminal_value
from solvers.rounding import LAST_BIT, ROUNDING

DIGITS = 1e-11
"""No tolerance is tighter than this share of the values: floating point could not prove it."""

LONG = 2000
"""Past this many steps, the discount is a poor bound on the length of an episode."""

LOOSEST = 1.0
"""The largest error that can be proved from the cost of a step."""


class Certificate(NamedTuple):
    residual: float  # ρ
    error: float  # a bound on the distance from V*
    good: Flags  # by pair: the very best; any policy made of these attains the values, within the tolerance


@kernel
def longest_episode(model: Model, cost: float, prize: float, lowest: float) -> float:
    """H, for values of which `lowest` is the least. It is ∞ if nothing bounds the length of an episode.

    `cost` and `prize` are those of `cost_and_prize`. H holds only where ρ·H is at most LOOSEST.
    """
    horizon = 1 / (1 - model.gamma) if model.gamma < 1 else math.inf
    if cost > 0:
        # If every step costs something, a long episode cannot be worth even `lowest`. Half the cost is
        # left for ρ, which stays below that because the error is at most LOOSEST.
        horizon = min(horizon, 2 * (max(prize, 0.0) - lowest + LOOSEST) / cost + 2)
    return horizon * (1 if model.restart == NOWHERE else 2)  # a restart may follow each step


def certify(model: Model, values: Floats, q: Floats, tolerance: float) -> Certificate | None:
    """None unless the finite values are provably within tolerance. The others must be −∞."""
    cost, prize = cost_and_prize(model) if (1 - model.gamma) * LONG < 1 else (0.0, 0.0)
    lowest = float(values.min(initial=0, where=values > -np.inf)) if cost > 0 else 0.0
    horizon = longest_episode(model, cost, prize, lowest)
    if horizon == math.inf:
        return None
    good = np.empty(len(q), np.bool_)
    allowed, share = min(tolerance, LOOSEST) / horizon, min(ROUNDING, DIGITS / horizon)
    residual = _check(model, values, q, allowed, share, good)
    return Certificate(residual, residual * horizon, good) if residual < math.inf else None


@kernel
def cost_and_prize(model: Model) -> tuple[float, float]:
    """The least that a step costs if it does not end the episode, and the most it earns if it does."""
    cost, prize = math.inf, -math.inf
    for state in range(len(model.terminal)):
        if not model.terminal[state] and state != model.restart:
            first, end = model.first_pair[state], model.first_pair[state + 1]
            for outcome in range(model.first_outcome[first], model.first_outcome[end]):
                successor = model.successor[outcome]
                if model.terminal[successor]:
                    prize = max(prize, model.payoff[outcome] + model.gamma * terminal_value(model, successor))
                else:
                    cost = min(cost, -model.payoff[outcome])
    return cost, prize


@kernel
def _check(model: Model, values: Floats, q: Floats, allowed: float, share: float, good: Flags) -> float:
    """The largest residual, or ∞ if one is more than both `allowed` and that `share` of its value."""
    largest = 0.0
    for state, value in enumerate(values):
        margin, top = max(allowed, share * abs(value)), -math.inf
        for pair in range(model.first_pair[state], model.first_pair[state + 1]):
            top = max(top, q[pair])
        for pair in range(model.first_pair[state], model.first_pair[state + 1]):
            good[pair] = q[pair] >= max(value - margin, top - ROUNDING * abs(top))
        if value != -math.inf:
            if not abs(top - value) + LAST_BIT * abs(value) <= margin:
                return math.inf
            largest = max(largest, abs(top - value))
    return largest
