"""Berkeley Pac-Man layouts, `.lay`."""

from collections.abc import Sequence

from solvers.formats.legend import grid_from_symbols
from solvers.formats.lines import Body, Line
from solvers.formats.symbols import read_symbols, take_rows
from solvers.worlds import World

LEGEND = {" ": "empty", "o": "empty", "%": "wall", ".": "goal", "G": "pit", "P": "start"}


def recognises(head: Sequence[Line]) -> bool:
    row = head[0].text.strip()
    return row.startswith("%") and 2 * row.count("%") > len(row)


def read(body: Body) -> World:
    return grid_from_symbols(read_symbols(take_rows(body.lines()), LEGEND, split=_trimmed), LEGEND)


def _trimmed(row: str) -> str:
    return row.rstrip() if row.rstrip().endswith("%") else row
