"""Finds the map in a table: below its titles, inside its labels, and without its empty margins.

A title taken for a row is refused, but a row taken for a title would quietly change the map.
So a line is dropped only where it cannot be a row.
"""

import re
from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from string import ascii_lowercase
from typing import Self

from solvers.errors import MAX_SIDE, InputError, check_size
from solvers.formats.cells import LONGEST_ROW, Row, cut, separator_in, usual_separator, without_rules
from solvers.formats.numerals import bare, is_number, standard_spelling
from solvers.text.lines import TITLE_LINES, Body, Line
from solvers.text.symbols import SymbolGrid, number_symbols, take_rows

SPACE = "␣"

_SAMPLE = 64  # cells that are enough to tell a row from prose
_CORNER = re.compile(r"|unnamed: 0|index|rows?|.+[\\/].+", re.IGNORECASE)


@dataclass(frozen=True)
class MapAlphabet:
    """The symbols of a kind of map. Where one is a number, any number counts as a cell, if a faulty one."""

    symbols: Collection[str]

    def holds(self, cell: str) -> bool:
        if cell in self.symbols or cell.swapcase() in self.symbols:
            return True
        return is_number(cell) and any(map(is_number, self.symbols))

    def share(self, row: Row) -> float:
        """How much of a row is written in it."""
        start = row.indent()
        cells = Counter(map(bare, row.cells[start : start + _SAMPLE]))
        del cells[""]
        return sum(count for cell, count in cells.items() if self.holds(cell)) / max(cells.total(), 1)


@dataclass(frozen=True)
class MapRows:
    """Rows of equal width, which hold the map and nothing that is certainly not the map."""

    rows: Sequence[Row]
    separator: str = ""
    titles: Sequence[Line] = ()
    notes: tuple[str, ...] = ()
    blank_lines: Sequence[Line] = ()  # between its rows, and as wide as they are
    has_header: bool = False  # whether labels of the columns have been dropped
    has_index: bool = False  # and of the rows

    def first_row_counts(self) -> bool:
        cells = self.rows[0].cells
        return not self.has_header and len(self.rows) > 1 and len(cells) >= 3 and counts(cells)

    def first_column_counts(self) -> bool:
        cells = _first_column(self.rows)
        return not self.has_index and len(self.rows[0].cells) > 1 and len(cells) >= 3 and counts(cells)

    def without_first_row(self) -> Self:
        notes = (*self.notes, _header_note(self.rows[0]))
        return replace(self, rows=_trimmed(self.rows[1:]), notes=notes, has_header=True)

    def without_first_column(self) -> Self:
        rows = _trimmed([Row(line, cells[1:]) for line, cells in self.rows])
        notes = (*self.notes, "The first column was skipped as labels.")
        return replace(self, rows=rows, notes=notes, has_index=True)

    def with_blank_rows(self) -> Self:
        """For the maps in which a blank is a cell. In others, a blank line means nothing."""
        blanks = [Row(line, [""] * len(self.rows[0].cells)) for line in self.blank_lines]
        inner = [row for row in blanks if row.line.number > self.rows[0].line.number]
        return replace(self, rows=sorted([*self.rows, *inner], key=lambda row: row.line.number))

    def symbols(self) -> SymbolGrid:
        lines, cells = zip(*self.rows, strict=True)
        return number_symbols(lines, cells, None, len(cells[0]), bare)


def counts(cells: Sequence[str]) -> bool:
    """Whether these are 0, 1, 2… or 1, 2, 3…"""
    first = standard_spelling(cells[0])
    return first in ("0", "1") and all(
        standard_spelling(cell) == str(number) and not bare(cell).startswith("+")
        for number, cell in enumerate(cells, int(first))
    )


def read_sheet(body: Body, first_row: int, alphabet: MapAlphabet, any_map: MapAlphabet) -> MapRows:
    """`first_row` is the first line that looks like a row. `any_map` holds whatever could be a cell."""
    lines = take_rows(without_rules(body.lines()), spare=TITLE_LINES + 2)
    separator = usual_separator([line for line in lines if line.number >= first_row][:_SAMPLE])
    rows = [
        _checked(cut(line, alphabet.symbols, separator), lines) for line in _without_margin(lines, first_row)
    ]
    top = sum(row.line.number < first_row for row in rows)
    if " " in alphabet.symbols and not separator:
        rows[top:] = _without_spare_spaces(rows[top:])
    width = _usual_width(rows[top:])
    alike = [at for at in range(top) if _style(rows[at]) == _style(rows[top])]
    top = next((at for at in alike if _is_faulty_row(rows[at], width, any_map)), top)
    above, rows = rows[:top], rows[top:]

    sheet = _without_labels(MapRows(rows, separator), above, any_map)
    sheet = replace(sheet, rows=_trimmed(sheet.rows))
    if len(sheet.rows[0].cells) == 1 and (sheet.has_index or separator):  # a whole row in each cell
        whole = [cut(Line(line.number, cells[0]), alphabet.symbols) for line, cells in sheet.rows]
        sheet = replace(sheet, rows=_trimmed(whole))
    return replace(sheet, blank_lines=_blank_lines(body, sheet, " " in alphabet.symbols))


