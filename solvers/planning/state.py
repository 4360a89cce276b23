"""The arrays and counters that every planner keeps."""

from typing import NamedTuple

import numpy as np

from solvers.mdp import Flags, Floats, Ints
from solvers.runs.clock import Records

# What a tick does. The last two work on the whole model at once: see `exact_steps.py`.
BACKING_UP, EVALUATING, IMPROVING, POINTING, SEARCHING, EVALUATING_EXACTLY = range(6)

# How a run ended.
CONVERGED, OUT_OF_SWEEPS, NOT_CONVERGED = range(1, 4)

PROGRESS = np.dtype(
    [
        ("stage", np.int64),  # of the next tick
        ("exact_step", np.int64),  # SEARCHING or EVALUATING_EXACTLY if that comes first, else NOWHERE
        ("cursor", np.int64),  # how far this sweep has come
        ("largest_change", np.float64),  # Δ, in this sweep
        ("policy_changes", np.int64),  # states that lost an action in this sweep
        ("bound", np.float64),  # no value is further than this from its limit
        ("ending", np.int64),
        # The last tick. Each is NOWHERE if it does not apply.
        ("state", np.int64),
        ("pair", np.int64),
        ("last_stage", np.int64),
        # The last sweep.
        ("last_change", np.float64),
        ("last_policy_changes", np.int64),
        # The last sweep in which each of these happened.
        ("policy_changed", np.int64),
        ("values_changed", np.int64),
        # Whether sweeping still gets anywhere.
        ("least_change", np.float64),
        ("idle_sweeps", np.int64),  # since the change was last the least so far
        ("unproved_sweeps", np.int64),  # since the start, or the last exact evaluation
        ("exact_evaluations", np.int64),
        ("replacements", np.int64),  # exact evaluations whose values replaced those of the sweeps
        # Fixed for a run.
        ("tolerance", np.float64),
        ("noise", np.float64),  # a change that rounding alone can keep up
        ("step_cost", np.float64),  # this and the next: see `cost_and_prize`
        ("prize", np.float64),
        ("most_sweeps", np.int64),
        ("contracts", np.bool_),  # whether γ is far enough below 1 to bound the error
        ("keeps_policy", np.bool_),  # whether it has a policy apart from the greedy one
        ("keeps_q", np.bool_),  # whether it has a table of Q, and records the greedy actions of that
    ],
    align=True,
)


class PlannerState(NamedTuple):
    clock: Records
    log: Records
    progress: Records
    values: Floats
    old: Floats  # what each value was before its last backup, or before this sweep
    policy_changed: Flags  # by state: whether it has just lost an action
    # For the exact steps.
    infinities: Floats  # by state: ±∞ or NaN where the search of the graph finds that, else 0
    evaluated_policy: Ints  # by state: its pair in the last exact evaluation, or NOWHERE
    lower_bound: Floats  # by state: the most that any exact evaluation has found
    # For display only, and empty without `PlannerSettings.reference`: see `recording.py`.
    reference: Floats  # by state: the values against which the true error is logged
    change: Floats  # by state: what its last backup did
    lookahead: Floats  # this and the next are by pair, at the end of the last sweep
    greedy: Flags
    greedy_before: Flags  # a sweep earlier
