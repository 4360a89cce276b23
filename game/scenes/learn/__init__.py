"""Watch an agent learn from experience alone, or steer it yourself."""

from game.scenes.learn.scene import LearnScene

__all__ = ["LearnScene"]
