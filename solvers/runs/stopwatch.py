"""Times an algorithm, leaving out what numba spends compiling its kernels or loading them from the cache."""

from importlib import import_module
from time import perf_counter
from typing import Self

from numba.core import entrypoints, event

_COMPILING = "numba:compiler_lock"


class Stopwatch:
    seconds: float

    def __enter__(self) -> Self:
        # numba would search for plug-ins, and load masked arrays, during the first call.
        entrypoints.init_all()
        import_module("numpy.ma")
        self._compiling = event.TimingListener()
        event.register(_COMPILING, self._compiling)
        self._began = perf_counter()
        return self

    def __exit__(self, *error: object) -> None:
        self.seconds = (
            perf_counter() - self._began - (self._compiling.duration if self._compiling.done else 0)
        )
        event.unregister(_COMPILING, self._compiling)
