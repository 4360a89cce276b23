"""Tabular Dyna-Q (Sutton, 1990; Sutton and Barto, Reinforcement Learning, 2nd edition, section 8.2)."""

from dataclasses import dataclass
from functools import partial
from typing import ClassVar, Self

import numpy as np

from solvers.environments.environment import Environment
from solvers.jit import kernel
from solvers.learning.acting import epsilon_greedy, move_on, take
from solvers.learning.learned_model import LearnedModel, carry_model, make_learned_model
from solvers.learning.learner import MOST_SECONDARY_UPDATES, Aid, Family, SecondaryUpdates, in_use
from solvers.learning.q_learning import q_learning_update
from solvers.learning.recording import record
from solvers.learning.schedules import present_step_size, step_size
from solvers.learning.settings import StepSizeSettings, is_deterministic, luck_misleads
from solvers.learning.state import LearnerState
from solvers.learning.temporal_difference import TemporalDifference
from solvers.learning.value_functions import LearnedValues
from solvers.mdp import NOWHERE
from solvers.problem import Match
from solvers.runs.clock import Limit, Records, running
from solvers.worlds.description import Rule, rule

IMAGINED = np.dtype([("pair", np.int64), ("change", np.float64)])

_COUNTS = Aid(
    "outcome counts",
    "Its model imagines each outcome as often as it has really happened, and imagined updates count in n",
)
_CAUTION = Aid(
    "cautious model",
    "An imagined target is cut by 2/√(real tries) of its TD error, or a few lucky tries pass for a sure win",
)


@kernel
def imagined_update(
    env: Environment,
    q: LearnedValues,
    learner: LearnerState,
    model: LearnedModel,
    pair: int,
    reward: float,
    next_state: int,
) -> float:
    """The Q-learning update, with the aids for a model that counts outcomes. Returns the change of Q."""
    # Its draws are as noisy as real steps, so they too must bring α down.
    alpha = step_size(learner, pair) if len(model.cumulative_counts) else present_step_size(learner, pair)
    update = q_learning_update(env, q, pair, reward, next_state, alpha)
    if model.cautious:  # with α above ½, a whole cut could carry Q past its target
        q.add(pair, -min(alpha, 1 - alpha) * model.doubt(pair) * abs(update.target - update.old))
    return q.value(pair) - update.old


@kernel
def dyna_q(
    env: Environment,
    q: LearnedValues,
    learner: LearnerState,
    model: LearnedModel,
    planning: Records,
    limit: Limit,
) -> None:
    """Q(S, A) ← Q(S, A) + α [R + γ max over a of Q(S′, a) − Q(S, A)]

    That is the Q-learning update. It is made for each real step, and then for n steps imagined by the model.
    """
    while running(learner.clock[0], limit):
        pair = epsilon_greedy(env, q, learner, learner.agent[0].state)
        step = take(env, learner, pair)
        update = q_learning_update(env, q, pair, step.reward, step.next, step_size(learner, pair))
        record(learner, pair, update)
        model.observe(learner, step)
        for imagined in planning:
            pair = model.draw_tried_pair(learner)
            reward, next_state = model.imagine(pair, learner.rng)
            imagined.pair = pair
            imagined.change = imagined_update(env, q, learner, model, pair, reward, next_state)
        learner.agent[0].updates += len(planning)
        move_on(env, learner, step)


@dataclass(frozen=True, eq=False, kw_only=True)
class DynaSettings(StepSizeSettings):
    planning_steps: int = rule(
        10, Rule("Planning steps", "Imagined steps after each real one", low=0, high=1000, whole=True)
    )


class DynaQ(TemporalDifference):
    name = "dyna-q"
    title = "Dyna-Q"
    family = Family.PLANNING
    bootstrap = "max Q(s′,·)"
    sliders: ClassVar[tuple[str, ...]] = ("epsilon", "alpha", "planning_steps")
    pseudocode = (
        "for each step of each episode:",
        "  take ε-greedy a; observe r, s′",
        "  Q-learning update on s, a, r, s′",
        "  Model(s,a) ← r, s′",
        "  repeat n times:",
        "    s, a ← any pair tried before",
        "    the same update, on Model(s,a)",
    )
    update_line = 2

    settings: DynaSettings

    def set_up(self) -> None:
        super().set_up()
        counts = not self.settings.textbook and not is_deterministic(self.problem.model)
        self.learned_model = make_learned_model(self.problem.model, counts, luck_misleads(self.problem))
        self.imagined = np.full(self.settings.planning_steps, NOWHERE, IMAGINED)

    def needs_small_steps(self) -> bool:
        """Its cautious model guards it against luck instead."""
        return False

    def loop(self) -> partial[None]:
        return partial(dyna_q, self.env, self.q, self.state, self.learned_model, self.imagined)

    def carry_over(self, old: Self, same: Match) -> None:
        super().carry_over(old, same)
        self.agent["listed"] = carry_model(
            self.learned_model, old.learned_model, same, self.in_same_world(old)
        )

    def aids(self) -> list[Aid]:
        model = self.learned_model
        return super().aids() + in_use({_COUNTS: len(model.cumulative_counts) > 0, _CAUTION: model.cautious})

    def secondary_updates(self) -> SecondaryUpdates:
        imagined = self.imagined[self.imagined["pair"] != NOWHERE]
        changed = np.count_nonzero(imagined["change"])
        return SecondaryUpdates(
            {pair: 1.0 if change else 0.3 for pair, change in imagined[-MOST_SECONDARY_UPDATES:].tolist()},
            f"Then {len(imagined):,} imagined steps: {changed:,} changed a value",
        )
