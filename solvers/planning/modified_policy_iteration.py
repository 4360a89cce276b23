"""Modified policy iteration (Puterman and Shin, 1978): each evaluation is cut short after a few sweeps.

Sutton and Barto call it truncated policy iteration (2nd edition, section 4.4).
"""

import math
from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from solvers.jit import kernel
from solvers.mdp import Ints, Model
from solvers.planning.explicit_policy import ExplicitPolicyPlanner, switch_action
from solvers.planning.policy_iteration import evaluation_sweep, greedy_action, policy_backup
from solvers.planning.settings import PlannerSettings
from solvers.planning.state import EVALUATING, IMPROVING, PlannerState
from solvers.planning.stopping import contraction_bound, end_sweep, judge_sweep
from solvers.planning.sweeps import (
    assign,
    completes_sweep,
    keep_for_display,
    sweep_range,
    sweeping,
    swept_states,
)
from solvers.runs.clock import Limit
from solvers.worlds.description import Rule, rule

MADE, WANTED = range(2)  # sweeps of the present evaluation
_TIE = 1e-11  # action values that differ by less than this share of their size count as equal


@kernel
def modified_policy_iteration(
    model: Model, planner: PlannerState, limit: Limit, policy: Ints, sweeps: Ints
) -> None:
    """One sweep that improves π and V together, then a few that evaluate π, and so on.

    Improve:   π(s), V(s) ← argmax and max over a of r(s, a) + γ Σ p(s′ | s, a) V(s′)   (equations 4.9, 4.10)
    Evaluate:  V(s) ← r(s, a) + γ Σ p(s′ | s, a) V(s′), for a = π(s)   (equation 4.5)
    """
    clock, progress = planner.clock[0], planner.progress[0]
    while sweeping(planner, limit):
        if progress.stage == IMPROVING:
            if improvement_sweep(model, planner, limit, policy):
                delta = progress.largest_change
                judge_sweep(model, planner, delta, contraction_bound(model, delta))
                progress.stage, sweeps[MADE] = EVALUATING, 0
                clock.phase += 1
        elif evaluation_sweep(model, planner, limit, policy):
            end_sweep(model, planner, progress.bound + progress.largest_change)
            sweeps[MADE] += 1
            if sweeps[MADE] == sweeps[WANTED]:
                progress.stage = IMPROVING
                clock.phase += 1


@kernel
def improvement_sweep(model: Model, planner: PlannerState, limit: Limit, policy: Ints) -> bool:
    """π(s), V(s) ← the greedy action and its value. A tie never changes π."""
    states = sweep_range(planner, limit, swept_states(model))
    keep_for_display(planner, states)
    values, delta = planner.values, 0.0
    for state in states:
        action, q = greedy_action(model, values, state)
        margin = min(_TIE * abs(q), planner.progress[0].least_change / 8)
        ties = action == policy[state] or q <= policy_backup(model, values, policy[state]) + margin
        switch_action(planner, policy, state, action, q > -math.inf and not ties)
        delta = max(delta, assign(planner, state, q))
    return completes_sweep(model, planner, states, delta)


@dataclass(frozen=True, eq=False, kw_only=True)
class ModifiedSettings(PlannerSettings):
    evaluation_sweeps: int = rule(
        5,
        Rule(
            "Evaluation sweeps", "Sweeps of evaluation after each improvement", low=1, high=1000, whole=True
        ),
    )


class ModifiedPolicyIteration(ExplicitPolicyPlanner):
    name = "modified-policy-iteration"
    title = "Modified policy iteration"
    sliders = ("evaluation_sweeps",)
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
    stage_lines: ClassVar = {IMPROVING: 3, EVALUATING: 5}
    last_line = 7

    settings: ModifiedSettings

    def plan(self, limit: Limit) -> None:
        modified_policy_iteration(self.problem.model, self.state, limit, self.choices, self.sweeps)

    def set_up(self) -> None:
        super().set_up()
        self.state.progress["stage"], self.state.progress["keeps_policy"] = IMPROVING, True
        self.choices = self.problem.model.first_pair[:-1].copy()
        self.sweeps = np.array([0, self.settings.evaluation_sweeps], np.int64)
