"""Our own `.toml` format, the only one that holds everything."""

import re
from collections.abc import Mapping
from dataclasses import asdict, replace
from typing import Any

import numpy as np
import tomli_w

from solvers.errors import InputError
from solvers.formats.graph_table import states_named_in
from solvers.formats.lines import lines_of, quoted
from solvers.formats.symbols import MAX_SYMBOLS, SymbolGrid, read_symbols, take_rows, write_symbols
from solvers.formats.tables import BadEntry, Table, blaming, naming_lines, parse_toml, typed, without_defaults
from solvers.worlds import GraphWorld, GridWorld, TrackWorld, World, racetrack
from solvers.worlds.description import Cell
from solvers.worlds.graph import Transition
from solvers.worlds.grid import EMPTY, STANDARD_TILES, Tile

FORMAT = 1
START_SYMBOL = "S"
MAX_TILES = MAX_SYMBOLS - 1  # the start takes a symbol too
TRACK_SYMBOLS = {"#": racetrack.WALL, ".": racetrack.ROAD, "S": racetrack.START, "F": racetrack.FINISH}

_MAP_OPENING = re.compile(r"""^[ \t]*map[ \t]*=[ \t]*(\"{3}\n|'{3}\n)?""", re.MULTILINE)


def read_native(text: str) -> World:
    opening = _MAP_OPENING.search(text)
    with naming_lines(text):
        return world_from_table(parse_toml(text), text.count("\n", 0, opening.end()) + 1 if opening else 1)


def native_text(world: World) -> str:
    table = world_to_table(world)
    head: dict[str, Any] = {
        key: table.pop(key) for key in ("format", "kind", "title", "about", "gamma") if key in table
    }
    # A literal string needs no escapes, so a map of a million cells is written and read in one piece.
    rows = f"map = '''\n{table.pop('map')}'''\n" if "map" in table else ""
    return tomli_w.dumps(head) + rows + tomli_w.dumps(table, multiline_strings=True)


def world_from_table(content: Mapping[str, Any], map_line: int = 1) -> World:
    """`map_line` is the line of the file on which the map's first row stands."""
    table = Table(content, "the world")
    version = table.need("format", int)
    if version > FORMAT:
        raise InputError(
            f"This world is in format {version}, from a newer version of Bellman Arcade. "
            f"This version reads format {FORMAT}: update it to open the file."
        )
    if version != FORMAT:
        raise InputError(f"There is no format {version}: write format = {FORMAT}.")
    kind = table.get("kind", str, "graph" if "transitions" in content else "grid").lower()
    world: World
    if kind == "grid":
        world = _read_grid(table, map_line)
    elif kind == "track":
        cells = _read_map(table, TRACK_SYMBOLS, map_line).translate(TRACK_SYMBOLS)
        world = TrackWorld(cells=cells.astype(np.int8))
    elif kind == "graph":
        world = _read_graph(table)
    else:
        raise BadEntry("kind", f"kind is grid, track or graph, not {quoted(kind)}.")
    world = replace(world, title=table.get("title", str, world.title), about=table.get("about", str, ""))
    for name, value in {
        "gamma": table.get("gamma", float, world.gamma),
        **table.get("rules", dict, {}),
    }.items():
        with blaming(name):
            world = world.with_rules({name: value})
    table.finish()
    return world


def world_to_table(world: World) -> dict[str, Any]:
    if isinstance(world, GridWorld):
        kind, body = "grid", _grid_entries(world)
    elif isinstance(world, TrackWorld):
        symbols = {code: symbol for symbol, code in TRACK_SYMBOLS.items()}
        kind, body = "track", {"map": write_symbols(world.cells, symbols)}
    else:
        kind, body = "graph", _graph_entries(world)
    rest = {"about": world.about, "gamma": world.gamma, "rules": asdict(world.rules), **body}
    return {"format": FORMAT, "kind": kind, "title": world.title, **without_defaults(rest)}


def _read_map(table: Table, known: Mapping[str, int], map_line: int) -> SymbolGrid:
    return read_symbols(take_rows(lines_of(table.need("map", str), map_line)), known, split=str.strip)


