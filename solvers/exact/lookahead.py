"""From V to Q."""

import numpy as np

from solvers.exact.cores import in_parts
from solvers.jit import kernel
from solvers.mdp import Floats, Model
from solvers.operators import ONE, THREE, TWO, discount_at, expected_value

_FOUR, _MANY = np.uint64(4), np.uint64(16)


def action_values(model: Model, values: Floats) -> Floats:
    """Q by pair, one step ahead of `values`."""
    q = np.empty(len(model.action))
    in_parts(look_ahead, model, np.ascontiguousarray(values, np.float64), q)
    return q


@kernel
def actions(model: Model, state: int) -> range:
    """The actions of a state, as the numbers of its (state, action) pairs."""
    index = np.uint64(state)
    return range(np.uint64(model.first_pair[index]), np.uint64(model.first_pair[index + ONE]))


@kernel
def outcomes(model: Model, pair: int) -> range:
    index = np.uint64(pair)
    return range(np.uint64(model.first_outcome[index]), np.uint64(model.first_outcome[index + ONE]))


@kernel
def expected_next(model: Model, values: Floats, action: int) -> float:
    """Σ p(s′ | s, a) V(s′), for one of a state's `actions`."""
    pair = np.uint64(action)
    first, end = np.uint64(model.first_outcome[pair]), np.uint64(model.first_outcome[pair + ONE])
    return expected_value(model, values, first, end)


@kernel
def pair_value(model: Model, values: Floats, state: int, pair: int) -> float:
    """`action_value`, but many outcomes are added up in four sums that need not wait for each other."""
    span, probability, to = outcomes(model, pair), model.probability, model.successor
    outcome, end = np.uint64(span.start), np.uint64(span.stop)
    if end - outcome < _MANY:
        expected = expected_value(model, values, outcome, end)
    else:
        a = b = c = d = 0.0
        while outcome + _FOUR <= end:
            a += probability[outcome] * values[to[outcome]]
            b += probability[outcome + ONE] * values[to[outcome + ONE]]
            c += probability[outcome + TWO] * values[to[outcome + TWO]]
            d += probability[outcome + THREE] * values[to[outcome + THREE]]
            outcome += _FOUR
        expected = a + b + c + d + expected_value(model, values, outcome, end)
    return float(model.reward[np.uint64(pair)] + discount_at(model, state) * expected)


@kernel
def look_ahead(model: Model, values: Floats, q: Floats, first: int, end: int) -> None:
    """`action_values` of the states from `first` up to `end`, written into `q`."""
    for state in range(first, end):
        for pair in actions(model, state):
            q[pair] = pair_value(model, values, state, pair)
