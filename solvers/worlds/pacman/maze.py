"""The part of a ghost game that never changes: walls, where everything starts, and the rules' settings.

A spot is a cell that is not a wall. Spots are numbered in reading order.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from solvers.errors import InputError
from solvers.mdp import NOWHERE, Flags, Floats, Ints
from solvers.worlds.compass import ACTIONS, MOVES
from solvers.worlds.description import Cell

EMPTY, PELLET, GHOST, WALL, CAPSULE = range(5)
"""The codes of a maze's cells. The first four are a grid's empty, food, monster and wall."""

ACTION_NAMES = (*ACTIONS, "stop")
LEFT, UP, RIGHT, DOWN, STOP = range(5)

GHOST_STYLES = ("random", "directional", "pursuing")
RANDOM, DIRECTIONAL, PURSUING = range(3)

SCARED_MOVES = 40

MAX_MAZE_SIDE = 256
MAX_GHOSTS = 16


class Maze(NamedTuple):
    """A set of directions is one number, in which bit d is set for direction d."""

    spot_at: Ints  # by (row, column): its spot, or NOWHERE on a wall
    row: Ints  # by spot, like the next eight
    column: Ints
    neighbours: Ints  # and by direction: the spot there, or NOWHERE. STOP leads to the spot itself
    exits: Ints  # the set of directions with no wall
    offered: Ints  # the set of Pac-Man's legal actions
    reached: Ints  # and by direction: where Pac-Man ends up, which is where he was if he meets a wall
    food_at: Ints  # the number of the pellet or capsule that starts there, or NOWHERE
    move_reward: Floats
    ends_game: Flags

    food_spots: Ints  # the pellets' spots, then the capsules'
    pellet_count: int
    homes: Ints  # the spot that each ghost starts on, in the order in which they move
    start: int
    ghost_style: int

    pellet_reward: float = 10.0
    win_reward: float = 500.0
    catch_reward: float = -500.0
    ghost_reward: float = 200.0

    # A grid world's chase differs from Berkeley's game by these settings.
    chase: bool = False  # ghosts move all at once, a catch outranks the last pellet, and one event is paid
    slip: float = 0.0
    edge_reward: float = 0.0
    pays_on_leaving: bool = False  # an event is paid one move later, or as the game ends
    terminals_repeat: bool = False  # the last event is worth as much as if it were paid for ever
    bumps: Ints = np.zeros(0, np.int32)  # by spot: the set of directions that pay `edge_reward`


def make_maze(
    cells: NDArray[np.uint8], start: Cell, ghost_style: str = "random", ghosts: ArrayLike | None = None
) -> Maze:
    """A maze with Berkeley's rules. The map's edge is a wall. `ghosts` gives their order of moving."""
    is_spot = cells != WALL
    spot_at = np.where(is_spot, np.cumsum(is_spot).reshape(cells.shape) - 1, NOWHERE).astype(np.int32)
    row, column = np.nonzero(is_spot)
    padded = np.pad(spot_at, 1, constant_values=NOWHERE)
    neighbours = np.stack([padded[row + 1 + down, column + 1 + right] for down, right in (*MOVES, (0, 0))], 1)
    exits = direction_sets(neighbours[:, :STOP] != NOWHERE)
    pellet_spots = spot_at[cells == PELLET]
    food_spots = np.concatenate([pellet_spots, spot_at[cells == CAPSULE]])
    food_at = np.full(len(row), NOWHERE, np.int32)
    food_at[food_spots] = np.arange(len(food_spots))
    homes = np.array(ghost_cells(cells) if ghosts is None else ghosts, np.intp).reshape(-1, 2)
    return Maze(
        spot_at=spot_at,
        row=_small(row),
        column=_small(column),
        neighbours=neighbours,
        exits=exits,
        offered=_small(exits | 1 << STOP),
        reached=np.where(neighbours == NOWHERE, neighbours[:, STOP:], neighbours),
        food_at=food_at,
        move_reward=np.full(len(row), -1.0),
        ends_game=np.zeros(len(row), np.bool_),
        food_spots=food_spots,
        pellet_count=len(pellet_spots),
        homes=spot_at[homes[:, 0], homes[:, 1]],
        start=int(spot_at[start]),
        ghost_style=GHOST_STYLES.index(ghost_style),
    )


def ghost_cells(cells: NDArray[np.uint8]) -> list[Cell]:
    """Where the ghosts start, in Berkeley's order: from the left, and upward within a column."""
    found = [(row, column) for row, column in np.argwhere(cells == GHOST).tolist()]
    return sorted(found, key=lambda cell: (cell[1], -cell[0]))


def why_too_large_to_play(cells: NDArray[np.uint8]) -> str:
    """Empty if it is within the simulator's limits."""
    rows, columns = cells.shape
    if max(rows, columns) > MAX_MAZE_SIDE:
        return (
            f"The maze is {rows} × {columns} cells; the limit for a game with ghosts is "
            f"{MAX_MAZE_SIDE} × {MAX_MAZE_SIDE}. Make it smaller, or set mode=static."
        )
    if (ghosts := np.count_nonzero(cells == GHOST)) > MAX_GHOSTS:
        return f"The maze has {ghosts:,} ghosts; the limit is {MAX_GHOSTS}. Remove some, or set mode=static."
    return ""


def check_maze_size(cells: NDArray[np.uint8]) -> None:
    if why_not := why_too_large_to_play(cells):
        raise InputError(why_not)


def rooms(maze: Maze) -> Ints:
    """By spot: a number that it shares with all the spots that can be walked to from it."""
    from scipy.ndimage import label

    return np.asarray(label(maze.spot_at != NOWHERE)[0][maze.row, maze.column])


def direction_sets(included: Flags) -> Ints:
    """A set for each row of flags by direction."""
    return _small(included @ (1 << np.arange(included.shape[1])))


def _small(numbers: ArrayLike) -> Ints:
    return np.ascontiguousarray(numbers, np.int32)
