"""Finds a world by its built-in name or its path, and saves one."""

import difflib
from collections.abc import Mapping
from importlib import resources
from pathlib import Path

from solvers.errors import InputError
from solvers.formats.native import native_text, read_native
from solvers.formats.saving import write_atomically
from solvers.worlds import World

_TEACHING_ORDER = (
    "pacman-4x4",
    "pacman-maze",
    "pacman-chase",
    "pacman-absorbing",
    "russell-norvig",
    "berkeley-book",
    "jumping-grid",
    "corners-4x4",
    "mine-robot",
    "cliff",
    "windy",
    "dyna-maze",
    "frozen-lake-4x4",
    "frozen-lake-8x8",
    "track-small",
    "track-wide",
    "track-loop",
    "three-states",
    "exam-week",
    "weather-chain",
)


def builtin_names() -> list[str]:
    return list(_TEACHING_ORDER)


def load_world(
    source: str | Path,
    *,
    gamma: float | None = None,
    rules: Mapping[str, object] | None = None,
    legend: str | None = None,
) -> World:
    """A built-in world by name, or a file of any kind. `world.notes` says how a file was read."""
    if isinstance(source, str) and source in _TEACHING_ORDER:
        world = read_native((resources.files("maps") / f"{source}.toml").read_text(encoding="utf-8"))
    elif Path(source).is_file():
        world = read_native(Path(source).read_text(encoding="utf-8-sig"))
    else:
        close = difflib.get_close_matches(str(source), _TEACHING_ORDER, n=1)
        hint = f" Did you mean {close[0]}?" if close else ""
        raise InputError(f"There is no built-in world or file called {str(source)!r}.{hint}")
    return world.with_rules({**(rules or {}), **({} if gamma is None else {"gamma": gamma})})


def save_world(world: World, path: str | Path) -> None:
    write_atomically(path, native_text(world).encode())
