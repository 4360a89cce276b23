"""Compare: several algorithms on one world, given equal work."""

from game.scenes.compare.scene import CompareScene

__all__ = ["CompareScene"]
