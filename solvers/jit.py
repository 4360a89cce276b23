"""Compiles the engine's kernels with numba and keeps them in the user's cache folder."""

import hashlib
import re
import sys
from collections.abc import Callable
from functools import cache, update_wrapper
from pathlib import Path
from threading import Lock
from typing import Any, TypeVar, cast

import numba
from numba.core.caching import FunctionCache

from solvers.folders import cache_folder

Function = TypeVar("Function", bound=Callable[..., Any])

_ROOT = Path(__file__).parent.parent
_NAMING_FOLDER = Lock()  # the setting is global, and the window imports the engine from several threads
_ENGINE_IMPORT = re.compile(rb"^from (solvers[\w.]*) import", re.MULTILINE)


def kernel(function: Function) -> Function:
    """Compile a function that creates and returns no arrays.

    Such a function needs no reference counting, which would otherwise cost more than a backup does.
    """
    return cast(Function, Kernel(function, _nrt=False, forceinline=True))


def allocating_kernel(function: Function) -> Function:
    """Compile a function that creates arrays, lists or dictionaries."""
    return cast(Function, Kernel(function, _nrt=True))


class _HealingCache(FunctionCache):  # type: ignore[misc]  # numba has no types
    """Takes a damaged file, as a power cut can leave, for a missing one, so the kernel is compiled again."""

    def load_overload(self, sig: Any, target_context: Any) -> Any:
        try:
            return super().load_overload(sig, target_context)
        except Exception:  # unpickling damaged bytes can raise anything
            self.flush()
            return None


class Kernel:
    """A function with two compiled forms, each made on first use.

    The one that Python calls has code to unpack its arguments, and is cached. The one that other kernels call
    has none: for a small helper, unpacking a model takes longer to compile than all the rest.
    """

    def __init__(self, function: Callable[..., Any], **own: bool) -> None:
        update_wrapper(self, function)
        options = {"error_model": "numpy", "no_cfunc_wrapper": True, **own}
        self._inner = numba.njit(no_cpython_wrapper=True, **options)(function)
        self._numba_type_ = numba.typeof(self._inner)  # it holds `_inner` only weakly
        # numba notices edits to a kernel's own file only, so the folder's name covers what that file imports.
        with _NAMING_FOLDER:
            usual_folder = numba.config.CACHE_DIR
            numba.config.CACHE_DIR = str(cache_folder() / "kernels" / fingerprint(function.__module__))
            try:
                self.compiled = numba.njit(nogil=True, **options)(function)
                self.compiled._cache = _HealingCache(function)  # what cache=True does, with our class
            finally:
                numba.config.CACHE_DIR = usual_folder

    def __call__(self, *arguments: Any, **named: Any) -> Any:
        return self.compiled(*arguments, **named)


@cache
def fingerprint(module: str) -> str:
    """A digest of an engine module's source and of every engine module that it imports."""
    path = _ROOT.joinpath(*module.split("."))
    source = (path / "__init__.py" if path.is_dir() else path.with_suffix(".py")).read_bytes()
    imported = "".join(fingerprint(name.decode()) for name in _ENGINE_IMPORT.findall(source))
    return hashlib.sha256(source + imported.encode()).hexdigest()[:16]


def engine_fingerprint() -> str:
    """Changes with anything that makes numba compile again: the source, its place, or a version."""
    sources = sorted((_ROOT / "solvers").rglob("*.py"))
    stamps = [(str(path), path.stat().st_mtime_ns) for path in sources]
    return hashlib.sha256(repr((stamps, sys.version, numba.__version__)).encode()).hexdigest()[:16]
