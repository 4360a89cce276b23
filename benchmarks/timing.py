"""CPU time on one core, so that other work on the machine matters little.

It is the thread's clock: while a timer is set, Linux moves the process's clock in steps of milliseconds.
"""

import math
import multiprocessing
import signal
from collections.abc import Callable
from multiprocessing.connection import Connection
from time import thread_time
from typing import Any, NamedTuple

_REPEATS = 7
_ENOUGH_SECONDS = 0.5

Work = Callable[[], Any]


class Timed(NamedTuple):
    seconds: float
    result: Any


def best_time(prepare: Callable[[], Work], cap: float = 0) -> Timed:
    """The best of a few runs, or of one if it is long. Preparing the work is not timed.

    With a cap, a run that takes more CPU seconds than that ends the process.
    """
    began, best = thread_time(), math.inf
    for _ in range(_REPEATS):
        work = prepare()
        signal.setitimer(signal.ITIMER_PROF, cap)
        start = thread_time()
        result = work()
        best = min(best, thread_time() - start)
        signal.setitimer(signal.ITIMER_PROF, 0)
        if thread_time() - began > _ENOUGH_SECONDS:
            break
    return Timed(best, result)


def warm_time(work: Work) -> Timed:
    """Like `best_time`, for work that needs no preparing."""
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
    if timed is None and process.exitcode != -signal.SIGPROF:
        raise RuntimeError(f"A peer ended with status {process.exitcode}.")
    return timed
