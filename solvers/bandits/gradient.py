"""The gradient bandit algorithm (Sutton and Barto, Reinforcement Learning, 2nd edition, section 2.8)."""

from dataclasses import dataclass
from functools import partial
from typing import Self

import numpy as np

from solvers.bandits.learner import BanditLearner, WithoutEpsilon
from solvers.environments.environment import Environment
from solvers.jit import kernel
from solvers.learning.acting import explore_around, move_on, take
from solvers.learning.recording import record
from solvers.learning.softmax import draw_action, softmax
from solvers.learning.state import LearnerState, Update
from solvers.learning.value_functions import Table
from solvers.mdp import Floats, Policy
from solvers.problem import Match
from solvers.runs.clock import Limit, running
from solvers.worlds.description import Rule, rule


@kernel
def gradient_update(h: Table, pi: Floats, arm: int, reward: float, baseline: float, alpha: float) -> Update:
    """H(A) ← H(A) + α (R − R̄)(1 − π(A)), and for every other arm H(a) ← H(a) − α (R − R̄) π(a)   (2.12)

    A reward above the baseline R̄ makes its arm more likely, and all the others less.
    """
    old = h.value(arm)
    for each in range(len(pi)):
        h.add(each, alpha * (reward - baseline) * ((each == arm) - pi[each]))
    return Update(old, reward, baseline, reward, alpha, h.value(arm))


@kernel
def gradient_bandit(
    env: Environment,
    h: Table,
    learner: LearnerState,
    pi: Floats,
    average: Floats,
    compares: bool,
    limit: Limit,
) -> None:
    agent, clock = learner.agent[0], learner.clock[0]
    while running(clock, limit):
        softmax(h, 0, len(pi), 0.0, pi)  # π(a) = exp H(a) / Σ exp H(b)   (2.11)
        arm = explore_around(env, learner, agent.state, draw_action(pi, len(pi), learner.rng), 0.0)
        step = take(env, learner, arm)
        if clock.tick == 0:
            average[0] = step.reward  # R̄₁ = R₁
        baseline = average[0] if compares else 0.0
        record(learner, arm, gradient_update(h, pi, arm, step.reward, baseline, agent.alpha))
        average[0] += (step.reward - average[0]) / (clock.tick + 1)
        agent.probability = pi[arm]
        learner.counts[arm] += 1
        move_on(env, learner, step)


@dataclass(frozen=True, eq=False, kw_only=True)
class GradientBanditSettings(WithoutEpsilon):
    without_baseline: bool = rule(
        False, Rule("No baseline", "Compare each reward with 0, and not with the average so far", switch=True)
    )


class GradientBandit(BanditLearner):
    """Its table holds the preferences H, which are not estimates of any reward."""

    name = "gradient-bandit"
    title = "Gradient bandit"
    table, graded = "π", "policy"
    sliders = ("alpha", "without_baseline")
    averages = False
    pseudocode = (
        "H(a) ← 0, for all a",
        "for each pull:",
        "  π ← softmax(H); draw A from π",
        "  pull A; observe R",
        "  H(A) += α (R − baseline)(1 − π(A))",
        "  others: H(a) −= α (R − baseline) π(a)",
        "  baseline ← the average of all R",
    )
    update_line = 4

    settings: GradientBanditSettings

    def set_up(self) -> None:
        super().set_up()
        self.average_reward = np.zeros(1)
        self._pi = Table(np.zeros(len(self.env.means)))

    def loop(self) -> partial[None]:
        compares, pi = not self.settings.without_baseline, self._pi.entries
        return partial(gradient_bandit, self.env, self.q, self.state, pi, self.average_reward, compares)

    def carry_over(self, old: Self, same: Match) -> None:
        super().carry_over(old, same)
        self.average_reward[:] = old.average_reward
        self.agent["probability"] = old.agent["probability"]

    def estimates(self) -> None:
        return None

    def probabilities(self) -> Floats:
        return self.policy()[:-1]

    def learned(self) -> Floats:
        return self.q.entries

    def policy_from(self, learned: Floats) -> Policy:
        policy = np.ones(len(learned))  # the last pair is the terminal's
        softmax(Table(learned), 0, len(learned) - 1, 0.0, policy)
        return policy

    def start_estimate(self) -> float:
        return float(self.average_reward[0])

    def values(self) -> Floats:
        return np.array([self.start_estimate(), 0.0])
