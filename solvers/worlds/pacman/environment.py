"""The ghost game as an environment, for a maze of any size."""

from typing import NamedTuple

from solvers.environments.environment import StepResult
from solvers.jit import method
from solvers.rng import Rng, below
from solvers.worlds.pacman.maze import ACTION_NAMES, Maze
from solvers.worlds.pacman.rules import final_reward, final_value, legal_actions, play_turn, start_game
from solvers.worlds.pacman.state import (
    PLAYING,
    STATUS,
    Game,
    copy_game,
    empty_games,
    set_member,
    set_size,
)

PAIRS_PER_STATE = len(ACTION_NAMES)


class MazeEnvironment(NamedTuple):
    """A state is 0 or 1: a row of `games`. A step reads one row and writes the other.

    `games` is all that changes, so whoever saves or rewinds a run keeps it with the run.
    """

    maze: Maze
    games: Game
    gamma: float

    @method
    def reset(self, rng: Rng) -> int:
        start_game(self.maze, self.games[0], self.maze.start)
        return 0

    @method
    def reset_anywhere(self, rng: Rng) -> int:
        """A new game with Pac-Man on a random spot, or on his own if the game would be over there."""
        start_game(self.maze, self.games[0], below(rng, len(self.maze.row)))
        return self.reset(rng) if self.is_terminal(0) else 0

    @method
    def pairs(self, state: int) -> tuple[int, int]:
        first = state * PAIRS_PER_STATE
        return first, first + set_size(legal_actions(self.maze, self.games[state]))

    @method
    def state_of(self, pair: int) -> int:
        return pair // PAIRS_PER_STATE

    @method
    def action(self, pair: int) -> int:
        return set_member(legal_actions(self.maze, self.games[self.state_of(pair)]), pair % PAIRS_PER_STATE)

    @method
    def step(self, pair: int, rng: Rng) -> StepResult:
        state = self.state_of(pair)
        game = self.games[1 - state]
        copy_game(self.games[state], game)
        reward = play_turn(self.maze, game, self.action(pair), rng) - final_reward(self.maze, game)
        return StepResult(reward, 1 - state, game[STATUS])

    @method
    def is_terminal(self, state: int) -> bool:
        return bool(self.games[state, STATUS] != PLAYING)

    @method
    def terminal_value(self, state: int) -> float:
        return final_value(self.maze, self.games[state], self.gamma)


def maze_environment(maze: Maze, gamma: float = 1.0) -> MazeEnvironment:
    return MazeEnvironment(maze, empty_games(maze, 2), float(gamma))
