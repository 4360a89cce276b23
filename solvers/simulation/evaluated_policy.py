"""A policy that someone has chosen, with its exact values."""

import math
from dataclasses import dataclass

import numpy as np

from solvers.exact import evaluate, why_not_finite
from solvers.mdp import EXIT, NOWHERE, Floats, Model, Policy, pair_states, pairs_of, start_value
from solvers.policies import count_policies, place_of
from solvers.problem import Problem
from solvers.simulation.policy_spec import PolicySpec

_OPTIMAL = PolicySpec("optimal")


@dataclass(frozen=True, eq=False)
class EvaluatedPolicy:
    problem: Problem
    spec: PolicySpec
    policy: Policy
    values: Floats  # V^π
    notes: tuple[str, ...]  # why some values are not finite
    policy_count: dict[int, int]  # how many the world has: see `count_policies`

    def value_from(self, start: int) -> float:
        """The expected return from a state, or with NOWHERE from the world's own start."""
        return _value_from(self.problem.model, self.values, start)

    def optimal_value_from(self, start: int) -> float:
        return _value_from(self.problem.model, self.problem.optimum.values, start)

    def gap_from(self, start: int) -> float:
        """V* − V^π, and exactly 0 where they differ only by rounding."""
        value, best = self.value_from(start), self.optimal_value_from(start)
        return 0.0 if math.isclose(value, best, rel_tol=1e-7, abs_tol=1e-8) else best - value

    def likeliest_pair(self, state: int) -> int:
        pairs = pairs_of(self.problem.model, state)
        return pairs[int(np.argmax(self.policy[pairs]))]

    def as_changes_to_optimum(self) -> PolicySpec | None:
        """The same policy as arrows laid over the optimal one, or None if one arrow a place is too few."""
        problem, model = self.problem, self.problem.model
        pairs = np.flatnonzero((self.policy > problem.optimum.policy) & (model.action != EXIT))
        differing = zip(pair_states(model)[pairs].tolist(), model.action[pairs].tolist(), strict=True)
        spec = _OPTIMAL.with_arrows(
            {place_of(problem, state): problem.layout.action_names[action] for state, action in differing}
        )
        return spec if np.array_equal(spec.policy(problem), self.policy) else None


def evaluate_spec(problem: Problem, spec: PolicySpec, base: Policy | None = None) -> EvaluatedPolicy:
    """Slow on a large world. `base`, if given, takes the place of the spec's source."""
    count = count_policies(problem.model)
    if spec == _OPTIMAL and base is None:
        best = problem.optimum
        return EvaluatedPolicy(problem, spec, best.policy, best.values, best.notes, count)
    policy = spec.policy(problem) if base is None else spec.laid_over(problem, base)
    values = evaluate(problem.model, policy)
    notes = why_not_finite(problem.model, values, policy).values()
    return EvaluatedPolicy(problem, spec, policy, values, tuple(notes), count)


def _value_from(model: Model, values: Floats, start: int) -> float:
    return start_value(model, values) if start == NOWHERE else float(values[start])
