"""Algorithms that learn from experience, one to a file. To add one, write its file and list it here."""

from solvers.learning.double_q import DoubleQ
from solvers.learning.dyna_q import DynaQ
from solvers.learning.expected_sarsa import ExpectedSarsa
from solvers.learning.learner import Learner
from solvers.learning.off_policy_mc import OffPolicyMonteCarlo
from solvers.learning.on_policy_mc import OnPolicyMonteCarlo
from solvers.learning.q_learning import QLearning
from solvers.learning.sarsa import Sarsa
from solvers.learning.sarsa_lambda import SarsaLambda

LEARNERS: dict[str, Learner] = {
    learner.name: learner
    for learner in (
        QLearning(),
        Sarsa(),
        ExpectedSarsa(),
        SarsaLambda(),
        DoubleQ(),
        DynaQ(),
        OnPolicyMonteCarlo(),
        OffPolicyMonteCarlo(),
    )
}

__all__ = ["LEARNERS", "Learner"]
