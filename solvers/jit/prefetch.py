"""Asks the processor for memory that a kernel will soon read, so that several waits for it overlap."""

from functools import cached_property
from typing import Any

from numpy.typing import NDArray


class _Prefetch:
    def __call__(self, array: NDArray[Any], index: int) -> None:
        """Only a hint: it changes no result, the index may be out of range, and in Python it does nothing."""

    @cached_property
    def _numba_type_(self) -> Any:
        """What numba asks for when it meets this in a kernel."""
        from llvmlite import ir  # these are slow to import, and not needed until something is compiled
        from numba import types
        from numba.core import cgutils, registry
        from numba.extending import intrinsic

        def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
            first = context.make_array(signature.args[0])(context, builder, arguments[0]).data
            address = builder.bitcast(builder.gep(first, [arguments[1]]), cgutils.voidptr_t)
            kind = ir.FunctionType(ir.VoidType(), [cgutils.voidptr_t, *[cgutils.int32_t] * 3])
            hint = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
            builder.call(hint, [address, *map(cgutils.int32_t, (0, 3, 1))])  # to read, and keep, as data

        self._intrinsic = intrinsic(lambda typing, array, index: (types.void(array, types.intp), generate))
        registry.cpu_target.typing_context.refresh()
        return registry.cpu_target.typing_context.resolve_value_type(self._intrinsic)


prefetch = _Prefetch()
