"""Iterative policy evaluation, with two arrays (Sutton and Barto, 2nd edition, section 4.1)."""

from solvers.analysis import evaluate
from solvers.jit import kernel
from solvers.mdp import Floats, Model, Policy, uniform_policy
from solvers.operators import action_value
from solvers.planning.desk import EVALUATING, Desk, keep_old_values, pass_through, real_states, stretch, write
from solvers.planning.planner import Planner
from solvers.planning.stopping import end_bellman_sweep
from solvers.problem import Problem
from solvers.runs.clock import Limit, running
from solvers.runs.memory import Tables
from solvers.runs.run import Run
from solvers.runs.settings import Settings


@kernel
def _expected_value(model: Model, desk: Desk, policy: Policy, state: int) -> float:
    """Σ π(a | s) Q(s, a). An action that is never taken adds nothing, even if it is worth ±∞."""
    expected = 0.0
    for pair in range(model.first_pair[state], model.first_pair[state + 1]):
        desk.q[pair] = q = action_value(model, desk.old, state, pair)
        expected += policy[pair] * q if policy[pair] > 0 else 0.0
    return expected


@kernel
def _plan(model: Model, desk: Desk, limit: Limit, policy: Policy) -> None:
    while running(desk.clock[0], limit):
        keep_old_values(desk)
        first, end = stretch(desk, limit, real_states(model))
        change = 0.0
        for state in range(first, end):
            change = max(change, write(desk, state, _expected_value(model, desk, policy, state)))
        if pass_through(model, desk, first, end, change):
            end_bellman_sweep(model, desk)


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
    plan = staticmethod(_plan)

    def tables(self, problem: Problem, settings: Settings, desk: Desk) -> Tables:
        desk.progress["stage"] = EVALUATING
        return {"policy": _given_policy(problem, settings).astype(float)}

    def exact_values(self, problem: Problem, settings: Settings) -> Floats:
        return evaluate(problem.model, _given_policy(problem, settings))

    def policy(self, run: Run) -> Policy:
        return _given_policy(run.problem, run.settings)

    def arrows(self, run: Run) -> Policy:
        return self.policy(run)

    def followed(self, run: Run, state: int) -> Policy:
        return self.policy(run)
