"""Counts the states of a maze without its ghosts, far faster than they can be listed.

Two pieces of food are neighbours if Pac-Man can walk from one to the other without eating a third. He may
start anywhere, so he can have eaten any connected set of food, and then be on any spot around that set.
A set is one number, with a bit for each piece of food or each spot.
"""

from typing import NamedTuple

import numpy as np

from solvers.mdp import NOWHERE, Flags
from solvers.worlds.pacman.maze import Maze, rooms


class _Food(NamedTuple):
    around: int  # the set of its own spot, and those that he can walk to from there without eating
    neighbours: int  # a set of food


def count_ghostless_states(maze: Maze, limit: int) -> int:
    """The count stops once it is past `limit`."""
    room_of, pellets = rooms(maze), (1 << maze.pellet_count) - 1
    in_reach, food = room_of == room_of[maze.start], _food_graph(maze)
    states = int(np.count_nonzero(in_reach & (maze.food_at == NOWHERE)))

    def eat_more(eaten: int, spots: int, on_offer: int, decided: int) -> None:
        """Count each larger set once. Food that is `decided` is eaten, on offer, or left for good."""
        nonlocal states
        while on_offer and states <= limit:
            bit = on_offer & -on_offer
            on_offer ^= bit
            around, neighbours = food[bit.bit_length() - 1]
            if left := pellets & ~(eaten | bit):
                wins_next = left.bit_count() == 1 and food[left.bit_length() - 1].neighbours & (eaten | bit)
                states += (spots | around).bit_count() + bool(wins_next)
                eat_more(eaten | bit, spots | around, on_offer | neighbours & ~decided, decided | neighbours)

    for first in np.flatnonzero(in_reach[maze.food_spots]).tolist():
        states += pellets == 1 << first  # he starts on the only pellet, and has won
        eat_more(0, 0, 1 << first, (2 << first) - 1)
    return states


def _food_graph(maze: Maze) -> list[_Food]:
    from scipy.ndimage import label

    is_empty = np.zeros(maze.spot_at.shape, np.bool_)
    is_empty[maze.row, maze.column] = maze.food_at == NOWHERE
    area = label(is_empty)[0][maze.row, maze.column]  # by spot: its stretch of empty spots, or 0 on food
    around, touching = [], []
    for spot in maze.food_spots:
        beside = maze.reached[spot]  # itself too
        spots = np.isin(area, area[beside]) & (area > 0)
        spots[spot] = True
        around.append(_as_set(spots))
        spots[beside] = True
        touching.append(_as_set(spots))
    return [
        _Food(spots, _as_set(np.array([bool(touched & other) for other in around])))
        for spots, touched in zip(around, touching, strict=True)
    ]


def _as_set(flags: Flags) -> int:
    return int.from_bytes(np.packbits(flags, bitorder="little").tobytes(), "little")
