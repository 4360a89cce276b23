"""Prioritized sweeping (Moore and Atkeson, 1993): always back up the state with the largest Bellman error.

It makes no sweeps, so as many backups as there are states count as one.
"""

import math

import numpy as np

from solvers.analysis.routes import Routes
from solvers.jit import kernel
from solvers.mdp import Floats, Ints, Model, state_count
from solvers.operators import signed
from solvers.planning.desk import Desk, best_value, count_ticks, mark_best, real_states, write
from solvers.planning.planner import Planner, desk_of
from solvers.planning.stopping import contraction_bound, judge_sweep
from solvers.problem import Match, Problem
from solvers.runs.clock import Limit, running
from solvers.runs.memory import Tables
from solvers.runs.run import Run
from solvers.runs.settings import Settings


@kernel
def _plan(
    model: Model, desk: Desk, limit: Limit, priority: Floats, winner: Ints, first_source: Ints, source: Ints
) -> None:
    progress, count = desk.progress[0], real_states(model)
    while running(desk.clock[0], limit):
        state = signed(winner[1])
        change = _back_up(model, desk, state)
        _requeue(model, desk, priority, winner, state)
        for index in range(first_source[state], first_source[state + 1]):
            _requeue(model, desk, priority, winner, signed(source[index]))
        count_ticks(desk, 1, state, change)
        residual = priority[winner[1]]
        # A crash leads on through the restart state, which may be out of date by as much again.
        bound = (residual + contraction_bound(model, residual)) * (1 + (model.restart >= 0))
        if progress.cursor == count or residual == 0 or (progress.contracts and bound <= progress.tolerance):
            desk.clock[0].phase += 1
            judge_sweep(model, desk, bound)


@kernel
def _back_up(model: Model, desk: Desk, state: int) -> float:
    desk.old[state] = desk.values[state]
    change = write(desk, state, best_value(model, desk, desk.values, state))
    if desk.progress[0].watched:
        desk.change[state] = desk.values[state] - desk.old[state]
    return change


@kernel
def _requeue(model: Model, desk: Desk, priority: Floats, winner: Ints, state: int) -> None:
    """Work out a state's Bellman error again, and replay its matches in the tournament for the largest.

    State s enters at node `len(priority) + s`. Node n holds the winner of nodes 2n and 2n + 1.
    """
    best = best_value(model, desk, desk.values, state)
    error = abs(best - desk.values[state])
    error = error if error < math.inf else 0.0
    if desk.progress[0].watched:
        desk.progress[0].flips += mark_best(model, desk, state, best)
    if error == priority[state]:
        return
    priority[state] = error
    node = (len(priority) + state) >> 1
    while node:
        left, right = winner[2 * node], winner[2 * node + 1]
        won = left if priority[left] >= priority[right] else right
        if won == winner[node] and won != state:
            break
        winner[node] = won
        node >>= 1


@kernel
def _requeue_all(model: Model, desk: Desk, priority: Floats, winner: Ints) -> None:
    for state in range(len(priority)):
        _requeue(model, desk, priority, winner, state)


def _sources(model: Model) -> tuple[Ints, Ints]:
    """The other states that can lead to each state s: `source[first[s]:first[s + 1]]`."""
    arrivals, count = Routes(model).arrivals, state_count(model)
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
    plan = staticmethod(_plan)

    def tables(self, problem: Problem, settings: Settings, desk: Desk) -> Tables:
        count = state_count(problem.model)
        priority, winner = np.zeros(count), np.tile(np.arange(count, dtype=np.uint32), 2)
        # With all priorities equal, the left of each match wins it.
        for level in reversed(range(count.bit_length())):
            nodes = np.arange(1 << level, min(2 << level, count))
            winner[nodes] = winner[2 * nodes]
        _requeue_all(problem.model, desk, priority, winner)
        first_source, source = _sources(problem.model)
        return {"priority": priority, "winner": winner, "first_source": first_source, "source": source}

    def carry(self, old: Run, new: Run, same: Match) -> None:
        super().carry(old, new, same)
        _requeue_all(new.problem.model, desk_of(new), new.memory.priority, new.memory.winner)
