"""The two steps that finish what sweeps cannot, mostly at γ = 1. Each takes one tick, and ends a sweep.

No number of sweeps reaches ±∞, so a search of the model's graph finds those states first. And a cycle that
pays nothing keeps whatever value it is given, so settled values prove nothing. The planner then evaluates its
own policy exactly, and has converged only if no action improves on that policy and its values agree with it.
"""

from typing import NamedTuple

import numpy as np

from solvers.exact import action_values
from solvers.exact.certificate import DIGITS
from solvers.exact.greedy import largest_value
from solvers.exact.improvement import improvements
from solvers.exact.reachability import Reachability
from solvers.mdp import NOWHERE, Flags, Floats, Ints, Model, max_by_state
from solvers.planning.state import CONVERGED, NOT_CONVERGED, PlannerState
from solvers.rounding import LAST_BIT

MOST_EVALUATIONS = 200


class Evaluation(NamedTuple):
    values: Floats  # of the planner's own policy, in the states whose values are finite
    is_final: bool  # whether they are the values that the planner is after


def assign_infinities(planner: PlannerState) -> None:
    endless = planner.infinities != 0
    planner.values[endless] = planner.old[endless] = planner.infinities[endless]


def evaluate_greedy_policy(model: Model, planner: PlannerState) -> Evaluation:
    """Make `evaluated_policy` greedy for the values, evaluate it, and test whether it can be improved."""
    graph, finite = Reachability(model), planner.infinities == 0
    zero_cycles = graph.staying(~model.terminal & (model.gamma == 1), model.reward == 0)
    may_stop = finite & graph.states_with(zero_cycles)
    q = np.nan_to_num(action_values(model, planner.values), nan=-np.inf, posinf=-np.inf, neginf=-np.inf)
    choices = _greedy_and_ending(graph, q, planner.evaluated_policy, finite, may_stop)
    policies = improvements(graph, choices, finite, may_stop, DIGITS * largest_value(planner.values))
    values = next(policies).values
    planner.evaluated_policy[:] = np.where(choices == NOWHERE, graph.first_of(zero_cycles), choices)
    return Evaluation(values, is_final=next(policies, None) is None)


def _greedy_and_ending(graph: Reachability, q: Floats, before: Ints, finite: Flags, may_stop: Flags) -> Ints:
    """A pair for each finite state, or NOWHERE to stay on a cycle that pays nothing.

    The choices made `before` are kept where they tie. At γ = 1 the smallest error can make an endless loop
    look best, so the states that would never end take the least worse action that does.
    """
    model = graph.model
    top, size = max_by_state(model, q), largest_value(q) or 1.0
    with np.errstate(invalid="ignore"):
        loss = np.where(q > -np.inf, np.repeat(top, np.diff(model.first_pair)) - q, np.inf)
    kept = np.zeros(len(q), np.bool_)
    kept[before[before != NOWHERE]] = True
    kept &= loss <= 2 * LAST_BIT * np.abs(q)
    if model.gamma < 1:
        return np.where(graph.states_with(kept), before, graph.first_of(loss == 0))
    choices = np.where(model.terminal, graph.first_of(graph.every_pair()), NOWHERE)
    ends = model.terminal.copy()
    for slack in (0.0, *size * np.logspace(-15, 1, 17)):
        ends |= may_stop & (top <= slack)
        for usable in (kept, kept | (loss <= slack)):
            reached = graph.toward(ends, usable, avoiding=~finite)
            choices, ends = np.where(ends, choices, reached.pair), reached.reaches
        if ends[finite].all():
            break
    return choices


def judge_evaluation(planner: PlannerState, evaluation: Evaluation) -> None:
    """End the run if the sweeps' values are proved. Otherwise they go on from the policy's values."""
    progress, finite = planner.progress[0], planner.infinities == 0
    exact = evaluation.values[finite]
    error, floor = np.abs(planner.values[finite] - exact).max(initial=0), DIGITS * largest_value(exact)
    progress["exact_evaluations"] += 1
    if evaluation.is_final and error <= max(progress["tolerance"], floor):
        progress["bound"], progress["ending"] = error + floor, CONVERGED
    elif (exact <= planner.lower_bound[finite]).all() or progress["exact_evaluations"] == MOST_EVALUATIONS:
        progress["ending"] = NOT_CONVERGED
    else:
        planner.lower_bound[finite] = np.maximum(planner.lower_bound[finite], exact)
        planner.values[finite] = exact
        progress["replacements"] += 1
        progress["largest_change"], progress["bound"] = error, progress["bound"] + error
        progress["least_change"], progress["unproved_sweeps"] = np.inf, 0
    planner.clock["done"] = progress["ending"] != 0
