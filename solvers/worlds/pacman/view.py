"""One moment of a ghost game, in plain Python, for drawing it and for students' code."""

import math
from collections.abc import Iterable
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from solvers.jit import kernel
from solvers.mdp import NOWHERE, Flags, Floats, Ints
from solvers.worlds.description import Cell
from solvers.worlds.pacman import state
from solvers.worlds.pacman.maze import ACTION_NAMES, CAPSULE, PELLET, STOP, Maze
from solvers.worlds.pacman.rules import ghost_position, legal_actions


class GhostView(NamedTuple):
    position: tuple[float, float]  # row and column. A scared ghost can be halfway between cells
    heading: str  # "stop" while it may go any way
    scared: int  # for how many more moves
    home: Cell
    eaten: bool  # in the latest turn, so that it started again from home
    caught_him: bool

    @property
    def cell(self) -> Cell:
        """Between two cells, it is the upper or left one."""
        return int(self.position[0]), int(self.position[1])


class GameView:
    """A snapshot: the game can go on without changing it. A cell is (row, column) from the top left."""

    def __init__(self, maze: Maze, game: state.Game) -> None:
        self._maze, self._game = maze, game.copy()
        self.shape: tuple[int, int] = (maze.spot_at.shape[0], maze.spot_at.shape[1])
        self.pacman = self._cell(game[state.PACMAN])
        self.heading = ACTION_NAMES[game[state.FACING]]
        self.score = state.score(game)
        self.turns = int(game[state.TURNS])
        self.pellets_left = int(game[state.PELLETS_LEFT])
        self.won = bool(game[state.STATUS] == state.WON)
        self.lost = bool(game[state.STATUS] == state.LOST)
        self.over = self.won or self.lost
        self.ate_pellet = bool(game[state.ATE] == state.A_PELLET)
        self.ate_capsule = bool(game[state.ATE] == state.A_CAPSULE)

    def __setattr__(self, name: str, value: object) -> None:
        if name in vars(self) or name in vars(GameView):
            raise AttributeError(f"The game is read-only, so its {name} cannot be set")
        super().__setattr__(name, value)

    def __repr__(self) -> str:
        return f"<game: score {self.score:g}, Pac-Man on {self.pacman}, {self.pellets_left} pellets left>"

    @cached_property
    def legal_moves(self) -> tuple[str, ...]:
        legal = 0 if self.over else legal_actions(self._maze, self._game)
        return tuple(name for action, name in enumerate(ACTION_NAMES) if legal >> action & 1)

    @cached_property
    def ghosts(self) -> tuple[GhostView, ...]:
        return tuple(self._ghost(ghost) for ghost in range(len(self._maze.homes)))

    @cached_property
    def walls(self) -> Flags:
        """By (row, column)."""
        return np.asarray(self._maze.spot_at == NOWHERE)

    @cached_property
    def food(self) -> NDArray[np.uint8]:
        """By (row, column): PELLET or CAPSULE where one is left, and 0 elsewhere."""
        maze, food = self._maze, np.zeros(self.shape, np.uint8)
        numbers = np.arange(len(maze.food_spots))
        left = self._game[state.food_fields(maze) + (numbers >> 6)] >> (numbers & 63) & 1
        kinds = np.where(numbers < maze.pellet_count, PELLET, CAPSULE)
        food[maze.row[maze.food_spots], maze.column[maze.food_spots]] = left * kinds
        return food

    @cached_property
    def pellets(self) -> frozenset[Cell]:
        return frozenset((row, column) for row, column in np.argwhere(self.food == PELLET).tolist())

    @cached_property
    def capsules(self) -> frozenset[Cell]:
        return frozenset((row, column) for row, column in np.argwhere(self.food == CAPSULE).tolist())

    def cell_after(self, move: str, cell: Cell | None = None) -> Cell:
        """Where a move leads from a cell, by default Pac-Man's. A move into a wall leads to the same cell."""
        if move not in ACTION_NAMES:
            raise ValueError(f"{move!r} is not a move. The moves are {', '.join(map(repr, ACTION_NAMES))}")
        return self._cell(self._maze.reached[self._spot(self._or_pacman(cell)), ACTION_NAMES.index(move)])

    def neighbours(self, cell: Cell | None = None) -> list[Cell]:
        """The cells one step away that are not walls."""
        return [
            self._cell(spot)
            for spot in self._maze.neighbours[self._spot(self._or_pacman(cell)), :STOP]
            if spot != NOWHERE
        ]

    def distance(self, cell: Cell, other: Cell) -> float:
        """The fewest steps between two cells, around the walls. It is ∞ if there is no way."""
        steps = self._distances(cell)[self._spot(other)]
        return int(steps) if steps < math.inf else math.inf

    def nearest(self, cells: Iterable[Cell], cell: Cell | None = None) -> Cell | None:
        """The one of some cells that is the fewest steps away, or None if none can be reached."""
        return self._nearest(np.array([self._spot(each) for each in cells], np.intp), cell)

    def nearest_pellet(self, cell: Cell | None = None) -> Cell | None:
        return self._nearest(self._pellet_spots, cell)

    @cached_property
    def _pellet_spots(self) -> Ints:
        return np.asarray(self._maze.spot_at[self.food == PELLET])

    def _nearest(self, spots: NDArray[np.integer], cell: Cell | None) -> Cell | None:
        steps = self._distances(self._or_pacman(cell))[spots]
        if len(steps) == 0 or steps[best := steps.argmin()] == math.inf:
            return None
        return self._cell(spots[best])

    def _distances(self, cell: Cell) -> Floats:
        steps, queue = np.empty(len(self._maze.row)), np.empty(len(self._maze.row), np.int32)
        _search_breadth_first(self._maze.neighbours, self._spot(cell), steps, queue)
        return steps

    def _or_pacman(self, cell: Cell | None) -> Cell:
        return self.pacman if cell is None else cell

    def _spot(self, cell: Cell) -> int:
        try:
            row, column = map(int, cell)
        except (TypeError, ValueError):
            raise TypeError(f"A cell is (row, column), not {cell!r}") from None
        if not (0 <= row < self.shape[0] and 0 <= column < self.shape[1]):
            raise ValueError(f"{cell} is outside the maze")
        if (spot := int(self._maze.spot_at[row, column])) == NOWHERE:
            raise ValueError(f"{cell} is a wall")
        return spot

    def _ghost(self, ghost: int) -> GhostView:
        game, at = self._game, state.ghost_fields(ghost)
        row, column = ghost_position(self._maze, game, ghost)
        return GhostView(
            position=(row / 2, column / 2),
            heading=ACTION_NAMES[game[at + state.HEADING]],
            scared=int(game[at + state.TIMER]),
            home=self._cell(self._maze.homes[ghost]),
            eaten=bool(game[state.EATEN] >> ghost & 1),
            caught_him=bool(game[state.CATCHERS] >> ghost & 1),
        )

    def _cell(self, spot: int) -> Cell:
        return int(self._maze.row[spot]), int(self._maze.column[spot])


@kernel
def _search_breadth_first(neighbours: Ints, start: int, steps: Floats, queue: Ints) -> None:
    """Fill in the steps from one spot to every spot."""
    steps[:] = math.inf
    steps[start], queue[0] = 0, start
    head, tail = 0, 1
    while head < tail:
        spot = queue[head]
        head += 1
        for direction in range(STOP):
            neighbour = neighbours[spot, direction]
            if neighbour != NOWHERE and steps[neighbour] == math.inf:
                steps[neighbour], queue[tail] = steps[spot] + 1, neighbour
                tail += 1
