"""One moment of a ghost game, in plain Python, for drawing it and for students' code."""

from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from solvers.mdp import NOWHERE, Flags
from solvers.worlds.description import Cell
from solvers.worlds.pacman import state
from solvers.worlds.pacman.maze import ACTION_NAMES, CAPSULE, PELLET, Maze
from solvers.worlds.pacman.rules import ghost_position, legal_actions


class GhostView(NamedTuple):
    position: tuple[float, float]  # row and column. A scared ghost can be halfway between cells
    heading: str  # "stop" while it may go any way
    scared: int  # for how many more moves
    home: Cell
    eaten: bool  # in the latest turn, so that it started again from home
    caught_him: bool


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
        return frozenset(map(tuple, np.argwhere(self.food == PELLET).tolist()))

    @cached_property
    def capsules(self) -> frozenset[Cell]:
        return frozenset(map(tuple, np.argwhere(self.food == CAPSULE).tolist()))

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
