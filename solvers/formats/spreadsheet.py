"""Writes tables as CSV that a spreadsheet opens safely."""

import csv
import io
from collections.abc import Iterable, Sequence
from pathlib import Path

from solvers.formats.saving import write_atomically

_FORMULA_STARTS = ("=", "+", "-", "@")


def _cell(value: object) -> object:
    """Text that a spreadsheet would run as a formula gets the apostrophe that marks it as text."""
    return f"'{value}" if isinstance(value, str) and value.lstrip().startswith(_FORMULA_STARTS) else value


def write_csv(path: Path, rows: Iterable[Sequence[object]]) -> None:
    text = io.StringIO()
    csv.writer(text).writerows([_cell(value) for value in row] for row in rows)
    # Excel reads UTF-8 only after a byte-order mark.
    write_atomically(path, text.getvalue().encode("utf-8-sig"))
