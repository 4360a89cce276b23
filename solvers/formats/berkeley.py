"""Berkeley Pac-Man layouts, `.lay`."""

from collections.abc import Sequence

from solvers.formats.legend import grid_from_symbols
from solvers.text.lines import Body, Line
from solvers.text.symbols import read_symbols, take_rows
from solvers.worlds import World

LEGEND = {" ": "empty", "o": "empty", "%": "wall", ".": "goal", "G": "pit", "P": "start"}


def recognises(head: Sequence[Line]) -> bool:
    """A title taken for a row is refused, but a row taken for a title would quietly change the map."""
    row = head[0].text.strip()
    if "%" not in row:
        return False
    if set(row) <= LEGEND.keys() or (row.startswith("%") and 2 * row.count("%") > len(row)):
        return True
    # A faulty row is still walled at both ends, and as wide as the next.
    return row[0] == row[-1] == "%" and any(len(line.text.strip()) == len(row) for line in head[1:2])


def read(body: Body) -> World:
    return grid_from_symbols(read_symbols(take_rows(body.lines()), LEGEND, split=_trimmed), LEGEND)


def _trimmed(row: str) -> str:
    return row.rstrip() if row.rstrip().endswith("%") else row
