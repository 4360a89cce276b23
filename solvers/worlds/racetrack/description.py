"""The description of a racetrack."""

from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from solvers.errors import MAX_SIDE
from solvers.worlds.board import BoardWorld
from solvers.worlds.description import Rule, Rules, rule

WALL, ROAD, START, FINISH = -1, 0, 1, 2

ACTIONS = ("up-left", "up", "up-right", "left", "coast", "right", "down-left", "down", "down-right")
ACCELERATIONS = tuple((down, right) for down in (-1, 0, 1) for right in (-1, 0, 1))
COAST = ACTIONS.index("coast")

NO_SPEED_CAP = MAX_SIDE


@dataclass(frozen=True)
class TrackRules(Rules):
    directions: str = rule(
        "auto",
        Rule(
            "Directions",
            "Up and right only, or any way. Auto is up-right where that can finish",
            ("auto", "up-right", "any"),
        ),
    )
    max_speed: int = rule(4, Rule("Top speed", "Cells a move, on each axis", low=1, high=1e9, whole=True))
    noise: float = rule(0.0, Rule("Noise", "The chance that an acceleration fails", low=0, high=1))
    order: str = rule(
        "accelerate-first",
        Rule("Order", "Whether a move uses the new velocity or the old", ("accelerate-first", "move-first")),
    )
    collision: str = rule(
        "path", Rule("Collision", "Check every cell on the way, or only the landing", ("path", "landing"))
    )
    crash: str = rule(
        "restart", Rule("Crash", "Back to the start line, or stop in place", ("restart", "stop"))
    )


@dataclass(frozen=True, eq=False, kw_only=True)
class TrackDescription(BoardWorld):
    cells: NDArray[np.int8]  # WALL, ROAD, START or FINISH
    gamma: float = 1.0
    rules: TrackRules = field(default_factory=TrackRules)
