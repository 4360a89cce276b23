"""A game in progress is one flat array of whole numbers, so that it is cheap to copy, save and rewind.

It holds the fields named below, then four for each ghost, then one bit for each pellet and capsule.
"""

import numpy as np
from numpy.typing import NDArray

from solvers.jit import kernel
from solvers.mdp import NOWHERE
from solvers.worlds.pacman.maze import Maze

Game = NDArray[np.int64]

PACMAN = 0  # his spot
FACING = 1  # the way that he last went, or STOP before his first step
STATUS = 2
PELLETS_LEFT = 3
TURNS = 4
SCORE = 5  # the bits of a float: read it with `score`
ATE = 6  # what the latest turn brought, like the next two: NOTHING, A_PELLET or A_CAPSULE
EATEN = 7  # a set of ghosts: bit g is set if ghost g was eaten
CATCHERS = 8  # the set of ghosts that caught him
FIRST_GHOST = 9

PLAYING, WON, LOST = range(3)
NOTHING, A_PELLET, A_CAPSULE = range(3)

# A ghost's fields, counted from `ghost_fields(ghost)`.
SPOT = 0
HEADING = 1  # STOP while it may go any way
HALFWAY = 2  # 1 if it is half a cell past its spot, along its heading
TIMER = 3  # for how many more of its moves it is scared
GHOST_SIZE = 4


def empty_games(maze: Maze, count: int) -> Game:
    """Room for some games, one a row."""
    words = (len(maze.food_spots) + 63) // 64
    return np.zeros((count, FIRST_GHOST + GHOST_SIZE * len(maze.homes) + words), np.int64)


@kernel
def copy_game(source: Game, target: Game) -> None:
    for field in range(len(source)):
        target[field] = source[field]


@kernel
def ghost_fields(ghost: int) -> int:
    return FIRST_GHOST + GHOST_SIZE * (ghost & 0xFFFF)  # the mask spares compiled code a test for negatives


@kernel
def food_fields(maze: Maze) -> int:
    return ghost_fields(len(maze.homes))


@kernel
def has_food(maze: Maze, game: Game, spot: int) -> bool:
    food = maze.food_at[spot]
    return bool(food != NOWHERE and game[food_fields(maze) + (food >> 6)] >> (food & 63) & 1)


@kernel
def has_pellet(maze: Maze, game: Game, spot: int) -> bool:
    return has_food(maze, game, spot) and bool(maze.food_at[spot] < maze.pellet_count)


@kernel
def has_capsule(maze: Maze, game: Game, spot: int) -> bool:
    return bool(maze.food_at[spot] >= maze.pellet_count) and has_food(maze, game, spot)


@kernel
def remove_food(maze: Maze, game: Game, spot: int) -> None:
    food = np.int64(maze.food_at[spot])
    game[food_fields(maze) + (food >> 6)] &= ~(1 << (food & 63))


@kernel
def score(game: Game) -> float:
    return float(np.int64(game[SCORE]).view(np.float64))


@kernel
def add_to_score(game: Game, reward: float) -> None:
    game[SCORE] = np.float64(score(game) + reward).view(np.int64)


@kernel
def set_size(members: int) -> int:
    """How many directions or ghosts a set holds."""
    size = 0
    while members:
        members &= members - 1
        size += 1
    return size


@kernel
def set_member(members: int, index: int) -> int:
    """The direction at an index, counting a set's directions from the lowest."""
    for _ in range(index):
        members &= members - 1
    return set_size((members & -members) - 1)
