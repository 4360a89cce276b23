"""Grid worlds."""

from solvers.worlds.compass import ACTIONS, ARROWS, MOVES
from solvers.worlds.grid.description import EMPTY, GOAL, PIT, STANDARD_TILES, WALL, GridRules, Tile
from solvers.worlds.grid.world import GridWorld

__all__ = [
    "ACTIONS",
    "ARROWS",
    "EMPTY",
    "GOAL",
    "MOVES",
    "PIT",
    "STANDARD_TILES",
    "WALL",
    "GridRules",
    "GridWorld",
    "Tile",
]
