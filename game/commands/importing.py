"""Keeps the garbage collector from slowing a command's imports and its exit."""

import atexit
import gc
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def not_collecting() -> Iterator[None]:
    """Importing makes many objects and no garbage, so looking for garbage meanwhile is time lost."""
    gc.disable()
    try:
        yield
    finally:
        gc.enable()


def collect_seldom() -> None:
    """For a command, which has no frames to keep even, and may yet import numba.

    Nor is the heap searched as Python exits, which with numba loaded takes a fifth of a second.
    """
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)
