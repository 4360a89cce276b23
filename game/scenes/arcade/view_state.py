"""What a lesson keeps of a game of Pac-Man. docs/pacman.md lists the keys."""

from dataclasses import dataclass
from typing import Annotated

from game.scenes.arcade.players import AGENTS, VERSUS, YOU
from game.services.view_state import Count, OneOf, ViewState
from solvers.worlds.pacman.maze import ACTION_NAMES


@dataclass(frozen=True, kw_only=True)
class ArcadeView(ViewState):
    described_as = "the view of a game of Pac-Man"
    player: Annotated[str, OneOf((YOU, VERSUS, *AGENTS))] = YOU
    seed: Count = 0
    moves: tuple[Annotated[str, OneOf(ACTION_NAMES)], ...] = ()
    turn_by_turn: bool = False
    hint: bool = False
