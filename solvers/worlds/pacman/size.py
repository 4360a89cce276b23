"""How many states a maze can have, told from its map without listing any."""

import numpy as np

from solvers.errors import MAX_STATES
from solvers.worlds.pacman.maze import SCARED_MOVES, STOP, Maze

MAX_OUTCOMES = 100_000_000  # 2 GB. Every ghost multiplies the outcomes of a move by up to 4
MOST_FOOD = 62  # so that one number holds the set of what is left
_WORTH_A_TRIAL = 10**10  # in a cramped maze, the bound can be a thousand times too high

WITHOUT_A_MODEL = (
    "As it is, you can play it in the window, train with --algorithm approximate-q, "
    "or evaluate with --policy lookahead --rollouts 100."
)


def state_bound(maze: Maze) -> int:
    """Pac-Man's spots × the sets of food left × the ways that the ghosts can be. Not all can occur."""
    return (len(maze.row) << len(maze.food_spots)) * ghost_bound(maze)


def ghost_bound(maze: Maze) -> int:
    """A ghost has come along some passage, or is at home. All scared ghosts have the same timer."""
    calm = int(np.count_nonzero(maze.neighbours[:, :STOP] >= 0)) + 1
    ghosts, capsules = len(maze.homes), len(maze.food_spots) - maze.pellet_count
    if not capsules:
        return int(calm**ghosts)
    # With one capsule the timer tells whether a ghost is between cells. A second can find it either way.
    scared = calm * min(capsules, 2)
    return int(calm**ghosts + SCARED_MOVES * ((calm + scared) ** ghosts - calm**ghosts))


def may_fit(maze: Maze) -> bool:
    """False if it is plainly too large for a model, even counting only how many pellets are left."""
    plausible = len(maze.row) * maze.pellet_count * ghost_estimate(maze) <= MAX_STATES
    return (plausible or state_bound(maze) <= _WORTH_A_TRIAL) and len(maze.food_spots) <= MOST_FOOD


def ghost_estimate(maze: Maze) -> int:
    """Nearer the truth than the bound: ghosts keep in step with each other, and are mostly not scared."""
    ghosts, capsules = len(maze.homes), len(maze.food_spots) > maze.pellet_count
    return max(ghost_bound(maze) >> (2 * ghosts if capsules else max(ghosts - 1, 0)), 1)


def in_words(digits: float) -> str:
    """A count, from its logarithm to base 10."""
    if digits < 12:
        return f"{round(10**digits):,}"
    factor, _, carry = f"{10 ** (digits % 1):.1e}".partition("e")
    return f"{factor} × 10^{int(digits) + int(carry)}"
