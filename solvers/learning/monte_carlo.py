"""What the learners that wait for an episode's end share: the episode, and their aids."""

from dataclasses import dataclass
from typing import ClassVar, NamedTuple, Self

import numpy as np

from solvers.environments.environment import Environment
from solvers.jit import kernel
from solvers.learning.acting import explore_around
from solvers.learning.learner import EXPLORING_STARTS, Aid, Family, Learner, in_use
from solvers.learning.schedules import falling_step
from solvers.learning.settings import LearnerSettings, pessimistic_q
from solvers.learning.state import (
    EXPLORING,
    EXPLORING_START,
    GOES_ON,
    TERMINATED,
    TRUNCATED,
    Hyperparameters,
    LearnerState,
)
from solvers.learning.value_functions import Table, ValueFunction, largest, max_value
from solvers.mdp import NOWHERE, Ints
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
LOW_INITIAL_Q = Aid("low initial Q", "Untried actions look worse than any known, so a way once found is kept")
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
    if agent.exploring_start and agent.steps == 0:
        return open_at_random(env, learner)
    return explore_around(env, learner, agent.state, greedy, epsilon)


@kernel
def open_at_random(env: Environment, learner: LearnerState) -> int:
    agent = learner.agent[0]
    pair = explore_around(env, learner, agent.state, NOWHERE, 1.0)
    if agent.why == EXPLORING:
        agent.why = EXPLORING_START
    return pair


@kernel
def add_move(learner: LearnerState, episode: Episode, step: Record) -> int:
    """Returns the episode's length if this step ends it, or else 0."""
    agent = learner.agent[0]
    move = episode.moves[agent.listed]
    move.state, move.pair, move.reward = step.state, step.pair, step.reward
    move.probability = agent.probability
    agent.listed += 1
    if step.end == GOES_ON:
        return 0
    length, agent.listed = agent.listed, 0
    return int(length)


@kernel
def remember(env: Environment, learner: LearnerState, episode: Episode, step: Record) -> int:
    """Add a step. Returns how many moves there are to learn Q from now: none until the episode is over."""
    length = add_move(learner, episode, step)
    return 0 if step.end == TRUNCATED and not _can_be_completed(env, learner, episode, step) else length


@kernel
def mark_first_visits(episode: Episode, length: int, first_visit: Ints) -> None:
    """By state: the time at which the episode first came there."""
    for time in range(length - 1, -1, -1):
        first_visit[episode.moves[time].state] = time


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


def make_episode(run: Learner, floor: float = 0.0) -> Episode:
    moves = np.zeros(run.state.hyperparameters.max_steps, _MOVE)
    return Episode(moves, floor, bootstraps=not run.settings.textbook, endless=run.problem.endless)


def carry_episode(run: Learner, episode: Episode, old_run: Learner, old: Episode) -> None:
    """New settings do not interrupt the episode."""
    if run.in_same_world(old_run):
        listed = run.agent["listed"] = min(old_run.agent["listed"], run.agent["steps"])
        episode.moves[:listed] = old.moves[:listed]


@dataclass(frozen=True, eq=False, kw_only=True)
class MonteCarloSettings(LearnerSettings):
    step_floor: float | None = rule(
        None,
        Rule("Step floor", "The least step of an update: constant if given, else falling", low=0, high=1),
    )


class MonteCarlo(Learner):
    family = Family.MONTE_CARLO
    bootstraps = False
    sliders: ClassVar[tuple[str, ...]] = ("epsilon", "step_floor")

    settings: MonteCarloSettings

    def set_up(self) -> None:
        super().set_up()
        textbook, floor = self.settings.textbook, self.settings.step_floor
        self.episode = make_episode(self, (0.0 if textbook else FALLING) if floor is None else floor)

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
        floors = [_FALLING_FLOOR] if floor == FALLING else in_use({constant: floor > 0})
        return floors + ([] if self.settings.textbook else [EXPLORING_STARTS, _TRUNCATED_COUNT])

    def carry_over(self, old: Self, same: Match) -> None:
        super().carry_over(old, same)
        carry_episode(self, self.episode, old, old.episode)


class FirstVisitMonteCarlo(MonteCarlo):
    """Averages the returns that follow first visits, which the textbook does from Q = 0."""

    def set_up(self) -> None:
        super().set_up()
        self.first_visit = np.zeros(len(self.state.counts), np.int32)

    def default_initial_q(self) -> float:
        return 0.0 if self.settings.textbook else super().default_initial_q()
