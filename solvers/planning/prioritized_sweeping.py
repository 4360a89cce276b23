"""Prioritized sweeping (Moore and Atkeson, 1993; Sutton and Barto, 2nd edition, section 8.4).

It makes no sweeps, so as many backups as there are states count as one.
"""

import math

import numpy as np

from solvers.exact.lookahead import actions, expected_next
from solvers.exact.reachability import Reachability
from solvers.jit import kernel
from solvers.mdp import Floats, Ints, Model, state_count
from solvers.operators import discount_at, signed
from solvers.planning.planner import Planner
from solvers.planning.priority_queue import largest, make_queue, set_priority
from solvers.planning.recording import record_changes
from solvers.planning.state import PlannerState
from solvers.planning.stopping import contraction_bound, judge_sweep
from solvers.planning.sweeps import assign, count_backups, keep_for_display, sweeping, swept_states
from solvers.runs.clock import Limit


@kernel
def bellman_optimality_backup(model: Model, values: Floats, state: int) -> float:
    """V(s) ← max over a of r(s, a) + γ Σ p(s′ | s, a) V(s′)   (Sutton and Barto, equation 4.10)"""
    best, gamma = -math.inf, discount_at(model, state)
    for action in actions(model, state):
        q = model.reward[action] + gamma * expected_next(model, values, action)
        best = q if q > best else best
    return best


@kernel
def bellman_error(model: Model, values: Floats, state: int) -> float:
    """A state's priority: how far a backup would move its value. An infinite value never moves."""
    error = abs(bellman_optimality_backup(model, values, state) - values[state])
    return error if error < math.inf else 0.0


@kernel
def prioritized_sweeping(
    model: Model,
    planner: PlannerState,
    limit: Limit,
    priority: Floats,
    queue: Ints,
    first: Ints,
    affected: Ints,
) -> None:
    """Back up the state with the largest Bellman error, then rank it and its predecessors again."""
    values = planner.values
    while sweeping(planner, limit):
        state = largest(queue)
        keep_for_display(planner, range(state, state + 1))
        delta = assign(planner, state, bellman_optimality_backup(model, values, state))
        set_priority(priority, queue, state, bellman_error(model, values, state))
        for index in range(first[state], first[state + 1]):
            predecessor = signed(affected[index])
            set_priority(priority, queue, predecessor, bellman_error(model, values, predecessor))
        _end_backup(model, planner, state, delta, priority[largest(queue)])


@kernel
def _end_backup(model: Model, planner: PlannerState, state: int, delta: float, residual: float) -> None:
    progress = planner.progress[0]
    record_changes(planner, state, state + 1)
    count_backups(planner, 1, state, delta)
    # A crash leads on through the restart state, which may be out of date by as much again.
    bound = (residual + contraction_bound(model, residual)) * (1 + (model.restart >= 0))
    proved = progress.contracts and bound <= progress.tolerance
    if progress.cursor == swept_states(model) or residual == 0 or proved:
        planner.clock[0].phase += 1
        judge_sweep(model, planner, residual, bound)


@kernel
def _rank_all(model: Model, values: Floats, priority: Floats, queue: Ints) -> None:
    for state in range(len(priority)):
        set_priority(priority, queue, state, bellman_error(model, values, state))


def _predecessors(model: Model) -> tuple[Ints, Ints]:
    """The other states that can lead to each state s: `source[first[s]:first[s + 1]]`."""
    arrivals, count = Reachability(model).arrivals, state_count(model)
    target = np.repeat(np.arange(count, dtype=np.uint32), np.diff(arrivals.first[: count + 1]))
    source = arrivals.owner[arrivals.pair]
    fresh = source != target
    fresh[1:] &= (source[1:] != source[:-1]) | (target[1:] != target[:-1])
    first = np.searchsorted(target[fresh], np.arange(count + 1))
    return first.astype(np.uint32), source[fresh].astype(np.uint32)


class PrioritizedSweeping(Planner):
    name = "prioritized-sweeping"
    title = "Prioritized sweeping"
    pseudocode = (
        "V ← 0; rank every state by",
        "  its error |max Q(s,a) − V(s)|",
        "repeat:",
        "  s ← the top-ranked state",
        "  V(s) ← max Q(s,a)",
        "  re-rank the states leading to s",
        "until the error is small enough",
        "return the greedy policy",
    )
    backup_line, sweep_line, last_line = 4, 6, 7

    def plan(self, limit: Limit) -> None:
        prioritized_sweeping(
            self.problem.model, self.state, limit, self.priority, self.queue, self.first, self.affected
        )

    def set_up(self) -> None:
        super().set_up()
        self.priority, self.queue = make_queue(state_count(self.problem.model))
        self.first, self.affected = _predecessors(self.problem.model)
        self.values_replaced()

    def values_replaced(self) -> None:
        _rank_all(self.problem.model, self.state.values, self.priority, self.queue)
