"""Grids with no header, whose cells are separated by commas, semicolons, tabs, spaces or nothing."""

import re
import unicodedata
from collections.abc import Collection, Sequence

from solvers.errors import MAX_SIDE, InputError, check_size
from solvers.formats.lines import Body, Line
from solvers.formats.symbols import SymbolGrid, read_symbols, take_rows

_NUMBER = re.compile(r"[-+]?\d{1,20}([.,]\d{0,40})?(e[-+]?\d{1,2})?", re.IGNORECASE | re.ASCII)
_LONGEST_ROW = 1 << 20  # characters; any longer has too many cells, whatever is in it


def standard_spelling(written: str) -> str:
    """`1.0`, ` 1`, `"1"` and `1,0` are all 1."""
    if written == " ":
        return written
    symbol = unicodedata.normalize("NFKC", written).strip().strip('"').strip().replace("−", "-")
    if len(symbol) > 1 and _NUMBER.fullmatch(symbol):
        number = float(symbol.replace(",", "."))
        return str(int(number)) if number.is_integer() else symbol
    return symbol


def split_cells(text: str, known: Collection[str]) -> Sequence[str]:
    if " " in known:
        return text
    text = text[:_LONGEST_ROW].rstrip(',;"\t \xa0')
    for separator in ";\t,":
        if separator in text:
            return text.split(separator)
    words = text.strip('"').split()
    if len(words) != 1 or words[0] in known:
        return words
    is_one_number = "." not in known and not words[0].isdigit() and _NUMBER.fullmatch(words[0])
    return words if is_one_number else words[0]


def is_row(head: Sequence[Line], known: Collection[str]) -> bool:
    """Whether the first line is a row of the map, perhaps a faulty one, and not a title."""
    cells, *below = (
        [standard_spelling(cell) for cell in split_cells(line.text, known)[:MAX_SIDE] if cell]
        for line in head[:2]
    )
    if _mostly_fits(cells, known):
        return True
    # A row with many mistakes is still as wide as the good row under it.
    like_next = any(len(cells) == len(row) and _mostly_fits(row, known) for row in below)
    return like_next and all(len(cell) <= 2 for cell in cells) and any(cell in known for cell in cells)


def _mostly_fits(cells: Sequence[str], known: Collection[str]) -> bool:
    numeric = any(_NUMBER.fullmatch(symbol) for symbol in known)
    fits = (
        cell in known or cell.swapcase() in known or (numeric and _NUMBER.fullmatch(cell)) for cell in cells
    )
    return 2 * sum(map(bool, fits)) > len(cells)


def read_loose(body: Body, known: Collection[str]) -> SymbolGrid:
    rows = take_rows(body.lines())
    # A table that begins in a spreadsheet's second column has a separator before every row.
    margin = min(len(row.text) - len(row.text.lstrip(",;\t")) for row in rows)

    def split(text: str) -> Sequence[str]:
        cells = split_cells(text[margin:], known)
        if len(text) > _LONGEST_ROW:
            raise InputError(f"A row has over {len(cells):,} cells; the limit is {MAX_SIDE} × {MAX_SIDE}.")
        check_size(len(rows), max(len(cells), 1))
        return cells

    return read_symbols(rows, known, split=split, spell=standard_spelling)
