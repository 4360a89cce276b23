"""The ways that the ghosts of a chase can stand, and whether so many fit in a model.

Colour the map like a chessboard. Every ghost changes colour on every turn, so each has one set of spots for
even turns and one for odd turns, and only formations drawn from the same turn's sets can occur.
"""

import math
from typing import NamedTuple

import numpy as np

from solvers.errors import MAX_STATES
from solvers.mdp import NOWHERE, Floats, Ints
from solvers.worlds.pacman.maze import STOP, Maze, rooms
from solvers.worlds.pacman.size import MAX_OUTCOMES, in_words

MOST_LISTED_GHOSTS = 4


class GhostGraph(NamedTuple):
    group: Ints  # by spot: a number for its room and colour
    exits: Ints  # by spot: how many moves a ghost has there
    ghosts: Ints  # the group that each ghost is in on even turns, then on odd turns
    ways: int  # how many ways Pac-Man can go from a state, slips included

    def turns(self, ghosts: int) -> Ints:
        """The groups of the first so many ghosts. If none can move, odd turns are like even ones."""
        groups = self.ghosts[:, :ghosts]
        return groups[:1] if np.array_equal(*groups) else groups

    def log_sizes(self, ghosts: int, pellets: int) -> tuple[float, float]:
        """log₁₀ of the numbers of states and of outcomes, which may be far beyond any float."""

        def over_formations(weights: Floats | Ints | None) -> float:
            by_turn = np.log(np.bincount(self.group, weights)[self.turns(ghosts)]).sum(axis=1)
            return float(np.logaddexp.reduce(by_turn) / math.log(10))

        layers = pellets * math.log10(2) + math.log10((1 - 0.5**pellets) * len(self.group))
        return layers + over_formations(None), layers + over_formations(self.exits) + math.log10(self.ways)

    def fits(self, ghosts: int, pellets: int) -> bool:
        states, outcomes = self.log_sizes(ghosts, pellets)
        few_enough = states <= math.log10(MAX_STATES) and outcomes <= math.log10(MAX_OUTCOMES)
        return few_enough and ghosts <= MOST_LISTED_GHOSTS


def ghost_graph(maze: Maze) -> GhostGraph:
    group = 2 * rooms(maze) + (maze.row + maze.column) % 2
    exits = np.count_nonzero(maze.neighbours[:, :STOP] != NOWHERE, axis=1)
    even = group[maze.homes]
    ways = 4 * ((maze.slip < 1) + 2 * (maze.slip > 0))
    return GhostGraph(group, np.maximum(exits, 1), np.stack([even, even ^ (exits[maze.homes] > 0)]), ways)


def chase_states_in_words(maze: Maze) -> str:
    return _in_words(ghost_graph(maze).log_sizes(len(maze.homes), maze.pellet_count)[0])


def why_chase_is_too_large(maze: Maze) -> str:
    """Which limit of a model it is past, and how much of it would fit. Empty if all of it does."""
    graph, ghosts, pellets = ghost_graph(maze), len(maze.homes), maze.pellet_count
    if graph.fits(ghosts, pellets):
        return ""
    fitting = []
    for fewer in range(min(ghosts, MOST_LISTED_GHOSTS), -1, -1):
        counts = range(min(pellets, MAX_STATES.bit_length()), 0, -1)
        if most := next((count for count in counts if graph.fits(fewer, count)), 0):
            fitting.append(_head_count(fewer, most))
        if most == pellets:
            break
    states, outcomes = graph.log_sizes(ghosts, pellets)
    if states > math.log10(MAX_STATES):
        size, limit = "", f"{MAX_STATES:,}"
    elif ghosts > MOST_LISTED_GHOSTS:
        size, limit = f" with {ghosts} ghosts", f"{MOST_LISTED_GHOSTS} ghosts"
    else:
        size, limit = f" with up to {_in_words(outcomes)} outcomes", f"{MAX_OUTCOMES:,} outcomes"
    return (
        f"This chase takes {_in_words(states)} states{size}; for exact values the limit is {limit}. "
        f"Remove food or monsters: of its {_head_count(ghosts, pellets)}, keep {' or '.join(fitting[:2])}."
    )


def _in_words(digits: float) -> str:
    return f"{'about ' * (digits >= 12)}{in_words(digits)}"


def _head_count(ghosts: int, pellets: int) -> str:
    return f"{ghosts:,} ghost{'s' * (ghosts != 1)} and {pellets:,} pellet{'s' * (pellets != 1)}"
