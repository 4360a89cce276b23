"""Rounding as it is done by hand."""

import math


def half_up(value: float) -> float:
    """The next float away from zero. Rounded, 0.625 then gives 0.63, where Python's own rule gives 0.62."""
    return math.nextafter(value, math.copysign(math.inf, value))
