"""Reads a number as people type it, and judges whether it is near enough."""

import re
from decimal import MAX_EMAX, MIN_EMIN, Context, Decimal, DecimalException, localcontext
from typing import NamedTuple

from solvers.errors import InputError

WIDE = Context(Emax=MAX_EMAX, Emin=MIN_EMIN)
"""Room for the number of a large world's policies."""

_SIGNS = str.maketrans({"−": "-", "–": "-", "÷": "/", "∞": "inf"} | dict.fromkeys(" \u00a0\u202f'"))
_SCALES = {"%": -2, "thousand": 3, "k": 3, "million": 6, "billion": 9}
_NUMBER = re.compile(r"(\d+\.?\d*|\.\d+)(e[+-]?\d{1,9})?|inf(inity)?")
_GROUPED = re.compile(r"[1-9]\d{0,2}(,\d{3})+(\.\d*)?")
_GROUPED_BY_POINTS = re.compile(r"[1-9]\d{0,2}((\.\d{3})+,\d*|(\.\d{3}){2,})")
_ALMOST_ZERO = Decimal("0.00005")  # planners stop a little short of the exact values


class TypedNumber(NamedTuple):
    value: Decimal
    last_digit: Decimal  # what a 1 in the last place that was typed is worth; 0 for a fraction or a power


def readings(text: str) -> list[TypedNumber]:
    """What 0.5, 0,5, 1/2, 50%, −3, 4^13, 6.7e7 or 67 million means. "1,250" can mean two things."""
    typed = text.lower().translate(_SIGNS).replace("**", "^")
    if typed == "undefined":
        return [TypedNumber(Decimal("NaN"), Decimal(0))]
    sign, unsigned = (-1, typed[1:]) if typed.startswith("-") else (1, typed.removeprefix("+"))
    try:
        with localcontext(WIDE):
            found = [TypedNumber(sign * value, last_digit) for value, last_digit in _unsigned(unsigned)]
    except DecimalException:
        found = []
    if not found:
        raise InputError(f"“{text}” is not a number. Write one like −3, 0.5, 1/2 or 50%.")
    return found


def _unsigned(text: str) -> list[TypedNumber]:
    for operator, combine in (("/", WIDE.divide), ("^", WIDE.power)):
        left, found, right = text.partition(operator)
        if found:
            return [TypedNumber(combine(a, b), Decimal(0)) for a in _decimals(left) for b in _decimals(right)]
    scale = next((name for name in _SCALES if text.endswith(name)), "")
    values = [each.scaleb(_SCALES.get(scale, 0)) for each in _decimals(text.removesuffix(scale))]
    return [TypedNumber(value, _last_digit(value)) for value in values]


def _decimals(text: str) -> list[Decimal]:
    spellings = [text.replace(",", ".")]
    if _GROUPED.fullmatch(text):
        spellings.append(text.replace(",", ""))
    if _GROUPED_BY_POINTS.fullmatch(text):
        spellings.append(text.replace(".", "").replace(",", "."))
    return [Decimal(each) for each in spellings if _NUMBER.fullmatch(each)]


def _last_digit(value: Decimal) -> Decimal:
    """The zeros that end a large number are taken for rounding."""
    exponent = (value.normalize() if value >= 10_000 else value).as_tuple().exponent
    return Decimal(1).scaleb(exponent) if isinstance(exponent, int) else Decimal(0)


def is_near_enough(text: str, truth: float | Decimal, tolerance: float = 0.0) -> bool:
    """Whether a guess is the answer, rounded as a person would, or within `tolerance` of it."""
    with localcontext(WIDE):
        return any(_matches(each, Decimal(truth), Decimal(str(tolerance))) for each in readings(text))


def _matches(guess: TypedNumber, truth: Decimal, tolerance: Decimal) -> bool:
    value, last_digit = guess
    if not (value.is_finite() and truth.is_finite()):
        return value == truth or (value.is_nan() and truth.is_nan())
    error, size = abs(value - truth), abs(truth)
    if error <= tolerance + size / 10**9 or (value == 0 and size < _ALMOST_ZERO):
        return True
    is_rounded, is_close = error <= last_digit * Decimal("0.501"), error <= size / 100
    if value == value.to_integral_value():
        return is_rounded and is_close  # 22 will do for 21.98, but 10 will not for 9.6
    # A number with decimals may also be cut short, or come from rounded terms.
    is_cut_short = is_close and error < last_digit * Decimal("0.99")
    return (is_rounded and len(value.as_tuple().digits) > 1) or is_cut_short or error <= size / 1000
