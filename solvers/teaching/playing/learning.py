"""Approximate Q-learning on a student's features.

The update is the engine's own `q_learning_update`. Only the loop around it is plain Python, because the
features of each new state come from the student's code.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from solvers.environments.features import FeatureMatrix
from solvers.errors import InputError
from solvers.learning.q_learning import q_learning_update
from solvers.learning.value_functions import Linear, greedy_pair
from solvers.rng import Rng, below, uniform
from solvers.worlds.description import Rule
from solvers.worlds.pacman.environment import PAIRS_PER_STATE, maze_environment
from solvers.worlds.pacman.maze import Maze
from solvers.worlds.pacman.state import Game

MOST_FEATURES = 100
MOST_STEPS = 2000  # of a training game

CONSTANTS = {
    "TRAINING_GAMES": Rule("Training games", "", low=1, high=1e6, whole=True),
    "ALPHA": Rule("Step size", "", low=0, high=1),
    "EPSILON": Rule("Exploration", "", low=0, high=1),
    "DISCOUNT": Rule("Discount", "", low=0, high=1),
}
"""What a student's file may set. In lower case, they are the fields of `Schedule`."""

_EXPLORING_GAMES = 10
_DIVERGED = 1e9  # a Q far beyond any score

Describe = Callable[[Game, Rng], list[dict[str, float]]]
"""Gives the features of each legal move. One that is left out is 0."""


@dataclass(frozen=True)
class Schedule:
    training_games: int = 50
    alpha: float = 0.02  # as a share of the step that would reach the target at once
    epsilon: float = 0.05
    discount: float = 0.8


class FeatureLearner:
    def __init__(self, maze: Maze, describe: Describe, schedule: Schedule) -> None:
        self.schedule, self.games_played = schedule, 0
        self._env, self._describe = maze_environment(maze, schedule.discount), describe
        self._columns: dict[str, int] = {}
        rows = np.zeros((2 * PAIRS_PER_STATE, MOST_FEATURES))
        self._features = FeatureMatrix(rows, MOST_FEATURES, MOST_FEATURES, 0.0)
        self._q = Linear(np.zeros(MOST_FEATURES), self._features)
        self._longest = 0.0  # the largest x · x so far

    @property
    def weights(self) -> dict[str, float]:
        """By name, in the order in which the features first appeared."""
        return dict(zip(list(self._columns), self._q.weights.tolist(), strict=False))

    def learn_from_game(self, rng: Rng) -> None:
        """α is divided by the largest x · x, to suit features of any size (Sutton and Barto, 9.6)."""
        env, q = self._env, self._q
        # The first games explore more. Otherwise he can learn to shun pellets before he has eaten one.
        epsilon = self.schedule.epsilon ** min((self.games_played + 1) / _EXPLORING_GAMES, 1.0)
        state = env.reset(rng)
        self._observe(state, rng)
        for _ in range(MOST_STEPS):
            if env.is_terminal(state):
                break
            pair = greedy_pair(env, q, state, rng)
            if uniform(rng) < epsilon:
                first, end = env.pairs(state)
                pair = first + below(rng, end - first)
            reward, state, _ = env.step(pair, rng)
            self._observe(state, rng)
            alpha = self.schedule.alpha / (self._longest or 1.0)
            if not abs(q_learning_update(env, q, pair, reward, state, alpha).new) < _DIVERGED:
                raise InputError(
                    f"The weights diverged in training game {self.games_played + 1:,}: Q grew far beyond "
                    "any possible score. Set a lower DISCOUNT or ALPHA in the file."
                )
        self.games_played += 1

    def choose(self, game: Game, rng: Rng) -> int:
        """The legal action with the largest Q."""
        self._env.games[0] = game
        self._observe(0, rng)
        return self._env.action(greedy_pair(self._env, self._q, 0, rng))

    def _observe(self, state: int, rng: Rng) -> None:
        if self._env.is_terminal(state):
            return
        for pair, features in enumerate(self._describe(self._env.games[state], rng), state * PAIRS_PER_STATE):
            row = self._features.rows[pair]
            row[:] = 0.0
            for name, x in features.items():
                row[self._column(name)] = x
            self._longest = max(self._longest, sum(x * x for x in features.values()))

    def _column(self, name: str) -> int:
        if name not in self._columns and len(self._columns) == MOST_FEATURES:
            raise InputError(
                f"With {name!r} there are more than {MOST_FEATURES} features. "
                "A feature's name should stay the same, and only its number change."
            )
        return self._columns.setdefault(name, len(self._columns))
