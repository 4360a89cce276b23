from game.scenes.race.scene import RaceScene

__all__ = ["RaceScene"]
