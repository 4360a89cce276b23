"""The link between a ghost game's model and games in progress."""

from abc import abstractmethod
from dataclasses import dataclass
from typing import TYPE_CHECKING

from solvers.mdp import Flags
from solvers.worlds.layout import BoardLayout
from solvers.worlds.pacman.maze import Maze

if TYPE_CHECKING:  # these import kernels, which the window's launch does without
    from solvers.worlds.pacman.enumeration import Numbering
    from solvers.worlds.pacman.state import Game


@dataclass(frozen=True, eq=False, kw_only=True)
class GameLayout(BoardLayout):
    """A state's pairs are in the order of its legal actions."""

    maze: Maze
    numbering: "Numbering"

    def games(self, states: range) -> "Game":
        """A game in each of these states, one a row, with no score yet."""
        from solvers.worlds.pacman.enumeration import load_games

        return load_games(self.maze, self.numbering, states)

    def game(self, state: int) -> "Game":
        game: Game = self.games(range(state, state + 1))[0]
        return game

    def won(self) -> Flags:
        """By state."""
        from solvers.worlds.pacman.enumeration import won_states

        return won_states(self.maze, self.numbering)

    @abstractmethod
    def state_of_game(self, game: "Game") -> int:
        """The state that a game on this maze is in."""

    @abstractmethod
    def pellets_left(self, state: int) -> int: ...

    def describe(self, state: int) -> str:
        return (
            f"{super().describe(state)}, {self.pellets_left(state)} of {self.maze.pellet_count} pellets left"
        )
