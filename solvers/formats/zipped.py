"""The two kinds of zip file that open: Excel's `.xlsx`, and NumPy's `.npz`."""

import csv
import io
import re
import zlib
from functools import reduce
from zipfile import BadZipFile, ZipFile

from solvers.errors import MAX_FILE_BYTES, InputError
from solvers.formats.decoding import KINDS_THAT_OPEN

MAGIC = b"PK\x03\x04"

_MOST_CELLS = 4_000_000
_FILLED_CELL = re.compile(rb'<(?:\w+:)?c [^>]*?\br="([A-Z]+)(\d{1,9})"[^>]*(?<!/)>')
_NEVER_CALCULATED = re.compile(rb'<c r="(\w+)"(?![^>]*t="str")[^>]*><f>[^<]*</f>(?:<v ?/>|<v></v>)?</c>')


def unpack(content: bytes) -> dict[str, bytes]:
    """Each member by name. The limit on a file's size holds for their sum, and is checked first."""
    try:
        with ZipFile(io.BytesIO(content)) as archive:
            if (size := sum(member.file_size for member in archive.infolist())) > MAX_FILE_BYTES:
                raise InputError(
                    f"Unpacked it is {size / 2**20:,.1f} MB; the limit is {MAX_FILE_BYTES >> 20} MB."
                )
            # Reading no more than the stated size keeps a false one from taking memory.
            return {each.filename: archive.open(each).read(each.file_size + 1) for each in archive.infolist()}
    except InputError:
        raise
    except (BadZipFile, zlib.error, EOFError, OSError, RuntimeError, ValueError) as error:
        raise InputError(f"This .xlsx, .npz or zip file is damaged or locked: {error}.") from None


def holds_arrays(members: dict[str, bytes]) -> bool:
    return bool(members) and all(name.endswith(".npy") for name in members)


def first_sheet_as_csv(content: bytes, members: dict[str, bytes]) -> str:
    """A line for each row, so that a message's line is the row that the spreadsheet shows."""
    from python_calamine import CalamineError, CalamineWorkbook

    if "xl/workbook.xml" not in members:
        raise InputError(f"This is a zip archive or a document, not an .xlsx workbook. {KINDS_THAT_OPEN}")
    for name, xml in members.items():
        if name.startswith("xl/worksheets/"):
            _check_sheet(xml)
    try:
        workbook = CalamineWorkbook.from_filelike(io.BytesIO(content))
        sheet = workbook.get_sheet_by_index(0, load_merged_cells=False)
        rows = sheet.to_python(preserve_errors=True)
    except CalamineError as error:
        raise InputError(f"This workbook is damaged: {error}.") from None
    text = io.StringIO()
    text.write("\n" * (sheet.start or (0, 0))[0])
    csv.writer(text, lineterminator="\n").writerows(map(_written, row) for row in rows)
    return text.getvalue()


def _check_sheet(xml: bytes) -> None:
    """The library sets memory aside for the whole rectangle of cells, and reads a missing result as blank."""
    if formula := b"<f>" in xml and _NEVER_CALCULATED.search(xml):
        raise InputError(
            f"The formula in {formula[1].decode()} has no result yet. Save the file from a spreadsheet."
        )
    places = _FILLED_CELL.findall(xml)
    rows = max(map(int, {row for _, row in places}), default=0)
    columns = max(map(_column_number, {column for column, _ in places}), default=0)
    if rows * columns > _MOST_CELLS:
        raise InputError(f"A sheet spans {rows:,} × {columns:,} cells; the limit is {_MOST_CELLS:,} in all.")


def _column_number(letters: bytes) -> int:
    return reduce(lambda number, letter: 26 * number + letter - ord("A") + 1, letters[:4], 0)


def _written(cell: object) -> str:
    if isinstance(cell, float):
        return f"{cell:.15g}"  # the digits that a spreadsheet keeps
    return str(getattr(cell, "value", cell)).replace("\n", " ").replace("\r", " ")
