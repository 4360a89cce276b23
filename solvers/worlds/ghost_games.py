"""The worlds that are played by the ghost game's rules: a maze, and a grid in chase mode."""

import weakref
from collections.abc import Mapping
from contextlib import suppress
from typing import TypeGuard

from solvers.errors import InputError
from solvers.worlds.grid import GridRules, GridWorld
from solvers.worlds.pacman import CAPSULE, EMPTY, Maze, MazeWorld
from solvers.worlds.pacman.chase_size import why_chase_is_too_large
from solvers.worlds.world import World, rule_name

_needs_simulator: dict[int, bool] = {}  # by a world's id, since worlds cannot be hashed


def is_ghost_game(world: World) -> TypeGuard[MazeWorld | GridWorld]:
    return isinstance(world, MazeWorld) or (isinstance(world, GridWorld) and world.rules.mode == "chase")


def playable_maze(world: World) -> Maze:
    """Raises InputError, with the cause, unless the world is a ghost game that can be played."""
    if not is_ghost_game(world):
        raise InputError(
            f"“{world.title}” is not a game of Pac-Man. Try maze-small, or a .lay file with a ghost."
        )
    return world.maze()


def chase_needs_simulator(world: GridWorld) -> bool:
    """Whether a chase can be played but has too many states for a model. Asking again costs nothing."""
    if id(world) not in _needs_simulator:
        weakref.finalize(world, _needs_simulator.pop, id(world))
        _needs_simulator[id(world)] = False
        with suppress(InputError):
            _needs_simulator[id(world)] = bool(why_chase_is_too_large(world.maze()))
    return _needs_simulator[id(world)]


def maze_as_grid(world: World) -> World:
    """Pellets become food, ghosts become monsters, and capsules go. Any other world stays as it is."""
    if not isinstance(world, MazeWorld):
        return world
    cells = world.cells.copy()
    cells[cells == CAPSULE] = EMPTY
    notes = world.notes and ("Read as a grid world from a Berkeley layout.", *world.notes[1:])
    return GridWorld(title=world.title, about=world.about, notes=notes, cells=cells, start=world.start)


def with_rules(world: World, changes: Mapping[str, object]) -> World:
    """Like `world.with_rules`, but giving a maze a `mode` makes it a grid, with all of a grid's rules."""
    names = set(map(rule_name, changes))
    if "mode" in names:
        world = maze_as_grid(world)
    elif isinstance(world, MazeWorld) and (of_grids := sorted(names & GridRules.catalogue().keys())):
        raise InputError(
            f"A maze has Berkeley's rules, and no {of_grids[0]}. To make it a grid, also set mode=static."
        )
    return world.with_rules(changes)
