"""Something that a lesson's step asks the student to do."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from math import inf
from typing import Any

from solvers.errors import InputError
from solvers.runs.units import Unit
from solvers.worlds.description import Cell

# The keys that each kind needs, and those that it may have besides.
_KEYS = {
    "reach": ({"state"}, set[str]()),
    "finish": (set(), set()),
    "converge": (set(), set()),
    "run": ({"until"}, set()),
    "set": ({"name"}, {"at_least", "at_most"}),
    "select": (set(), {"state"}),
    "view": ({"view"}, set()),
}
TASKS = tuple(_KEYS)


def keys_of(do: str) -> set[str]:
    """Those that a kind of task takes, besides its words."""
    needed, optional = _KEYS[do]
    return needed | optional


@dataclass(frozen=True)
class Task:
    text: str
    do: str  # one of TASKS
    state: Cell | str | None = None  # to reach or select
    until: tuple[int, Unit] | None = None  # how far to run
    name: str | None = None  # of the rule or setting to set
    at_least: float | None = None
    at_most: float | None = None
    view: Mapping[str, Any] | None = field(default=None, hash=False)  # keys to bring about in the scene
    done: str = ""  # said once it is done

    def __post_init__(self) -> None:
        if self.do not in _KEYS:
            raise InputError(f"do is one of {', '.join(TASKS)}, not {self.do!r}.")
        needed, optional = _KEYS[self.do]
        given = {key for key, value in vars(self).items() if value is not None} - {"text", "do", "done"}
        for key in sorted(needed - given):
            raise InputError(f"{key} is missing from the task, which is to {self.do}.")
        for key in sorted(given - needed - optional):
            raise InputError(f"A task to {self.do} takes no {key}.")
        if self.do == "set" and not (given & optional and self._low <= self._high):
            raise InputError("A task to set needs at_least, at_most, or both with at_least the lower.")

    def allows(self, value: float) -> bool:
        return self._low - 1e-9 <= value <= self._high + 1e-9

    @property
    def _low(self) -> float:
        return -inf if self.at_least is None else self.at_least

    @property
    def _high(self) -> float:
        return inf if self.at_most is None else self.at_most
