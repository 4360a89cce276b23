"""Value iteration on a table of action values, with two arrays. A backup updates one (state, action)."""

import math

from solvers.analysis.explain import Backup
from solvers.jit import kernel
from solvers.mdp import NOWHERE, Floats, Model
from solvers.operators import action_value, pair_span, signed
from solvers.planning.desk import (
    Desk,
    count_ticks,
    keep_old_values,
    mark_best,
    real_states,
    refresh_restart,
    stretch,
    write,
)
from solvers.planning.planner import Planner
from solvers.planning.stopping import end_bellman_sweep
from solvers.problem import Problem
from solvers.runs.clock import Limit, running
from solvers.runs.memory import Tables
from solvers.runs.run import Run
from solvers.runs.settings import Settings


@kernel
def _plan(model: Model, desk: Desk, limit: Limit, replaced: Floats) -> None:
    progress, pairs = desk.progress[0], signed(model.first_pair[real_states(model)])
    while running(desk.clock[0], limit):
        keep_old_values(desk)  # old(s′) is max Q_old(s′, ·)
        first, end = stretch(desk, limit, pairs)
        state = progress.state if first else 0
        change = 0.0
        for pair in range(first, end):
            state += pair == model.first_pair[state + 1]
            replaced[0], desk.q[pair] = desk.q[pair], action_value(model, desk.old, state, pair)
            if pair + 1 == model.first_pair[state + 1]:
                change = max(change, _close_row(model, desk, state))
        count_ticks(desk, end - first, state, change)
        progress.pair = end - 1
        if end == pairs:
            refresh_restart(model, desk)
            end_bellman_sweep(model, desk)


@kernel
def _close_row(model: Model, desk: Desk, state: int) -> float:
    """Once all of a state's actions are backed up, its value is the best of them."""
    first, end = pair_span(model, state)
    best = -math.inf
    for pair in range(first, end):
        best = desk.q[pair] if desk.q[pair] > best else best
    change = write(desk, state, best)
    if desk.progress[0].watched:
        desk.change[state] = desk.values[state] - desk.old[state]
        desk.progress[0].flips += mark_best(model, desk, state, best)
    return change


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
    plan = staticmethod(_plan)

    def tables(self, problem: Problem, settings: Settings, desk: Desk) -> Tables:
        return {"replaced": desk.q[:1].copy()}  # the entry that the last backup overwrote

    def explain(self, run: Run, state: int) -> Backup:
        backup = super().explain(run, state)
        pair = int(run.memory.progress["pair"][0])
        if pair == NOWHERE or state != self.last_state(run) or run.done:
            return backup
        old, new = float(run.memory.replaced[0]), float(run.memory.q[pair])
        return backup._replace(pair=pair, old=old, new=new)
