"""Racetracks (Sutton and Barto, exercise 5.12)."""

from solvers.worlds.racetrack.description import (
    ACCELERATIONS,
    ACTIONS,
    COAST,
    FINISH,
    NO_SPEED_CAP,
    ROAD,
    START,
    WALL,
    TrackRules,
)
from solvers.worlds.racetrack.world import TrackWorld

__all__ = [
    "ACCELERATIONS",
    "ACTIONS",
    "COAST",
    "FINISH",
    "NO_SPEED_CAP",
    "ROAD",
    "START",
    "WALL",
    "TrackRules",
    "TrackWorld",
]
