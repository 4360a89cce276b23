"""The lines of a text file, with the numbers that an editor shows for them."""

import math
import re
import unicodedata
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from solvers.errors import InputError

TITLE_LINES = 12

_MEANINGFUL = re.compile(r"^(?=[^\n]*?[^\s,;\"])[^\n]+", re.MULTILINE)
_CONTROL = re.compile(r"\x1b\[[\d;]*m|[\x00-\x08\x0e-\x1f\x7f\ufeff\u200b]")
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
        try:
            return parse_number(field, what)
        except InputError as error:
            raise self.error(str(error)) from None

    def probability_in(self, field: str) -> float:
        try:
            return parse_probability(field)
        except InputError as error:
            raise self.error(str(error)) from None

    def whole_in(self, field: str, what: str) -> int:
        number = self.number_in(field, what)
        if not number.is_integer():
            raise self.error(f"{what} must be a whole number, not {quoted(field)}.")
        return int(number)


def parse_number(text: str, what: str) -> float:
    """A finite number. A comma in it is a decimal comma."""
    try:
        number = float(text.replace(",", ".").replace("−", "-"))
    except ValueError:
        number = math.nan
    if not math.isfinite(number):
        raise InputError(f"{what} must be a number, not {quoted(text)}.")
    return number


def parse_probability(text: str) -> float:
    """As 0.25, 0,25, 25% or 1/4."""
    above, slash, below = text.strip().removesuffix("%").partition("/")
    with suppress(InputError, ZeroDivisionError):
        probability = parse_number(above, "") / (
            parse_number(below, "") if slash else 100 if "%" in text else 1
        )
        if 0 <= probability <= 1:
            return probability
    raise InputError(f"A probability is a number from 0 to 1, not {quoted(text)}.")


def lines_of(text: str, first: int = 1, keep_spaces: bool = False) -> Iterator[Line]:
    """Every line but the blank and separator-only ones, lazily, so that a huge file can be refused early."""
    number, position = first, 0
    for match in (_NOT_EMPTY if keep_spaces else _MEANINGFUL).finditer(text):
        number += text.count("\n", position, match.start())
        position = match.start()
        yield Line(number, match.group())


def tidy(name: str) -> str:
    """A name or title on one line, with no colour codes or control characters, and its accents composed."""
    return unicodedata.normalize("NFC", " ".join(_CONTROL.sub("", name).split()))


def quoted(text: str) -> str:
    """A piece of a file, short enough for a message."""
    return repr(text if len(text) <= 40 else text[:40] + "…")


class Body(NamedTuple):
    """A file's text from the line where its content begins, below any title."""

    text: str
    first: int
    listed: tuple[Line, ...] = ()  # where the rows stand in brackets: the titles, and then those rows

    def lines(self, keep_spaces: bool = False) -> Iterator[Line]:
        return (
            line for line in self.listed or lines_of(self.text, 1, keep_spaces) if line.number >= self.first
        )
