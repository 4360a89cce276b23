"""A grid world's own entries in a .toml file."""

import re
from dataclasses import asdict, replace
from typing import Any

import numpy as np

from solvers.errors import InputError
from solvers.text.lines import quoted
from solvers.text.symbols import MAX_SYMBOLS, write_symbols
from solvers.text.tables import BadEntry, TomlTable, typed, without_defaults
from solvers.worlds.board import read_map
from solvers.worlds.description import Cell
from solvers.worlds.grid.description import EMPTY, STANDARD_TILES, GridDescription, Tile

START_SYMBOL = "S"
MAX_TILES = MAX_SYMBOLS - 1  # the start takes a symbol too


def read_fields(table: TomlTable, map_line: int) -> dict[str, Any]:
    tiles = _read_tiles(table.get("tiles", list, []))
    meanings = {tile.symbol: index for index, tile in enumerate(tiles)} | {START_SYMBOL: EMPTY}
    grid = read_map(table, meanings, map_line)
    marked, named = grid.only_cell([START_SYMBOL], "start"), _read_cell(table, "start")
    if marked and named and marked != named:
        raise BadEntry(
            "start", f"The start is given twice: by {START_SYMBOL} in the map, and by the key start."
        )
    policies = table.get("policies", dict, {})
    return {
        "cells": grid.translate(meanings).astype(np.uint8),
        "tiles": tiles,
        "start": marked or named,
        "wind": _read_wind(table),
        "policies": {name: typed(rows, str, f"Policy {name!r}") for name, rows in policies.items()},
    }


def _read_tiles(entries: list[Any]) -> tuple[Tile, ...]:
    tiles = {tile.symbol: tile for tile in STANDARD_TILES}
    seen = set()
    for entry in entries:
        table = TomlTable(entry, "a tile")
        symbol = table.need("symbol", str)
        if len(symbol) != 1 or not symbol.isprintable() or symbol in START_SYMBOL + " ,;'\"":
            raise InputError(
                f"A tile's symbol is one character, not S, a space, a quote or a separator: {quoted(symbol)}."
            )
        if symbol in seen:
            raise InputError(f"Two tiles have the symbol {symbol!r}.")
        seen.add(symbol)
        if symbol in tiles:  # the rules say what a standard tile does, so it can only be renamed
            tiles[symbol] = replace(tiles[symbol], name=table.need("name", str))
        else:
            tiles[symbol] = Tile(
                symbol,
                table.get("name", str, symbol),
                table.optional("reward", float),
                terminal=table.get("terminal", bool, False),
                pickup=table.get("pickup", bool, False),
                restart=table.get("restart", bool, False),
                jump=_read_cell(table, "jump"),
            )
        table.finish()
    if len(tiles) > MAX_TILES:
        raise InputError(f"This world has {len(tiles)} kinds of tile; the limit is {MAX_TILES}.")
    return tuple(tiles.values())


def _read_cell(table: TomlTable, key: str) -> Cell | None:
    if table.holds(key, list):
        pair = table.need(key, list)
        if len(pair) != 2:
            raise BadEntry(key, f"{key} is a row and a column, not {quoted(str(pair))}.")
        return typed(pair[0], int, f"The row of {key}"), typed(pair[1], int, f"The column of {key}")
    if (entry := table.optional(key, dict)) is None:
        return None
    place = TomlTable(entry, key)
    cell = place.need("row", int), place.need("column", int)
    place.finish()
    return cell


def _read_wind(table: TomlTable) -> tuple[int, ...]:
    written = table.need("wind", list) if table.holds("wind", list) else table.get("wind", str, "").split()
    if not all(re.fullmatch(r"[-+]?\d{1,4}", str(push)) for push in written):
        raise BadEntry("wind", "wind is a small whole number for each column, such as 0 0 1 2 0.")
    return tuple(map(int, written))


def _cell_entry(cell: Cell | None) -> dict[str, int] | None:
    return cell and {"row": int(cell[0]), "column": int(cell[1])}


def write_entries(world: GridDescription) -> dict[str, Any]:
    cells, start = world.cells.astype(np.int16), world.start
    if start and world.holds(start) and cells[start] == EMPTY:
        cells[start], start = -1, None
    standard = len(STANDARD_TILES)
    renamed = [tile for tile in world.tiles[:standard] if tile not in STANDARD_TILES]
    return {
        "tiles": [{"symbol": tile.symbol, "name": tile.name} for tile in renamed]
        + [
            {"symbol": tile.symbol, "name": tile.name}
            | without_defaults(asdict(tile) | {"jump": _cell_entry(tile.jump)})
            for tile in world.tiles[standard:]
        ],
        "map": write_symbols(cells, {**world.symbols, -1: START_SYMBOL}),
        "wind": " ".join(map(str, world.wind)),
        "start": _cell_entry(start),
        "policies": dict(world.policies),
    }
