"""Algorithms that learn from experience, one to a file. To add one, write its file and list it here."""

from solvers.learning.learner import Learner
from solvers.runs.registry import algorithms_in

LEARNERS: dict[str, type[Learner]] = algorithms_in(
    __name__,
    "q_learning",
    "sarsa",
    "expected_sarsa",
    "sarsa_lambda",
    "double_q",
    "dyna_q",
    "on_policy_mc",
    "off_policy_mc",
)

__all__ = ["LEARNERS", "Learner"]
