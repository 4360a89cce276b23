"""Any grid of symbols, with a legend that says what each one is."""

from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np

from solvers.errors import InputError
from solvers.formats.numerals import standard_spelling
from solvers.text.lines import quoted
from solvers.text.symbols import SymbolGrid
from solvers.worlds import GridWorld, TrackWorld, grid, racetrack

Legend = Mapping[str, str]
"""The role of each symbol."""

FIRST_ROW, FIRST_COLUMN = "first-row", "first-column"

GRID_ROLES = {"empty": grid.EMPTY, "goal": grid.GOAL, "pit": grid.PIT, "wall": grid.WALL, "start": grid.EMPTY}
TRACK_ROLES = {
    "wall": racetrack.WALL,
    "road": racetrack.ROAD,
    "start": racetrack.START,
    "finish": racetrack.FINISH,
}


@dataclass(frozen=True)
class LegendChoices:
    """What `--legend` says about a file: the roles of its symbols, and the answers to what is ambiguous."""

    roles: Legend = field(default_factory=dict)
    rewards: bool = False
    edges: Mapping[str, str] = field(default_factory=dict)  # FIRST_ROW and FIRST_COLUMN: "labels" or "map"

    def text(self) -> str:
        """As `--legend` takes it."""
        edges = [f"{edge}={what}" for edge, what in self.edges.items()]
        roles = [f"{role}={symbol.strip() or 'space'}" for symbol, role in self.roles.items()]
        return ",".join(edges + ["rewards"] * self.rewards + roles)


def parse_legend(text: str) -> LegendChoices:
    """From `wall=0,road=1,…`. A role may come twice, and the word `space` stands for a space."""
    roles: dict[str, str] = {}
    edges, rewards = {}, False
    for entry in filter(str.strip, text.split(",")):
        role, _, written = (part.strip() for part in entry.partition("="))
        role = role.lower().replace("_", "-")
        if role == "rewards" and not written:
            rewards = True
        elif role in (FIRST_ROW, FIRST_COLUMN) and written.lower() in ("labels", "map"):
            edges[role] = written.lower()
        elif role in GRID_ROLES | TRACK_ROLES and written:
            symbol = " " if written.lower() == "space" else standard_spelling(written)
            if roles.setdefault(symbol, role) != role:
                raise InputError(f"The legend makes {quoted(symbol)} both {roles[symbol]} and {role}.")
        else:
            raise InputError(
                f"A legend's entries are ROLE=SYMBOL, not {quoted(entry)}. "
                f"The roles: {', '.join(GRID_ROLES | TRACK_ROLES)}. "
                f"It also takes rewards, and {FIRST_ROW} or {FIRST_COLUMN} as =labels or =map."
            )
    if not (roles or edges or rewards):
        raise InputError("The legend is empty. Write it like wall=0,road=1,start=2,finish=3.")
    if roles and rewards:
        raise InputError("A legend says either that the cells are rewards or what each symbol is, not both.")
    return LegendChoices(roles, rewards, edges)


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
