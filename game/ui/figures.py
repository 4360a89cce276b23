"""The ways in which the window writes a number."""

import math
import re

from solvers.text.decimals import half_up

_RAISED = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")


def figure(value: float, digits: int = 2, *, signed: bool = False) -> str:
    """A number as the window writes it: a true minus, ±∞, and no negative zero."""
    if value != value:
        return "undefined"
    if abs(value) == float("inf"):
        return "+∞" if value > 0 else "−∞"
    text = f"{half_up(value):{'+' if signed else ''}z.{digits}f}" if abs(value) < 1e7 else f"{value:.2e}"
    return text.replace("-", "−")


def narrow(value: float) -> str:
    """A value for a narrow column: from 100 on, it loses its decimals."""
    return figure(value, 2 if abs(value) < 100 else 0)


def amount(value: float, *, signed: bool = False) -> str:
    """A reward or a total, without the zeros that it does not need."""
    text = figure(value, 3, signed=signed)
    return text if "e" in text or "." not in text else text.rstrip("0").rstrip(".")


def plain(number: float) -> str:
    """A reward or a discount, as it was typed."""
    return f"{number:z.6g}".replace("-", "−")


def brief(value: float, *, signed: bool = False) -> str:
    """A reward, a probability or a tick: three figures or so, and no trailing zeros."""
    if not math.isfinite(value):
        return figure(value)
    sign = "+" if signed and value > 0 else ""
    for size, suffix in ((1e9, "G"), (1e6, "M"), (1e3, "k")):
        if max(size, 1e4) <= abs(value) < 1e12:
            return sign + brief(value / size) + suffix
    mantissa, _, exponent = (f"{value:z.0f}" if 100 <= abs(value) < 1e4 else f"{value:z.3g}").partition("e")
    return (sign + mantissa + (f"e{int(exponent)}" if exponent else "")).replace("-", "−")


def probability_text(probability: float) -> str:
    return f"{probability:.3g}".removeprefix("0") or "0"


def operand(value: float, digits: int) -> str:
    """A number that follows + or ×: in brackets if it has a sign of its own."""
    text = figure(value, digits)
    return f"({text})" if text[0] in "+−" else text


def raised(number: int) -> str:
    return str(number).translate(_RAISED)


def with_powers(text: str) -> str:
    """The engine's 10^45, which any terminal can print, as 10⁴⁵."""
    return re.sub(r"(?<=10)\^(\d+)", lambda power: raised(int(power[1])), text)


def digits_to_tell_apart(one: float, other: float, least: int, most: int) -> int:
    """The fewest decimals at which two numbers look different. If even `most` will not do, `least`."""
    return next((each for each in range(least, most + 1) if figure(one, each) != figure(other, each)), least)
