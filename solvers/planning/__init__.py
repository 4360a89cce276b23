"""Algorithms that plan with the model, one to a file. To add one, write its file and list it here."""

from solvers.planning.planner import Planner
from solvers.runs.registry import algorithms_in

PLANNERS: dict[str, type[Planner]] = algorithms_in(
    __name__,
    "value_iteration",
    "in_place",
    "policy_iteration",
    "modified_policy_iteration",
    "prioritized_sweeping",
    "q_iteration",
    "policy_evaluation",
)

OPTIMISERS = {name: planner for name, planner in PLANNERS.items() if not planner.evaluates}
"""Those that find the optimal values."""

__all__ = ["OPTIMISERS", "PLANNERS", "Planner"]
