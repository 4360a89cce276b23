"""Kernels: the engine's inner loops. Each is written once, and runs compiled by numba or as plain Python.

Both ways give the same bits. Python is hundreds of times slower, but starts at once, whereas numba takes half
a second to load a kernel and several seconds to compile one. So a kernel that is not loaded yet is tried in
Python, if its arrays are small and the thread has some of its allowance of time left. If the allowance runs
out on the way, the call is undone and made again, compiled.

With NUMBA_DISABLE_JIT=1 every kernel runs in Python, where a debugger can stop in it.
"""

import math
import os
import threading
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property, partial, update_wrapper
from importlib import import_module
from time import perf_counter, thread_time
from types import ModuleType
from typing import Any, TypeVar, cast

from solvers.jit.fingerprints import fingerprint
from solvers.jit.interpreter import arrays_in, interpret

Function = TypeVar("Function", bound=Callable[..., Any])

_CALLS_BETWEEN_CHECKS = 500  # of the clock, which is slow to read


def kernel(function: Function) -> Function:
    """Compile a function that creates and returns no arrays.

    Such a function needs no reference counting, which would otherwise cost more than a backup does.
    """
    return cast(Function, Kernel(function))


def allocating_kernel(function: Function) -> Function:
    """Compile a function that creates arrays, lists or dictionaries."""
    return cast(Function, Kernel(function, allocates=True, inlined=False))


def method(function: Function) -> Function:
    """Compile a method of a NamedTuple, so that kernels can call it.

    A kernel is compiled once for each class that it is given, with that class's methods inlined. So one
    algorithm serves a table and linear features alike, and neither pays for the other.
    """
    return kernel(function)


def stop_interpreting(loaded: object = None) -> None:
    """Compile every kernel from now on. Once numba is imported, one more kernel loads in no time."""
    interpreting.allowance = 0.0


def compile_in_this_thread() -> None:
    """For work that is known to be long, or whose purpose is to load kernels."""
    this_thread.used = math.inf


@dataclass
class Interpreting:
    """When kernels run as plain Python."""

    always: bool = os.environ.get("NUMBA_DISABLE_JIT", "0") not in ("", "0")
    allowance: float = 0.15  # seconds of CPU time, for each thread
    most_bytes: int = 1_000_000  # in the arguments of an interpreted call
    # Called when Python will not do. It is given a function that says whether the kernel is loaded by now.
    before_compiling: Callable[[Callable[[], bool]], None] = stop_interpreting


class _ThisThread(threading.local):
    used = 0.0  # of its allowance
    gives_up: Callable[[], bool] | None = None  # during an interpreted call, says when to abandon it
    calls = 0
    interpreted_seconds = 0.0
    loading_seconds = 0.0  # importing numba, and handing kernels to it


interpreting, this_thread = Interpreting(), _ThisThread()


class _GivenUp(Exception):
    pass


class Kernel:
    """A function, and its two compiled forms, each made on first use. See `compiler`."""

    def __init__(self, function: Callable[..., Any], allocates: bool = False, inlined: bool = True) -> None:
        update_wrapper(self, function)
        fingerprint(function.__module__)  # now, since the file may be edited before this is compiled
        self._function, self._allocates, self._inlined = function, allocates, inlined
        self._loaded_for: set[tuple[type, ...]] = set()  # the classes of the named tuples among the arguments

    def __call__(self, *arguments: Any, **named: Any) -> Any:
        if this_thread.gives_up is not None:  # called by another kernel, which is being interpreted
            this_thread.calls += 1
            if this_thread.calls % _CALLS_BETWEEN_CHECKS == 0 and this_thread.gives_up():
                raise _GivenUp
            return self._function(*arguments, **named)
        if interpreting.always:
            return self._interpret(arguments, named, gives_up=lambda: False)
        if not interpreting.allowance:
            return self.compiled(*arguments, **named)
        classes = tuple([type(each) for each in arguments if isinstance(each, tuple)])
        if classes in self._loaded_for:
            return self.compiled(*arguments, **named)
        return self._call_unloaded(arguments, named, classes)

    def __get__(self, instance: object, owner: type) -> Any:
        return self if instance is None else partial(self, instance)

    def _call_unloaded(
        self, arguments: tuple[Any, ...], named: dict[str, Any], classes: tuple[type, ...]
    ) -> Any:
        def loaded() -> bool:
            return classes in self._loaded_for  # by another thread, meanwhile

        def gives_up() -> bool:
            return loaded() or thread_time() > began + interpreting.allowance  # which may shrink meanwhile

        fits = sum(each.nbytes for each in arrays_in(arguments)) <= interpreting.most_bytes
        if fits and this_thread.used < interpreting.allowance:
            began = thread_time() - this_thread.used
            # Besides _GivenUp, Python raises where machine code carries on, as when it divides by zero.
            with suppress(Exception):
                return self._interpret(arguments, named, gives_up)
        interpreting.before_compiling(loaded)
        result = self.compiled(*arguments, **named)
        self._loaded_for.add(classes)
        return result

    def _interpret(
        self, arguments: tuple[Any, ...], named: dict[str, Any], gives_up: Callable[[], bool]
    ) -> Any:
        began, used_before = perf_counter(), thread_time()
        try:
            this_thread.gives_up = gives_up
            return interpret(self._function, arguments, named)
        finally:
            this_thread.gives_up = None
            this_thread.used += thread_time() - used_before
            this_thread.interpreted_seconds += perf_counter() - began

    @cached_property
    def compiled(self) -> Any:
        began = perf_counter()
        form = _compiler().for_python(self._function, self._allocates, self._inlined)
        this_thread.loading_seconds += perf_counter() - began
        return form

    @cached_property
    def _numba_type_(self) -> Any:
        """What numba asks for when it meets this kernel in another one."""
        # The type holds the form only weakly.
        self._for_kernels = _compiler().for_kernels(self._function, self._allocates, self._inlined)
        return self._for_kernels._numba_type_


def _compiler() -> ModuleType:
    return import_module("solvers.jit.compiler")  # and with it numba
