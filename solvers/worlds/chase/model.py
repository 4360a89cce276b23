"""Compiles a chase.

Pac-Man moves first, slipping as on any grid. Walking into a ghost is a catch, so he cannot swap places with
one. Unless the game is over, the ghosts then move by GHOST_RULE. A pellet pays the food reward, a catch
pays the monster reward, and the last pellet or a catch ends the episode.
"""

from typing import NamedTuple

import numpy as np

from solvers.jit import kernel
from solvers.mdp import EXIT, Flags, Floats, Ints, Model, make_model
from solvers.worlds.chase.ghosts import Formations, GhostGraph, list_formations
from solvers.worlds.chase.layout import GHOST_RULE, PURSUIT, ChaseLayout
from solvers.worlds.compass import ACTIONS


class Maze(NamedTuple):
    """What the kernel needs to know. Arrays are by spot, and the two-dimensional ones by direction too."""

    spots: Ints
    reached: Ints
    edge_reward: Floats
    reward: Floats  # with no pellet and no ghost there
    terminal: Flags
    pellet_bit: Ints
    directions: Ints  # by action, like `probabilities`: see `slip_table`
    probabilities: Floats
    pellet_reward: float
    catch_reward: float
    on_entry: bool
    repeats: bool


def build_chase(
    maze: Maze, graph: GhostGraph, homes: Ints, start: int, shape: tuple[int, int], gamma: float
) -> tuple[Model, ChaseLayout]:
    """The ghosts start on the spots `homes`, and Pac-Man on the spot `start`."""
    formations, pellet_spots = list_formations(graph), np.flatnonzero(maze.pellet_bit)
    all_pellets = (1 << len(pellet_spots)) - 1
    layout = ChaseLayout(
        action_names=ACTIONS,
        notes=(GHOST_RULE,) if len(homes) else (),
        shape=shape,
        cell=np.tile(maze.spots.astype(np.int16), (all_pellets * len(formations.spots), 1)),
        spots=maze.spots,
        pellet_spots=pellet_spots,
        formations=formations.spots,
    )
    at_home = int(np.argmax((formations.spots == homes).all(axis=1)))
    model = _room_for(
        maze,
        gamma,
        states=len(layout.cell),
        outcomes=all_pellets * len(formations.following) * len(maze.spots) * maze.directions.size,
        start=layout.state_of(all_pellets, at_home, start),
    )
    _fill(model, maze, formations, all_pellets)
    return _trimmed(model), layout


def _room_for(maze: Maze, gamma: float, states: int, outcomes: int, start: int) -> Model:
    """An empty model to fill in place: a copy of a large one would not fit in memory."""
    pairs = len(ACTIONS) * states
    return make_model(
        pairs_per_state=np.zeros(states, np.uint8),
        terminal=np.empty(states, np.bool_),
        action=np.empty(pairs, np.int32),
        reward=np.zeros(pairs),
        outcomes_per_pair=np.zeros(pairs, np.uint8),
        successor=np.empty(outcomes, np.uint32),
        probability=np.empty(outcomes),
        payoff=np.empty(outcomes),
        effect=np.empty(outcomes, np.int8),
        starts=[start],
        gamma=gamma,
        pays_at_end=not maze.on_entry,
    )


def _trimmed(model: Model) -> Model:
    pairs = int(model.first_pair[-1])
    outcomes = model.first_outcome[pairs]
    return model._replace(
        action=model.action[:pairs],
        reward=model.reward[:pairs],
        first_outcome=model.first_outcome[: pairs + 1],
        successor=model.successor[:outcomes],
        probability=model.probability[:outcomes],
        payoff=model.payoff[:outcomes],
        effect=model.effect[:outcomes],
    )


@kernel
def _fill(model: Model, maze: Maze, ghosts: Formations, all_pellets: int) -> None:
    state = pair = outcome = 0
    for pellets in range(1, all_pellets + 1):
        for formation in range(len(ghosts.spots)):
            for spot in range(len(maze.spots)):
                worth, over = _situation(maze, ghosts, pellets, formation, spot)
                model.terminal[state] = over
                for action in range(1 if over else len(maze.directions)):
                    model.action[pair] = EXIT if over else action
                    if not over:
                        place = pellets & ~maze.pellet_bit[spot], formation, spot
                        outcome = _add_turn(model, maze, ghosts, place, worth, pair, outcome)
                    elif maze.repeats:
                        outcome = _add(model, pair, outcome, state, 1.0, worth, 0)
                    elif not maze.on_entry:
                        model.reward[pair] = worth
                    pair += 1
                    model.first_outcome[pair] = outcome
                state += 1
                model.first_pair[state] = pair


@kernel
def _add_turn(
    model: Model,
    maze: Maze,
    ghosts: Formations,
    place: tuple[int, int, int],
    worth: float,
    pair: int,
    at: int,
) -> int:
    """Write a pair's outcomes from `at` on: each way that Pac-Man can go, times each reply of the ghosts."""
    pellets, formation, spot = place
    for way in range(len(maze.probabilities)):
        direction = maze.directions[model.action[pair], way]
        reached = maze.reached[spot, direction]
        over = _situation(maze, ghosts, pellets, formation, reached)[1]
        first = ghosts.first_move[formation]
        replies = range(first, first + 1 if over else ghosts.first_move[formation + 1])
        total = 0.0
        for reply in replies:
            total += _pursuit_weight(maze, ghosts, formation, ghosts.following[reply], reached)
        for reply in replies:
            share = _pursuit_weight(maze, ghosts, formation, ghosts.following[reply], reached) / total
            after = formation if over else ghosts.following[reply]
            pay = _situation(maze, ghosts, pellets, after, reached)[0] if maze.on_entry else worth
            state = ((pellets - 1) * len(ghosts.spots) + after) * len(maze.spots) + reached
            pay += maze.edge_reward[spot, direction]
            at = _add(model, pair, at, state, maze.probabilities[way] * share, pay, direction)
    return at


@kernel
def _add(model: Model, pair: int, at: int, state: int, probability: float, pay: float, direction: int) -> int:
    model.successor[at], model.probability[at] = state, probability
    model.payoff[at], model.effect[at] = pay, direction
    model.reward[pair] += probability * pay
    return at + 1


@kernel
def _situation(maze: Maze, ghosts: Formations, pellets: int, formation: int, spot: int) -> tuple[float, bool]:
    """What a state pays, and whether it ends the game."""
    for ghost in range(ghosts.spots.shape[1]):
        if ghosts.spots[formation, ghost] == spot:
            return maze.catch_reward, True
    if pellets & maze.pellet_bit[spot]:
        return maze.pellet_reward, pellets == maze.pellet_bit[spot]
    return maze.reward[spot], maze.terminal[spot]


@kernel
def _pursuit_weight(maze: Maze, ghosts: Formations, before: int, after: int, prey: int) -> float:
    """The relative probability that the ghosts go from one formation to another."""
    weight = 1.0
    for ghost in range(ghosts.spots.shape[1]):
        if _distance(maze, ghosts.spots[after, ghost], prey) < _distance(
            maze, ghosts.spots[before, ghost], prey
        ):
            weight *= PURSUIT
    return weight


@kernel
def _distance(maze: Maze, one: int, other: int) -> int:
    spots = maze.spots
    return int(abs(spots[one, 0] - spots[other, 0]) + abs(spots[one, 1] - spots[other, 1]))