def _checked(row: Row, lines: Sequence[Line]) -> Row:
    """Refuses a map that is far too wide before the rest of it is cut."""
    if len(row.line.text) > LONGEST_ROW:
        raise row.line.error(f"this row is too long; the limit is {MAX_SIDE} × {MAX_SIDE} cells.")
    if len(row.cells) > MAX_SIDE + 1 and (width := row.extent() - row.indent()) > MAX_SIDE + 1:
        check_size(len(lines), width)
    return row


def _without_labels(sheet: MapRows, above: list[Row], any_map: MapAlphabet) -> MapRows:
    """Drops the labels that a blank corner or names give away. A row or column that only counts stays."""
    rows = list(sheet.rows)
    if len(rows) > 2 and len(rows[1].filled()) == 1 < len(rows[2].filled()) and counts(rows[0].filled()):
        # Below the labels of the columns, pandas prints the name of the index.
        rows = rows if any_map.share(rows[1]) else [rows[0], *rows[2:]]
    header, cornered = None, False
    if len(rows) > 1 and _has_corner(rows[0], rows[1:], any_map):
        header, cornered, rows = rows[0], True, rows[1:]
    elif header := next((row for row in reversed(above[-2:]) if _has_corner(row, rows, any_map)), None):
        cornered = True
    elif above and _heads_columns(above[-1], _usual_width(rows), any_map):
        header = above[-1]
    titles = [row.line for row in above if header is None or row.line.number < header.line.number]
    notes = () if header is None else (_header_note(header),)
    sheet = replace(sheet, rows=_trimmed(rows), titles=titles, notes=notes, has_header=header is not None)
    if cornered:
        return sheet.without_first_column()
    index = _first_column(sheet.rows)
    separated = not isinstance(rows[0].cells, str) and len(sheet.rows[0].cells) > 1
    if separated and (len(index) > 1 or header) and _are_names(index, any_map):
        sheet = sheet.without_first_column()
        if len(sheet.rows) > 1 and header is None and counts(sheet.rows[0].cells):
            return sheet.without_first_row() if _CORNER.fullmatch(index[0]) else sheet
    return sheet


def _has_corner(header: Row, rows: Sequence[Row], any_map: MapAlphabet) -> bool:
    """Whether this row labels every column but the first, and that column labels the rows."""
    left, width = min(row.indent() for row in rows), _usual_width(rows)
    labels = [bare(cell) for cell in header.cells[left : left + width]]
    if isinstance(header.cells, str) or width < 2 or header.extent() > left + width or not labels:
        return False
    index = _first_column(rows, left)
    if len(labels) == width - 1:  # no cell for the corner, as when a table is printed
        is_set_off = header.line.text[0] in ' \t"' or counts(labels)
        if not (is_set_off and (counts(index) or _are_names(index, any_map))):
            return False
    elif len(labels) < width:
        return False
    elif corner := labels.pop(0):
        if any_map.holds(corner) or not (_CORNER.fullmatch(corner) or counts(labels)) or not counts(index):
            return False
    elif 2 * len(header.filled()) > width and any(
        len(each) >= 3 and counts(each) for each in (labels, index)
    ):
        return True  # whatever has become of the other labels
    elif len(labels) >= 2 and _are_names(labels, any_map):
        return True
    return all(are_row_numbers(each) or _are_names(each, any_map) for each in (labels, index))


def are_row_numbers(labels: Sequence[str]) -> bool:
    """All different, whole and with no sign. In any order, since a table may have been sorted."""
    numbers = {standard_spelling(each) for each in labels if not each.startswith("+")}
    return len(numbers) == len(labels) and all(each.isdigit() for each in numbers)


