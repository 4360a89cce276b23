"""Numbers as people spell them: `1.0`, `+1`, `0,5`, and `1,000`, which could be one or a thousand."""

import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache

from solvers.errors import InputError
from solvers.text.lines import Line, parse_number

MISSING = ("nan", "na", "none", "null", "<na>")
"""How programs print a blank cell, in lower case."""

_PLAIN = re.compile(r"[-+]?(\d{1,20}([.,]\d{0,40})?|\.\d{1,40})(e[-+]?\d{1,2})?", re.IGNORECASE | re.ASCII)
_GROUPED = re.compile(r"[-+]?[1-9]\d{0,2}([.,' ’])\d{3}(\1\d{3}){0,5}((?!\1)[.,]\d{1,40})?", re.ASCII)
_OTHER_MARK = {".": ",", ",": "."}


@lru_cache(maxsize=1024)
def bare(written: str) -> str:
    """A cell without its quotes and padding, with a plain minus sign and plain digits."""
    cell = unicodedata.normalize("NFKC", written).strip().strip('"').strip()
    if len(cell) > 1 and cell[0] == cell[-1] == "'":
        cell = cell[1:-1].strip()
    return cell.replace("−", "-").replace("–", "-") if len(cell) > 1 else cell


@lru_cache(maxsize=1024)
def is_number(cell: str) -> bool:
    return bool(_PLAIN.fullmatch(cell) or _GROUPED.fullmatch(cell))


def standard_spelling(written: str) -> str:
    """`1.0`, ` 1`, `"1"` and `1,0` are all 1."""
    if written == " ":
        return written
    symbol = bare(written)
    if len(symbol) > 1 and _PLAIN.fullmatch(symbol):
        number = float(symbol.replace(",", "."))
        return str(int(number)) if number.is_integer() else symbol
    return symbol


class NumberReader:
    """Reads a file's rewards, with the decimal mark that its other numbers show."""

    def __init__(self, rewards: Iterable[str], probabilities: Iterable[str] = (), separator: str = ""):
        self._marks = {_decimal_mark(bare(each)) for each in set(rewards)} - {""}
        self._marks |= {mark for each in set(probabilities) for mark in ".," if mark in each}
        self._point_by_default = separator != ";"

    def reward_on(self, line: Line, written: str) -> float:
        try:
            return self.reward(written)
        except InputError as error:
            raise line.error(str(error)) from None

    def reward(self, written: str) -> float:
        cell = bare(written)
        if not (grouped := _GROUPED.fullmatch(cell)):
            return parse_number(cell, "a reward")
        mark = grouped[1]
        if _could_be_either(cell):
            if self._marks == {mark} or (mark == "." and self._point_by_default and self._marks != {","}):
                return parse_number(cell, "a reward")
            if self._marks != {_OTHER_MARK[mark]}:
                raise InputError(
                    f"{cell} may be a decimal or a thousand. "
                    f"Write {cell.replace(mark, '')} or {cell}0, whichever is meant."
                )
        return parse_number(cell.replace(mark, ""), "a reward")


def _could_be_either(cell: str) -> bool:
    return bool(_GROUPED.fullmatch(cell) and _PLAIN.fullmatch(cell))


def _decimal_mark(cell: str) -> str:
    """The decimal mark that this number proves its file to use, if any."""
    if _could_be_either(cell):
        return ""
    if grouped := _GROUPED.fullmatch(cell):
        return grouped[3][0] if grouped[3] else _OTHER_MARK.get(grouped[1], "")
    return next((mark for mark in ".," if mark in cell), "") if _PLAIN.fullmatch(cell) else ""
