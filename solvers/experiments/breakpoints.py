"""Where, along a slider, the optimal policy changes."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np

from solvers.mdp import Flags, Ints
from solvers.problem import build
from solvers.worlds import World

_SAMPLES = 32
_RESOLUTION = 1e-4  # of the slider's length


class _Point(NamedTuple):
    setting: float
    first_pair: Ints
    best: Flags


def policy_changes(world: World, rule: str, low: float, high: float) -> list[float]:
    """The settings of a numeric rule, or of "gamma", at which some state must change its action.

    It solves the world about ten times a change, so it is for small worlds. With γ or slip, a change that
    is undone within a thirty-second of the range can be missed; with a reward none is ever undone.
    """
    resolution = (high - low) * _RESOLUTION

    def solve_at(setting: float) -> _Point:
        problem = build(world.with_rules({rule: setting}))
        return _Point(setting, problem.model.first_pair, problem.optimum.best)

    def between(left: _Point, right: _Point) -> list[float]:
        if _agree(left, right):
            return []
        middle = (left.setting + right.setting) / 2
        if right.setting - left.setting <= resolution:
            return [middle]
        point = solve_at(middle)
        return between(left, point) + between(point, right) or [middle]

    # Round settings such as γ = 0 and slip = 0 are full of ties, so the samples stay just off them.
    settings = np.linspace(low + resolution / np.e, high - resolution / np.pi, _SAMPLES + 1).tolist()
    return [change for pair in pairwise(map(solve_at, settings)) for change in between(*pair)]


def _agree(one: _Point, other: _Point) -> bool:
    """Whether some policy is optimal at both."""
    if not np.array_equal(one.first_pair, other.first_pair):
        return False
    return bool(np.logical_or.reduceat(one.best & other.best, one.first_pair[:-1]).all())
