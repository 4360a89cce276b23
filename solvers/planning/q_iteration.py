"""Value iteration on a table of action values, with two arrays. A backup updates one (state, action)."""

import math

import numpy as np

from solvers.exact import action_values
from solvers.exact.explain import Backup
from solvers.exact.lookahead import actions, expected_next
from solvers.jit import kernel
from solvers.mdp import NOWHERE, Floats, Model
from solvers.operators import signed
from solvers.planning.planner import Planner
from solvers.planning.recording import record_changes, record_greedy, watched
from solvers.planning.state import PlannerState
from solvers.planning.stopping import end_contraction_sweep
from solvers.planning.sweeps import (
    assign,
    count_backups,
    keep_old_values,
    refresh_restart,
    sweep_range,
    sweeping,
    swept_states,
)
from solvers.runs.clock import Limit


@kernel
def q_backup(model: Model, best_q: Floats, action: int) -> float:
    """Q(s, a) ← r(s, a) + γ Σ p(s′ | s, a) max over a′ of Q(s′, a′)   (Sutton and Barto, equation 4.2)

    `best_q` holds that maximum for every state.
    """
    return float(model.reward[action] + model.gamma * expected_next(model, best_q, action))


@kernel
def max_q(model: Model, q: Floats, state: int) -> float:
    """V(s) = max over a of Q(s, a)"""
    best = -math.inf
    for action in actions(model, state):
        best = q[action] if q[action] > best else best
    return best


@kernel
def q_iteration(model: Model, planner: PlannerState, limit: Limit, q: Floats, replaced: Floats) -> None:
    """Back up every (state, action) from the Q of the sweep before, until the error is small enough."""
    progress, pairs = planner.progress[0], signed(model.first_pair[swept_states(model)])
    while sweeping(planner, limit):
        keep_old_values(planner)
        span = sweep_range(planner, limit, pairs)
        first, end = signed(span.start), signed(span.stop)
        state = progress.state if first else 0
        delta = 0.0
        for action in range(first, end):
            state += action == model.first_pair[state + 1]
            replaced[0], q[action] = q[action], q_backup(model, planner.old, action)
            if action + 1 == model.first_pair[state + 1]:  # the state's last
                delta = max(delta, assign(planner, state, max_q(model, q, state)))
                record_changes(planner, state, state + 1)
        count_backups(planner, end - first, state, delta)
        progress.pair = end - 1
        if end == pairs:
            refresh_restart(model, planner)
            if watched(planner):
                record_greedy(model, planner, q)
            end_contraction_sweep(model, planner)


class QIteration(Planner):
    name = "q-iteration"
    title = "Q-iteration"
    two_arrays = True
    pseudocode = (
        "Q ← 0",
        "repeat:",
        "  old(s) ← max Q(s,·), for all s",
        "  for each state s and action a:",
        "    Q(s,a) ← R + γ Σ P·old(s′)",
        "until the error is small enough",
        "return the greedy policy",
    )
    backup_line, sweep_line, last_line = 4, 5, 6

    def plan(self, limit: Limit) -> None:
        q_iteration(self.problem.model, self.state, limit, self.q, self.replaced)

    def set_up(self) -> None:
        super().set_up()
        self.state.progress["keeps_q"], self.state.greedy[:] = True, True
        self.q = np.zeros(len(self.problem.model.action))
        self.replaced = np.zeros(1)  # the entry that the last backup overwrote

    def values_replaced(self) -> None:
        self.q[:] = action_values(self.problem.model, self.state.values)

    def action_values(self) -> Floats:
        """Its own table, which is what its policy is greedy for."""
        return super().action_values() if self.converged() else np.asarray(self.q)

    def explain(self, state: int) -> Backup:
        backup = super().explain(state)
        pair = int(self.state.progress["pair"][0])
        if pair == NOWHERE or state != self.last_state() or self.done:
            return backup
        old, new = float(self.replaced[0]), float(self.q[pair])
        return backup._replace(pair=pair, old=old, new=new)
