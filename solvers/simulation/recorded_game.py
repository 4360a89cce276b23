"""One ghost game, kept move by move so that it can be rewound and played on differently."""

import numpy as np

from solvers.errors import InputError
from solvers.rng import Rng
from solvers.worlds.pacman.maze import ACTION_NAMES, Maze
from solvers.worlds.pacman.rules import legal_actions, new_game, play_turn
from solvers.worlds.pacman.state import PACMAN, PLAYING, STATUS, Game, score

_TURNS_A_CHECKPOINT = 32
_GHOSTS, _PLAYER = range(2)


class RecordedGame:
    """Each turn's luck is fixed by the seed, so taking a move back does not draw it again."""

    def __init__(self, maze: Maze, seed: int) -> None:
        self.maze, self.seed = maze, seed
        self.actions: list[int] = []
        self.latest = new_game(maze)
        self.scores = [score(self.latest)]  # after each number of turns
        self._checkpoints = [self.latest]

    @property
    def over(self) -> bool:
        return bool(self.latest[STATUS] != PLAYING)

    @property
    def turn_cap(self) -> int:
        """Where the game of an agent that never finishes is cut short."""
        return max(10_000, 4 * len(self.maze.row))

    def play(self, action: int) -> None:
        """Add a turn. Raises InputError unless the action is legal."""
        turn = len(self.actions)
        if self.over or not legal_actions(self.maze, self.latest) >> action & 1:
            why = "the game is over" if self.over else "it is not a legal move there"
            raise InputError(f"Move {turn + 1} cannot be {ACTION_NAMES[action]}: {why}.")
        self.latest = self.latest.copy()  # others may still be looking at the old one
        play_turn(self.maze, self.latest, int(action), self._rng(_GHOSTS, turn))
        self.actions.append(int(action))
        self.scores.append(score(self.latest))
        if len(self.actions) % _TURNS_A_CHECKPOINT == 0:
            self._checkpoints.append(self.latest)

    def after(self, turns: int) -> Game:
        """The game as it stood after this many turns."""
        if turns == len(self.actions):
            return self.latest
        game = self._checkpoints[turns // _TURNS_A_CHECKPOINT].copy()
        for turn in range(turns - turns % _TURNS_A_CHECKPOINT, turns):
            play_turn(self.maze, game, self.actions[turn], self._rng(_GHOSTS, turn))
        return game

    def keep(self, turns: int) -> None:
        """Forget all later turns."""
        self.latest = self.after(turns)
        del self.actions[turns:], self.scores[turns + 1 :]
        del self._checkpoints[turns // _TURNS_A_CHECKPOINT + 1 :]

    def prize(self, turns: int) -> float:
        """What food, ghosts and the ending paid in the last of these turns, without the move's cost."""
        move = 0.0 if self.maze.chase else self.maze.move_reward[self.after(turns)[PACMAN]]
        return float(self.scores[turns] - self.scores[turns - 1] - move)

    def player_rng(self, turn: int) -> Rng:
        """For whoever chooses the move. It says nothing of what the ghosts will do."""
        return self._rng(_PLAYER, turn)

    def _rng(self, whose: int, turn: int) -> Rng:
        seeds = np.random.SeedSequence(self.seed, spawn_key=(whose, turn))
        return seeds.generate_state(1, np.uint64).astype(np.uint64)