def _are_names(labels: Sequence[str], any_map: MapAlphabet) -> bool:
    """All different, and A, B, C… or else nothing that a map could hold."""
    lettered = [each.lower() for each in labels[:26]] == list(ascii_lowercase[: len(labels)])
    foreign = all(each and not is_number(each) and not any_map.holds(each) for each in labels)
    return len(set(labels)) == len(labels) and (lettered or foreign)


def _heads_columns(row: Row, width: int, any_map: MapAlphabet) -> bool:
    cells = row.filled()
    if isinstance(row.cells, str) or len(cells) != width or width == 1:
        return False
    words = {cell for cell in cells if len(cell) > 1 and not is_number(cell) and not any_map.holds(cell)}
    return _are_names(cells, any_map) or 2 * len(words) > width


def _style(row: Row) -> str:
    """What stands between its cells."""
    return "" if isinstance(row.cells, str) else separator_in(row.line.text) or " "


def _is_faulty_row(row: Row, width: int, any_map: MapAlphabet) -> bool:
    """Whether a line above the map is as wide as the map, and is neither labels nor a plain word."""
    cells = row.filled()
    if len(row.cells if isinstance(row.cells, str) else cells) != width:
        return False
    if isinstance(row.cells, str) or width == 1:
        text = "".join(cells)
        is_word = 2 * len(set(text)) > len(text) > 1 and not any(each in any_map.symbols for each in text[1:])
        return not (is_word or len(text) > width or set(text) <= set("-="))
    return not _heads_columns(row, width, any_map)


def _without_margin(lines: list[Line], first_row: int) -> list[Line]:
    """A table that begins in a spreadsheet's second column has a separator before every row."""
    texts = [line.text for line in lines if line.number >= first_row]
    margin = min(len(text) - len(text.lstrip(",;\t")) for text in texts)
    return [Line(number, text if text[:margin].strip(",;\t") else text[margin:]) for number, text in lines]


def _without_spare_spaces(rows: list[Row]) -> list[Row]:
    """Where a space is a cell. Those at the right are cells only if they square off a ragged edge."""
    extents, lengths = {row.extent() for row in rows}, {len(row.cells) for row in rows}
    width = max(lengths if len(lengths) == 1 and len(extents) > 1 else extents)
    # Spelt out, so that these are not taken for the blanks of a margin.
    return [Row(line, "".join(cells[:width]).replace(" ", SPACE)) for line, cells in rows]


def _usual_width(rows: Sequence[Row]) -> int:
    """From the first filled column to the last, among the rows of the commonest length."""
    length = Counter(len(row.cells) for row in reversed(rows)).most_common(1)[0][0]
    usual = [row for row in rows if len(row.cells) == length]
    return max(row.extent() for row in usual) - min(row.indent() for row in usual)


def _trimmed(rows: Sequence[Row]) -> list[Row]:
    """Without the empty outer columns. A row that lacks cells, or has too many, is refused."""
    if not any(row.extent() for row in rows):
        raise InputError("There is no map in it.")
    left = min(row.indent() for row in rows)
    length = Counter(len(row.cells) for row in rows).most_common(1)[0][0]
    extents = [row.extent() for row in rows]
    right = max(extent for row, extent in zip(rows, extents, strict=True) if len(row.cells) == length)
    for row, extent in zip(rows, extents, strict=True):
        if extent > right or (extent < right and len(row.cells) < length):
            if "..." in row.line.text.split() or "...," in row.line.text.split():
                raise row.line.error(
                    "the table was cut short with “...” when it was printed. Save it as CSV."
                )
            raise row.line.error(f"this row has {extent - left} cells, but the map is {right - left} wide.")
    return [
        row if (left, right) == (0, len(row.cells)) else Row(row.line, row.cells[left:right]) for row in rows
    ]


def _blank_lines(body: Body, sheet: MapRows, spaces_count: bool) -> list[Line]:
    first, last = sheet.rows[0].line.number, sheet.rows[-1].line.number
    if last - first < len(sheet.rows) or not (sheet.separator or spaces_count):
        return []
    mark, least = sheet.separator or " ", len(sheet.rows[0].cells) - bool(sheet.separator)
    return [
        line
        for line in body.lines(keep_spaces=True)
        if first < line.number < last and line.text.count(mark) >= least and not line.text.strip(',;"\t ')
    ]


def _first_column(rows: Sequence[Row], left: int = 0) -> list[str]:
    return ["".join(map(bare, row.cells[left : left + 1])) for row in rows]


def _header_note(row: Row) -> str:
    return f"Line {row.line.number} was skipped as the labels of the columns."
