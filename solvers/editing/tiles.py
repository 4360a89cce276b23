"""Adding, changing and removing a grid world's own kinds of tile."""

from dataclasses import replace
from itertools import chain
from string import ascii_letters, digits
from typing import Any

import numpy as np

from solvers.errors import InputError
from solvers.worlds import GridWorld
from solvers.worlds.grid import EMPTY, Tile
from solvers.worlds.grid.table import MAX_TILES, START_SYMBOL

PRESETS = {
    "A reward or a cost": Tile("B", "bonus", 1),
    "A pickup, which pays once": Tile("L", "lightning", 1, pickup=True),
    "A cliff, which sends you back": Tile("C", "cliff", -100, restart=True),
    "A jump to another cell": Tile("A", "jump", 10, jump=(0, 0)),
    "An exit with its own reward": Tile("E", "exit", 1, terminal=True),
    "A mine, which ends it badly": Tile("M", "mine", -100, terminal=True),
}


def add_tile(world: GridWorld, tile: Tile) -> GridWorld:
    """It becomes the last tile, with a symbol and a name that no other has."""
    if len(world.tiles) >= MAX_TILES:
        raise InputError(f"A world can have {MAX_TILES} kinds of tile.")
    taken = {each.symbol for each in world.tiles} | {START_SYMBOL}
    spare = chain(tile.symbol, ascii_letters.swapcase(), digits, map(chr, range(0x100, 0x250)))
    symbol = next(each for each in spare if each not in taken)
    name = f"{tile.name} {symbol}" if any(each.name == tile.name for each in world.tiles) else tile.name
    return replace(world, tiles=(*world.tiles, replace(tile, symbol=symbol, name=name)))


def change_tile(world: GridWorld, index: int, **changes: Any) -> GridWorld:
    tiles = list(world.tiles)
    tiles[index] = replace(tiles[index], **changes)
    return replace(world, tiles=tuple(tiles))


def remove_tile(world: GridWorld, index: int) -> GridWorld:
    """Its cells become empty."""
    cells = np.where(world.cells == index, EMPTY, world.cells - (world.cells > index)).astype(np.uint8)
    return replace(world, cells=cells, tiles=world.tiles[:index] + world.tiles[index + 1 :])


def behaviour_of(tile: Tile) -> str:
    return next((name for name in ("terminal", "pickup", "restart", "jump") if getattr(tile, name)), "plain")


def with_behaviour(world: GridWorld, index: int, behaviour: str) -> GridWorld:
    flags = {name: name == behaviour for name in ("terminal", "pickup", "restart")}
    target = world.tiles[index].jump or world.start_cell() or (0, 0)
    return change_tile(world, index, jump=target if behaviour == "jump" else None, **flags)
