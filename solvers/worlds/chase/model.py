"""Compiles a grid world in chase mode.

Pac-Man moves first, slipping as on any grid. Walking into a ghost is a catch, so he cannot swap places with
one. Unless the game is over, the ghosts then move by GHOST_RULE. A pellet pays the food reward, a catch
pays the monster reward, and the last pellet or a catch ends the episode.
"""

from typing import NamedTuple

import numpy as np

from solvers.errors import InputError
from solvers.jit import kernel
from solvers.mdp import EXIT, NOWHERE, Flags, Floats, Ints, Model, make_model
from solvers.worlds.chase import GHOST_RULE, PURSUIT, ChaseLayout
from solvers.worlds.chase.ghosts import Formations, check_chase_size, find_haunts, list_formations
from solvers.worlds.grid import ACTIONS, GOAL, PIT, WALL, GridWorld
from solvers.worlds.grid.model import flat_index, slip_table, walk


class Maze(NamedTuple):
    """What the kernel needs to know. Arrays are by spot, and the two-dimensional ones by direction too."""

    spots: Ints
    reached: Ints
    edge_reward: Floats
    reward: Floats  # with no pellet and no ghost there
    terminal: Flags
    pellet_bit: Ints
    directions: Ints  # by action, like `chances`: see `slip_table`
    chances: Floats
    pellet_reward: float
    catch_reward: float
    on_entry: bool
    repeats: bool


def build_chase(world: GridWorld) -> tuple[Model, ChaseLayout]:
    start = flat_index(world, world.start_cell(), "The start")
    _check_tiles(world)
    open_cells = world.cells != WALL
    spot_at = np.where(open_cells, np.cumsum(open_cells).reshape(open_cells.shape) - 1, NOWHERE)
    homes, pellet_spots = spot_at[world.cells == PIT], spot_at[world.cells == GOAL]
    haunts = find_haunts(spot_at, homes)
    moves = slip_table(world.rules.slip)[0].size
    check_chase_size(haunts, len(pellet_spots), moves)

    formations = list_formations(haunts)
    maze = _survey(world, spot_at, pellet_spots)
    all_pellets = (1 << len(pellet_spots)) - 1
    layout = ChaseLayout(
        action_names=ACTIONS,
        notes=(GHOST_RULE,) if len(homes) else (),
        shape=world.cells.shape,
        cell=np.tile(maze.spots.astype(np.int16), (all_pellets * len(formations.spots), 1)),
        spots=maze.spots,
        pellet_spots=pellet_spots,
        formations=formations.spots,
    )
    at_home = int(np.argmax((formations.spots == homes).all(axis=1)))
    model = _room_for(
        world,
        states=len(layout.cell),
        outcomes=all_pellets * len(formations.following) * len(maze.spots) * moves,
        start=layout.state_of(all_pellets, at_home, int(spot_at.flat[start])),
    )
    _fill(model, maze, formations, all_pellets)
    return _trimmed(model), layout


def _check_tiles(world: GridWorld) -> None:
    if not (world.cells == GOAL).any():
        raise InputError("A chase needs food to clear. Add some, or set mode=static.")
    for index, tile in enumerate(world.tiles):
        if (tile.pickup or tile.restart or tile.jump is not None) and (world.cells == index).any():
            raise InputError(f"A chase cannot have {tile.name} tiles. Remove them, or set mode=static.")


def _survey(world: GridWorld, spot_at: Ints, pellet_spots: Ints) -> Maze:
    rules, open_cells = world.rules, spot_at != NOWHERE
    reached, bumped = walk(world, np.flatnonzero(open_cells))
    tile = world.cells[open_cells]
    floor = (tile == GOAL) | (tile == PIT)
    pellet_bit = np.zeros(len(tile), np.int64)
    pellet_bit[pellet_spots] = 1 << np.arange(len(pellet_spots))
    directions, chances = slip_table(rules.slip)
    return Maze(
        spots=np.ascontiguousarray(np.argwhere(open_cells)),
        reached=spot_at.ravel()[reached],
        edge_reward=np.where(bumped, float(rules.edge_reward), 0.0),
        reward=np.where(floor, rules.step_reward, np.array(world.tile_rewards())[tile]),
        terminal=np.array([each.terminal for each in world.tiles])[tile] & ~floor,
        pellet_bit=pellet_bit,
        directions=np.ascontiguousarray(directions),
        chances=chances,
        pellet_reward=rules.goal_reward,
        catch_reward=rules.pit_reward,
        on_entry=rules.reward_on == "entry",
        repeats=rules.terminal == "repeat",
    )


def _room_for(world: GridWorld, states: int, outcomes: int, start: int) -> Model:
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
        gamma=world.gamma,
        pays_at_end=world.rules.reward_on == "state",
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
    for way in range(len(maze.chances)):
        direction = maze.directions[model.action[pair], way]
        reached = maze.reached[spot, direction]
        over = _situation(maze, ghosts, pellets, formation, reached)[1]
        first = ghosts.first_move[formation]
        replies = range(first, first + 1 if over else ghosts.first_move[formation + 1])
        total = 0.0
        for reply in replies:
            total += _keenness(maze, ghosts, formation, ghosts.following[reply], reached)
        for reply in replies:
            share = _keenness(maze, ghosts, formation, ghosts.following[reply], reached) / total
            after = formation if over else ghosts.following[reply]
            pay = _situation(maze, ghosts, pellets, after, reached)[0] if maze.on_entry else worth
            state = ((pellets - 1) * len(ghosts.spots) + after) * len(maze.spots) + reached
            pay += maze.edge_reward[spot, direction]
            at = _add(model, pair, at, state, maze.chances[way] * share, pay, direction)
    return at


@kernel
def _add(model: Model, pair: int, at: int, state: int, chance: float, pay: float, direction: int) -> int:
    model.successor[at], model.probability[at] = state, chance
    model.payoff[at], model.effect[at] = pay, direction
    model.reward[pair] += chance * pay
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
def _keenness(maze: Maze, ghosts: Formations, before: int, after: int, prey: int) -> float:
    """The relative chance that the ghosts go from one formation to another."""
    weight = 1.0
    for ghost in range(ghosts.spots.shape[1]):
        if _apart(maze, ghosts.spots[after, ghost], prey) < _apart(maze, ghosts.spots[before, ghost], prey):
            weight *= PURSUIT
    return weight


@kernel
def _apart(maze: Maze, one: int, other: int) -> int:
    spots = maze.spots
    return int(abs(spots[one, 0] - spots[other, 0]) + abs(spots[one, 1] - spots[other, 1]))
