"""The optimal values and a policy that attains them, by the fastest exact route."""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from solvers.analysis.certificate import LONG, certify
from solvers.analysis.evaluation import evaluate
from solvers.analysis.fates import Fates, find_fates, why_not_finite
from solvers.analysis.greedy import best_pairs, greedy_choices
from solvers.analysis.improvement import improve, never_ending
from solvers.analysis.lookahead import action_values
from solvers.analysis.mixing import level_out
from solvers.analysis.ordering import mixes_quickly
from solvers.analysis.routes import Routes, likeliest_down
from solvers.analysis.sweeping import Sweeper, wandering_value
from solvers.mdp import NOWHERE, Flags, Floats, Ints, Model, Policy, policy_of_choices, state_count

SMALL = 1500
"""Up to this many outcomes, policy iteration is as quick as anything, and exact to the last digits."""


class Solution(NamedTuple):
    values: Floats  # by state; at γ = 1 some may be ±∞, or NaN for ∞ − ∞
    action_values: Floats  # by pair
    best: Flags  # by pair: every action that ties for best
    policy: Policy  # deterministic, and attains the values
    notes: tuple[str, ...]  # why some values are not numbers


class _Answer(NamedTuple):
    """The solution among the states whose values are numbers."""

    values: Floats
    q: Floats
    best: Flags
    choices: Ints


def solve_exactly(model: Model, tolerance: float = 1e-9) -> Solution:
    """Every value is within `tolerance` of the truth, or within 10⁻¹¹ of the largest if that is more."""
    routes = Routes(model)
    fates = find_fates(routes)
    finite = fates.values == 0
    values, q, best, choices = _solve_finite(routes, fates, finite, tolerance)
    notes: tuple[str, ...] = ()
    if not finite.all():
        values = np.where(finite, values, fates.values)
        q = action_values(model, values)
        best = np.where(routes.pairs_in(finite), best, best_pairs(model, q))
        choices = np.where(finite, choices, fates.choices)
        choices = np.where(fates.values == -np.inf, greedy_choices(routes, q), choices)
        notes = tuple(why_not_finite(model, values).values())
    return Solution(values, q, best, policy_of_choices(model, choices), notes)


def _solve_finite(routes: Routes, fates: Fates, finite: Flags, tolerance: float) -> _Answer:
    """Sweep if the result can be proved close enough. Otherwise finish by policy iteration."""
    model = routes.model
    choices = fates.choices
    for values, rank in _estimates(routes, finite, tolerance) if len(model.successor) > SMALL else ():
        q = action_values(model, values)
        if certificate := certify(model, values, q, tolerance):
            best = best_pairs(model, q, 2 * certificate.error)
            return _Answer(values, q, best, likeliest_down(model, best & certificate.good, rank))
        choices = likeliest_down(model, best_pairs(model, q), rank)
    if model.gamma == 1:
        choices = np.where(never_ending(routes, choices), fates.choices, choices)
    found = improve(routes, choices, finite, finite & routes.states_with(fates.resting))

    q = action_values(model, found.values)
    proven = np.where(found.choices == NOWHERE, routes.first_of(fates.resting), found.choices)
    choices = greedy_choices(routes, q)
    if (choices != proven)[finite].any():
        # Ties are told only up to rounding, and a very long episode can add that up.
        attained = evaluate(model, policy_of_choices(model, choices))
        if not np.allclose(attained[finite], found.values[finite], rtol=1e-14, atol=tolerance):
            choices = proven
    best = best_pairs(model, q)
    best[choices[finite]] = True
    return _Answer(found.values, q, best, choices)


def _estimates(routes: Routes, finite: Flags, tolerance: float) -> Iterator[tuple[Floats, Ints]]:
    """Better and better values, each with a ranking of the states from the end of the episode outward."""
    model = routes.model
    steps = 1 / (1 - model.gamma) if model.gamma < 1 else math.inf
    change = tolerance / (steps if steps <= LONG else 20 * math.sqrt(state_count(model)))
    if finite.all() and mixes_quickly(model):
        yield level_out(model, change), (~model.terminal).astype(np.uint32)
    sweeper = Sweeper(routes, finite, wandering_value(model))
    for tightening in (6, 100, 10_000):
        settled = sweeper.settle(change / tightening)
        yield sweeper.values(), sweeper.rank
        if not settled:
            return
