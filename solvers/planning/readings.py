"""What a window reads off a watched planner's run."""

from typing import NamedTuple

import numpy as np

from solvers.mdp import Flags, Floats, Ints, Model, Policy
from solvers.planning.desk import EVALUATING
from solvers.runs.run import Run


class Standing(NamedTuple):
    """`flips` and `change` are those of the sweep under way, or between sweeps, of the last one."""

    mid_sweep: bool
    flips: int
    change: float
    policy_changed: int  # the last sweep in which it did, or 0
    values_changed: int


def standing(run: Run, *, whole_sweeps: bool = False) -> Standing:
    now = run.memory.progress[0]
    mid_sweep = bool(now["cursor"]) and not (whole_sweeps and run.round)
    flips, change = ("flips", "largest_change") if mid_sweep else ("last_flips", "last_change")
    return Standing(
        mid_sweep, int(now[flips]), float(now[change]), int(now["policy_changed"]), int(now["values_changed"])
    )


def changes(run: Run) -> Floats:
    """How far each state's last backup moved its value."""
    return _sizes(run.memory.change)


def errors(run: Run) -> Floats:
    with np.errstate(invalid="ignore"):
        return _sizes(run.memory.values - run.memory.reference)


def _sizes(differences: Floats) -> Floats:
    """A value that is known to be infinite neither moves nor errs."""
    return np.fmax(np.abs(differences), 0.0)


def flipped_states(run: Run) -> Ints:
    """The states whose arrows have just changed."""
    fresh = not run.done and run.memory.progress["last_stage"][0] != EVALUATING
    return np.flatnonzero(run.memory.flipped if fresh else ())


def following(model: Model, arrows: Flags | Floats) -> Policy:
    """The policy that takes each of a state's arrows in proportion to its weight."""
    totals = np.add.reduceat(arrows, model.first_pair[:-1], dtype=np.float64)
    return np.asarray(arrows / np.repeat(totals, np.diff(model.first_pair)))
