"""The Edit scene: draw a grid, a track or a graph, and see its optimal values change as you do."""

from game.scenes.edit.scene import EditScene

__all__ = ["EditScene"]
