"""With its policy fixed, a decision process is a Markov chain: a matrix, and a distribution that it moves."""

from typing import NamedTuple

import numpy as np

from solvers.errors import InputError
from solvers.mdp import Floats, Model, Policy, pair_states, state_count

MOST_STATES = 200
LONGEST_CYCLE = 1000
SAME = 1e-9  # distributions this close count as one

_SQUARINGS = 60  # so "in the long run" means after 2⁶⁰ steps


class LongRun(NamedTuple):
    shares: Floats  # of the time spent in each state: the limit, or the mean over a cycle
    period: int | None  # 1 if the distribution settles; None for a cycle longer than LONGEST_CYCLE


def transition_matrix(model: Model, policy: Policy) -> Floats:
    """P[s, s′] = Σ π(a | s) P(s′ | s, a). A terminal keeps whatever reaches it."""
    count = state_count(model)
    if count > MOST_STATES:
        raise InputError(
            f"A transition matrix is shown for up to {MOST_STATES} states, and this has {count:,}."
        )
    pair = np.repeat(np.arange(len(model.action)), np.diff(model.first_outcome))
    matrix = np.zeros((count, count))
    np.add.at(matrix, (pair_states(model)[pair], model.successor), policy[pair] * model.probability)
    stuck = np.flatnonzero(matrix.sum(axis=1) == 0)
    matrix[stuck, stuck] = 1.0
    return _normalised(matrix)


def after(matrix: Floats, distribution: Floats, steps: int) -> Floats:
    return np.asarray(distribution @ np.linalg.matrix_power(matrix, steps))


def long_run(matrix: Floats, distribution: Floats) -> LongRun:
    # A chain that stays put half of the time spends the same shares of time everywhere, and cannot cycle.
    shares = distribution @ _far_power((matrix + np.eye(len(matrix))) / 2)
    far = now = distribution @ _far_power(matrix)
    for period in range(1, LONGEST_CYCLE + 1):
        now = now @ matrix
        if np.abs(now - far).max() <= SAME:
            return LongRun(shares, period)
    return LongRun(shares, None)


def _far_power(matrix: Floats) -> Floats:
    for _ in range(_SQUARINGS):
        before, matrix = matrix, _normalised(matrix @ matrix)
        matrix[matrix < 1e-150] = 0.0  # their squares would be denormal, and very slow
        if np.allclose(matrix, before, rtol=1e-13, atol=0):
            break
    return matrix


def _normalised(matrix: Floats) -> Floats:
    """Rows that add up to 1 again: squaring would double any rounding error each time."""
    return np.asarray(matrix / matrix.sum(axis=1, keepdims=True))
