"""Exact answers: the optimum, the value of any policy, and what becomes of episodes that never end."""

from solvers.exact.evaluation import evaluate, evaluate_starts, expected_visits
from solvers.exact.greedy import best_pairs, greedy_policy
from solvers.exact.lookahead import action_values
from solvers.exact.optimum import Solution, solve_exactly, solve_in_stages
from solvers.exact.value_classes import why_not_finite

__all__ = [
    "Solution",
    "action_values",
    "best_pairs",
    "evaluate",
    "evaluate_starts",
    "expected_visits",
    "greedy_policy",
    "solve_exactly",
    "solve_in_stages",
    "why_not_finite",
]
