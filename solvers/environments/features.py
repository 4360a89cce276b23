"""Features x(s, a): numbers that describe a state and an action (Sutton and Barto, section 9.4)."""

from typing import NamedTuple, Protocol

import numpy as np
from numpy.typing import ArrayLike

from solvers.errors import InputError
from solvers.jit import method
from solvers.mdp import Floats, read_only


class Features(Protocol):
    """A NamedTuple like an environment. Only the features that may be non-zero for a pair are listed."""

    @property
    def size(self) -> int:
        """How many features there are, and so how many weights."""

    @property
    def active(self) -> int:
        """How many are listed for each pair."""

    @property
    def squared_length(self) -> float:
        """The largest x · x. A step size of its inverse reaches a target in one update (section 9.6)."""

    def entry(self, pair: int, index: int) -> tuple[int, float]:
        """The number and the value of one of a pair's listed features."""


class FeatureMatrix(NamedTuple):
    """Features for a world with a model: a row for each pair."""

    rows: Floats
    size: int
    active: int
    squared_length: float

    @method
    def entry(self, pair: int, index: int) -> tuple[int, float]:
        return index, float(self.rows[pair, index])


def feature_matrix(rows: ArrayLike, pairs: int) -> FeatureMatrix:
    try:
        matrix = np.array(rows, np.float64, order="C")
    except (ValueError, TypeError):
        matrix = np.zeros(0)
    if matrix.ndim != 2 or len(matrix) != pairs or not np.isfinite(matrix).all() or not matrix.any():
        raise InputError(
            f"features is a table of numbers, not all 0, with a row for each of {pairs:,} pairs."
        )
    size = matrix.shape[1]
    return FeatureMatrix(read_only(matrix), size, size, float((matrix**2).sum(axis=1).max()))
