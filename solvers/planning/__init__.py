"""Algorithms that plan with the model, one to a file. To add one, write its file and list it here."""

from solvers.planning.in_place import InPlace
from solvers.planning.modified_policy_iteration import ModifiedPolicyIteration
from solvers.planning.planner import Planner
from solvers.planning.policy_evaluation import PolicyEvaluation
from solvers.planning.policy_iteration import PolicyIteration
from solvers.planning.prioritized_sweeping import PrioritizedSweeping
from solvers.planning.q_iteration import QIteration
from solvers.planning.value_iteration import ValueIteration

PLANNERS: dict[str, Planner] = {
    planner.name: planner
    for planner in (
        ValueIteration(),
        InPlace(),
        PolicyIteration(),
        ModifiedPolicyIteration(),
        PrioritizedSweeping(),
        QIteration(),
        PolicyEvaluation(),
    )
}

__all__ = ["PLANNERS", "Planner"]
