"""Drawing the named policies of a grid world. Each is kept as text, with a row of arrows for each row."""

import re
from dataclasses import replace
from itertools import count

import numpy as np
from numpy.typing import NDArray

from solvers.errors import InputError
from solvers.mdp import Flags
from solvers.worlds import GridWorld
from solvers.worlds.grid import ARROWS, WALL

NO_ARROW = -1

_ACTION_OF = {arrow: action for each in (ARROWS, ARROWS.upper(), "←↑→↓") for action, arrow in enumerate(each)}
_RESERVED = ("optimal", "random", "uniform")


def choosing_cells(world: GridWorld) -> Flags:
    """The cells where an agent chooses an action."""
    chase = world.rules.mode == "chase"
    chooses = np.array([not tile.restart and (chase or not tile.terminal) for tile in world.tiles])
    return np.asarray(chooses[world.cells] & (world.cells != WALL))


def arrows_of(world: GridWorld, name: str) -> NDArray[np.int8]:
    """Each cell's action, or NO_ARROW. The policy need not fit the map, which may have been edited since."""
    height, width = world.cells.shape
    arrows = np.full((height, width), NO_ARROW, np.int8)
    lines = [line for line in world.policies[name].splitlines() if line.strip()]
    for row, line in enumerate(lines[-height:]):
        cells = line if len(line) == width else re.sub(r'[\s,;"]', "", line)[:width]
        arrows[row, : len(cells)] = [_ACTION_OF.get(cell, NO_ARROW) for cell in cells]
    return arrows


def with_arrows(world: GridWorld, name: str, where: Flags, action: int) -> GridWorld:
    """Point a policy's arrows one way in these cells. A name that is new makes a new policy."""
    arrows = arrows_of(world, name) if name in world.policies else np.full(world.cells.shape, NO_ARROW)
    arrows[where & choosing_cells(world)] = action
    return with_policy(world, name, arrows)


def with_policy(world: GridWorld, name: str, arrows: NDArray[np.int8]) -> GridWorld:
    """The reverse of `arrows_of`. A cell that needs an arrow and has none is written as ?."""
    tiles = np.array(["?" if tile.symbol in _ACTION_OF else tile.symbol for tile in world.tiles])
    blanks = np.where(choosing_cells(world), "?", tiles[world.cells])
    symbols = np.where(arrows == NO_ARROW, blanks, np.array(list(ARROWS))[arrows])
    text = "".join("".join(row) + "\n" for row in symbols.tolist())
    return replace(world, policies={**world.policies, name: text})


def unused_name(world: GridWorld) -> str:
    return next(name for number in count(1) if (name := f"Policy {number}") not in world.policies)


def rename_policy(world: GridWorld, old: str, new: str) -> GridWorld:
    if not new:
        raise InputError("A policy needs a name.")
    if new != old and new in (*world.policies, *_RESERVED):
        raise InputError(f"There is already a policy called “{new}”.")
    return replace(
        world, policies={new if name == old else name: rows for name, rows in world.policies.items()}
    )


def remove_policy(world: GridWorld, name: str) -> GridWorld:
    return replace(world, policies={each: rows for each, rows in world.policies.items() if each != name})
