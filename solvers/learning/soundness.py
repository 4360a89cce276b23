"""Whether a learner's memory, read from a file, is safe to run. Kernels themselves check no bounds."""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from solvers.learning.mind import CUT, STEERED, WAITING
from solvers.mdp import NOWHERE, pairs_of, state_count
from solvers.runs.clock import NO_ACTION
from solvers.runs.run import Run
from solvers.runs.units import NEVER

Checks = Mapping[str, Callable[[Run], bool]]
"""By the name of a table: whether a run could have left it as it is."""


def first_unsound(run: Run, own_checks: Checks) -> str | None:
    """The name of the first table that holds what no run could have put there."""
    checks = {**MIND_CHECKS, **own_checks}
    for name, array in run.memory._asdict().items():
        fields = [array[field] for field in array.dtype.names or ()] or [array]
        if not all(np.isfinite(field).all() for field in fields) or (
            name in checks and not checks[name](run)
        ):
            return str(name)
    return None


def within(numbers: NDArray[Any], low: int, end: int) -> bool:
    return bool(((low <= numbers) & (numbers < end)).all())


def in_model(run: Run, records: NDArray[Any], low: int = 0) -> bool:
    """Whether the fields that name states, pairs and outcomes name some that exist."""
    model = run.problem.model
    states = state_count(model)
    ends = {"state": states, "next": states, "pair": len(model.action), "outcome": len(model.successor)}
    return all(within(records[name], low, ends[name]) for name in records.dtype.names or () if name in ends)


def _clock(run: Run) -> bool:
    clock = run.memory.clock[0]
    return bool(
        0 <= clock["phase"] == clock["round"] <= clock["tick"] < NEVER
        and 0 <= clock["log_row"] < len(run.memory.log)
        and clock["steer"] == NO_ACTION
        and not clock["done"]
    )


def _agent(run: Run) -> bool:
    agent, model = run.memory.agent[0], run.problem.model
    state = int(agent["state"])
    return bool(
        0 <= state < state_count(model)
        and not model.terminal[state]
        and state != model.restart
        and 0 <= agent["steps"] < run.memory.tuning["max_steps"][0]
        and int(agent["promised"]) in (NOWHERE, WAITING, *pairs_of(model, state))
        and 0 <= agent["why"] <= STEERED
        and 0 <= agent["trail_start"] <= run.tick
        and agent["kept"] >= 0
    )


def _trail(run: Run) -> bool:
    trail = run.memory.trail
    return in_model(run, trail) and within(trail["why"], 0, STEERED + 1) and within(trail["end"], 0, CUT + 1)


def indexes_nothing(run: Run) -> bool:
    return True


MIND_CHECKS: Checks = {
    "clock": _clock,
    "log": lambda run: within(run.memory.log["rounds"], 0, run.round + 1),
    "dice": indexes_nothing,
    "tuning": indexes_nothing,
    "agent": _agent,
    "trail": _trail,
    "update": lambda run: in_model(run, run.memory.update, NOWHERE),
}
