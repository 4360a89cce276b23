"""Keeps compiled kernels in the user's cache folder, one file for each set of argument types.

It takes the place of numba's `cache=True`, which misses an edit to a helper in another file, forgets all when
the program is moved, and before it loads anything imports all that numba can compile, which takes a second.
"""

import hashlib
import os
import pickle
import sys
import zlib
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

import numba
from numba.core.caching import NullCache
from numba.core.compiler import CompileResult
from numba.core.runtime import rtsys
from numba.core.serialize import dumps

from solvers.folders import cache_folder
from solvers.jit.fingerprints import fingerprint


class KernelCache(NullCache):  # type: ignore[misc]  # numba has no types
    """A file's name covers all that the machine code depends on, so a file is never out of date."""

    def __init__(self, function: Callable[..., Any]) -> None:
        self._name = function.__qualname__
        self._folder = cache_folder() / "kernels" / fingerprint(function.__module__)

    @property
    def cache_path(self) -> str:
        return str(self._folder)

    def load_overload(self, sig: Any, target_context: Any) -> Any:
        """A damaged file, as a power cut can leave, counts as missing, so the kernel is compiled again."""
        try:
            parts = pickle.loads(zlib.decompress(self._path(sig, target_context).read_bytes()))
        except (OSError, zlib.error):
            return None
        rtsys.initialize(target_context)  # the allocator, which machine code calls
        return CompileResult._rebuild(target_context, *parts)

    def save_overload(self, sig: Any, compiled: Any) -> None:
        if compiled.library.has_dynamic_globals:  # addresses that hold in this process only
            return
        path = self._path(sig, compiled.target_context)
        unfinished = path.with_suffix(f".{os.getpid()}")
        with suppress(OSError):  # it is compiled again next time
            path.parent.mkdir(parents=True, exist_ok=True)
            unfinished.write_bytes(zlib.compress(dumps(compiled._reduce()), 1))
            unfinished.replace(path)

    def _path(self, sig: Any, target_context: Any) -> Path:
        processor = target_context.codegen().magic_tuple()
        versions = sys.implementation.cache_tag, numba.__version__
        key = self._name, [str(each) for each in sig], list(_classes(sig)), processor, versions
        digest = hashlib.sha256(repr(key).encode()).hexdigest()[:16]
        return self._folder / f"{self._name.rpartition('.')[2]}-{digest}.kernel"


def _classes(types: Any) -> Iterator[object]:
    """The named tuples among these numba types. A kernel depends on their methods without importing them."""
    for each in types:
        if isinstance(each, numba.types.BaseNamedTuple):
            module = each.instance_class.__module__
            yield module, each.fields, fingerprint(module) if module.startswith("solvers.") else None
        if isinstance(each, numba.types.BaseTuple):
            yield from _classes(each)
