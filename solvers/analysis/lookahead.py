"""From V to Q."""

import numpy as np

from solvers.jit import kernel
from solvers.mdp import Floats, Model
from solvers.operators import action_value, discount_at


def action_values(model: Model, values: Floats) -> Floats:
    """Q by pair, one step ahead of `values`."""
    q = np.empty(len(model.action))
    _back_up_pairs(model, np.ascontiguousarray(values, np.float64), q)
    return q


@kernel
def pair_value(model: Model, values: Floats, state: int, pair: int) -> float:
    """`action_value`, but many outcomes are added up in four sums that need not wait for each other."""
    first, end = model.first_outcome[pair], model.first_outcome[pair + 1]
    if end - first < 16:
        return action_value(model, values, state, pair)
    chance, to = model.probability[first:end], model.successor[first:end]
    a = b = c = d = 0.0
    for index in range(len(to) // 4):
        a += chance[4 * index] * values[to[4 * index]]
        b += chance[4 * index + 1] * values[to[4 * index + 1]]
        c += chance[4 * index + 2] * values[to[4 * index + 2]]
        d += chance[4 * index + 3] * values[to[4 * index + 3]]
    for index in range(len(to) // 4 * 4, len(to)):
        a += chance[index] * values[to[index]]
    return float(model.reward[pair] + discount_at(model, state) * (a + b + c + d))


@kernel
def _back_up_pairs(model: Model, values: Floats, q: Floats) -> None:
    for state in range(len(values)):
        for pair in range(model.first_pair[state], model.first_pair[state + 1]):
            q[pair] = pair_value(model, values, state, pair)
