"""The Race scene: train a car on a track, and drive against it."""

from game.scenes.race.scene import RaceScene

__all__ = ["RaceScene"]
