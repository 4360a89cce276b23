"""A priority for every state, kept as a tournament so that the largest is always at hand.

State s enters at node `len(priority) + s`. Node n of `winner` holds the winner of nodes 2n and 2n + 1.
"""

import numpy as np

from solvers.jit import kernel
from solvers.mdp import Floats, Ints
from solvers.operators import signed


def make_queue(count: int) -> tuple[Floats, Ints]:
    """`priority` and `winner`, with every priority 0."""
    winner = np.tile(np.arange(count, dtype=np.uint32), 2)
    # With all priorities equal, the left of each match wins it.
    for level in reversed(range(count.bit_length())):
        nodes = np.arange(1 << level, min(2 << level, count))
        winner[nodes] = winner[2 * nodes]
    return np.zeros(count), winner


@kernel
def largest(winner: Ints) -> int:
    """The state with the largest priority."""
    return signed(winner[1])


@kernel
def set_priority(priority: Floats, winner: Ints, state: int, value: float) -> None:
    if value == priority[state]:
        return
    priority[state] = value
    node = (len(priority) + state) >> 1
    while node:
        left, right = winner[2 * node], winner[2 * node + 1]
        won = left if priority[left] >= priority[right] else right
        if won == winner[node] and won != state:
            break
        winner[node] = won
        node >>= 1
