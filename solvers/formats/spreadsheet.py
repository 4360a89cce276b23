"""Writes tables as CSV that a spreadsheet opens safely."""

import csv
import io
import re
from collections.abc import Iterable, Sequence
from pathlib import Path

from solvers.formats.saving import write_atomically

_FORMULA = re.compile(r"'*\s*[-=+@]")


def _cell(value: object) -> object:
    """Text that a spreadsheet would run as a formula gets the apostrophe that marks it as text."""
    return f"'{value}" if isinstance(value, str) and _FORMULA.match(value) else value


def unmarked(cell: str) -> str:
    """The text of a cell as it was before it gained that apostrophe."""
    return cell.removeprefix("'") if _FORMULA.match(cell) else cell


def csv_bytes(rows: Iterable[Sequence[object]]) -> bytes:
    text = io.StringIO()
    csv.writer(text).writerows([_cell(value) for value in row] for row in rows)
    # Excel reads UTF-8 only after a byte-order mark.
    return text.getvalue().encode("utf-8-sig", errors="replace")


def write_csv(path: Path, rows: Iterable[Sequence[object]]) -> None:
    write_atomically(path, csv_bytes(rows))
