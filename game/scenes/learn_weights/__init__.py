"""The Learn tab of a Pac-Man maze: a few weights on features, in place of a table."""

from game.scenes.learn_weights.scene import WeightsScene

__all__ = ["WeightsScene"]
