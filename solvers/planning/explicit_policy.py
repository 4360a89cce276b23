"""What both kinds of policy iteration share: a policy of their own, with one action in each state."""

import numpy as np

from solvers.analysis.explain import Backup
from solvers.jit import kernel
from solvers.mdp import NOWHERE, Flags, Ints, Policy, pair_states, policy_of_choices
from solvers.planning.exact_steps import Evaluation
from solvers.planning.planner import Planner
from solvers.planning.state import EVALUATING, PlannerState
from solvers.problem import Match
from solvers.runs.run import Run
from solvers.runs.units import Unit


@kernel
def switch_action(planner: PlannerState, policy: Ints, state: int, action: int, switches: bool) -> None:
    """π(s) ← action if it `switches`, and count the change."""
    if switches:
        policy[state] = action
    planner.policy_changed[state] = switches
    planner.progress[0].policy_changes += switches


class ExplicitPolicyPlanner(Planner):
    """It takes turns at evaluating and improving its table `policy`.

    Until it has converged, that is the policy of every moment, whether or not it is greedy for the values.
    """

    units = {Unit.TICK: "backup", Unit.ROUND: "sweep", Unit.PHASE: "phase"}  # noqa: RUF012
    stage_lines: dict[int, int]  # the line of the pseudocode for a tick of each stage

    def carry(self, old: Run, new: Run, same: Match) -> None:
        taken = policy_of_choices(old.problem.model, old.memory.policy) > 0
        kept = np.flatnonzero(taken[same.pairs] & (same.pairs != NOWHERE))
        new.memory.policy[pair_states(new.problem.model)[kept]] = kept
        super().carry(old, new, same)

    def evaluate_exactly(self, run: Run) -> Evaluation:
        memory = run.memory
        memory.evaluated_policy[:] = memory.policy
        evaluation = super().evaluate_exactly(run)
        changed = (memory.evaluated_policy != memory.policy) & (memory.infinities == 0)
        memory.policy[changed] = memory.evaluated_policy[changed]
        memory.policy_changed[:], memory.progress["policy_changes"] = changed, changed.sum()
        return evaluation

    def policy(self, run: Run) -> Policy:
        if self.converged(run):
            return super().policy(run)
        return policy_of_choices(run.problem.model, run.memory.policy)

    def best_actions(self, run: Run) -> Flags:
        return super().best_actions(run) if self.converged(run) else self.policy(run) > 0

    def winners(self, run: Run, backup: Backup) -> list[int]:
        improves_next = self.stage(run) != EVALUATING and not backup.made and self.writes_values(run)
        if improves_next or self.converged(run):
            return super().winners(run, backup)
        return [int(run.memory.policy[backup.state])]

    def line(self, run: Run) -> int:
        if run.done or self.last_state(run) is None:
            return super().line(run)
        return self.stage_lines[self.stage(run)]

    def followed(self, run: Run, state: int) -> Policy | None:
        return self.policy(run) if self.stage(run) == EVALUATING and not run.done else None
