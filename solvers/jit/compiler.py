"""Compiles kernels with numba.

A kernel has two compiled forms. The one that Python calls has code to unpack its arguments, and is cached.
The one that other kernels call has none: for a small helper, unpacking a model takes longer to compile than
all the rest.
"""

from collections.abc import Callable
from functools import cache, partial
from importlib import import_module
from typing import Any

import numba
from numba.core import entrypoints, event
from numba.core.typing.templates import AbstractTemplate, AttributeTemplate, infer_getattr
from numba.extending import lower_builtin

from solvers.jit.cache import KernelCache

# numba would search for plug-ins, and load masked arrays, during the first call, which may be timed.
entrypoints.init_all()
import_module("numpy.ma")
_compiling = event.TimingListener()
event.register("numba:compiler_lock", _compiling)


def seconds_compiling() -> float:
    """So far, including those spent loading from the cache."""
    return float(_compiling.duration) if _compiling.done else 0.0


def for_python(function: Callable[..., Any], allocates: bool, inlined: bool) -> Any:
    form = numba.njit(nogil=True, **_options(allocates, inlined))(function)
    form._cache = KernelCache(function)  # what cache=True does, with our class
    return form


def for_kernels(function: Callable[..., Any], allocates: bool, inlined: bool) -> Any:
    form = numba.njit(no_cpython_wrapper=True, **_options(allocates, inlined))(function)
    form.get_call_template = partial(_ignoring_literals, form.get_call_template)
    return form


def _options(allocates: bool, inlined: bool) -> dict[str, Any]:
    return {"error_model": "numpy", "no_cfunc_wrapper": True, "_nrt": allocates, "forceinline": inlined}


@infer_getattr
class _Methods(AttributeTemplate):  # type: ignore[misc]  # numba has no types
    """Tells numba that `env.step(...)` is a call of the kernel `type(env).step`, with `env` put first."""

    key = numba.types.BaseNamedTuple

    def generic_resolve(self, owner: Any, name: str) -> Any:
        found = getattr(owner.instance_class, name, None)
        return numba.types.BoundFunction(_call_of(found), owner) if hasattr(found, "_numba_type_") else None


@cache
def _call_of(method: Any) -> Any:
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


def _ignoring_literals(find: Callable[..., Any], arguments: Any, named: Any) -> Any:
    """numba would compile a helper again for each constant that it is called with."""
    return find(tuple(map(numba.types.unliteral, arguments)), named)
