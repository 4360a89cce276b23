"""Migrates a run from format 1, which stored the arrays of version 0.1.0 just as they lay in memory."""

from ast import literal_eval
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
from numpy.lib.format import descr_to_dtype

from solvers.formats.runs.keys import Columns
from solvers.learning import LEARNERS
from solvers.learning.settings import is_deterministic, optimistic_q
from solvers.problem import Problem
from solvers.worlds.description import LARGEST_REWARD

_RENAMED_TABLES = {"dice": "rng", "trail": "recent", "weights": "total_weights", "first_time": "first_visit"}
_RENAMED_TABLES |= {"seen_next": "model.next", "seen_reward": "model.reward", "visited": "model.visited"}
_RENAMED_FIELDS = {
    "clock": {"tick": "steps", "round": "episodes", "phase": "phases"},
    "log": {"rounds": "count", "round": "episode", "tick": "step"},
    "agent": {"earned": "return", "chance": "probability", "promised": "next_pair", "kept": "listed"}
    | {"trail_start": "edited_at"},
    "update": {"ahead": "bootstrap"},
    "episode": {"chance": "probability"},
    "lines": {"chance": "probability"},
}


def settings_of(learner: str, settings: Mapping[str, Any], problem: Callable[[], Problem]) -> dict[str, Any]:
    """The settings under which a learner does today exactly what it did in version 0.1.0.

    The problem is asked for only if it is needed, since a large one takes a while to build.
    """
    migrated = {**settings, "textbook": True}
    if LEARNERS[learner].bootstraps:
        if settings.get("alpha") is None:
            migrated["alpha"] = 0.1
            migrated["final_alpha"] = (
                0.001 if settings.get("final_alpha") is None else settings["final_alpha"]
            )
        if settings.get("initial_q") is None and learner != "dyna-q":
            built = problem()
            if is_deterministic(built.model) and len(built.model.starts) == 1:
                migrated["initial_q"] = min(optimistic_q(built), LARGEST_REWARD)
    return migrated


def stored_arrays(header: Mapping[str, Any]) -> list[tuple[str, np.dtype[Any], int]]:
    """Each array's name, type and length, from text such as "1 × [('tick', '<i8')]"."""
    arrays = []
    for name, text in header["arrays"].items():
        length, _, listed = text.partition(" × ")
        fields = literal_eval(listed)
        arrays.append((name, descr_to_dtype(fields if fields[0][0] else fields[0][1]), int(length)))
    return arrays


def migrate(arrays: Columns, fresh: Columns) -> Columns:
    """Format 2's columns. Those that are new keep the values of a fresh run."""
    tables = _RENAMED_TABLES | {"visits": "state_visits" if "weights" in arrays else "update_counts"}
    found = {}
    for name, array in arrays.items():
        table = tables.get(name, name)
        for field in array.dtype.names or ():
            found[f"{table}.{_RENAMED_FIELDS.get(name, {}).get(field, field)}"] = array[field]
        found[table] = array
    if "traces" in arrays:
        found["traces.alpha"] = found["agent.alpha"].repeat(len(arrays["traces"]))
    # Format 1 did not note whether a reward had been met. Any return that is not 0 shows that one has.
    found["agent.rewarded"] = np.array([found["log.sums"][:, 0].any()])
    return {key: found.get(key, column) for key, column in fresh.items()}
