"""Iterative policy evaluation, with two arrays (Sutton and Barto, 2nd edition, section 4.1)."""

from dataclasses import dataclass, field

import numpy as np

from solvers.exact import evaluate
from solvers.exact.chain import as_model, follow
from solvers.exact.lookahead import actions, expected_next
from solvers.exact.reachability import Reachability
from solvers.exact.value_classes import classify_values
from solvers.jit import kernel
from solvers.mdp import Flags, Floats, Model, Policy, state_count, uniform_policy
from solvers.planning.exact_steps import Evaluation
from solvers.planning.planner import Planner
from solvers.planning.settings import PlannerSettings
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
from solvers.runs.clock import Limit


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


@dataclass(frozen=True, eq=False, kw_only=True)
class EvaluationSettings(PlannerSettings):
    policy: Policy | None = field(default=None, repr=False)  # None is the uniform policy


class PolicyEvaluation(Planner):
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

    settings: EvaluationSettings

    def plan(self, limit: Limit) -> None:
        policy_evaluation(self.problem.model, self.state, limit, self.given)

    def set_up(self) -> None:
        given = self.settings.policy
        self.given = uniform_policy(self.problem.model) if given is None else given.astype(float)
        super().set_up()
        self.state.progress["stage"], self.state.progress["keeps_policy"] = EVALUATING, True

    def search(self) -> Floats:
        model = self.problem.model
        chain = follow(model, self.given, np.arange(state_count(model)))
        return classify_values(Reachability(as_model(chain, model.gamma))).values

    def evaluate_exactly(self) -> Evaluation:
        return Evaluation(evaluate(self.problem.model, self.policy()), is_final=True)

    def policy(self) -> Policy:
        return self.given

    def best_actions(self) -> Flags:
        return self.policy() > 0

    def arrows(self) -> Policy:
        return self.policy()

    def followed(self, state: int) -> Policy:
        return self.policy()
