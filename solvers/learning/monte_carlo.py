"""What the learners that wait for an episode's end share: the episode, and their aids."""

from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from solvers.environments.environment import Environment
from solvers.jit import kernel
from solvers.learning.acting import EXPLORING_START_STEPS, explore_around
from solvers.learning.learner import Aid, Learner
from solvers.learning.schedules import falling_step
from solvers.learning.settings import LearnerSettings, pessimistic_q
from solvers.learning.state import (
    EXPLORING,
    EXPLORING_START,
    GOES_ON,
    TERMINATED,
    Hyperparameters,
    LearnerState,
)
from solvers.learning.value_functions import Table, ValueFunction, largest, max_value
from solvers.mdp import NOWHERE
from solvers.problem import Match
from solvers.runs.clock import Record, Records
from solvers.worlds.description import Rule, rule

PATIENCE = 10
FALLING = -1.0  # in place of a constant step floor

_MOVE = np.dtype(
    [("state", np.uint32), ("pair", np.uint32), ("reward", np.float64), ("probability", np.float64)]
)

_FALLING_FLOOR = Aid(
    f"step ≥ {PATIENCE}/(n+{2 * PATIENCE})",
    "A floor under the step lets the poor returns of early episodes fade. n counts the action's updates",
)
_EXPLORING_STARTS = Aid(
    "exploring starts",
    f"Half of all steps go to episodes of up to {EXPLORING_START_STEPS} steps from a random state and action",
)
_TRUNCATED_COUNT = Aid(
    "cut episodes count", "An episode that is cut short takes the best Q where it stopped for the rest of G"
)


class Episode(NamedTuple):
    """The moves so far, and what becomes of them."""

    moves: Records
    step_floor: float
    bootstraps: bool  # whether Q stands in for the rest of a truncated episode
    endless: bool


@kernel
def behave(env: Environment, learner: LearnerState, greedy: int, epsilon: float) -> int:
    """ε-greedy around a pair, except that an exploring start's first action is wholly random."""
    agent = learner.agent[0]
    opening = agent.exploring_start and agent.steps == 0
    pair = explore_around(env, learner, agent.state, greedy, 1.0 if opening else epsilon)
    if opening and agent.why == EXPLORING:
        agent.why = EXPLORING_START
    return pair


@kernel
def remember(env: Environment, learner: LearnerState, episode: Episode, step: Record) -> int:
    """Add a step. Returns how many moves there are to learn from now: none until the episode is over."""
    agent = learner.agent[0]
    move = episode.moves[agent.listed]
    move.state, move.pair, move.reward = step.state, step.pair, step.reward
    move.probability = agent.probability
    agent.listed += 1
    if step.end == GOES_ON:
        return 0
    length, agent.listed = agent.listed, 0
    return int(length) if step.end == TERMINATED or _can_be_completed(env, learner, episode, step) else 0


@kernel
def _can_be_completed(env: Environment, learner: LearnerState, episode: Episode, step: Record) -> bool:
    """A truncated episode has no return. The textbook drops it, unless every episode is truncated."""
    if not episode.bootstraps:
        return episode.endless
    # With no discount to shrink it, the initial Q of an unknown state would swamp the real returns.
    return env.gamma < 1 or largest(Table(learner.counts), *env.pairs(step.next)) > 0


@kernel
def final_return(env: Environment, q: ValueFunction, episode: Episode, step: Record) -> float:
    """G after an episode's last step: what its terminal is worth, or an estimate of what was cut off."""
    return max_value(env, q, step.next) if step.end == TERMINATED or episode.bootstraps else 0.0


@kernel
def step_floor(episode: Episode, count: float) -> float:
    """The least step of a pair's update number `count`. It is 0 in the textbook."""
    return falling_step(count, PATIENCE) if episode.step_floor == FALLING else episode.step_floor


@dataclass(frozen=True, eq=False, kw_only=True)
class MonteCarloSettings(LearnerSettings):
    step_floor: float | None = rule(
        None,
        Rule("Step floor", "The least step of an update: constant if given, else falling", low=0, high=1),
    )


class MonteCarlo(Learner):
    bootstraps = False
    sliders = ("epsilon", "step_floor")

    settings: MonteCarloSettings

    def set_up(self) -> None:
        super().set_up()
        textbook, floor = self.settings.textbook, self.settings.step_floor
        self.episode = Episode(
            np.zeros(self.state.hyperparameters.max_steps, _MOVE),
            step_floor=(0.0 if textbook else FALLING) if floor is None else floor,
            bootstraps=not textbook,
            endless=self.problem.endless,
        )

    def default_initial_q(self) -> float:
        return pessimistic_q(self.problem)

    def hyperparameters(self) -> Hyperparameters:
        return super().hyperparameters()._replace(exploring_starts=not self.settings.textbook)

    def in_force(self, name: str) -> float:
        return self.episode.step_floor if name == "step_floor" else super().in_force(name)

    def present_value(self, name: str) -> tuple[float, bool]:
        if name != "step_floor":
            return super().present_value(name)
        pair = self.state.update["pair"][0]
        count = self.state.counts[pair] if pair != NOWHERE else 0.0
        falls = self.episode.step_floor == FALLING
        return PATIENCE / (count + 2 * PATIENCE) if falls else self.episode.step_floor, falls

    def falling(self, name: str) -> dict[str, float | None]:
        return {name: None} if name == "step_floor" else super().falling(name)

    def aids(self) -> list[Aid]:
        floor = self.episode.step_floor
        constant = Aid(
            f"step ≥ {floor:g}", "A floor under the step lets the poor returns of early episodes fade"
        )
        floors = [_FALLING_FLOOR] if floor == FALLING else [constant] * (floor > 0)
        return floors + ([] if self.settings.textbook else [_EXPLORING_STARTS, _TRUNCATED_COUNT])

    def carry_over(self, old: Self, same: Match) -> None:
        """New settings do not interrupt the episode."""
        super().carry_over(old, same)
        if self.in_same_world(old):
            listed = self.agent["listed"] = min(old.agent["listed"], self.agent["steps"])
            self.episode.moves[:listed] = old.episode.moves[:listed]
