"""Dyna-Q+ (Sutton, 1990; Sutton and Barto, Reinforcement Learning, 2nd edition, section 8.3)."""

import math
from dataclasses import dataclass
from functools import partial
from typing import Self

import numpy as np

from solvers.environments.environment import Environment
from solvers.jit import kernel
from solvers.learning.acting import epsilon_greedy, move_on, take
from solvers.learning.dyna_q import DynaQ, DynaSettings, imagined_update
from solvers.learning.learned_model import LearnedModel
from solvers.learning.learner import Aid, in_use
from solvers.learning.q_learning import q_learning_update
from solvers.learning.recording import record
from solvers.learning.schedules import step_size
from solvers.learning.state import LearnerState
from solvers.learning.value_functions import LearnedValues
from solvers.mdp import NOWHERE, Floats
from solvers.operators import signed
from solvers.problem import Match
from solvers.rng import below
from solvers.runs.clock import Limit, Records, running
from solvers.worlds.description import Rule, rule

KAPPA = 1e-3
_STOPS = (0, 1e-5, 3e-5, 1e-4, 3e-4, 0.001, 0.003, 0.01, 0.03, 0.1)


@kernel
def bonus(kappa: float, tau: float) -> float:
    """An imagined step pays R + κ √τ, where τ steps have passed since its action was really tried.

    The longer an action is neglected, the better it looks, so a change in the world is found in the end.
    """
    return kappa * math.sqrt(tau)


@kernel
def dyna_q_plus(
    env: Environment,
    q: LearnedValues,
    learner: LearnerState,
    model: LearnedModel,
    planning: Records,
    last_tried: Floats,
    kappa: float,
    limit: Limit,
) -> None:
    agent, clock, rng = learner.agent[0], learner.clock[0], learner.rng
    while running(clock, limit):
        pair = epsilon_greedy(env, q, learner, agent.state)
        step = take(env, learner, pair)
        update = q_learning_update(env, q, pair, step.reward, step.next, step_size(learner, pair))
        record(learner, pair, update)
        model.observe(learner, step)
        last_tried[pair] = clock.tick
        for imagined in planning:
            state = signed(model.visited[below(rng, agent.listed)])
            first, end = env.pairs(state)
            pair = first + below(rng, end - first)
            # An action that was never tried is imagined to pay 0 and lead back to its state.
            reward, next_state = (
                (0.0, state) if model.next_state[pair] == NOWHERE else model.imagine(pair, rng)
            )
            reward += bonus(kappa, clock.tick - last_tried[pair])
            imagined.pair = pair
            imagined.change = imagined_update(env, q, learner, model, pair, reward, next_state)
        agent.updates += len(planning)
        move_on(env, learner, step)


@dataclass(frozen=True, eq=False, kw_only=True)
class BonusSettings(DynaSettings):
    kappa: float | None = rule(
        None,
        Rule(
            "Bonus κ",
            "An action untried for τ steps is imagined to pay κ√τ more",
            low=0,
            high=1000,
            stops=_STOPS,
        ),
    )


class DynaQPlus(DynaQ):
    name = "dyna-q-plus"
    title = "Dyna-Q+"
    sliders = ("epsilon", "alpha", "planning_steps", "kappa")
    pseudocode = (
        "for each step of each episode:",
        "  take ε-greedy a; observe r, s′",
        "  Q-learning update on s, a, r, s′",
        "  Model(s,a) ← r, s′;  τ(s,a) ← 0",
        "  repeat n times:",
        "    s ← any visited; a ← any action",
        "    the same update, with r + κ√τ",
    )

    settings: BonusSettings

    def set_up(self) -> None:
        super().set_up()
        self.last_tried = np.zeros(len(self.problem.model.action))  # a tick, by pair

    def loop(self) -> partial[None]:
        dyna = self.env, self.q, self.state, self.learned_model, self.imagined
        return partial(dyna_q_plus, *dyna, self.last_tried, self.in_force("kappa"))

    def in_force(self, name: str) -> float:
        if name != "kappa" or self.settings.kappa is not None:
            return super().in_force(name)
        # Bonuses add up along a route, and must not outweigh the rewards where little is discounted.
        return KAPPA if self.settings.textbook else KAPPA * max(1 - self.env.gamma, 0.01)

    def aids(self) -> list[Aid]:
        small = Aid("small κ", "The bonus is scaled by 1 − γ, so that its sum along a route stays small")
        return super().aids() + in_use({small: self.settings.kappa is None and not self.settings.textbook})

    def carry_over(self, old: Self, same: Match) -> None:
        super().carry_over(old, same)
        self.carry_by_pair(self.last_tried, old.last_tried, same)
