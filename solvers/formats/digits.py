"""Digit grids (0 empty, 1 goal, 2 pit, 3 wall) and track arrays (−1 wall, 0 road, 1 start, 2 finish)."""

from collections.abc import Sequence

from solvers.errors import InputError
from solvers.formats import loose
from solvers.formats.legend import grid_from_symbols, track_from_symbols
from solvers.formats.lines import Body, Line
from solvers.formats.symbols import SymbolGrid
from solvers.worlds import World

GRID_DIGITS = {"0": "empty", "1": "goal", "2": "pit", "3": "wall"}
TRACK_DIGITS = {"-1": "wall", "0": "road", "1": "start", "2": "finish"}
_ALL_DIGITS = ("0", "1", "2", "3", "-1")


class AmbiguousGrid(InputError):
    """A digit grid that is more likely a racetrack. It carries the symbols, so that they can be previewed."""

    def __init__(self, symbols: SymbolGrid) -> None:
        super().__init__(
            f"This grid is ambiguous: {symbols.count('1'):,} of its {symbols.cells.size:,} cells would be "
            "goals, so it may be a racetrack. Say what the digits mean, as in "
            "--legend wall=0,road=1,start=2,finish=3 or --legend empty=0,goal=1,pit=2,wall=3."
        )
        self.symbols = symbols


def recognises(head: Sequence[Line]) -> bool:
    return loose.is_row(head, _ALL_DIGITS)


def read(body: Body) -> World:
    return world_from_digits(loose.read_loose(body, _ALL_DIGITS))


def world_from_digits(symbols: SymbolGrid) -> World:
    # Where both kinds of wall appear, the rarer one is the mistake to report.
    if symbols.count("-1") > symbols.count("3"):
        return track_from_symbols(symbols, TRACK_DIGITS)
    world = grid_from_symbols(symbols, GRID_DIGITS)
    if symbols.count("1") > max(4, symbols.cells.size / 5):
        raise AmbiguousGrid(symbols)
    return world
