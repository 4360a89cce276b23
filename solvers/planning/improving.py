"""What both kinds of policy iteration share: one chosen action a state, and sweeps that follow it."""

import numpy as np

from solvers.analysis.explain import Backup
from solvers.jit import kernel
from solvers.mdp import NOWHERE, Flags, Floats, Ints, Model, Policy, policy_of_choices
from solvers.operators import action_value, pair_span
from solvers.planning.desk import EVALUATING, IMPROVING, Desk, pass_through, real_states, stretch, write
from solvers.planning.planner import Planner
from solvers.problem import Match
from solvers.runs.clock import Limit
from solvers.runs.run import Run
from solvers.runs.units import Unit


@kernel
def sweep_policy(model: Model, desk: Desk, limit: Limit, choice: Ints) -> bool:
    """V(s) ← Q(s, π(s)), in place. Returns whether the sweep is complete."""
    first, end = stretch(desk, limit, real_states(model))
    change = 0.0
    for state in range(first, end):
        desk.old[state] = desk.values[state]
        change = max(change, write(desk, state, action_value(model, desk.values, state, choice[state])))
    return pass_through(model, desk, first, end, change)


@kernel
def choose(model: Model, desk: Desk, choice: Ints, state: int, margin: float) -> None:
    """π(s) ← the best action in `desk.q`, if it gains more than `margin`. Ties never flip an arrow."""
    first, end = pair_span(model, state)
    best, top = first, -np.inf
    for pair in range(first, end):
        if desk.q[pair] > top:
            best, top = pair, desk.q[pair]
    flipped = top > desk.q[choice[state]] + margin or (top > -np.inf and np.isnan(desk.q[choice[state]]))
    if flipped:
        choice[state] = best
    desk.flipped[state] = flipped
    desk.progress[0].flips += flipped


class Improver(Planner):
    """A planner that takes turns at evaluating and improving the policy in its table `choice`."""

    units = {Unit.TICK: "backup", Unit.ROUND: "sweep", Unit.PHASE: "phase"}  # noqa: RUF012
    stage_lines: dict[int, int]  # the line of the pseudocode for a tick of each stage

    def carry(self, old: Run, new: Run, same: Match) -> None:
        super().carry(old, new, same)
        kept = np.flatnonzero(self.chosen(old)[same.pairs] & (same.pairs != NOWHERE))
        new.memory.choice[np.searchsorted(new.problem.model.first_pair, kept, side="right") - 1] = kept

    def policy(self, run: Run) -> Policy:
        if self.solved(run):
            return super().policy(run)
        return policy_of_choices(run.problem.model, run.memory.choice)

    def chosen(self, run: Run) -> Flags:
        chosen = np.zeros(len(run.problem.model.action), np.bool_)
        chosen[run.memory.choice] = True
        return chosen

    def recorded_q(self, run: Run) -> Floats:
        return self.action_values(run)

    def winners(self, run: Run, backup: Backup) -> list[int]:
        if (self.stage(run) == IMPROVING and not backup.made and self.writes_values(run)) or self.solved(run):
            return super().winners(run, backup)
        return [int(run.memory.choice[backup.state])]

    def line(self, run: Run) -> int:
        if run.done or self.last_state(run) is None:
            return super().line(run)
        return self.stage_lines[self.stage(run)]

    def followed(self, run: Run, state: int) -> Policy | None:
        if self.stage(run) != EVALUATING or run.done:
            return None
        policy = np.zeros(len(run.problem.model.action))
        policy[run.memory.choice[state]] = 1.0
        return policy
