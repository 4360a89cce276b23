"""Value iteration in place, also called Gauss–Seidel (Sutton and Barto, 2nd edition, section 4.4)."""

from solvers.jit import kernel
from solvers.mdp import Model
from solvers.planning.planner import Planner
from solvers.planning.state import PlannerState
from solvers.planning.stopping import end_contraction_sweep
from solvers.planning.sweeps import (
    actions_before,
    assign,
    completes_sweep,
    keep_for_display,
    next_actions,
    sweep_range,
    sweeping,
    swept_states,
)
from solvers.planning.value_iteration import bellman_optimality_backup
from solvers.runs.clock import Limit


@kernel
def value_iteration_in_place(model: Model, planner: PlannerState, limit: Limit) -> None:
    """V(s) ← max over a of r(s, a) + γ Σ p(s′ | s, a) V(s′)   (equation 4.10)

    It is value iteration's backup. But there is one array, so each backup reads the newest values.
    """
    while sweeping(planner, limit):
        states = sweep_range(planner, limit, swept_states(model))
        keep_for_display(planner, states)
        delta, actions = 0.0, actions_before(model, states.start)
        for state in states:
            actions = next_actions(model, state, actions)
            value = bellman_optimality_backup(model, planner.values, actions)
            delta = max(delta, assign(planner, state, value))
        if completes_sweep(model, planner, states, delta):
            end_contraction_sweep(model, planner)


class InPlace(Planner):
    name = "in-place"
    title = "Value iteration, in place"
    pseudocode = (
        "V ← 0",
        "repeat:",
        "  for each state s:",
        "    Q(a) ← R + γ Σ P·V(s′)",
        "    V(s) ← max Q(a)",
        "until the error is small enough",
        "return the greedy policy",
    )
    backup_line, sweep_line, last_line = 4, 5, 6

    def plan(self, limit: Limit) -> None:
        value_iteration_in_place(self.problem.model, self.state, limit)
