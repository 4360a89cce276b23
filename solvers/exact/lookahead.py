"""From V to Q."""

import numpy as np

from solvers.jit import kernel
from solvers.mdp import Floats, Model
from solvers.operators import ONE, action_value, discount_at, expected_value


def action_values(model: Model, values: Floats) -> Floats:
    """Q by pair, one step ahead of `values`."""
    q = np.empty(len(model.action))
    look_ahead(model, np.ascontiguousarray(values, np.float64), q)
    return q


@kernel
def actions(model: Model, state: int) -> range:
    """The actions of a state, as the numbers of its (state, action) pairs."""
    index = np.uint64(state)
    return range(np.uint64(model.first_pair[index]), np.uint64(model.first_pair[index + ONE]))


@kernel
def expected_next(model: Model, values: Floats, action: int) -> float:
    """Σ p(s′ | s, a) V(s′), for one of a state's `actions`."""
    pair = np.uint64(action)
    first, end = np.uint64(model.first_outcome[pair]), np.uint64(model.first_outcome[pair + ONE])
    return expected_value(model, values, first, end)


@kernel
def pair_value(model: Model, values: Floats, state: int, pair: int) -> float:
    """`action_value`, but many outcomes are added up in four sums that need not wait for each other."""
    first, end = model.first_outcome[pair], model.first_outcome[pair + 1]
    if end - first < 16:
        return action_value(model, values, state, pair)
    probability, to = model.probability[first:end], model.successor[first:end]
    a = b = c = d = 0.0
    for index in range(len(to) // 4):
        a += probability[4 * index] * values[to[4 * index]]
        b += probability[4 * index + 1] * values[to[4 * index + 1]]
        c += probability[4 * index + 2] * values[to[4 * index + 2]]
        d += probability[4 * index + 3] * values[to[4 * index + 3]]
    for index in range(len(to) // 4 * 4, len(to)):
        a += probability[index] * values[to[index]]
    return float(model.reward[pair] + discount_at(model, state) * (a + b + c + d))


@kernel
def look_ahead(model: Model, values: Floats, q: Floats) -> None:
    """`action_values`, written into `q`."""
    for state in range(len(values)):
        for pair in range(model.first_pair[state], model.first_pair[state + 1]):
            q[pair] = pair_value(model, values, state, pair)
