"""Time by the clock, and how many cores were at work meanwhile. The machine should be otherwise idle."""

import math
import multiprocessing
import signal
from collections.abc import Callable
from multiprocessing.connection import Connection
from time import perf_counter, process_time
from typing import Any, NamedTuple

from benchmarks.table import duration

_REPEATS = 7
_ENOUGH_SECONDS = 0.5

Work = Callable[[], Any]


class Timed(NamedTuple):
    seconds: float
    cores: float  # the CPU time of all threads, over the time by the clock
    result: Any

    def __str__(self) -> str:
        return f"{duration(self.seconds)}, {self.cores:.1f} cores"

    def scaled(self, factor: float) -> "Timed":
        return self._replace(seconds=self.seconds * factor)


def best_time(prepare: Callable[[], Work], cap: float = 0) -> Timed:
    """The best of a few runs, or of one if it is long. Preparing the work is not timed.

    With a cap, a first run that takes more seconds than that ends the process.
    """
    began, best, wall, cpu = perf_counter(), math.inf, 0.0, 0.0
    for repeat in range(_REPEATS):
        work = prepare()
        signal.setitimer(signal.ITIMER_REAL, 0 if repeat else cap)
        cpu_start, start = process_time(), perf_counter()
        result = work()
        seconds, cpu = perf_counter() - start, cpu + process_time() - cpu_start
        signal.setitimer(signal.ITIMER_REAL, 0)
        best, wall = min(best, seconds), wall + seconds
        if perf_counter() - began > _ENOUGH_SECONDS:
            break
    return Timed(best, cpu / wall, result)


def warm_time(work: Work) -> Timed:
    """`best_time`, after an untimed run that compiles or loads the kernels."""
    work()
    return plain_time(work)


def plain_time(work: Work) -> Timed:
    """`best_time`, for work that needs neither preparing nor compiling."""
    return best_time(lambda: work)


def capped_time(prepare: Callable[[], Work], cap: float) -> Timed | None:
    """`best_time` in a process of its own. None if it ran past the cap."""

    def child(pipe: Connection) -> None:
        pipe.send(best_time(prepare, cap))

    receiver, sender = multiprocessing.Pipe(duplex=False)
    process = multiprocessing.get_context("fork").Process(target=child, args=(sender,))
    process.start()
    sender.close()
    try:
        timed: Timed | None = receiver.recv()
    except EOFError:
        timed = None
    process.join()
    if timed is None and process.exitcode != -signal.SIGALRM:
        raise RuntimeError(f"A peer ended with status {process.exitcode}.")
    return timed
