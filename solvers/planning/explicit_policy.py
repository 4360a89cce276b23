"""What both kinds of policy iteration share: a policy of their own, with one action in each state."""

from typing import ClassVar, Self

import numpy as np

from solvers.exact.explain import Backup
from solvers.jit import kernel
from solvers.mdp import NOWHERE, Flags, Ints, Policy, pair_states, policy_of_choices
from solvers.planning.exact_steps import Evaluation
from solvers.planning.planner import Planner
from solvers.planning.state import EVALUATING, PlannerState
from solvers.problem import Match
from solvers.runs.units import Unit


@kernel
def switch_action(planner: PlannerState, policy: Ints, state: int, action: int, switches: bool) -> None:
    """π(s) ← action if it `switches`, and count the change."""
    if switches:
        policy[state] = action
    planner.policy_changed[state] = switches
    planner.progress[0].policy_changes += switches


class ExplicitPolicyPlanner(Planner):
    """It takes turns at evaluating and improving its `choices`.

    Until it has converged, that is the policy of every moment, whether or not it is greedy for the values.
    """

    units: ClassVar = {Unit.TICK: "backup", Unit.ROUND: "sweep", Unit.PHASE: "phase"}
    choices: Ints  # π: a pair for each state
    stage_lines: ClassVar[dict[int, int]]  # the line of the pseudocode for a tick of each stage

    def carry_over(self, old: Self, same: Match) -> None:
        taken = policy_of_choices(old.problem.model, old.choices) > 0
        kept = np.flatnonzero(taken[same.pairs] & (same.pairs != NOWHERE))
        self.choices[pair_states(self.problem.model)[kept]] = kept
        super().carry_over(old, same)

    def evaluate_exactly(self) -> Evaluation:
        planner = self.state
        planner.evaluated_policy[:] = self.choices
        evaluation = super().evaluate_exactly()
        changed = (planner.evaluated_policy != self.choices) & (planner.infinities == 0)
        self.choices[changed] = planner.evaluated_policy[changed]
        planner.policy_changed[:], planner.progress["policy_changes"] = changed, changed.sum()
        return evaluation

    def policy(self) -> Policy:
        if self.converged():
            return super().policy()
        return policy_of_choices(self.problem.model, self.choices)

    def best_actions(self) -> Flags:
        return super().best_actions() if self.converged() else self.policy() > 0

    def winners(self, backup: Backup) -> list[int]:
        improves_next = self.stage() != EVALUATING and not backup.made and self.writes_values()
        if improves_next or self.converged():
            return super().winners(backup)
        return [int(self.choices[backup.state])]

    def line(self) -> int:
        if self.done or self.last_state() is None:
            return super().line()
        return self.stage_lines[self.stage()]

    def followed(self, state: int) -> Policy | None:
        return self.policy() if self.stage() == EVALUATING and not self.done else None
