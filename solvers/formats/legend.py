"""Any grid of symbols, with a legend that says what each one is."""

from collections.abc import Mapping

import numpy as np

from solvers.errors import InputError
from solvers.formats.lines import quoted
from solvers.formats.loose import standard_spelling
from solvers.formats.symbols import SymbolGrid
from solvers.worlds import GridWorld, TrackWorld, grid, racetrack

Legend = Mapping[str, str]
"""The role of each symbol."""

GRID_ROLES = {"empty": grid.EMPTY, "goal": grid.GOAL, "pit": grid.PIT, "wall": grid.WALL, "start": grid.EMPTY}
TRACK_ROLES = {
    "wall": racetrack.WALL,
    "road": racetrack.ROAD,
    "start": racetrack.START,
    "finish": racetrack.FINISH,
}


def parse_legend(text: str) -> Legend:
    """From `wall=0,road=1,…`. A role may come twice, and the word `space` stands for a space."""
    legend: dict[str, str] = {}
    for entry in filter(str.strip, text.split(",")):
        role, _, written = (part.strip() for part in entry.partition("="))
        role = role.lower()
        if role not in GRID_ROLES | TRACK_ROLES or not written:
            roles = ", ".join(GRID_ROLES | TRACK_ROLES)
            raise InputError(f"A legend's entries are ROLE=SYMBOL, not {quoted(entry)}. The roles: {roles}.")
        symbol = " " if written.lower() == "space" else standard_spelling(written)
        if legend.setdefault(symbol, role) != role:
            raise InputError(f"The legend makes {quoted(symbol)} both {legend[symbol]} and {role}.")
    if not legend:
        raise InputError("The legend is empty. Write it like wall=0,road=1,start=2,finish=3.")
    return legend


def legend_text(legend: Legend) -> str:
    return ",".join(f"{role}={symbol.strip() or 'space'}" for symbol, role in legend.items())


def grid_from_symbols(symbols: SymbolGrid, legend: Legend) -> GridWorld:
    cells = symbols.translate({symbol: GRID_ROLES[role] for symbol, role in legend.items()})
    start = symbols.only_cell([symbol for symbol, role in legend.items() if role == "start"], "start")
    return GridWorld(cells=cells.astype(np.uint8), start=start)


def track_from_symbols(symbols: SymbolGrid, legend: Legend) -> TrackWorld:
    cells = symbols.translate({symbol: TRACK_ROLES[role] for symbol, role in legend.items()})
    return TrackWorld(cells=cells.astype(np.int8))


def world_from_symbols(symbols: SymbolGrid, legend: Legend) -> GridWorld | TrackWorld:
    roles = set(legend.values())
    if roles <= GRID_ROLES.keys():
        return grid_from_symbols(symbols, legend)
    if roles <= TRACK_ROLES.keys():
        return track_from_symbols(symbols, legend)
    raise InputError("The legend mixes a track's roles (road, finish) with a grid's (empty, goal, pit).")


def symbols_by_code(legend: Legend, roles: Mapping[str, int]) -> dict[int, str]:
    """The legend backward, for writing: the first symbol listed for each kind of cell."""
    return {roles[role]: symbol for symbol, role in reversed(list(legend.items()))}
