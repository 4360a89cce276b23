"""Finds algorithms by their files, so that adding one takes a single line."""

from importlib import import_module
from inspect import getmembers, isclass
from typing import Any

from solvers.runs.run import Run


def algorithms_in(package: str, *files: str) -> dict[str, Any]:
    """The algorithms that these files of a package define, by name, in this order."""
    algorithms: dict[str, type[Run]] = {}
    for file in files:
        module = import_module(f"{package}.{file}")
        for _, found in getmembers(module, isclass):
            if issubclass(found, Run) and found.__module__ == module.__name__:
                if found.name in algorithms:
                    raise ValueError(
                        f"The algorithm in {file}.py needs a name of its own, not {found.name!r}."
                    )
                algorithms[found.name] = found
    return algorithms
