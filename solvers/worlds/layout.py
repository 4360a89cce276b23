"""Where each state of a model is, so that it can be drawn, named and found again after an edit."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from solvers.mdp import Floats, Ints


@dataclass(frozen=True, eq=False, kw_only=True)
class Layout(ABC):
    action_names: tuple[str, ...]
    notes: tuple[str, ...] = ()  # what the builder decided for the user

    @abstractmethod
    def keys(self) -> NDArray[Any]:
        """One sortable key a state. The same situation has the same key in an edited world."""

    @abstractmethod
    def describe(self, state: int) -> str:
        """A state's name for people, such as "row 2, column 3"."""


@dataclass(frozen=True, eq=False, kw_only=True)
class BoardLayout(Layout):
    """A layout whose states stand on cells. Several may share a cell, each in its own layer."""

    shape: tuple[int, int]
    cell: Ints  # (row, column) of each state

    @abstractmethod
    def layer(self, state: int) -> Ints:
        """The state on each cell (or NOWHERE) with all else as in `state`: pickups, ghosts or velocity."""

    def shown_states(self, start: int, values: Floats, slack: float = 0.0) -> Ints:
        """The one state that stands for each cell in a table of values."""
        return self.layer(start)

    def describe(self, state: int) -> str:
        row, column = self.cell[state]
        return f"row {row}, column {column}"

    def cell_keys(self) -> NDArray[np.int64]:
        """A number below 2²⁰ for each state's cell, whatever the size of the map."""
        return np.asarray(self.cell[:, 0].astype(np.int64) << 10 | self.cell[:, 1])
