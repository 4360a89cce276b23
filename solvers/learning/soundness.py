"""Whether a learner's memory, read from a file, is safe to run. Kernels themselves check no bounds."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from solvers.clock import NEVER, NO_ACTION
from solvers.learning.mind import CUT, STEERED, WAITING
from solvers.learning.off_policy_mc import DROPPED
from solvers.mdp import NOWHERE, pair_states, pairs_of, state_count
from solvers.run import Run


def first_unsound(run: Run) -> str | None:
    """The name of the first table that holds what no run could have put there."""
    for name, array in run.memory._asdict().items():
        fields = [array[field] for field in array.dtype.names or ()] or [array]
        # A table of whole numbers may hold indices, so it must have a check.
        holds_indices = any(field.dtype.kind != "f" for field in fields)
        if not all(np.isfinite(field).all() for field in fields) or (
            holds_indices and not _CHECKS[name](run)
        ):
            return str(name)
    return None


def _within(numbers: NDArray[Any], low: int, end: int) -> bool:
    return bool(((low <= numbers) & (numbers < end)).all())


def _in_model(run: Run, records: NDArray[Any], low: int = 0) -> bool:
    """Whether the fields that name states, pairs and outcomes name some that exist."""
    model = run.problem.model
    states = state_count(model)
    ends = {"state": states, "next": states, "pair": len(model.action), "outcome": len(model.successor)}
    return all(_within(records[name], low, ends[name]) for name in records.dtype.names or () if name in ends)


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
    return (
        _in_model(run, trail) and _within(trail["why"], 0, STEERED + 1) and _within(trail["end"], 0, CUT + 1)
    )


def _episode(run: Run) -> bool:
    agent = run.memory.agent[0]
    moves = run.memory.episode[: agent["kept"]]
    return bool(agent["kept"] <= agent["steps"] and _in_model(run, moves) and (moves["chance"] > 0).all())


def _target(run: Run) -> bool:
    first_pair, target = run.problem.model.first_pair, run.memory.target
    return bool(((first_pair[:-1] <= target) & (target < first_pair[1:])).all())


def _walk(run: Run) -> bool:
    moves, used, stop, greedy = run.memory.walk[0].tolist()
    return bool(0 <= used <= moves and 0 <= stop <= DROPPED and 0 <= greedy < len(run.memory.q))


def _traces(run: Run) -> bool:
    """The list has room only for traces that are distinct, of this episode, and fading as they should."""
    agent, traces = run.memory.agent[0], run.memory.traces
    kept = traces[: agent["kept"]]
    decay = run.problem.model.gamma * run.settings.trace_decay
    return bool(
        agent["kept"] <= min(len(traces), agent["steps"] or len(traces))
        and _in_model(run, kept)
        and len(np.unique(kept["pair"])) == len(kept)
        and (kept["strength"][::-1] <= decay ** np.arange(len(kept)) * (1 + 1e-9)).all()
    )


def _visited(run: Run) -> bool:
    """Dyna-Q's list is exactly the states in which it has tried something."""
    tried = np.unique(pair_states(run.problem.model)[run.memory.seen_next != NOWHERE])
    kept = run.memory.agent["kept"][0]
    return bool(kept == len(tried)) and np.array_equal(np.sort(run.memory.visited[:kept]), tried)


def _indexes_nothing(run: Run) -> bool:
    return True


_CHECKS: dict[str, Callable[[Run], bool]] = {
    "clock": _clock,
    "log": lambda run: _within(run.memory.log["rounds"], 0, run.round + 1),
    "dice": _indexes_nothing,
    "tuning": _indexes_nothing,
    "agent": _agent,
    "trail": _trail,
    "update": lambda run: _in_model(run, run.memory.update, NOWHERE),
    "episode": _episode,
    "first_time": _indexes_nothing,
    "target": _target,
    "walk": _walk,
    "lines": lambda run: _in_model(run, run.memory.lines),
    "traces": _traces,
    "coin": _indexes_nothing,
    "seen_next": lambda run: _within(run.memory.seen_next, NOWHERE, state_count(run.problem.model)),
    "visited": _visited,
    "imagined": lambda run: _in_model(run, run.memory.imagined, NOWHERE),
}
