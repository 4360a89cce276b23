"""The few operations on a model that every algorithm is made of."""

import numpy as np

from solvers.chance import Dice, below, uniform
from solvers.jit import kernel
from solvers.mdp import Floats, Model, Policy

ONE, TWO, THREE = np.uint64(1), np.uint64(2), np.uint64(3)  # adding these keeps an index unsigned


@kernel
def signed(index: int) -> int:
    """An index that is safe in arithmetic: numba turns a mix of signed and unsigned into a float."""
    return np.int64(index)  # type: ignore[return-value]


@kernel
def pair_span(model: Model, state: int) -> tuple[int, int]:
    """The first pair of a state, and one past its last."""
    return signed(model.first_pair[state]), signed(model.first_pair[state + 1])


@kernel
def discount_at(model: Model, state: int) -> float:
    return 1.0 if state == model.restart else model.gamma


@kernel
def _weighted(model: Model, values: Floats, outcome: np.uint64) -> float:
    return float(model.probability[outcome] * values[model.successor[outcome]])


@kernel
def expected_value(model: Model, values: Floats, outcome: np.uint64, end: np.uint64) -> float:
    """Σ P(s′ | s, a) V(s′) over a pair's outcomes, from `outcome` up to `end`."""
    if end == outcome + THREE:  # a move that may slip; written out, it takes a fifth less time
        return (
            _weighted(model, values, outcome)
            + _weighted(model, values, outcome + ONE)
            + _weighted(model, values, outcome + TWO)
        )
    expected = 0.0
    while outcome != end:
        expected += _weighted(model, values, outcome)
        outcome += ONE
    return expected


@kernel
def action_value(model: Model, values: Floats, state: int, pair: int) -> float:
    """Q(s, a) = R(s, a) + γ Σ P(s′ | s, a) V(s′)."""
    first, end = np.uint64(model.first_outcome[pair]), np.uint64(model.first_outcome[pair + 1])
    expected = expected_value(model, values, first, end)
    return float(model.reward[pair] + discount_at(model, state) * expected)


@kernel
def terminal_value(model: Model, state: int) -> float:
    """What a terminal is worth: its reward once, or for ever if it loops on itself."""
    pair = model.first_pair[state]
    repeats = model.first_outcome[pair + 1] > model.first_outcome[pair]
    return float(model.reward[pair] / (1.0 - model.gamma) if repeats else model.reward[pair])


@kernel
def draw_start(model: Model, dice: Dice) -> int:
    return signed(model.starts[below(dice, len(model.starts))])


@kernel
def draw_pair(model: Model, policy: Policy, state: int, dice: Dice) -> int:
    first, end = pair_span(model, state)
    return _draw_weighted(policy, first, end, dice)


@kernel
def draw_outcome(model: Model, pair: int, dice: Dice) -> int:
    return _draw_weighted(
        model.probability, signed(model.first_outcome[pair]), signed(model.first_outcome[pair + 1]), dice
    )


@kernel
def arrive(model: Model, outcome: int, dice: Dice) -> int:
    """The state that the agent finds itself in: after a crash, one of the starts."""
    state = signed(model.successor[outcome])
    return draw_start(model, dice) if state == model.restart else state


@kernel
def _draw_weighted(weights: Floats, first: int, end: int, dice: Dice) -> int:
    if end - first == 1:
        return first
    left = uniform(dice)
    drawn = first
    for index in range(first, end):
        if weights[index] > 0.0:
            drawn = index
            left -= weights[index]
            if left < 0.0:
                break
    return drawn
