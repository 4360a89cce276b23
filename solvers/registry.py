"""Finds algorithms by their files, so that adding one takes a single line."""

from importlib import import_module
from inspect import getmembers, isclass
from typing import Any

from solvers.run import Algorithm


def algorithms_in(package: str, *files: str) -> dict[str, Any]:
    """The algorithms that these files of a package define, by name, in this order."""
    modules = [import_module(f"{package}.{file}") for file in files]
    return {
        found.name: found()
        for module in modules
        for _, found in getmembers(module, isclass)
        if issubclass(found, Algorithm) and found.__module__ == module.__name__
    }
