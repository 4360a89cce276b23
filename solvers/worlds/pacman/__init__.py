"""The ghost game: one set of rules, simulated on any maze and enumerated on a small one."""

from solvers.worlds.pacman.maze import CAPSULE, EMPTY, GHOST, PELLET, WALL, Maze
from solvers.worlds.pacman.world import MazeRules, MazeWorld

__all__ = ["CAPSULE", "EMPTY", "GHOST", "PELLET", "WALL", "Maze", "MazeRules", "MazeWorld"]
