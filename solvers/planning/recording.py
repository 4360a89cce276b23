"""What a run notes down for display. Nothing here affects the values, the policy or when it stops."""

import math

from solvers.exact.greedy import mark_best
from solvers.exact.lookahead import actions, look_ahead
from solvers.jit import kernel
from solvers.mdp import Floats, Model
from solvers.planning.state import PlannerState
from solvers.runs.clock import end_round

FIGURES = ("change", "error", "bound", "policy changes")


@kernel
def watched(planner: PlannerState) -> bool:
    """Whether the run was given `Settings.reference`. Only then is anything costly recorded."""
    return len(planner.reference) > 0


@kernel
def record_changes(planner: PlannerState, first: int, end: int) -> None:
    if watched(planner):
        for state in range(first, end):
            planner.change[state] = planner.values[state] - planner.old[state]


@kernel
def record_greedy(model: Model, planner: PlannerState, q: Floats) -> None:
    """Count the states in which an action that was greedy no longer is."""
    for pair in range(len(q)):
        planner.greedy_before[pair] = planner.greedy[pair]
    mark_best(model, q, 0.0, planner.greedy)
    changes = 0
    for state in range(len(planner.values)):
        lost = False
        for action in actions(model, state):
            lost |= planner.greedy_before[action] > planner.greedy[action]
        planner.policy_changed[state] = lost
        changes += lost
    planner.progress[0].policy_changes = changes


@kernel
def record_sweep(model: Model, planner: PlannerState, bound: float) -> None:
    """Count a sweep and log its FIGURES. Those that only a watched run knows are otherwise NaN."""
    clock, progress = planner.clock[0], planner.progress[0]
    if watched(planner) and not (progress.keeps_policy or progress.keeps_q):
        look_ahead(model, planner.values, planner.lookahead, 0, len(planner.values))
        record_greedy(model, planner, planner.lookahead)
    changes = float(progress.policy_changes) if watched(planner) or progress.keeps_policy else math.nan
    end_round(clock, planner.log, (progress.largest_change, _true_error(planner), bound, changes))
    if progress.policy_changes:
        progress.policy_changed = clock.round
    if progress.largest_change > 0:
        progress.values_changed = clock.round
    progress.last_change, progress.last_policy_changes = progress.largest_change, progress.policy_changes


@kernel
def _true_error(planner: PlannerState) -> float:
    largest = 0.0 if watched(planner) else math.nan
    for state in range(len(planner.reference)):
        error = abs(planner.values[state] - planner.reference[state])
        largest = error if largest < error < math.inf else largest
    return largest