def _read_grid(table: Table, map_line: int) -> GridWorld:
    tiles = _read_tiles(table.get("tiles", list, []))
    meanings = {tile.symbol: index for index, tile in enumerate(tiles)} | {START_SYMBOL: EMPTY}
    grid = _read_map(table, meanings, map_line)
    marked, named = grid.only_cell([START_SYMBOL], "start"), _read_cell(table, "start")
    if marked and named and marked != named:
        raise BadEntry(
            "start", f"The start is given twice: by {START_SYMBOL} in the map, and by the key start."
        )
    policies = table.get("policies", dict, {})
    return GridWorld(
        cells=grid.translate(meanings).astype(np.uint8),
        tiles=tiles,
        start=marked or named,
        wind=_read_wind(table),
        policies={name: typed(rows, str, f"Policy {name!r}") for name, rows in policies.items()},
    )


def _read_tiles(entries: list[Any]) -> tuple[Tile, ...]:
    tiles = {tile.symbol: tile for tile in STANDARD_TILES}
    seen = set()
    for entry in entries:
        table = Table(entry, "a tile")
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


def _read_cell(table: Table, key: str) -> Cell | None:
    if table.holds(key, list):
        pair = table.need(key, list)
        if len(pair) != 2:
            raise BadEntry(key, f"{key} is a row and a column, not {quoted(str(pair))}.")
        return typed(pair[0], int, f"The row of {key}"), typed(pair[1], int, f"The column of {key}")
    if (entry := table.optional(key, dict)) is None:
        return None
    place = Table(entry, key)
    cell = place.need("row", int), place.need("column", int)
    place.finish()
    return cell


def _read_wind(table: Table) -> tuple[int, ...]:
    written = table.need("wind", list) if table.holds("wind", list) else table.get("wind", str, "").split()
    if not all(re.fullmatch(r"[-+]?\d{1,4}", str(push)) for push in written):
        raise BadEntry("wind", "wind is a small whole number for each column, such as 0 0 1 2 0.")
    return tuple(map(int, written))


def _cell_entry(cell: Cell | None) -> dict[str, int] | None:
    return cell and {"row": int(cell[0]), "column": int(cell[1])}


def _grid_entries(world: GridWorld) -> dict[str, Any]:
    cells, start = world.cells.astype(np.int16), world.start
    if (
        start
        and all(0 <= at < size for at, size in zip(start, cells.shape, strict=True))
        and cells[start] == EMPTY
    ):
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
        "map": write_symbols(
            cells, dict(enumerate(tile.symbol for tile in world.tiles)) | {-1: START_SYMBOL}
        ),
        "wind": " ".join(map(str, world.wind)),
        "start": _cell_entry(start),
        "policies": dict(world.policies),
    }


def _read_graph(table: Table) -> GraphWorld:
    names, positions = [], {}
    for entry in table.get("states", list, []):
        state = Table({"name": entry} if isinstance(entry, str) else entry, "a state")
        names.append(state.need("name", str))
        if state.holds("x", int) or state.holds("x", float):
            positions[names[-1]] = x, y = state.need("x", float), state.need("y", float)
            if not (0 <= x <= 1 and 0 <= y <= 1):
                raise InputError(f"x and y of state {names[-1]!r} must be from 0 to 1.")
        state.finish()
    transitions = []
    for number, entry in enumerate(table.get("transitions", list, []), 1):
        row = Table(entry, f"transition {number}")
        ends = row.need("state", str), row.need("action", str), row.need("next", str)
        transitions.append(
            Transition(*ends, row.get("probability", float, 1.0), row.get("reward", float, 0.0))
        )
        row.finish()
    return GraphWorld(
        states=tuple(names) or states_named_in(transitions),
        transitions=tuple(transitions),
        start=table.optional("start", str),
        more_starts=tuple(typed(name, str, "A start") for name in table.get("more_starts", list, [])),
        positions=positions,
    )


def _graph_entries(world: GraphWorld) -> dict[str, Any]:
    return {
        "start": world.start,
        "more_starts": list(world.more_starts),
        "states": [
            {"name": name, **dict(zip("xy", map(float, world.positions.get(name, ())), strict=False))}
            for name in world.states
        ],
        "transitions": [each._asdict() for each in world.transitions],
    }
