"""Digests that tell when compiled kernels are out of date."""

import hashlib
import re
import sys
from collections.abc import Iterator
from functools import cache
from pathlib import Path

_ROOT = Path(__file__).parents[2]
_ENGINE_IMPORT = re.compile(r"^(?:from|import) (solvers[\w.]*)(?: import (\([^)]*|.*))?", re.MULTILINE)


@cache
def fingerprint(module: str) -> str:
    """A digest of an engine module's source and of every engine module that it imports."""
    if module == "solvers.jit":
        module += ".compiler"  # the rest of it has no say in the machine code
    source = _file_of(module).read_text(encoding="utf-8")
    imported = "".join(map(fingerprint, _imports(source)))
    return hashlib.sha256((source + imported).encode()).hexdigest()[:16]


def _imports(source: str) -> Iterator[str]:
    for module, names in _ENGINE_IMPORT.findall(source):
        yield module
        if _file_of(module).stem == "__init__":  # a name from a package may be a module itself
            inside = (f"{module}.{name}" for name in re.findall(r"\b[a-z_]\w*", names))
            yield from (each for each in inside if _file_of(each).exists())


def _file_of(module: str) -> Path:
    path = _ROOT.joinpath(*module.split("."))
    return path / "__init__.py" if path.is_dir() else path.with_suffix(".py")


def engine_fingerprint() -> str:
    """Changes with anything that makes numba compile again: the source, a version, or the processor."""
    from importlib.metadata import version  # these are slow to import, and only the window needs them

    from llvmlite.binding import get_host_cpu_name

    digest = hashlib.sha256(repr((sys.version, version("numba"), get_host_cpu_name())).encode())
    for path in sorted((_ROOT / "solvers").rglob("*.py")):
        digest.update(path.read_bytes())
    return digest.hexdigest()[:16]
