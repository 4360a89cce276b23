"""Every generator of random maps."""

from solvers.worlds.generating import SMALLEST_SIDE
from solvers.worlds.grid.generators import generate_cave, generate_maze
from solvers.worlds.racetrack.generators import generate_track

__all__ = ["SMALLEST_SIDE", "generate_cave", "generate_maze", "generate_track"]
