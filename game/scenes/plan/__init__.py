"""The Plan scene: watch a planner solve the world, and ask any state for its equation."""

from game.scenes.plan.scene import PlanScene

__all__ = ["PlanScene"]
