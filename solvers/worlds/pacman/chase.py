"""The model of a grid world's chase. Every state has a number, whether or not play can reach it.

Pac-Man moves first, slipping as on any grid. Walking into a ghost is a catch, so he cannot swap places with
one. Unless the game is over, the ghosts then move by GHOST_RULE. A pellet pays the food reward, a catch
pays the monster reward, and the last pellet or a catch ends the episode.
"""

import math
from typing import NamedTuple

import numpy as np

from solvers.jit import method
from solvers.mdp import Ints, Model
from solvers.worlds.compass import ACTIONS
from solvers.worlds.pacman.chase_layout import ChaseLayout
from solvers.worlds.pacman.chase_size import GhostGraph, ghost_graph
from solvers.worlds.pacman.enumeration import enumerate_model
from solvers.worlds.pacman.ghosts import PURSUIT
from solvers.worlds.pacman.maze import STOP, Maze
from solvers.worlds.pacman.rules import new_game, place_pacman
from solvers.worlds.pacman.state import (
    A_PELLET,
    ATE,
    FACING,
    HEADING,
    PACMAN,
    PELLETS_LEFT,
    PLAYING,
    SPOT,
    STATUS,
    Game,
    food_fields,
    ghost_fields,
    set_size,
)

GHOST_RULE = (
    "After Pac-Man moves, each ghost steps to a random neighbouring cell; "
    f"a step toward him is {PURSUIT:g} times as likely as one away."
)


class ChaseStates(NamedTuple):
    """Numbers states by (pellets − 1, formation, spot). Saved runs depend on this order.

    Bit i of `pellets` is set while pellet i is there. It is cleared as Pac-Man leaves the pellet's spot, so
    that the state in which he eats it can pay for it.
    """

    formations: Ints  # each ghost's spot, for every way that the ghosts can stand
    terms: Ints  # by ghost and spot: these add up to the number of a formation
    states: int

    @method
    def known(self) -> int:
        return self.states

    @method
    def number(self, maze: Maze, game: Game) -> int:
        pellets, formation = game[food_fields(maze)], 0
        if game[ATE] == A_PELLET:
            pellets |= 1 << np.int64(maze.food_at[game[PACMAN]])
        for ghost in range(len(maze.homes)):
            formation += self.terms[ghost, game[ghost_fields(ghost) + SPOT]]
        return int(((pellets - 1) * len(self.formations) + formation) * len(maze.row) + game[PACMAN])

    @method
    def load(self, maze: Maze, state: int, game: Game) -> None:
        rest, spot = divmod(state, len(maze.row))
        pellets, formation = rest // len(self.formations) + 1, rest % len(self.formations)
        game[food_fields(maze)], game[PELLETS_LEFT] = pellets, set_size(pellets)
        game[STATUS], game[FACING] = PLAYING, STOP
        for ghost in range(len(maze.homes)):
            at = ghost_fields(ghost)
            game[at + SPOT], game[at + HEADING] = self.formations[formation, ghost], STOP
        place_pacman(maze, game, spot)


def build_chase(maze: Maze, gamma: float) -> tuple[Model, ChaseLayout]:
    """For a chase that is not too large."""
    graph, ghosts = ghost_graph(maze), len(maze.homes)
    formations, terms = _list_formations(graph, ghosts)
    layers = ((1 << maze.pellet_count) - 1) * len(formations)
    numbering = ChaseStates(formations, terms, layers * len(maze.row))
    room = numbering.states, math.ceil(10 ** graph.log_sizes(ghosts, maze.pellet_count)[1])
    model = enumerate_model(maze, numbering, numbering.number(maze, new_game(maze)), gamma, room)
    assert model is not None
    return model, ChaseLayout(
        action_names=ACTIONS,
        notes=(GHOST_RULE,) if ghosts else (),
        shape=(maze.spot_at.shape[0], maze.spot_at.shape[1]),
        cell=np.tile(np.column_stack([maze.row, maze.column]).astype(np.int16), (layers, 1)),
        maze=maze,
        numbering=numbering,
        formations=formations,
    )


def _list_formations(graph: GhostGraph, ghosts: int) -> tuple[Ints, Ints]:
    """Those of even turns come first. Within a turn, each ghost's spot is a digit of the number."""
    formations = np.zeros((0, ghosts), np.int64)
    terms = np.zeros((ghosts, len(graph.group)), np.int64)
    for groups in graph.turns(ghosts):
        spots = np.zeros((1, 0), np.int64)
        for ghost in reversed(range(ghosts)):
            choices = np.flatnonzero(graph.group == groups[ghost])
            terms[ghost, choices] = np.arange(len(choices)) * len(spots)
            spots = np.column_stack([np.repeat(choices, len(spots)), np.tile(spots, (len(choices), 1))])
        if len(formations):  # the colour under any one ghost that moves tells that the turn is odd
            mover = np.argmax(graph.ghosts[0] != groups)
            terms[mover, graph.group == groups[mover]] += len(formations)
        formations = np.concatenate([formations, spots])
    return formations, terms
