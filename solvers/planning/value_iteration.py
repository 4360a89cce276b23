"""Value iteration with two arrays (Bellman, 1957; Sutton and Barto, 2nd edition, section 4.4)."""

import math

from solvers.exact.lookahead import expected_next
from solvers.jit import kernel
from solvers.mdp import Floats, Model
from solvers.planning.planner import Planner
from solvers.planning.state import PlannerState
from solvers.planning.stopping import end_contraction_sweep
from solvers.planning.sweeps import (
    actions_before,
    assign,
    completes_sweep,
    keep_old_values,
    next_actions,
    sweep_range,
    sweeping,
    swept_states,
)
from solvers.runs.clock import Limit


@kernel
def bellman_optimality_backup(model: Model, values: Floats, actions: range) -> float:
    """V(s) ← max over a of r(s, a) + γ Σ p(s′ | s, a) V(s′)   (Sutton and Barto, equation 4.10)"""
    best = -math.inf
    for action in actions:
        q = model.reward[action] + model.gamma * expected_next(model, values, action)
        best = q if q > best else best
    return best


@kernel
def value_iteration(model: Model, planner: PlannerState, limit: Limit) -> None:
    """Back up every state from the values of the sweep before, until the error is small enough."""
    while sweeping(planner, limit):
        keep_old_values(planner)
        states = sweep_range(planner, limit, swept_states(model))
        delta, actions = 0.0, actions_before(model, states.start)
        for state in states:
            actions = next_actions(model, state, actions)
            value = bellman_optimality_backup(model, planner.old, actions)
            delta = max(delta, assign(planner, state, value))
        if completes_sweep(model, planner, states, delta):
            end_contraction_sweep(model, planner)


class ValueIteration(Planner):
    name = "value-iteration"
    title = "Value iteration"
    two_arrays = True
    pseudocode = (
        "V ← 0",
        "repeat:",
        "  old ← V",
        "  for each state s:",
        "    Q(a) ← R + γ Σ P·old(s′)",
        "    V(s) ← max Q(a)",
        "until the error is small enough",
        "return the greedy policy",
    )
    backup_line, sweep_line, last_line = 5, 6, 7

    def plan(self, limit: Limit) -> None:
        value_iteration(self.problem.model, self.state, limit)
