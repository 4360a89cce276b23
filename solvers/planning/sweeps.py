"""Walks a sweep in pieces, so that a planner can pause after any backup and go on from there."""

import math

import numpy as np

from solvers.jit import kernel
from solvers.mdp import NOWHERE, Model
from solvers.operators import ONE, action_value, signed
from solvers.planning.recording import record_changes
from solvers.planning.state import PlannerState
from solvers.runs.clock import Limit, running


@kernel
def sweeping(planner: PlannerState, limit: Limit) -> bool:
    """Whether the limit allows another backup, and no exact step is due before it."""
    return running(planner.clock[0], limit) and bool(planner.progress[0].exact_step == NOWHERE)


@kernel
def swept_states(model: Model) -> int:
    """How many states a sweep visits: all but the restart state, which is last."""
    return len(model.terminal) - (model.restart >= 0)


@kernel
def sweep_range(planner: PlannerState, limit: Limit, length: int) -> range:
    """The part of a sweep of `length` backups that the limit allows now."""
    cursor = planner.progress[0].cursor
    end = cursor + min(length - cursor, limit.tick - planner.clock[0].tick)
    return range(np.uint64(cursor), np.uint64(end))  # unsigned, which spares the tests for a negative index


@kernel
def actions_before(model: Model, state: int) -> range:
    """The actions of all earlier states, from which `next_actions` can set out."""
    return range(np.uint64(0), np.uint64(model.first_pair[state]))


@kernel
def next_actions(model: Model, state: int, previous: range) -> range:
    """A state's actions, which begin where the `previous` end. It is a tenth faster than looking that up."""
    return range(np.uint64(previous.stop), np.uint64(model.first_pair[np.uint64(state) + ONE]))


@kernel
def keep_old_values(planner: PlannerState) -> None:
    """At the start of a sweep with two arrays: V_old ← V."""
    if planner.progress[0].cursor == 0:
        for state in range(len(planner.values)):
            planner.old[state] = planner.values[state]


@kernel
def keep_for_display(planner: PlannerState, states: range) -> None:
    """Before backups in place: keep the values that they overwrite, so that their equations can be shown."""
    for state in states:
        planner.old[state] = planner.values[state]


@kernel
def assign(planner: PlannerState, state: int, value: float) -> float:
    """V(s) ← value. Returns the size of the change. A value known to be infinite stays as it is."""
    old = planner.values[state]
    if not abs(old) < math.inf:
        return 0.0
    planner.values[state] = value
    return float(abs(value - old))


@kernel
def count_backups(planner: PlannerState, count: int, last_state: int, delta: float) -> None:
    """Move the clock on by `count` backups, of which the largest change was `delta`."""
    progress = planner.progress[0]
    planner.clock[0].tick += count
    progress.cursor += count
    progress.state, progress.last_stage = last_state, progress.stage
    progress.largest_change = max(progress.largest_change, delta)


@kernel
def completes_sweep(model: Model, planner: PlannerState, states: range, delta: float) -> bool:
    """Count the backups of these states. Returns whether the sweep is complete."""
    first, end = signed(states.start), signed(states.stop)
    record_changes(planner, first, end)
    count_backups(planner, end - first, end - 1, delta)
    if end == swept_states(model):
        refresh_restart(model, planner)
    return end == swept_states(model)


@kernel
def refresh_restart(model: Model, planner: PlannerState) -> None:
    """A crash is worth the mean of the starts. That takes no time, so it belongs to the same sweep."""
    if model.restart >= 0:
        pair = signed(model.first_pair[model.restart])
        assign(planner, model.restart, action_value(model, planner.values, model.restart, pair))
