"""Graph worlds: named states and actions, with their outcomes listed."""

from solvers.worlds.graph.description import SUM_TOLERANCE, Transition
from solvers.worlds.graph.world import GraphWorld

__all__ = ["SUM_TOLERANCE", "GraphWorld", "Transition"]
