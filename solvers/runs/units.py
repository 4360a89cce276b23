"""What a run is counted in."""

from enum import Enum

NEVER = 2**62
"""A count that no run reaches."""


class Unit(Enum):
    """The value names the clock's counter."""

    TICK = "tick"
    ROUND = "round"
    PHASE = "phase"
