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
from numba.core.caching import FunctionCache
from numba.core.typing.templates import AbstractTemplate, AttributeTemplate, infer_getattr
from numba.extending import lower_builtin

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
    return kernel(function)


@infer_getattr
class _Methods(AttributeTemplate):  # type: ignore[misc]  # numba has no types
    """Tells numba that `env.step(...)` is a call of the kernel `type(env).step`, with `env` put first."""

    key = numba.types.BaseNamedTuple

    def generic_resolve(self, owner: Any, name: str) -> Any:
        found = getattr(owner.instance_class, name, None)
        return numba.types.BoundFunction(_call_of(found), owner) if isinstance(found, Kernel) else None


@cache
def _call_of(method: "Kernel") -> Any:
    function = method._numba_type_

    class Call(AbstractTemplate):  # type: ignore[misc]
        key = method

        def generic(self, arguments: Any, named: Any) -> Any:
            return function.get_call_type(self.context, (self.this, *arguments), named).as_method()

    @lower_builtin(method, numba.types.VarArg(numba.types.Any))  # type: ignore[untyped-decorator]
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        call = context.get_function(function, signature)
        context.add_linking_libs(getattr(call, "libs", ()))
        return call(builder, arguments)

    return Call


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
        self._inner.get_call_template = partial(_ignoring_literals, self._inner.get_call_template)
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


def _ignoring_literals(find: Callable[..., Any], arguments: Any, named: Any) -> Any:
    """numba would compile a helper again for each constant that it is called with."""
    return find(tuple(map(numba.types.unliteral, arguments)), named)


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
