"""Turns a grid world in chase mode into the maze of a chase."""

import numpy as np

from solvers.errors import InputError
from solvers.mdp import NOWHERE, Ints, Model
from solvers.worlds.chase.ghosts import check_chase_size, ghost_graph
from solvers.worlds.chase.layout import ChaseLayout
from solvers.worlds.chase.model import Maze, build_chase
from solvers.worlds.grid.description import GOAL, PIT, WALL, GridDescription
from solvers.worlds.grid.model import flat_index, slip_table, walk


def build_as_chase(world: GridDescription) -> tuple[Model, ChaseLayout]:
    start = flat_index(world, world.start_cell(), "The start")
    _check_tiles(world)
    open_cells = world.cells != WALL
    spot_at = np.where(open_cells, np.cumsum(open_cells).reshape(open_cells.shape) - 1, NOWHERE)
    homes, pellet_spots = spot_at[world.cells == PIT], spot_at[world.cells == GOAL]
    graph = ghost_graph(spot_at, homes)
    check_chase_size(graph, len(pellet_spots), slip_table(world.rules.slip)[0].size)
    maze = _survey(world, spot_at, pellet_spots)
    return build_chase(maze, graph, homes, int(spot_at.flat[start]), world.shape, world.gamma)


def _check_tiles(world: GridDescription) -> None:
    if not (world.cells == GOAL).any():
        raise InputError("A chase needs food to clear. Add some, or set mode=static.")
    for index, tile in enumerate(world.tiles):
        if (tile.pickup or tile.restart or tile.jump is not None) and (world.cells == index).any():
            raise InputError(f"A chase cannot have {tile.name} tiles. Remove them, or set mode=static.")


def _survey(world: GridDescription, spot_at: Ints, pellet_spots: Ints) -> Maze:
    rules, open_cells = world.rules, spot_at != NOWHERE
    reached, bumped = walk(world, np.flatnonzero(open_cells))
    tile = world.cells[open_cells]
    floor = (tile == GOAL) | (tile == PIT)
    pellet_bit = np.zeros(len(tile), np.int64)
    pellet_bit[pellet_spots] = 1 << np.arange(len(pellet_spots))
    directions, probabilities = slip_table(rules.slip)
    return Maze(
        spots=np.ascontiguousarray(np.argwhere(open_cells)),
        reached=spot_at.ravel()[reached],
        edge_reward=np.where(bumped, float(rules.edge_reward), 0.0),
        reward=np.where(floor, rules.step_reward, np.array(world.tile_rewards())[tile]),
        terminal=np.array([each.terminal for each in world.tiles])[tile] & ~floor,
        pellet_bit=pellet_bit,
        directions=np.ascontiguousarray(directions),
        probabilities=probabilities,
        pellet_reward=rules.goal_reward,
        catch_reward=rules.pit_reward,
        on_entry=rules.reward_on == "entry",
        repeats=rules.terminal == "repeat",
    )
