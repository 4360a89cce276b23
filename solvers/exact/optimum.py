"""The optimal values and a policy that attains them, by the fastest exact method."""

import math
from collections import deque
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from solvers.exact.certificate import DIGITS, LONG, certify
from solvers.exact.evaluation import evaluate
from solvers.exact.greedy import TIE, best_pairs, greedy_choices, largest_value
from solvers.exact.improvement import improve, never_ending
from solvers.exact.lookahead import action_values
from solvers.exact.mixing import sweep_and_shift
from solvers.exact.ordering import mixes_quickly
from solvers.exact.reachability import Reachability, likeliest_to_descend
from solvers.exact.sweeping import Sweeper, initial_guess, typical_reward
from solvers.exact.value_classes import ValueClasses, classify_values, why_not_finite
from solvers.mdp import NOWHERE, Flags, Floats, Ints, Model, Policy, policy_of_choices, state_count
from solvers.rounding import ROUNDING

SMALL = 1500
"""Up to this many outcomes, policy iteration is as quick as anything, and exact to the last digits."""


class Solution(NamedTuple):
    values: Floats  # by state; at γ = 1 some may be ±∞, or NaN for ∞ − ∞
    action_values: Floats  # by pair
    best: Flags  # by pair: every action that ties for best
    policy: Policy  # deterministic, and attains the values
    notes: tuple[str, ...]  # why some values are not numbers


class _Finite(NamedTuple):
    """The solution among the states whose values are numbers."""

    values: Floats
    q: Floats
    best: Flags
    choices: Ints


def solve_exactly(model: Model, tolerance: float = 1e-9) -> Solution:
    """Every value is within `tolerance` of the truth, or within 10⁻¹¹ of the largest if that is more.

    Whatever the tolerance, actions tie only if they agree within 10⁻¹⁰ of the largest value.
    """
    return deque(solve_in_stages(model, tolerance, ties_at_once=True), maxlen=1).pop()


def solve_in_stages(model: Model, tolerance: float, *, ties_at_once: bool = False) -> Iterator[Solution]:
    """Solutions whose values are all within the tolerance. Only the last is sure to list no false ties.

    Telling ties takes more sweeps than a usual tolerance does, and the first solution does not wait for them.
    """
    graph = Reachability(model)
    classes = classify_values(graph)
    for solved in _solve_finite(graph, classes, tolerance, ties_at_once):
        yield _with_infinities(graph, classes, solved)


def break_ties(model: Model, values: Floats, error: float) -> Solution:
    """The best actions, for a planner whose `values` are within `error` of the optimal ones.

    Where that error leaves a doubt, the greedy policy is evaluated exactly, and improved until none is left.
    """
    graph, q, size = Reachability(model), action_values(model, values), largest_value(values)
    classes = classify_values(graph)
    best = best_pairs(model, q, 2 * error)
    if error == 0 or not _has_ties(model, best):
        finite = _Finite(values, q, best, greedy_choices(graph, q, 2 * error))
    else:
        # A small model is evaluated to the last digits, and a large one may not be.
        slack = TIE * size if len(model.successor) > SMALL else 0.0
        finite = _by_policy_iteration(graph, classes, greedy_choices(graph, q), DIGITS * size, slack)
    return _with_infinities(graph, classes, finite)


def _has_ties(model: Model, best: Flags) -> bool:
    return bool(np.count_nonzero(best) > state_count(model))


def _with_infinities(graph: Reachability, classes: ValueClasses, solved: _Finite) -> Solution:
    model, finite = graph.model, classes.values == 0
    values, q, best, choices = solved
    notes: tuple[str, ...] = ()
    if not finite.all():
        values = np.where(finite, values, classes.values)
        q = action_values(model, values)
        choices = np.where(finite, choices, classes.choices)
        lost = classes.values == -np.inf
        choices = np.where(lost, greedy_choices(graph, q), choices)
        # Every move toward +∞ has the same Q, but only some of them really collect it.
        best = np.where(graph.pairs_in(finite), best, graph.pairs_in(lost))
        best[choices] = True
        notes = tuple(why_not_finite(model, values).values())
    return Solution(values, q, best, policy_of_choices(model, choices), notes)


