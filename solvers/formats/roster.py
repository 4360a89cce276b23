"""A class list: plain lines, or any table with a column of names, or of first and last names."""

import csv
import re
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from solvers.errors import InputError
from solvers.formats.cells import separator_in, usual_separator, without_rules
from solvers.formats.reading import read_text
from solvers.formats.spreadsheet import unmarked
from solvers.text.lines import TITLE_LINES, Line, lines_of, quoted, tidy

_HEADINGS = {
    "first": r"(first|given|preferred|fore)(names?)?|vorname|prénom|имя|tên",
    "last": r"(last|family|sur)(names?)?|nachname|apellidos?|cognome|sobrenome|фамилия|họ(vàtênđệm|đệm)?",
    "whole": r"(full|display)?names?|nom|nombre|nome|naam|namn|navn|фио|họ(và)?tên|姓名|氏名|이름|성명",
    "person": r"students?|pupils?|participants?|learners?",
}
_TITLE = re.compile(
    r"\b(roster|class|course|list|register|section|students|semester|term|export(ed)?|(19|20)\d\d)\b"
    r"|\b(homework|assignment|[a-z]{2,4} ?\d{3})\b|:$|^sep=|^# ",
    re.IGNORECASE,
)
_HEADING_WORD = re.compile(
    r"\b(names?|surnames?|nom|nombre|nome|students?|pupils?|participants?)\b", re.IGNORECASE
)
_NOT_IN_A_NAME = re.compile(r"[\d@]")


class Roster(NamedTuple):
    names: list[str]
    notes: list[str]  # on lines that were left out


class _Row(NamedTuple):
    line: Line
    cells: list[str]

    def cell(self, column: int) -> str:
        return self.cells[column] if column < len(self.cells) else ""

    @property
    def filled(self) -> int:
        return sum(map(bool, self.cells))


def read_roster(path: str | Path) -> Roster:
    lines = [line for line in without_rules(lines_of(read_text(path))) if not line.text.startswith("```")]
    try:
        roster = _under_heading(lines) or _without_heading(lines)
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
    if not roster.names:
        raise InputError(f"{path} has no names. Write one on each line, or head their column “name”.")
    return roster


def _rows(lines: Sequence[Line], separator: str) -> list[_Row]:
    """A quoted cell may run over several lines, but only in a table."""
    if not separator:
        return [_Row(line, [_name(_unquoted(line.text.strip().strip(",;\t")))]) for line in lines]
    texts = (f"{line.text}\n" for line in lines)
    reader = csv.reader(texts, delimiter=separator, skipinitialspace=True, strict=True)
    rows, read = [], 0
    try:
        for cells in reader:
            rows.append(_Row(lines[read], [_name(cell) for cell in cells]))
            read = reader.line_num
    except csv.Error:
        raise lines[read].error("its quotation marks do not enclose a whole cell.") from None
    return rows


def _unquoted(text: str) -> str:
    return text[1:-1].replace('""', '"') if re.fullmatch(r'"([^"]|"")*"', text) else text


def _name(cell: str) -> str:
    return unmarked(tidy(cell))


def _under_heading(lines: Sequence[Line]) -> Roster | None:
    """Of the lines that could head the names, a title such as "Students" gives way to one below it."""
    found = None
    for index, line in enumerate(lines[: TITLE_LINES + 1]):
        separator = separator_in(line.text)
        headings = line.text.split(separator) if separator else [line.text]
        if columns := _name_columns(headings):
            found = index, separator, columns
    if found is None:
        return None
    index, separator, columns = found
    heading, *rows = _rows(lines[index:], separator)
    roster = _names([row for row in rows if row.cells != heading.cells], columns, " ")
    return roster._replace(notes=[*map(_title_note, lines[:index]), *roster.notes])


def _name_columns(headings: Sequence[str]) -> list[int]:
    words = [re.sub(r"[\W_]+", "", tidy(heading).lower()) for heading in headings]
    columns: dict[str, int] = {}
    for column, word in enumerate(words):
        for part, pattern in _HEADINGS.items():
            if re.fullmatch(pattern, word) or re.fullmatch(f"students?({_HEADINGS[part]})", word):
                columns.setdefault(part, column)
    # Beside only a first or a last name, "name" is the other.
    pairs = (("first", "last"), ("first", "whole"), ("whole", "last"))
    for parts in (*pairs, ("whole",), ("person",), ("last",), ("first",)):
        if all(part in columns for part in parts):
            return [columns[part] for part in parts]
    return []


