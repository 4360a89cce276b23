"""Algorithms that learn from experience, one to a file. To add one, write its file and list it here."""

from solvers.learning.learner import Learner
from solvers.learning.q_learning import QLearning

LEARNERS: dict[str, Learner] = {learner.name: learner for learner in (QLearning(),)}

__all__ = ["LEARNERS", "Learner"]