def _solve_finite(
    graph: Reachability, classes: ValueClasses, tolerance: float, ties_at_once: bool
) -> Iterator[_Finite]:
    """Sweep while the result can be proved close enough. Otherwise finish by policy iteration."""
    model, choices = graph.model, classes.choices
    large = len(model.successor) > SMALL
    for values, rank in _estimates(graph, classes.values == 0, tolerance, ties_at_once) if large else ():
        q = action_values(model, values)
        if proof := certify(model, values, q, tolerance):
            size = largest_value(values)
            sharp = 2 * proof.error <= TIE * size or proof.residual <= ROUNDING * size
            best = best_pairs(model, q, min(2 * proof.error, TIE * size) if sharp else 2 * proof.error)
            choices = likeliest_to_descend(model, best & proof.good, rank)
            yield _Finite(values, q, best, choices)
            if sharp or not _has_ties(model, best):
                return
        else:
            choices = likeliest_to_descend(model, best_pairs(model, q), rank)
    yield _by_policy_iteration(graph, classes, choices, tolerance)


def _by_policy_iteration(
    graph: Reachability, classes: ValueClasses, choices: Ints, tolerance: float, slack: float = 0.0
) -> _Finite:
    """Improve `choices` until they are optimal. Actions within `slack` of the best tie with it."""
    model, finite = graph.model, classes.values == 0
    if model.gamma == 1:
        choices = np.where(never_ending(graph, choices) | ~finite, classes.choices, choices)
    found = improve(graph, choices, finite, finite & graph.states_with(classes.zero_cycles), slack / 5)

    q = action_values(model, found.values)
    proven = np.where(found.choices == NOWHERE, graph.first_of(classes.zero_cycles), found.choices)
    choices = greedy_choices(graph, q)
    if (choices != proven)[finite].any():
        # Ties are told only up to rounding, and a very long episode can add that up.
        attained = evaluate(model, policy_of_choices(model, choices))
        if not np.allclose(attained[finite], found.values[finite], rtol=1e-14, atol=tolerance):
            choices = proven
    best = best_pairs(model, q, slack)
    best[choices[finite]] = True
    return _Finite(found.values, q, best, choices)


def _estimates(
    graph: Reachability, finite: Flags, tolerance: float, ties_at_once: bool
) -> Iterator[tuple[Floats, Ints]]:
    """Better and better values, each with a ranking of the states from the end of the episode outward."""
    model = graph.model
    steps = 1 / (1 - model.gamma) if model.gamma < 1 else math.inf
    steps = steps if steps <= LONG else 20 * math.sqrt(state_count(model))
    if finite.all() and mixes_quickly(model):
        rank = (~model.terminal).astype(np.uint32)
        values, settled = sweep_and_shift(model, tolerance / steps)
        yield values, rank
        if settled:
            yield sweep_and_shift(model, min(tolerance, TIE / 2 * largest_value(values)) / steps)[0], rank
    for_ties = min(tolerance / 6, TIE / 4 * _typical_size(model, steps))
    errors = {for_ties if ties_at_once else tolerance / 6, for_ties, for_ties / 16, for_ties / 1600}
    sweeper = Sweeper(graph, finite, initial_guess(model))
    for error in sorted(errors, reverse=True):
        settled = sweeper.settle(error / steps)
        yield sweeper.values(), sweeper.rank
        if not settled:
            return


def _typical_size(model: Model, steps: float) -> float:
    """A guess at the largest value: the best reward, or a typical one over an episode of some length."""
    return max(float(model.reward.max()), abs(typical_reward(model)) * min(steps, 20)) or 1.0
