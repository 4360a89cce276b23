"""Compiles the engine's kernels with numba and keeps them in the user's cache folder."""

import hashlib
import re
import sys
from collections.abc import Callable
from functools import cache
from pathlib import Path
from threading import Lock
from typing import Any, TypeVar, cast

import numba

from solvers.folders import cache_folder

Function = TypeVar("Function", bound=Callable[..., Any])

_ROOT = Path(__file__).parent.parent
_NAMING_FOLDER = Lock()  # the setting is global, and the window imports the engine from several threads
_ENGINE_IMPORT = re.compile(rb"^from (solvers[\w.]*) import", re.MULTILINE)


def kernel(function: Function) -> Function:
    """Compile a function that creates and returns no arrays.

    Such a function needs no reference counting, which would otherwise cost more than a backup does.
    """
    return _compile(function, _nrt=False, forceinline=True)


def allocating_kernel(function: Function) -> Function:
    """Compile a function that creates arrays, lists or dictionaries."""
    return _compile(function, _nrt=True)


def _compile(function: Function, **options: bool) -> Function:
    # numba notices edits to a kernel's own file only, so the folder's name covers what that file imports.
    with _NAMING_FOLDER:
        usual_folder = numba.config.CACHE_DIR
        numba.config.CACHE_DIR = str(cache_folder() / "kernels" / fingerprint(function.__module__))
        try:
            return cast(
                Function, numba.njit(cache=True, nogil=True, error_model="numpy", **options)(function)
            )
        finally:
            numba.config.CACHE_DIR = usual_folder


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
