"""Cuts a line of any table into cells: CSV with any separator, Markdown, or what pandas and R print."""

import csv
import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from typing import NamedTuple

from solvers.errors import MAX_SIDE
from solvers.formats.numerals import bare, is_number
from solvers.text.lines import Line

LONGEST_ROW = 1 << 20  # characters; any longer has too many cells, whatever is in it
_PADDING = ',;"\t \xa0'
_R_LABEL = re.compile(r"\[(?:(\d+),|,(\d+))\]")
_RULED = re.compile(r"\s*[|+](?=.*[-=]{2})[-=|+:\s]*")


class Row(NamedTuple):
    line: Line
    cells: Sequence[str]  # a string where each character is a cell

    def filled(self) -> list[str]:
        return [cell for cell in map(bare, self.cells[: 2 * MAX_SIDE]) if cell]

    def indent(self) -> int:
        """How many blank cells it begins with."""
        at = 0
        while at < len(self.cells) and not bare(self.cells[at]):
            at += 1
        return at

    def extent(self) -> int:
        """How many cells it has, up to the last filled one."""
        at = len(self.cells)
        while at and not bare(self.cells[at - 1]):
            at -= 1
        return at


def without_rules(lines: Iterable[Line]) -> Iterator[Line]:
    """Leaves out the `|---|---|` and `+---+` lines of a drawn table."""
    return (line for line in lines if not _RULED.fullmatch(line.text))


def separator_in(text: str) -> str:
    """What stands between a line's cells, or nothing where that is spaces or nothing."""
    inner = text[:LONGEST_ROW].rstrip(_PADDING)
    if "[" in inner:
        inner = _R_LABEL.sub("", inner)
    if inner.lstrip().startswith("|") and inner.endswith("|"):
        return "|"
    return next((separator for separator in ";\t," if separator in inner), "")


def usual_separator(lines: Sequence[Line]) -> str:
    """That of most lines. Later ones win a tie, since titles come first."""
    return Counter(separator_in(line.text) for line in reversed(lines)).most_common(1)[0][0]


def split_fields(text: str, separator: str) -> list[str]:
    """With no separator, the words. Double quotes keep a field together."""
    if '"' not in text:
        return text.split(separator or None)
    reader = csv.reader(
        [text if separator else text.strip()], delimiter=separator or " ", skipinitialspace=True
    )
    try:
        fields = next(reader)
    except csv.Error:  # a field too long to be one, which its reader will refuse
        return [text]
    # A spreadsheet quotes the whole of a line that was pasted into one cell.
    pasted = fields[0].split(separator or None)
    is_pasted = len(fields) == 1 or (len(pasted) > 1 and not any(fields[1:]) and not is_number(fields[0]))
    return pasted if is_pasted else fields


def cut(line: Line, known: Collection[str], usual: str = "") -> Row:
    """A row of a map. `usual` is its table's separator; `known` has the symbols that the map may hold."""
    text = line.text[:LONGEST_ROW]
    separator = separator_in(text)
    if separator in known:
        separator = ""
    if separator or (usual and usual in text):
        return Row(line, split_fields(text, separator or usual))
    if " " in known:
        return Row(line, text)
    words = split_fields(text.rstrip(",;\t \xa0"), "")
    if len(words) != 1 or words[0] in known:
        return Row(line, words)
    word = bare(words[0])
    is_one_number = is_number(word) and not word.isdigit() and ("." not in known or "0" in known)
    return Row(line, [word] if is_one_number else word)
