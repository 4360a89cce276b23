"""The layout of a chase. A state is the pellets left, where the ghosts are, and Pac-Man's cell."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from solvers.mdp import NOWHERE, Ints
from solvers.worlds.description import Cell
from solvers.worlds.pacman.layout import GameLayout

if TYPE_CHECKING:
    from solvers.worlds.pacman.state import Game


@dataclass(frozen=True, eq=False, kw_only=True)
class ChaseLayout(GameLayout):
    """`ChaseStates` says how states are numbered."""

    formations: Ints  # each ghost's spot, for every way that the ghosts can stand

    def state_of_game(self, game: "Game") -> int:
        return self.numbering.number(self.maze, game)

    def ghost_cells(self, state: int) -> list[Cell]:
        return self._cells(self.formations[self._parts(state)[1]])

    def pellet_cells(self, state: int) -> list[Cell]:
        """The pellets still to be eaten."""
        return self._cells(
            self.maze.food_spots[self._left(state) >> np.arange(self.maze.pellet_count) & 1 == 1]
        )

    def pellets_left(self, state: int) -> int:
        return self._left(state).bit_count()

    def caught(self, state: int) -> bool:
        _, formation, spot = self._parts(state)
        return bool(spot in self.formations[formation])

    def layer(self, state: int) -> Ints:
        pellets, formation, _ = self._parts(state)
        first = (((self._left(state) or pellets) - 1) * len(self.formations) + formation) * len(self.maze.row)
        layer = np.where(self.maze.spot_at == NOWHERE, NOWHERE, first + self.maze.spot_at).astype(np.int32)
        layer[self.coordinates(state)] = state
        return layer

    def keys(self) -> NDArray[Any]:
        # Pellets and ghosts are marked by position, so that the marks survive an edit elsewhere.
        sets, cells = np.arange(1, 1 << self.maze.pellet_count), self._cells(np.arange(len(self.maze.row)))
        eaten = np.zeros(len(sets), np.int64)
        for bit, cell in enumerate(self._cells(self.maze.food_spots)):
            eaten ^= (~sets >> bit & 1) * (hash(cell) % 2**42)
        ghost_marks = np.zeros(len(self.formations), np.int64)
        for ghost, spots in enumerate(self.formations.T):
            ghost_marks ^= np.array([hash((ghost, *cell)) % 2**42 for cell in cells])[spots]
        return np.repeat((eaten[:, None] ^ ghost_marks) << 20, len(cells)) | self.cell_keys()

    def _parts(self, state: int) -> tuple[int, int, int]:
        rest, spot = divmod(int(state), len(self.maze.row))
        pellets, formation = divmod(rest, len(self.formations))
        return pellets + 1, formation, spot

    def _left(self, state: int) -> int:
        pellets, _, spot = self._parts(state)
        food = int(self.maze.food_at[spot])
        return pellets if food == NOWHERE else pellets & ~(1 << food)

    def _cells(self, spots: Ints) -> list[Cell]:
        return list(zip(self.maze.row[spots].tolist(), self.maze.column[spots].tolist(), strict=True))
