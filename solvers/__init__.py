"""The headless engine of Bellman Arcade. docs/api.md describes the names that it offers here.

They are imported on first use, so that reading a map does not wait for numba.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from .api import (
        evaluate,
        experiment,
        load,
        play_file,
        replay,
        resume,
        simulate,
        solve,
        start,
        train,
        worksheet,
    )
    from .errors import InputError
    from .runs.units import Unit

__all__ = [
    "InputError",
    "Unit",
    "evaluate",
    "experiment",
    "load",
    "play_file",
    "replay",
    "resume",
    "simulate",
    "solve",
    "start",
    "train",
    "worksheet",
]
_HOMES = {"InputError": "solvers.errors", "Unit": "solvers.runs.units"}  # the rest are in api.py


def __getattr__(name: str) -> Any:
    if name not in __all__:
        raise AttributeError(f"module 'solvers' has no attribute {name!r}")
    return getattr(import_module(_HOMES.get(name, "solvers.api")), name)


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
