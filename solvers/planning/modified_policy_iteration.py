"""Modified policy iteration (Puterman and Shin, 1978): each evaluation is cut short after a few sweeps."""

import numpy as np

from solvers.jit import kernel
from solvers.mdp import Ints, Model
from solvers.planning.desk import EVALUATING, IMPROVING, TIE, Desk, real_states, stretch
from solvers.planning.improving import Improver, choose, sweep_policy
from solvers.planning.in_place import sweep_in_place
from solvers.planning.stopping import contraction_bound, end_sweep, judge_sweep
from solvers.problem import Problem
from solvers.runs.clock import Limit, running
from solvers.runs.memory import Tables
from solvers.runs.settings import Settings

MADE, WANTED = range(2)  # sweeps of the present evaluation


@kernel
def _plan(model: Model, desk: Desk, limit: Limit, choice: Ints, sweeps: Ints) -> None:
    clock, progress = desk.clock[0], desk.progress[0]
    while running(clock, limit):
        if progress.stage == IMPROVING:
            first, end = stretch(desk, limit, real_states(model))
            complete = sweep_in_place(model, desk, limit)
            for state in range(first, end):
                choose(
                    model, desk, choice, state, min(TIE * abs(desk.values[state]), progress.least_change / 8)
                )
            if complete:
                judge_sweep(model, desk, contraction_bound(model, progress.largest_change))
                progress.stage, sweeps[MADE] = EVALUATING, 0
                clock.phase += 1
        elif sweep_policy(model, desk, limit, choice):
            end_sweep(desk, progress.bound + progress.largest_change)
            sweeps[MADE] += 1
            if sweeps[MADE] == sweeps[WANTED]:
                progress.stage = IMPROVING
                clock.phase += 1


class ModifiedPolicyIteration(Improver):
    name = "modified-policy-iteration"
    title = "Modified policy iteration"
    tunables = ("evaluation_sweeps",)
    pseudocode = (
        "V ← 0",
        "repeat:",
        "  for each state s:",
        "    π(s), V(s) ← best a, its Q",
        "  m times, for each state s:",
        "    V(s) ← Q(s, π(s))",
        "until the error is small enough",
        "return the greedy policy",
    )
    stage_lines = {IMPROVING: 3, EVALUATING: 5}  # noqa: RUF012
    last_line = 7
    plan = staticmethod(_plan)

    def tables(self, problem: Problem, settings: Settings, desk: Desk) -> Tables:
        desk.progress["stage"] = IMPROVING
        return {
            "choice": problem.model.first_pair[:-1].copy(),
            "sweeps": np.array([0, settings.evaluation_sweeps], np.int64),
        }
