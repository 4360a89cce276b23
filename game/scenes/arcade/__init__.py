"""The Play tab of a ghost game. It runs on the simulator, so it needs no model."""

from game.scenes.arcade.scene import ArcadeScene

__all__ = ["ArcadeScene"]
