"""The Markov chain that a policy makes of a model."""

from typing import NamedTuple

import numpy as np

from solvers.jit import kernel
from solvers.mdp import NOWHERE, Floats, Ints, Model, Policy, make_model, state_count
from solvers.operators import discount_at
from solvers.rounding import ROUNDING


class Chain(NamedTuple):
    """The equations V = reward + P·V. Row i of P is `probability[first[i]:first[i + 1]]`, discounted."""

    states: Ints  # by row: its state in the model
    reward: Floats
    leak: Floats  # 1 − the row's sum: the probability of ending here, by a terminal or by the discount
    first: Ints
    column: Ints  # a row names no column twice
    probability: Floats


def follow(model: Model, policy: Policy, sources: Ints) -> Chain:
    """The chain of the states that the policy can reach from `sources`, which are its first rows.

    Where the policy gives a state no action at all, the episode stops there for nothing.
    """
    count = state_count(model)
    room = len(model.successor)  # pages that stay unused cost nothing
    chain = Chain(
        states=np.empty(count, np.uint32),
        reward=np.empty(count),
        leak=np.empty(count),
        first=np.empty(count + 1, np.uint32),
        column=np.empty(room, np.uint32),
        probability=np.empty(room),
    )
    chain.states[: len(sources)] = sources
    row_of = np.full(count, NOWHERE, np.int32)
    row_of[sources] = np.arange(len(sources))
    policy = np.ascontiguousarray(policy, np.float64)
    rows = _explore(model, policy, chain, row_of, np.zeros(count, np.uint32), len(sources))
    entries = chain.first[rows]
    return Chain(
        chain.states[:rows],
        chain.reward[:rows],
        chain.leak[:rows],
        chain.first[: rows + 1],
        chain.column[:entries],
        chain.probability[:entries],
    )


def as_model(chain: Chain, gamma: float) -> Model:
    """The chain as a model with one action a state. All its rows must have been discounted by `gamma`."""
    rows, outcomes = len(chain.reward), np.diff(chain.first)
    return make_model(
        pairs_per_state=np.ones(rows, np.uint32),
        terminal=outcomes == 0,
        action=np.zeros(rows, np.int32),
        reward=chain.reward,
        outcomes_per_pair=outcomes,
        successor=chain.column,
        probability=chain.probability / gamma,
        payoff=(),
        effect=(),
        starts=[0],
        gamma=gamma,
    )


@kernel
def _explore(model: Model, policy: Policy, chain: Chain, row_of: Ints, past: Ints, rows: int) -> int:
    """`past[s]` is one past the latest entry that leads to state s."""
    row = entries = chain.first[0] = 0
    while row < rows:
        state = chain.states[row]
        discount = discount_at(model, state)
        reward = size = 0.0
        for pair in range(model.first_pair[state], model.first_pair[state + 1]):
            if policy[pair] > 0.0:
                reward += policy[pair] * model.reward[pair]
                size += policy[pair] * abs(model.reward[pair])
                for outcome in range(model.first_outcome[pair], model.first_outcome[pair + 1]):
                    successor = model.successor[outcome]
                    if row_of[successor] == NOWHERE:
                        row_of[successor], chain.states[rows] = rows, successor
                        rows += 1
                    probability = discount * policy[pair] * model.probability[outcome]
                    if past[successor] > chain.first[row]:
                        chain.probability[past[successor] - 1] += probability
                    elif discount > 0.0:
                        chain.column[entries], chain.probability[entries] = row_of[successor], probability
                        past[successor] = entries = entries + 1
        chain.reward[row] = reward if abs(reward) > ROUNDING * size else 0.0
        chain.leak[row] = 1.0 - discount if entries > chain.first[row] else 1.0
        row += 1
        chain.first[row] = entries
    return rows
