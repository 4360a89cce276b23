"""The rows of nested lists, as Python and NumPy print them. Nothing is evaluated."""

import re
from itertools import islice

from solvers.errors import InputError
from solvers.text.lines import TITLE_LINES, Body, Line, lines_of

_PREFIX = r"(?:[\w.]{1,80}[ \t]*=[ \t]*)?(?:[\w.]{1,80}\()?"
_OPENING = re.compile(rf"^[ \t]*+{_PREFIX}(?=[\[(]\s*+[-+\d.'\"\[(#nN])", re.MULTILINE)
_PIECE = re.compile(
    r"[\[(](?P<row>[^\[\]()]*+)[\])]|[\[\]()]|[\s,;]+|#.*|dtype=[\w.'\"<|]+|shape=\([\d, ]*\)"
)
_FENCE = re.compile(r"^```\w*[ \t]*$", re.MULTILINE)
_SCALAR = re.compile(r"np\.(?:u?int|float|str)\w*\(([^()]*)\)")
_STRING = re.compile(r"""(['"])(.*?)\1""")
_MOST_PIECES = 200_000
_SEARCHED = 10_000  # characters in which the first bracket must stand


def body_of(text: str) -> Body:
    """The whole text. If it is lists, perhaps below a title, each innermost list becomes a line."""
    if "```" in text:  # copied from a chat or a README
        text = _FENCE.sub("", text)
    for opening in islice(_OPENING.finditer(text, 0, _SEARCHED), TITLE_LINES):
        first = text.count("\n", 0, opening.end()) + 1
        if rows := _rows(_SCALAR.sub(r"\1", text[opening.end() :]), first, opening[0].endswith("(")):
            return Body(text, 1, (*lines_of(text[: opening.start()]), *rows))
    return Body(text, 1)


def _rows(text: str, number: int, in_call: bool) -> list[Line]:
    rows, position, depth, depths = [], 0, 0, set()
    pieces = 0
    while position < len(text):
        if not (-1 <= depth <= 1 and (piece := _PIECE.match(text, position))):
            return []
        if (pieces := pieces + 1) > _MOST_PIECES:
            raise InputError("There are too many lists in it to be a map. Save a long table as CSV.")
        if piece["row"] is not None:
            if piece[0][0] == "(" and not re.search(r"[,\s]", piece[0]):
                return []  # no tuple, but perhaps a negative number as accountants write it
            rows.append(Line(number, piece["row"]))
            depths.add(depth)
        depth += (piece[0] in ("[", "(")) - (piece[0] in ("]", ")"))
        number, position = number + piece[0].count("\n"), piece.end()
    if depth != -in_call or depths not in ({0}, {1}):
        return []
    if len(rows) == 1 and depths == {0}:
        return _flat(rows[0])
    return [
        Line(row.number, _STRING.sub(r'"\2"', " ".join(row.text.split()))) for row in rows if row.text.strip()
    ]


def _flat(only: Line) -> list[Line]:
    """A list with no lists in it has a row in each string, as in Gymnasium, or else on each line."""
    rows = []
    for number, text in enumerate(only.text.split("\n"), only.number):
        strings = [string for _, string in _STRING.findall(text)]
        parts = strings if any(len(each) > 1 for each in strings) else filter(str.strip, text.split(";"))
        rows += [Line(number, part) for part in parts]
    return rows
