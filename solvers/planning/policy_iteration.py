"""Policy iteration (Howard, 1960; Sutton and Barto, 2nd edition, section 4.3)."""

import math
from dataclasses import dataclass, field
from typing import ClassVar, Self

import numpy as np

from solvers.exact.explain import Backup, explain_backup
from solvers.exact.lookahead import actions, expected_next
from solvers.jit import kernel
from solvers.mdp import NOWHERE, Floats, Ints, Model, Policy, max_by_state, random_choices, state_count
from solvers.operators import signed
from solvers.planning.explicit_policy import ExplicitPolicyPlanner, switch_action
from solvers.planning.phases import (
    end_evaluation_sweep,
    end_improvement,
    end_pointing,
    least_gain,
    make_evaluation,
)
from solvers.planning.proper_policy import begin_with_pointing, point_next_state
from solvers.planning.settings import PlannerSettings
from solvers.planning.state import EVALUATING, IMPROVING, POINTING, PlannerState
from solvers.planning.sweeps import (
    assign,
    completes_sweep,
    count_backups,
    keep_for_display,
    sweep_range,
    sweeping,
    swept_states,
)
from solvers.problem import Match
from solvers.runs.clock import Limit, Record, Records
from solvers.runs.units import Unit


@kernel
def policy_backup(model: Model, values: Floats, action: int) -> float:
    """V(s) ← r(s, a) + γ Σ p(s′ | s, a) V(s′), for a = π(s)   (Sutton and Barto, equation 4.5)"""
    return float(model.reward[action] + model.gamma * expected_next(model, values, action))


@kernel
def greedy_action(model: Model, values: Floats, state: int) -> tuple[int, float]:
    """π(s) ← argmax over a of r(s, a) + γ Σ p(s′ | s, a) V(s′), with that maximum   (equation 4.9)"""
    best, best_q = model.first_pair[state], -math.inf
    for action in actions(model, state):
        q = policy_backup(model, values, action)
        if q > best_q:
            best, best_q = action, q
    return best, best_q


@kernel
def policy_iteration(
    model: Model, planner: PlannerState, limit: Limit, policy: Ints, way_out: Ints, evaluations: Records
) -> None:
    """Evaluate π until its values settle, improve it, and repeat until it is stable."""
    progress, evaluation = planner.progress[0], evaluations[0]
    while sweeping(planner, limit):
        if progress.stage == EVALUATING:
            if evaluation_sweep(model, planner, limit, policy):
                end_evaluation_sweep(model, planner, evaluation)
        elif progress.stage == IMPROVING:
            if improvement_sweep(model, planner, limit, policy, evaluation):
                end_improvement(model, planner, evaluation)
        elif point_next_state(planner, policy, way_out):
            end_pointing(model, planner)


@kernel
def evaluation_sweep(model: Model, planner: PlannerState, limit: Limit, policy: Ints) -> bool:
    """Back up each state under π, in place. Returns whether the sweep is complete."""
    states = sweep_range(planner, limit, swept_states(model))
    keep_for_display(planner, states)
    delta = 0.0
    for state in states:
        value = policy_backup(model, planner.values, policy[state])
        delta = max(delta, assign(planner, state, value))
    return completes_sweep(model, planner, states, delta)


@kernel
def improvement_sweep(
    model: Model, planner: PlannerState, limit: Limit, policy: Ints, evaluation: Record
) -> bool:
    """Make π greedy. It switches only for a gain above the evaluation's error, so it never cycles on ties.

    The values stay as they are; the change logged is the one that a Bellman backup would make.
    """
    states = sweep_range(planner, limit, swept_states(model))
    values, residual = planner.values, 0.0
    for state in states:
        action, q = greedy_action(model, values, state)
        finite = abs(values[state]) < math.inf
        ties = q <= policy_backup(model, values, policy[state]) + least_gain(evaluation, values[state])
        switch_action(planner, policy, state, action, finite and not ties)
        residual = max(residual, abs(q - values[state]) if finite else 0.0)
    end = signed(states.stop)
    count_backups(planner, end - signed(states.start), end - 1, residual)
    return end == swept_states(model)


def likeliest_pairs(model: Model, policy: Policy) -> Ints:
    """For each state, the first of the pairs that a policy takes most often."""
    firsts = model.first_pair[:-1].astype(np.int64)
    most = np.flatnonzero(policy == max_by_state(model, policy).repeat(np.diff(model.first_pair)))
    return most[most.searchsorted(firsts)]


@dataclass(frozen=True, eq=False, kw_only=True)
class PolicyIterationSettings(PlannerSettings):
    first_policy: Policy | None = field(default=None, repr=False)  # in place of a random one


class PolicyIteration(ExplicitPolicyPlanner):
    name = "policy-iteration"
    title = "Policy iteration"
    stride = Unit.PHASE
    sliders = ("seed",)
    pseudocode = (
        "π ← arbitrary; V ← 0",
        "if γ = 1, point π toward an end",
        "repeat:",
        "  until V settles, for each s:",
        "    V(s) ← Q(s, π(s))",
        "  for each state s:",
        "    π(s) ← argmax Q(s,a)",
        "until π is stable; return π",
    )
    stage_lines: ClassVar = {POINTING: 1, EVALUATING: 4, IMPROVING: 6}
    last_line = 7

    settings: PolicyIterationSettings

    def plan(self, limit: Limit) -> None:
        policy_iteration(self.problem.model, self.state, limit, self.choices, self.way_out, self.evaluation)

    def set_up(self) -> None:
        super().set_up()
        model, layout = self.problem.model, self.problem.layout
        self.choices = random_choices(model, self.settings.seed)
        given = self.settings.first_policy
        if given is None and not self.settings.seed:
            given = layout.policies.get(layout.first_policy)
        if given is not None:
            self.choices[:] = likeliest_pairs(model, given)
        self.way_out = np.full(state_count(model), NOWHERE)
        self.state.progress["keeps_policy"] = True
        begin_with_pointing(model, self.state, self.choices, self.way_out)
        self.evaluation = make_evaluation(model, self.state)

    def carry_over(self, old: Self, same: Match) -> None:
        super().carry_over(old, same)
        begin_with_pointing(self.problem.model, self.state, self.choices, self.way_out)

    def writes_values(self) -> bool:
        return self.stage() not in (IMPROVING, POINTING) or self.converged()

    def explain(self, state: int) -> Backup:
        if self.writes_values():
            return super().explain(state)
        return explain_backup(self.problem.model, self.state.values, state)
