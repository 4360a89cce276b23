"""Spares a painter the work whose inputs are just as they were on the last frame."""

from collections.abc import Callable
from typing import Generic, TypeVar

import numpy as np

Result = TypeVar("Result")


class Latest(Generic[Result]):
    """Keeps one result. Arrays are compared by their contents, since runs write to them in place."""

    def __init__(self) -> None:
        self._kept: tuple[list[object], Result] | None = None

    def get(self, make: Callable[[], Result], *inputs: object) -> Result:
        """`inputs` are all that `make` depends on."""
        key = [(each.shape, each.tobytes()) if isinstance(each, np.ndarray) else each for each in inputs]
        if self._kept is None or self._kept[0] != key:
            self._kept = key, make()
        return self._kept[1]
