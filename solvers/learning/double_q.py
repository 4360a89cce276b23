"""Double Q-learning (van Hasselt, 2010; Sutton and Barto, Reinforcement Learning, 2nd edition, 6.7)."""

import numpy as np

from solvers.chance import Dice, below
from solvers.jit import kernel
from solvers.learning.acting import argmax, explore_around, move_on, row, take
from solvers.learning.learner import Echoes, Learner
from solvers.learning.mind import Mind, Update
from solvers.learning.soundness import Checks, indexes_nothing
from solvers.learning.updating import apply, td_update
from solvers.mdp import Floats, Ints, Model
from solvers.operators import pair_span
from solvers.problem import Problem
from solvers.runs.clock import Limit, running
from solvers.runs.memory import Tables
from solvers.runs.run import Run
from solvers.runs.settings import Settings


@kernel
def double_q_update(
    old: float, reward: float, own_row: Floats, other_row: Floats, alpha: float, gamma: float, dice: Dice
) -> Update:
    """One table picks the best next action and the other values it, so a lucky estimate is not believed."""
    return td_update(old, reward, other_row[argmax(own_row, dice)], alpha, gamma)


@kernel
def _learn(model: Model, mind: Mind, limit: Limit, second_q: Floats, sums: Floats, coin: Ints) -> None:
    agent, dice = mind.agent[0], mind.dice
    while running(mind.clock[0], limit):
        first, end = pair_span(model, agent.state)
        for pair in range(first, end):
            sums[pair - first] = mind.q[pair] + second_q[pair]
        pair = explore_around(model, mind, agent.state, first + argmax(sums[: end - first], dice))
        step = take(model, mind, pair)
        coin[0] = below(dice, 2)
        own, other = (second_q, mind.q) if coin[0] else (mind.q, second_q)
        ahead = row(model, step.next)
        update = double_q_update(
            own[pair], step.reward, own[ahead], other[ahead], agent.alpha, model.gamma, dice
        )
        apply(mind, own, pair, update)
        move_on(model, mind, step)


class DoubleQ(Learner):
    name = "double-q"
    title = "Double Q-learning"
    ahead = "Q₂(s′,a*)"
    by_pair = ("q", "second_q")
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
    learn = staticmethod(_learn)

    def tables(self, problem: Problem, settings: Settings, mind: Mind) -> Tables:
        widest = int(np.diff(problem.model.first_pair).max())
        return {"second_q": mind.q.copy(), "sums": np.zeros(widest), "coin": np.zeros(1, np.int64)}

    def action_values(self, run: Run) -> Floats:
        mean: Floats = run.memory.q + run.memory.second_q
        mean /= 2
        return mean

    def echoes(self, run: Run) -> Echoes:
        return Echoes({}, "The board and the table show the mean of Q₁ and Q₂")

    def symbols(self, run: Run) -> tuple[str, str]:
        return ("Q₂", "Q₁(s′,a*)") if run.memory.coin[0] else ("Q₁", self.ahead)

    def checks(self) -> Checks:
        return {"coin": indexes_nothing}
