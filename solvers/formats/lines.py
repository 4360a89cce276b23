"""The lines of a text file, with the numbers that an editor shows for them."""

import math
import re
from collections.abc import Iterator
from typing import NamedTuple

from solvers.errors import InputError

_MEANINGFUL = re.compile(r"^(?=[^\n]*?[^\s,;\"])[^\n]+", re.MULTILINE)
_NOT_EMPTY = re.compile(r"[^\n]+")


class Line(NamedTuple):
    number: int
    text: str

    def error(self, problem: str) -> InputError:
        return InputError(f"line {self.number}: {problem}")

    def key_and_value(self) -> tuple[str, str]:
        """The first word in lower case, and the rest."""
        key, *value = self.text.split(None, 1)
        return key.lower(), "".join(value).strip()

    def number_in(self, field: str, what: str) -> float:
        """A field of this line as a finite number. A comma in it is a decimal comma."""
        try:
            number = float(field.replace(",", ".").replace("−", "-"))
        except ValueError:
            number = math.nan
        if not math.isfinite(number):
            raise self.error(f"{what} must be a number, not {quoted(field)}.")
        return number

    def whole_in(self, field: str, what: str) -> int:
        number = self.number_in(field, what)
        if not number.is_integer():
            raise self.error(f"{what} must be a whole number, not {quoted(field)}.")
        return int(number)


def lines_of(text: str, first: int = 1, keep_spaces: bool = False) -> Iterator[Line]:
    """Every line but the blank and separator-only ones, lazily, so that a huge file can be refused early."""
    number, position = first, 0
    for match in (_NOT_EMPTY if keep_spaces else _MEANINGFUL).finditer(text):
        number += text.count("\n", position, match.start())
        position = match.start()
        yield Line(number, match.group())


def quoted(text: str) -> str:
    """A piece of a file, short enough for a message."""
    return repr(text if len(text) <= 40 else text[:40] + "…")


class Body(NamedTuple):
    """A file's text from the line where its content begins, below any title."""

    text: str
    first: int

    def lines(self, keep_spaces: bool = False) -> Iterator[Line]:
        return (line for line in lines_of(self.text, 1, keep_spaces) if line.number >= self.first)
