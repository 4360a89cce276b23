"""Compiles the engine's kernels with numba and keeps them in the user's cache folder."""

import hashlib
import re
import sys
from collections.abc import Callable, Iterator
from functools import cache, partial, update_wrapper
from pathlib import Path
from threading import Lock
from typing import Any, TypeVar, cast

import numba
import numba.core.typing.collections  # first, so that a method never hides a field of the same name
from numba.core.caching import FunctionCache
from numba.extending import overload_method

from solvers.folders import cache_folder

Function = TypeVar("Function", bound=Callable[..., Any])

_ROOT = Path(__file__).parent.parent
_NAMING_FOLDER = Lock()  # the setting is global, and the window imports the engine from several threads
_ENGINE_IMPORT = re.compile(rb"^from (solvers[\w.]*) import", re.MULTILINE)
_INLINED = {"_nrt": False, "forceinline": True}


def kernel(function: Function) -> Function:
    """Compile a function that creates and returns no arrays.

    Such a function needs no reference counting, which would otherwise cost more than a backup does.
    """
    return cast(Function, Kernel(function, **_INLINED))


def allocating_kernel(function: Function) -> Function:
    """Compile a function that creates arrays, lists or dictionaries."""
    return cast(Function, Kernel(function, _nrt=True))


def method(function: Function) -> Function:
    """Compile a method of a NamedTuple, so that kernels can call it.

    A kernel is compiled once for each class that it is given, with that class's methods inlined. So one
    algorithm serves a table and linear features alike, and neither pays for the other.
    """
    _let_kernels_call(function.__name__)
    return kernel(function)


@cache
def _let_kernels_call(name: str) -> None:
    @overload_method(numba.types.BaseNamedTuple, name, jit_options=_INLINED)
    def find(self, *arguments):  # type: ignore[no-untyped-def]  # numba compares this with the lambda
        found = getattr(self.instance_class, name, None)
        return (lambda self, *arguments: found(self, *arguments)) if isinstance(found, Kernel) else None


class _Cache(FunctionCache):  # type: ignore[misc]  # numba has no types
    def _index_key(self, sig: Any, codegen: Any) -> Any:
        """A kernel also depends on the methods of its arguments, whose modules it need not import."""
        return super()._index_key(sig, codegen), tuple(map(fingerprint, _engine_modules(sig)))

    def load_overload(self, sig: Any, target_context: Any) -> Any:
        """A damaged file, as a power cut can leave, counts as missing, so the kernel is compiled again."""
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
                self.compiled._cache = _Cache(function)  # what cache=True does, with our class
            finally:
                numba.config.CACHE_DIR = usual_folder

    def __call__(self, *arguments: Any, **named: Any) -> Any:
        return self.compiled(*arguments, **named)

    def __get__(self, instance: object, owner: type) -> Any:
        return self if instance is None else partial(self, instance)


def _engine_modules(types: Any) -> Iterator[str]:
    """The engine's modules that define the named tuples among these numba types."""
    for each in types:
        if isinstance(each, numba.types.BaseNamedTuple):
            if each.instance_class.__module__.startswith("solvers."):
                yield each.instance_class.__module__
            yield from _engine_modules(each)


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
