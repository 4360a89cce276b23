"""The game that a grid world becomes in chase mode: ghosts move, and all the food must be eaten."""

from solvers.worlds.chase.layout import GHOST_RULE, ChaseLayout

__all__ = ["GHOST_RULE", "ChaseLayout"]
