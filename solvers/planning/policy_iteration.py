"""Policy iteration (Howard, 1960; Sutton and Barto, 2nd edition, section 4.3)."""

import math

import numpy as np

from solvers.analysis.explain import Backup, explain_backup
from solvers.analysis.lookahead import actions, expected_next
from solvers.jit import kernel
from solvers.mdp import NOWHERE, Floats, Ints, Model, random_choices, state_count
from solvers.operators import signed
from solvers.planning.explicit_policy import ExplicitPolicyPlanner, switch_action
from solvers.planning.phases import (
    end_evaluation_sweep,
    end_improvement,
    end_pointing,
    least_gain,
    make_evaluation,
)
from solvers.planning.planner import state_of_run
from solvers.planning.proper_policy import begin_with_pointing, point_next_state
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
from solvers.problem import Match, Problem
from solvers.runs.clock import Limit, Record, Records
from solvers.runs.memory import Tables
from solvers.runs.run import Run
from solvers.runs.settings import Settings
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


class PolicyIteration(ExplicitPolicyPlanner):
    name = "policy-iteration"
    title = "Policy iteration"
    stride = Unit.PHASE
    tunables = ("seed",)
    pseudocode = (
        "π ← random; V ← 0",
        "if γ = 1, point π toward an end",
        "repeat:",
        "  until V settles, for each s:",
        "    V(s) ← Q(s, π(s))",
        "  for each state s:",
        "    π(s) ← argmax Q(s,a)",
        "until π is stable; return π",
    )
    stage_lines = {POINTING: 1, EVALUATING: 4, IMPROVING: 6}  # noqa: RUF012
    last_line = 7
    plan = staticmethod(policy_iteration)

    def tables(self, problem: Problem, settings: Settings, planner: PlannerState) -> Tables:
        model = problem.model
        policy, way_out = random_choices(model, settings.seed), np.full(state_count(model), NOWHERE)
        planner.progress["keeps_policy"] = True
        begin_with_pointing(model, planner, policy, way_out)
        return {"policy": policy, "way_out": way_out, "evaluation": make_evaluation(model, planner)}

    def carry(self, old: Run, new: Run, same: Match) -> None:
        super().carry(old, new, same)
        begin_with_pointing(new.problem.model, state_of_run(new), new.memory.policy, new.memory.way_out)

    def writes_values(self, run: Run) -> bool:
        return self.stage(run) not in (IMPROVING, POINTING) or self.converged(run)

    def explain(self, run: Run, state: int) -> Backup:
        if self.writes_values(run):
            return super().explain(run, state)
        return explain_backup(run.problem.model, run.memory.values, state)
