"""How a ghost chooses its move."""

from typing import NamedTuple

from solvers.jit import kernel
from solvers.rng import Rng, below, uniform
from solvers.worlds.pacman.maze import DIRECTIONAL, DOWN, LEFT, PURSUING, RANDOM, RIGHT, STOP, UP, Maze
from solvers.worlds.pacman.state import (
    HALFWAY,
    HEADING,
    PACMAN,
    SPOT,
    TIMER,
    Game,
    ghost_fields,
    set_member,
    set_size,
)

RESOLVE = 0.8  # the probability that a directional ghost shares among its best moves
PURSUIT = 3.0  # how many times as likely a pursuing ghost's best moves are as its others


class GhostMoves(NamedTuple):
    """A move's probability is its weight, divided by `total`."""

    legal: int  # a set of directions
    best: int  # those of them that weigh more
    weight: float
    best_weight: float
    total: float


@kernel
def legal_ghost_moves(maze: Maze, game: Game, ghost: int) -> int:
    """A ghost never stops, and keeps its heading between cells. Berkeley's reverse only at a dead end."""
    at = ghost_fields(ghost)
    heading, exits = game[at + HEADING], int(maze.exits[game[at + SPOT]])
    if game[at + HALFWAY]:
        return int(1 << heading)
    if not exits:
        return 1 << STOP
    onward = int(exits & ~(1 << (heading ^ 2)))
    return onward if onward and maze.ghost_style != PURSUING else exits


@kernel
def ghost_moves(maze: Maze, game: Game, ghost: int) -> GhostMoves:
    legal = legal_ghost_moves(maze, game, ghost)
    count = set_size(legal)
    if count == 1 or maze.ghost_style == RANDOM:
        return GhostMoves(legal, 0, 1.0, 1.0, float(count))
    best = _best_moves(maze, game, ghost, legal)
    if maze.ghost_style == DIRECTIONAL:
        weight = (1 - RESOLVE) / count
        return GhostMoves(legal, best, weight, weight + RESOLVE / set_size(best), 1.0)
    return GhostMoves(legal, best, 1.0, PURSUIT, count + (PURSUIT - 1) * set_size(best))


@kernel
def move_weight(moves: GhostMoves, direction: int) -> float:
    """The weight of a legal move."""
    return moves.best_weight if moves.best >> direction & 1 else moves.weight


@kernel
def draw_ghost_move(maze: Maze, game: Game, ghost: int, rng: Rng) -> int:
    moves = ghost_moves(maze, game, ghost)
    count = set_size(moves.legal)
    if count == 1:
        return set_member(moves.legal, 0)
    if not moves.best:
        return set_member(moves.legal, below(rng, count))
    left = uniform(rng) * moves.total
    for index in range(count):
        direction = set_member(moves.legal, index)
        left -= move_weight(moves, direction)
        if left < 0:
            break
    return direction


@kernel
def _best_moves(maze: Maze, game: Game, ghost: int, legal: int) -> int:
    """The moves that end nearest to Pac-Man by Manhattan distance, or farthest if the ghost is scared.

    A ghost with a choice is on a cell, so each move shortens or lengthens the distance by one step.
    """
    at = ghost_fields(ghost)
    down = maze.row[game[PACMAN]] - maze.row[game[at + SPOT]]
    right = maze.column[game[PACMAN]] - maze.column[game[at + SPOT]]
    nearer = (right < 0) << LEFT | (down < 0) << UP | (right > 0) << RIGHT | (down > 0) << DOWN
    best = int(legal & (~nearer if game[at + TIMER] else nearer))
    return best if best else legal
