"""How lessons, levels and homework write a number."""

import math
from functools import lru_cache

from solvers.text.decimals import half_up


@lru_cache(maxsize=4096)
def number(value: float) -> str:
    """In full if four decimals hold it, and else to four significant figures. The minus is a true one."""
    if math.isnan(value):
        return "undefined"
    if abs(value) < 1e15 and round(value, 9) == round(value, 4):
        text = f"{value:z,.4f}".rstrip("0").rstrip(".")
    elif 1000 <= abs(value) < 1e15:
        text = f"{half_up(value):,.0f}"
    else:
        text = f"{half_up(round(value, 9)):z.4g}"
    return text.replace("inf", "∞").replace("-", "−")


def rounded(value: float) -> str:
    """To two decimals, as a level's board shows values, unless a small loss would then look like none."""
    return number(round(half_up(value), 2) or round(half_up(value), 4))


def operand(value: float) -> str:
    """A number that follows an operator: in brackets if it is negative."""
    return f"({text})" if (text := number(value)).startswith("−") else text
