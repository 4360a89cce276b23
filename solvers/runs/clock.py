"""The counters and the log that every algorithm keeps, and the limit that stops its kernel."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from solvers.jit import kernel
from solvers.runs.units import NEVER

Record = Any
"""One element of a structured array. Kernels read and write its fields as attributes."""

Records = NDArray[Any]

NO_ACTION = -1

CLOCK = np.dtype(
    [
        ("tick", np.int64),  # backups or environment steps made
        ("round", np.int64),  # sweeps or episodes completed
        ("phase", np.int64),  # phases completed; an algorithm without phases counts its rounds
        ("done", np.bool_),
        ("steer", np.int64),  # a person's action for the next tick, or NO_ACTION; the kernel clears it
        ("log_row", np.int64),
    ],
    align=True,
)

# Each row sums a stretch of rounds: one at first, then about 1/128 of all so far, so the log never grows.
LOG = np.dtype([("rounds", np.int64), ("round", np.int64), ("tick", np.int64), ("sums", np.float64, 4)])
LOG_ROWS = 3072


class Limit(NamedTuple):
    """A kernel returns as soon as any of the clock's counters reaches its limit."""

    tick: int = NEVER
    round: int = NEVER
    phase: int = NEVER


def make_clock() -> Records:
    clock = np.zeros(1, CLOCK)
    clock["steer"] = NO_ACTION
    return clock


def make_log() -> Records:
    return np.zeros(LOG_ROWS, LOG)


@kernel
def running(clock: Record, limit: Limit) -> bool:
    return bool(
        clock.tick < limit.tick and clock.round < limit.round and clock.phase < limit.phase and not clock.done
    )


@kernel
def end_round(clock: Record, log: Records, figures: tuple[float, float, float, float]) -> None:
    """Count a sweep or an episode, after its last tick, and log its figures (`Algorithm.figures`)."""
    clock.round += 1
    row = log[clock.log_row]
    row.rounds += 1
    row.round, row.tick = clock.round, clock.tick
    for index in range(len(figures)):
        row.sums[index] += figures[index]
    if row.rounds > clock.round >> 7 and clock.log_row < len(log) - 1:
        clock.log_row += 1
