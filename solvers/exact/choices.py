"""One chosen action for each state, copied into a model of its own.

Sweeping only the chosen actions reads that copy from end to end, and not a few bytes here and there.
"""

from typing import NamedTuple

import numpy as np

from solvers.exact.lookahead import actions, outcomes
from solvers.jit import kernel
from solvers.mdp import NOWHERE, Ints, Model, state_count
from solvers.operators import ONE, signed


class Choices(NamedTuple):
    pair: Ints  # by state: the chosen pair of the whole model, or NOWHERE at first
    model: Model  # its pair s is the choice of state s, padded with impossible outcomes to fit any other


def no_choices(model: Model) -> Choices:
    count = state_count(model)
    first_outcome = np.zeros(count + 1, np.uint32)
    _make_room(model, first_outcome)
    copy = model._replace(
        first_pair=np.arange(count + 1, dtype=np.uint32),
        reward=np.empty(count),
        first_outcome=first_outcome,
        successor=np.empty(first_outcome[-1], np.uint32),
        probability=np.empty(first_outcome[-1]),
    )
    return Choices(np.full(count, NOWHERE), copy)


@kernel
def choose(model: Model, choices: Choices, state: int, pair: int) -> None:
    if signed(pair) != choices.pair[state]:
        copy = choices.model
        choices.pair[state], copy.reward[state] = pair, model.reward[pair]
        place = np.uint64(copy.first_outcome[state])
        for outcome in outcomes(model, pair):
            copy.successor[place], copy.probability[place] = (
                model.successor[outcome],
                model.probability[outcome],
            )
            place += ONE
        while place != copy.first_outcome[state + ONE]:
            copy.successor[place], copy.probability[place] = state, 0.0
            place += ONE


@kernel
def _make_room(model: Model, first_outcome: Ints) -> None:
    for state in range(len(model.terminal)):
        most = 0
        for pair in actions(model, state):
            span = outcomes(model, pair)
            most = max(most, signed(span.stop - span.start))
        first_outcome[state + 1] = first_outcome[state] + most
