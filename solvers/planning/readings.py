"""What a window reads from a run that was given `Settings.reference`."""

from typing import NamedTuple

import numpy as np

from solvers.mdp import Flags, Floats, Ints, Model, Policy
from solvers.planning.planner import Planner
from solvers.planning.state import EVALUATING


class SweepStatus(NamedTuple):
    """`policy_changes` and `change` are those of the sweep under way, or between sweeps, of the last one."""

    mid_sweep: bool
    policy_changes: int
    change: float
    policy_changed: int  # the last sweep in which it did, or 0
    values_changed: int


def sweep_status(run: Planner, *, whole_sweeps: bool = False) -> SweepStatus:
    now = run.state.progress[0]
    mid_sweep = bool(now["cursor"]) and not (whole_sweeps and run.round)
    change = now["largest_change" if mid_sweep else "last_change"]
    # Changes of a greedy policy are counted only at the end of a sweep.
    count = now["policy_changes" if mid_sweep and now["keeps_policy"] else "last_policy_changes"]
    return SweepStatus(
        mid_sweep, int(count), float(change), int(now["policy_changed"]), int(now["values_changed"])
    )


def changes(run: Planner) -> Floats:
    """How far each state's last backup moved its value."""
    return _sizes(run.state.change)


def errors(run: Planner) -> Floats:
    with np.errstate(invalid="ignore"):
        return _sizes(run.state.values - run.state.reference)


def _sizes(differences: Floats) -> Floats:
    """Absolute values, with 0 where an infinite value gave NaN."""
    return np.fmax(np.abs(differences), 0.0)


def states_with_new_policy(run: Planner) -> Ints:
    """The states whose arrows have just changed."""
    fresh = not run.done and run.state.progress["last_stage"][0] != EVALUATING
    return np.flatnonzero(run.state.policy_changed if fresh else ())


def following(model: Model, arrows: Flags | Floats) -> Policy:
    """The policy that takes each of a state's arrows in proportion to its weight."""
    totals = np.add.reduceat(arrows, model.first_pair[:-1], dtype=np.float64)
    return np.asarray(arrows / np.repeat(totals, np.diff(model.first_pair)))
