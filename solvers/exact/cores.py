"""Shares a pass over a large model among the cores.

Each part writes results of its own, and none is added up across parts, so no bit depends on the cores.
"""

import os
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from itertools import pairwise

from solvers.jit import compile_in_this_thread
from solvers.mdp import Model, state_count

_CORES = os.cpu_count() or 1
_LEAST_PART = 60_000  # outcomes. Less work than this does not repay waking a thread
_HELPERS = ThreadPoolExecutor(max(_CORES - 1, 1), initializer=compile_in_this_thread)


def in_parts(kernel: Callable[..., None], model: Model, *arguments: object) -> None:
    """Call `kernel(model, *arguments, first, end)` for ranges of states that cover the model."""
    parts = max(min(_CORES, len(model.successor) // _LEAST_PART), 1)
    if parts > 1:
        compile_in_this_thread()  # undoing an interpreted call would undo the other parts too
    mine, *others = pairwise(state_count(model) * part // parts for part in range(parts + 1))
    offers = [_offer(kernel, model, *arguments, *span) for span in others]
    kernel(model, *arguments, *mine)
    for offer, span in zip(offers, others, strict=True):
        if offer.cancel():  # no helper has begun it, perhaps because another solve keeps them busy
            kernel(model, *arguments, *span)
        else:
            offer.result()


def _offer(kernel: Callable[..., None], *arguments: object) -> Future[None]:
    try:
        return _HELPERS.submit(kernel, *arguments)
    except RuntimeError:  # the caller has outlived the main thread, and the helpers ended with that
        return Future()
