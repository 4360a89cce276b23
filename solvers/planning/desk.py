"""What every planner keeps, and the steps that they all take: backing up a state and walking a sweep."""

import math
from typing import NamedTuple

import numpy as np

from solvers.jit import kernel
from solvers.mdp import Flags, Floats, Model
from solvers.operators import ONE, action_value, expected_value, signed
from solvers.runs.clock import Limit, Records

BACKING_UP, EVALUATING, IMPROVING, POINTING = range(4)  # stages
WITHIN_TOLERANCE, OUT_OF_PRECISION, STALLED, OUT_OF_SWEEPS = range(1, 5)  # endings

TIE = 1e-11  # action values that differ by less than this share of their size count as equal

PROGRESS = np.dtype(
    [
        ("stage", np.int64),  # of the next tick
        ("cursor", np.int64),  # how far this sweep has come
        ("largest_change", np.float64),  # in this sweep
        ("flips", np.int64),  # states whose best action changed in this sweep
        ("bound", np.float64),  # no value is further than this from its limit
        ("ending", np.int64),
        # The last tick.
        ("state", np.int64),
        ("pair", np.int64),
        ("last_stage", np.int64),
        # The last sweep.
        ("last_change", np.float64),
        ("last_flips", np.int64),
        # The last sweep in which each of these happened.
        ("policy_changed", np.int64),
        ("values_changed", np.int64),
        # Whether sweeping still gets anywhere.
        ("least_change", np.float64),
        ("least_error", np.float64),
        ("idle", np.int64),
        # Fixed for a run.
        ("tolerance", np.float64),
        ("noise", np.float64),  # a change that rounding alone can keep up
        ("most_sweeps", np.int64),
        ("contracts", np.bool_),  # whether γ is far enough below 1 to bound the error
        ("watched", np.bool_),  # whether `reference` holds the exact answer
    ],
    align=True,
)


class Desk(NamedTuple):
    clock: Records
    log: Records
    progress: Records
    values: Floats
    old: Floats  # what each value was before its last backup, or before this sweep
    q: Floats  # by pair, as last worked out
    # The rest is kept only in a watched run.
    reference: Floats
    change: Floats  # by state: what its last backup did
    best: Flags  # by pair: the arrows
    flipped: Flags  # by state: whether its last backup took an arrow away


@kernel
def best_value(model: Model, desk: Desk, values: Floats, state: int) -> float:
    """max over a of Q(s, a), looking one step ahead to `values`."""
    best = -math.inf
    for pair in range(model.first_pair[state], model.first_pair[state + 1]):
        desk.q[pair] = q = action_value(model, values, state, pair)
        best = q if q > best else best
    return best


@kernel
def back_up_states(model: Model, desk: Desk, source: Floats, first: int, end: int, in_place: bool) -> float:
    """V(s) ← max over a of R + γ Σ P·source(s′), for each state in turn. Returns the largest change.

    Pairs and outcomes lie in the order of their states, so it walks along them without looking them up.
    """
    pair = np.uint64(model.first_pair[first])
    outcome = np.uint64(model.first_outcome[pair])
    change = 0.0
    for state in range(np.uint64(first), np.uint64(end)):
        best, end_of_state = -math.inf, model.first_pair[state + ONE]
        while pair < end_of_state:
            end_of_pair = np.uint64(model.first_outcome[pair + ONE])
            q = model.reward[pair] + model.gamma * expected_value(model, source, outcome, end_of_pair)
            desk.q[pair] = q
            best = q if q > best else best
            pair, outcome = pair + ONE, end_of_pair
        if in_place:
            desk.old[state] = desk.values[state]
        change = max(change, write(desk, state, best))
    return change


@kernel
def write(desk: Desk, state: int, value: float) -> float:
    """V(s) ← value. Returns the size of the change. A value known to be infinite stays as it is."""
    old = desk.values[state]
    if not abs(old) < math.inf:
        return 0.0
    desk.values[state] = value
    return float(abs(value - old))


@kernel
def mark_best(model: Model, desk: Desk, state: int, top: float) -> bool:
    """Put a state's arrows on the actions worth `top`. Returns whether it lost one: a change of policy."""
    enough = top * (1 - TIE if top > 0 else 1 + TIE)
    flipped = False
    for pair in range(model.first_pair[state], model.first_pair[state + 1]):
        best = not desk.q[pair] < enough
        flipped |= desk.best[pair] > best
        desk.best[pair] = best
    desk.flipped[state] = flipped
    return flipped


@kernel
def real_states(model: Model) -> int:
    """How many states a sweep visits: all but the restart state, which is last."""
    return len(model.terminal) - (model.restart >= 0)


@kernel
def stretch(desk: Desk, limit: Limit, length: int) -> tuple[int, int]:
    """The part of a sweep of `length` ticks that the limit allows now: its first index and its end."""
    cursor = desk.progress[0].cursor
    end = cursor + min(length - cursor, limit.tick - desk.clock[0].tick)
    # Passing through uint32 tells the compiler that no index is negative.
    return signed(np.uint32(cursor)), signed(np.uint32(end))  # type: ignore[arg-type]


@kernel
def pass_through(model: Model, desk: Desk, first: int, end: int, change: float) -> bool:
    """Count the backups of the states from `first` to `end`. Returns whether the sweep is complete."""
    progress = desk.progress[0]
    if progress.watched:
        for state in range(first, end):
            desk.change[state] = desk.values[state] - desk.old[state]
    if progress.watched and progress.stage == BACKING_UP:
        flips = 0
        for state in range(first, end):
            flips += mark_best(model, desk, state, desk.values[state])
        progress.flips += flips
    count_ticks(desk, end - first, end - 1, change)
    if end == real_states(model):
        refresh_restart(model, desk)
    return end == real_states(model)


@kernel
def count_ticks(desk: Desk, ticks: int, last_state: int, change: float) -> None:
    progress = desk.progress[0]
    desk.clock[0].tick += ticks
    progress.cursor += ticks
    progress.state, progress.last_stage = last_state, progress.stage
    progress.largest_change = max(progress.largest_change, change)


@kernel
def keep_old_values(desk: Desk) -> None:
    """At the start of a sweep with two arrays: V_old ← V."""
    if desk.progress[0].cursor == 0:
        for state in range(len(desk.values)):
            desk.old[state] = desk.values[state]


@kernel
def refresh_restart(model: Model, desk: Desk) -> None:
    """A crash is worth the mean of the starts. That takes no time, so it belongs to the same sweep."""
    if model.restart >= 0:
        write(desk, model.restart, best_value(model, desk, desk.values, model.restart))
