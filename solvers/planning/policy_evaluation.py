"""Iterative policy evaluation, with two arrays (Sutton and Barto, 2nd edition, section 4.1)."""

import numpy as np

from solvers.analysis import evaluate
from solvers.analysis.chain import as_model, follow
from solvers.analysis.lookahead import actions, expected_next
from solvers.analysis.reachability import Reachability
from solvers.analysis.value_classes import classify_values
from solvers.jit import kernel
from solvers.mdp import Flags, Floats, Model, Policy, state_count, uniform_policy
from solvers.planning.exact_steps import Evaluation
from solvers.planning.planner import Planner
from solvers.planning.state import EVALUATING, PlannerState
from solvers.planning.stopping import end_contraction_sweep
from solvers.planning.sweeps import (
    assign,
    completes_sweep,
    keep_old_values,
    sweep_range,
    sweeping,
    swept_states,
)
from solvers.problem import Problem
from solvers.runs.clock import Limit
from solvers.runs.memory import Tables
from solvers.runs.run import Run
from solvers.runs.settings import Settings


@kernel
def bellman_expectation_backup(model: Model, policy: Policy, values: Floats, state: int) -> float:
    """V(s) ← Σ π(a | s) [r(s, a) + γ Σ p(s′ | s, a) V(s′)]   (Sutton and Barto, equation 4.5)"""
    expected = 0.0
    for action in actions(model, state):
        if policy[action] > 0:  # an action that is never taken adds nothing, even if it is worth ±∞
            q = model.reward[action] + model.gamma * expected_next(model, values, action)
            expected += policy[action] * q
    return expected


@kernel
def policy_evaluation(model: Model, planner: PlannerState, limit: Limit, policy: Policy) -> None:
    """Back up every state from the values of the sweep before, until the error is small enough."""
    while sweeping(planner, limit):
        keep_old_values(planner)
        states = sweep_range(planner, limit, swept_states(model))
        delta = 0.0
        for state in states:
            value = bellman_expectation_backup(model, policy, planner.old, state)
            delta = max(delta, assign(planner, state, value))
        if completes_sweep(model, planner, states, delta):
            end_contraction_sweep(model, planner)


def _given_policy(problem: Problem, settings: Settings) -> Policy:
    return uniform_policy(problem.model) if settings.policy is None else settings.policy


class PolicyEvaluation(Planner):
    """Finds the values of `Settings.policy`, or without one, of the uniform policy."""

    name = "policy-evaluation"
    title = "Policy evaluation"
    two_arrays = evaluates = True
    pseudocode = (
        "V ← 0",
        "repeat:",
        "  old ← V",
        "  for each state s:",
        "    Q(a) ← R + γ Σ P·old(s′)",
        "    V(s) ← Σ π(a|s)·Q(a)",
        "until the error is small enough",
        "return V",
    )
    backup_line, sweep_line, last_line = 5, 6, 7
    plan = staticmethod(policy_evaluation)

    def tables(self, problem: Problem, settings: Settings, planner: PlannerState) -> Tables:
        planner.progress["stage"], planner.progress["keeps_policy"] = EVALUATING, True
        return {"policy": _given_policy(problem, settings).astype(float)}

    def search(self, problem: Problem, settings: Settings) -> Floats:
        model = problem.model
        chain = follow(model, _given_policy(problem, settings), np.arange(state_count(model)))
        return classify_values(Reachability(as_model(chain, model.gamma))).values

    def evaluate_exactly(self, run: Run) -> Evaluation:
        return Evaluation(evaluate(run.problem.model, self.policy(run)), is_final=True)

    def policy(self, run: Run) -> Policy:
        return _given_policy(run.problem, run.settings)

    def best_actions(self, run: Run) -> Flags:
        return self.policy(run) > 0

    def arrows(self, run: Run) -> Policy:
        return self.policy(run)

    def followed(self, run: Run, state: int) -> Policy:
        return self.policy(run)
