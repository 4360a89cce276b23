"""Double Q-learning (van Hasselt, 2010; Sutton and Barto, Reinforcement Learning, 2nd edition, 6.7)."""

from functools import partial
from typing import NamedTuple, Self

import numpy as np

from solvers.environments.environment import Environment
from solvers.jit import kernel, method
from solvers.learning.acting import move_on, take
from solvers.learning.learner import SecondaryUpdates
from solvers.learning.next_action import choose_pair
from solvers.learning.recording import record
from solvers.learning.schedules import step_size
from solvers.learning.state import LearnerState, Update
from solvers.learning.temporal_difference import TemporalDifference
from solvers.learning.value_functions import LearnedValues, Table, greedy_pair, pair_value
from solvers.mdp import Floats, Ints
from solvers.problem import Match
from solvers.rng import Rng, below
from solvers.runs.clock import Limit, Record, running


@kernel
def double_q_update(
    env: Environment, q1: LearnedValues, q2: LearnedValues, step: Record, alpha: float, rng: Rng
) -> Update:
    """Q₁(S, A) ← Q₁(S, A) + α [R + γ Q₂(S′, argmax over a of Q₁(S′, a)) − Q₁(S, A)]   (equation 6.10)

    One table picks the best next action and the other values it, so a lucky estimate is not believed.
    """
    next_q = pair_value(env, q2, step.next, greedy_pair(env, q1, step.next, rng))
    old, target = q1.value(step.pair), step.reward + env.gamma * next_q
    q1.add(step.pair, alpha * (target - old))
    return Update(old, step.reward, next_q, target, alpha, q1.value(step.pair))


@kernel
def double_q_learning(
    env: Environment, q1: LearnedValues, q2: LearnedValues, learner: LearnerState, coin: Ints, limit: Limit
) -> None:
    while running(learner.clock[0], limit):
        pair = choose_pair(env, Sum(q1, q2), learner)  # ε-greedy
        step = take(env, learner, pair)
        coin[0] = below(learner.rng, 2)
        own, other = (q2, q1) if coin[0] else (q1, q2)
        record(learner, pair, double_q_update(env, own, other, step, step_size(learner, pair), learner.rng))
        move_on(env, learner, step)


class Sum(NamedTuple):
    """Q₁ + Q₂, by which the agent acts."""

    q1: LearnedValues
    q2: LearnedValues

    @method
    def value(self, pair: int) -> float:
        return self.q1.value(pair) + self.q2.value(pair)


class DoubleQ(TemporalDifference):
    name = "double-q"
    title = "Double Q-learning"
    bootstrap = "Q₂(s′,a*)"
    loses_optimism = True
    pseudocode = (
        "for each step of each episode:",
        "  a ← ε-greedy in Q₁ + Q₂",
        "  take a; observe r and s′",
        "  on heads, swap Q₁ and Q₂ below",
        "  a* ← argmax Q₁(s′,·)",
        "  target ← r + γ Q₂(s′,a*)",
        "  Q₁(s,a) += α (target − Q₁(s,a))",
    )
    update_line = 6

    def set_up(self) -> None:
        super().set_up()
        self.second_q = Table(super().action_values().copy())
        self.coin = np.zeros(1, np.int64)  # 1 if the last update was to Q₂

    def loop(self) -> partial[None]:
        return partial(double_q_learning, self.env, self.q, self.second_q, self.state, self.coin)

    def carry_over(self, old: Self, same: Match) -> None:
        super().carry_over(old, same)
        self.carry_by_pair(self.second_q.entries, old.second_q.entries, same)
        self.coin[:] = old.coin

    def action_values(self) -> Floats:
        mean = super().action_values() + self.second_q.entries
        mean /= 2
        return mean

    def symbols(self) -> tuple[str, str]:
        return ("Q₂", "Q₁(s′,a*)") if self.coin[0] else ("Q₁", self.bootstrap)

    def secondary_updates(self) -> SecondaryUpdates:
        return SecondaryUpdates({}, "The board and the table show the mean of Q₁ and Q₂")
