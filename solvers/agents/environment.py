"""The ghost game as a learner with features meets it."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from solvers.agents.features import MazeFeatures, describe, maze_features
from solvers.agents.searches import Search, make_search
from solvers.environments.environment import StepResult
from solvers.jit import method
from solvers.mdp import Floats
from solvers.rng import Rng
from solvers.worlds.pacman.environment import PAIRS_PER_STATE
from solvers.worlds.pacman.maze import Maze
from solvers.worlds.pacman.rules import new_game, play_turn
from solvers.worlds.pacman.state import PACMAN, PLAYING, STATUS, Game, copy_game, set_member, set_size

AT_START, ENDED = 2, 3  # rows of `games`


class FeatureEnvironment(NamedTuple):
    """Works out the features of each state as it is reached, so that reading Q is only a dot product.

    A state is row 0 or 1 of `games`: a step reads one and writes the other. Next comes a game at its start,
    and then the first two rows as the latest game left them.
    """

    maze: Maze
    games: Game
    features: MazeFeatures
    start_features: Floats
    search: Search
    gamma: float

    @method
    def reset(self, rng: Rng) -> int:
        for state in range(2):
            copy_game(self.games[state], self.games[ENDED + state])
        copy_game(self.games[AT_START], self.games[0])
        for pair in range(PAIRS_PER_STATE):
            for feature in range(self.features.size):
                self.features.rows[pair, feature] = self.start_features[pair, feature]
        return 0

    @method
    def reset_anywhere(self, rng: Rng) -> int:
        """Features carry what is learned to other states, so no game needs to start elsewhere."""
        return self.reset(rng)

    @method
    def pairs(self, state: int) -> tuple[int, int]:
        first = state * PAIRS_PER_STATE
        return first, first + set_size(self.maze.offered[self.games[state, PACMAN]])

    @method
    def action(self, pair: int) -> int:
        state, index = divmod(pair, PAIRS_PER_STATE)
        return set_member(self.maze.offered[self.games[state, PACMAN]], index)

    @method
    def step(self, pair: int, rng: Rng) -> StepResult:
        """The outcome that it notes is the action, since the pair's number is soon used again."""
        action, after = self.action(pair), 1 - pair // PAIRS_PER_STATE
        maze, game = self.maze, self.games[after]
        copy_game(self.games[1 - after], game)
        reward = play_turn(maze, game, action, rng)
        describe(maze, game, self.search, self.features, after * PAIRS_PER_STATE)
        return StepResult(reward, after, action)

    @method
    def is_terminal(self, state: int) -> bool:
        return bool(self.games[state, STATUS] != PLAYING)

    @method
    def terminal_value(self, state: int) -> float:
        return 0.0


def feature_environment(maze: Maze, names: Iterable[str], gamma: float) -> FeatureEnvironment:
    games, search = np.tile(new_game(maze), (ENDED + 2, 1)), make_search(maze)
    features = maze_features(names, 2 * PAIRS_PER_STATE)
    describe(maze, games[AT_START], search, features, 0)
    return FeatureEnvironment(maze, games, features, features.rows.copy(), search, float(gamma))
