"""The layout of a chase. A state is the pellets left, where the ghosts are, and Pac-Man's cell."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from solvers.mdp import NOWHERE, Ints
from solvers.worlds.description import Cell
from solvers.worlds.layout import BoardLayout

PURSUIT = 3.0
GHOST_RULE = (
    "After Pac-Man moves, each ghost steps to a random neighbouring cell; "
    f"a step toward him is {PURSUIT:g} times as likely as one away."
)


@dataclass(frozen=True, eq=False, kw_only=True)
class ChaseLayout(BoardLayout):
    """States are numbered by (pellets − 1, formation, spot). A spot is a cell that is not a wall.

    Bit i of `pellets` is set while pellet i is there. It is cleared as Pac-Man leaves the pellet's spot, so
    that the state in which he eats it can pay for it.
    """

    spots: Ints  # (row, column) of each spot
    pellet_spots: Ints
    formations: Ints  # each ghost's spot, for every way that the ghosts can stand

    def state_of(self, pellets: int, formation: int, spot: int) -> int:
        return ((pellets - 1) * len(self.formations) + formation) * len(self.spots) + spot

    def ghost_cells(self, state: int) -> list[Cell]:
        return self._cells(self.formations[self._parts(state)[1]])

    def pellet_cells(self, state: int) -> list[Cell]:
        """The pellets still to be eaten."""
        left = self._left(state)
        return self._cells(self.pellet_spots[left >> np.arange(len(self.pellet_spots)) & 1 == 1])

    def caught(self, state: int) -> bool:
        _, formation, spot = self._parts(state)
        return bool(spot in self.formations[formation])

    def layer(self, state: int) -> Ints:
        pellets, formation, spot = self._parts(state)
        first = self.state_of(self._left(state) or pellets, formation, 0)
        layer = np.full(self.shape, NOWHERE, np.int32)
        layer[self.spots[:, 0], self.spots[:, 1]] = first + np.arange(len(self.spots))
        layer[tuple(self.spots[spot])] = state
        return layer

    def keys(self) -> NDArray[Any]:
        # Pellets and ghosts are marked by position, so that the marks survive an edit elsewhere.
        sets = np.arange(1, 1 << len(self.pellet_spots))
        eaten = np.zeros(len(sets), np.int64)
        for bit, cell in enumerate(self._cells(self.pellet_spots)):
            eaten ^= (~sets >> bit & 1) * (hash(cell) % 2**42)
        ghost_marks = np.zeros(len(self.formations), np.int64)
        for ghost, spots in enumerate(self.formations.T):
            marks = [hash((ghost, *cell)) % 2**42 for cell in self.spots.tolist()]
            ghost_marks ^= np.array(marks)[spots]
        return np.repeat((eaten[:, None] ^ ghost_marks) << 20, len(self.spots)) | self.cell_keys()

    def describe(self, state: int) -> str:
        left = self._left(state).bit_count()
        return f"{super().describe(state)}, {left} of {len(self.pellet_spots)} pellets left"

    def _parts(self, state: int) -> tuple[int, int, int]:
        rest, spot = divmod(int(state), len(self.spots))
        pellets, formation = divmod(rest, len(self.formations))
        return pellets + 1, formation, spot

    def _left(self, state: int) -> int:
        pellets, _, spot = self._parts(state)
        return pellets & ~sum(1 << bit for bit in np.flatnonzero(self.pellet_spots == spot).tolist())

    def _cells(self, spots: Ints) -> list[Cell]:
        return [(row, column) for row, column in self.spots[spots].tolist()]
