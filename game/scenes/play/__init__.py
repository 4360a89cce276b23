"""Play: watch one agent or a crowd follow a policy, or steer it yourself."""

from game.scenes.play.scene import PlayScene

__all__ = ["PlayScene"]