def _without_heading(lines: Sequence[Line]) -> Roster:
    separator = usual_separator(lines) if lines else ""
    if not (rows := [row for row in _rows(lines, separator) if row.filled]):
        return Roster([], [])
    width = Counter(row.filled for row in rows).most_common(1)[0][0]
    narrow = next(index for index, row in enumerate(rows) if row.filled >= width)
    gaps = (
        index for index in range(narrow, 0, -1) if rows[index].line.number > rows[index - 1].line.number + 1
    )
    titles = next(gaps, 0)  # those that stand apart, above a wider table
    # An extra sheet does less harm than a missing one, so any other title must read like one.
    if 2 * sum(bool(_TITLE.search(row.line.text)) for row in rows if row.filled == 1) <= len(rows):
        while titles < len(rows) - 1 and _is_title(rows[titles], width):
            titles += 1
    notes, rows = [_title_note(row.line) for row in rows[:titles]], rows[titles:]
    columns = (
        _wordy_columns(rows) if width > 1 else [next(i for i, cell in enumerate(rows[-1].cells) if cell)]
    )
    _refuse_unknown_heading(rows, columns)
    is_last_name_first = separator == "," and all(", " in row.line.text for row in rows if row.filled > 1)
    roster = _names(rows, columns, ", " if is_last_name_first else " ")
    return roster._replace(notes=[*notes, *roster.notes])


def _refuse_unknown_heading(rows: Sequence[_Row], columns: Sequence[int]) -> None:
    """A first row that is unlike all the others may be a heading or a student, and only its author knows."""
    first, *rest = rows

    def only_the_first_lacks(pattern: re.Pattern[str], column: int) -> bool:
        own, *others = (pattern.search(row.cell(column)) for row in rows)
        return bool(first.cell(column)) and not own and all(others)

    if len(rest) < 2:
        return
    word = first.cell(columns[0])
    is_word = word.isalpha() and word.lower() != word.upper()  # a whole Chinese name has no space
    if any(only_the_first_lacks(_NOT_IN_A_NAME, column) for column in range(len(first.cells))):
        sign = "it has a word where the other lines have a number or an address"
    elif len(columns) == 1 and is_word and only_the_first_lacks(re.compile(" "), columns[0]):
        sign = "it is one word where the other lines have more"
    elif [row for row in rows if _HEADING_WORD.search(row.line.text)] == [first]:
        sign = "it reads like one"
    else:
        return
    raise first.line.error(
        f"{quoted(first.line.text.strip())} may be a heading, since {sign}. If so, change the heading of the "
        "names to “name”. If it is a student, add a line of headings above it, with “name” over the names."
    )


def _is_title(row: _Row, width: int) -> bool:
    return bool(_TITLE.search(" ".join(row.cells).strip())) and (width == 1 or row.filled != width)


def _wordy_columns(rows: Sequence[_Row]) -> list[int]:
    """The first column of words, and the next one too unless the first holds whole names."""

    def is_wordy(column: int) -> bool:
        cells = filter(None, (row.cell(column) for row in rows))
        return 2 * sum(not _NOT_IN_A_NAME.search(cell) for cell in cells) > len(rows)

    width = max(len(row.cells) for row in rows)
    wordy = [column for column in range(width) if is_wordy(column)]
    if not wordy:
        raise InputError("no column holds names. Head the one to use “name”.")
    in_two = wordy[0] + 1 in wordy and not all(" " in row.cell(wordy[0]) for row in rows)
    return wordy[: 1 + in_two]


def _names(rows: Sequence[_Row], columns: Sequence[int], joint: str) -> Roster:
    roster = Roster([], [])
    for row in rows:
        if name := joint.join(filter(None, map(row.cell, columns))):
            roster.names.append(name)
        elif row.filled:
            roster.notes.append(f"Line {row.line.number} of the roster has no name, so it has no sheet.")
    return roster


def _title_note(line: Line) -> str:
    return f"Line {line.number} of the roster, {quoted(line.text.strip(',; '))}, was read as a title."
