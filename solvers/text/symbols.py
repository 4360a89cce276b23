"""Rows of symbols to an array and back: what every kind of map has in common."""

from collections import Counter
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from itertools import islice
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from solvers.errors import MAX_SIDE, InputError, check_size
from solvers.mdp import Ints
from solvers.text.lines import Line, quoted

MAX_SYMBOLS = 256


class SymbolGrid(NamedTuple):
    """A map as its file spells it, before the symbols mean anything."""

    symbols: tuple[str, ...]
    cells: NDArray[np.uint8]  # indexes into `symbols`
    lines: tuple[int, ...] = ()  # each row's line in the file; an array file has none

    def count(self, symbol: str) -> int:
        return int(np.count_nonzero(self.where([symbol])))

    def where(self, wanted: Collection[str]) -> NDArray[np.bool_]:
        return np.array([each in wanted for each in self.symbols]).take(self.cells)

    def place(self, row: int) -> str:
        return f"line {self.lines[row]}" if self.lines else f"row {row}"

    def first_place(self, symbol: str) -> str:
        return self.place(int(self.where([symbol]).any(axis=1).argmax()))

    def respelled(self, spell: Callable[[str], str]) -> "SymbolGrid":
        """With each symbol spelt anew, and those that now agree made one."""
        spelt = []
        for symbol in self.symbols:
            try:
                spelt.append(spell(symbol))
            except InputError as error:
                raise InputError(f"{self.first_place(symbol)}: {error}") from None
        symbols = tuple(dict.fromkeys(spelt))
        if len(symbols) == len(spelt):
            return self._replace(symbols=symbols)
        return SymbolGrid(symbols, np.array([*map(symbols.index, spelt)], np.uint8)[self.cells], self.lines)

    def translate(self, meanings: Mapping[str, int]) -> NDArray[np.int16]:
        """Each cell's meaning. The first symbol that has none is refused."""
        unknown = np.array([symbol not in meanings for symbol in self.symbols])
        if unknown.any():
            row, column = np.argwhere(unknown[self.cells])[0]
            symbol = self.symbols[self.cells[row, column]]
            raise InputError(f"{self.place(row)}: {_unknown(symbol, meanings)}")
        return np.array([meanings[symbol] for symbol in self.symbols], np.int16)[self.cells]

    def only_cell(self, wanted: Collection[str], what: str) -> tuple[int, int] | None:
        """The cell that holds a symbol which may appear once at most."""
        found = np.argwhere(self.where(wanted))
        if len(found) > 1:
            raise InputError(f"{self.place(found[1, 0])}: a second {what}; a grid world has one.")
        return (int(found[0, 0]), int(found[0, 1])) if len(found) else None


def _unknown(symbol: str, known: Collection[str]) -> str:
    found = f"unknown symbol {quoted(symbol)}" if symbol else "a cell is empty"
    return f"{found}; this map is written with {' '.join(map(repr, known))}."


class _Numbering(dict[str, int]):
    """Numbers each spelling of a symbol when it is first met, so that a cell costs one look-up."""

    def __init__(self, known: Collection[str] | None, spell: Callable[[str], str]) -> None:
        self.known, self.spell = known, spell
        self.symbols: list[str] = []
        self._numbers: dict[int, int] = {}  # by code point
        self._met: dict[int, None] = {}  # the same characters, as a table that deletes them

    def of_row(self, cells: Sequence[str]) -> bytes:
        """The slowest step in reading a large map. Cells of one character are translated all at once."""
        text = cells if isinstance(cells, str) else "".join(cells) if cells and len(cells[0]) == 1 else ""
        if len(text) != len(cells) or (text is not cells and not all(cells)):
            return bytes(map(self.__getitem__, cells))
        if text.translate(self._met):
            for character in dict.fromkeys(text):
                self._numbers[ord(character)], self._met[ord(character)] = self[character], None
        return text.translate(self._numbers).encode("latin-1")

    def __missing__(self, written: str) -> int:
        symbol = self.spell(written)
        if self.known is not None and symbol not in self.known:
            symbol = symbol.swapcase()
            if symbol not in self.known:
                raise InputError(_unknown(written.strip() or written, self.known))
        if symbol not in self.symbols:
            if len(self.symbols) == MAX_SYMBOLS:
                raise InputError(f"a map can have {MAX_SYMBOLS} different symbols, and this has more.")
            self.symbols.append(symbol)
        self[written] = self.symbols.index(symbol)
        return self[written]


def take_rows(lines: Iterable[Line], spare: int = 0) -> list[Line]:
    """The rest of a file as the rows of a map, without holding more rows than a map may have.

    `spare` more are allowed, for titles and labels.
    """
    rest = iter(lines)
    rows = list(islice(rest, MAX_SIDE + spare))
    if beyond := sum(1 for _ in islice(rest, 100 * MAX_SIDE)):
        count = f"{'over ' if next(rest, None) else ''}{len(rows) + beyond}"
        raise InputError(f"The map has {count} rows; the limit is {MAX_SIDE} × {MAX_SIDE} cells.")
    if not rows:
        raise InputError("There is no map in it.")
    return rows


def read_symbols(
    rows: Sequence[Line],
    known: Collection[str] | None,
    *,
    width: int | None = None,
    split: Callable[[str], Sequence[str]] = str,
) -> SymbolGrid:
    """Read a map, refusing the first unknown symbol or uneven row. Either letter case will do.

    `split` cuts a row into cells (by default, characters).
    """
    cut = [split(row.text) for row in rows]
    width = Counter(map(len, cut)).most_common(1)[0][0] if width is None else width
    return number_symbols(rows, cut, known, width)


def number_symbols(
    rows: Sequence[Line],
    cut: Sequence[Sequence[str]],
    known: Collection[str] | None,
    width: int,
    spell: Callable[[str], str] = str,
) -> SymbolGrid:
    """From each row's cells. `spell` gives a cell's one standard spelling."""
    check_size(len(rows), width)
    numbering = _Numbering(known, spell)
    cells = bytearray()
    for row, written in zip(rows, cut, strict=True):
        try:
            cells += numbering.of_row(written[: width + 1])
        except InputError as error:
            raise row.error(str(error)) from None
        if len(written) != width:
            raise row.error(f"this row has {len(written)} cells, but the map is {width} wide.")
    array = np.frombuffer(cells, np.uint8).reshape(len(rows), width)
    return SymbolGrid(tuple(numbering.symbols), array, tuple(row.number for row in rows))


def read_sized(
    header: Line,
    lines: Iterable[Line],
    height: int,
    width: int,
    known: Collection[str] | None,
    split: Callable[[str], str],
) -> SymbolGrid:
    """Read a map whose header states its size."""
    check_size(height, width)
    grid = read_symbols(take_rows(lines), known, width=width, split=split)
    if len(grid.cells) != height:
        raise header.error(f"the header promises {height} rows, but {len(grid.cells)} follow.")
    return grid


def write_symbols(cells: Ints, symbols: Mapping[int, str], separator: str = "") -> str:
    """A map as text, a row on each line."""
    if separator:
        return "".join(separator.join(map(symbols.__getitem__, row)) + "\n" for row in cells.tolist())
    lowest = min(symbols)
    letters = np.array([ord(symbols.get(code, "?")) for code in range(lowest, max(symbols) + 1)], "<u4")
    rows = np.pad(letters[cells.astype(np.intp) - lowest], ((0, 0), (0, 1)), constant_values=ord("\n"))
    return rows.tobytes().decode("utf-32-le")
