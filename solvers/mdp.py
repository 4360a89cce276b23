"""The one sparse model that every world compiles to."""

from typing import Any, NamedTuple, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

ScalarT = TypeVar("ScalarT", bound=np.generic)
Floats = NDArray[np.float64]
Ints = NDArray[np.integer[Any]]
Flags = NDArray[np.bool_]

Policy = Floats
"""π(a | s) for every pair of a model. Each state's entries add up to 1."""

EXIT = -1
"""The action of a pair that offers no choice: a terminal's, or the restart state's."""

NOWHERE = -1
"""Stands for a state or pair that does not exist."""


class Model(NamedTuple):
    """A finite Markov decision process, as three nested lists laid flat: states, pairs, outcomes.

    State s offers the (state, action) pairs `first_pair[s] <= pair < first_pair[s + 1]`, and a pair has
    the outcomes `first_outcome[pair] <= outcome < first_outcome[pair + 1]`.

    Every state has a pair, so one Bellman backup serves them all. A terminal has exactly one, which pays
    what the terminal is worth and has no outcomes (or, where terminals repeat, one that loops back).

    A crash fans out to every start. That distribution is stored once, as the only pair of the last
    state, `restart`. Nobody ever stands in that state: it takes no time, pays nothing, is not discounted.
    """

    first_pair: Ints
    terminal: Flags

    action: Ints  # by pair: an index into the layout's action names, or EXIT
    reward: Floats  # by pair: the expected reward
    first_outcome: Ints

    successor: Ints  # by outcome, like the next four
    probability: Floats
    payoff: Floats  # the reward that this outcome pays, on average
    effect: Ints  # the action that really took place, after slip or noise
    deviation: Floats  # the standard deviation of a Gaussian reward. Empty if every reward is exact

    starts: Ints  # equally likely
    restart: int  # NOWHERE in a world without crashes
    gamma: float
    pays_at_end: bool  # whether a rollout's total counts the reward of the terminal it stops in


def make_model(
    *,
    pairs_per_state: ArrayLike,
    terminal: ArrayLike,
    action: ArrayLike,
    reward: ArrayLike,
    outcomes_per_pair: ArrayLike,
    successor: ArrayLike,
    probability: ArrayLike,
    payoff: ArrayLike,
    effect: ArrayLike,
    starts: ArrayLike,
    gamma: float,
    restart: int = NOWHERE,
    pays_at_end: bool = False,
    deviation: ArrayLike = (),
) -> Model:
    """A model whose arrays all have their standard types, so that each kernel compiles only once."""
    return Model(
        first_pair=_offsets(pairs_per_state),
        terminal=np.ascontiguousarray(terminal, np.bool_),
        action=np.ascontiguousarray(action, np.int32),
        reward=np.ascontiguousarray(reward, np.float64),
        first_outcome=_offsets(outcomes_per_pair),
        successor=np.ascontiguousarray(successor, np.uint32),
        probability=np.ascontiguousarray(probability, np.float64),
        payoff=np.ascontiguousarray(payoff, np.float64),
        effect=np.ascontiguousarray(effect, np.int8),
        deviation=np.ascontiguousarray(deviation if np.any(deviation) else (), np.float64),
        starts=np.ascontiguousarray(starts, np.int64),
        restart=int(restart),
        gamma=float(gamma),
        pays_at_end=bool(pays_at_end),
    )


def _offsets(counts: ArrayLike) -> Ints:
    # Unsigned, so that compiled code indexes without testing for negative positions.
    offsets = np.zeros(np.size(counts) + 1, np.uint32)
    np.cumsum(counts, out=offsets[1:], dtype=np.uint32)
    return offsets


def state_count(model: Model) -> int:
    return len(model.terminal)


def pairs_of(model: Model, state: int) -> range:
    return range(model.first_pair[state], model.first_pair[state + 1])


def outcomes_of(model: Model, pair: int) -> range:
    return range(model.first_outcome[pair], model.first_outcome[pair + 1])


def state_of(model: Model, pair: int) -> int:
    return int(model.first_pair.searchsorted(np.uint32(pair), "right")) - 1


def pair_states(model: Model) -> Ints:
    """The state of every pair."""
    return np.repeat(np.arange(state_count(model), dtype=np.int32), np.diff(model.first_pair))


def read_only(array: NDArray[ScalarT]) -> NDArray[ScalarT]:
    """A run's checkpoints and files leave such an array out."""
    array.flags.writeable = False
    return array


def max_by_state(model: Model, by_pair: Floats) -> Floats:
    """The largest of each state's numbers, such as max over a of Q(s, a)."""
    return np.asarray(np.maximum.reduceat(by_pair, model.first_pair[:-1]))


def mean_value(values: Floats) -> float:
    """NaN stands for ∞ − ∞."""
    with np.errstate(invalid="ignore"):
        return float(values.mean())


def start_value(model: Model, values: Floats) -> float:
    """The mean over the start states."""
    return mean_value(values[model.starts])


def uniform_policy(model: Model) -> Policy:
    counts = np.diff(model.first_pair)
    return np.repeat(1.0 / counts, counts)


def random_choices(model: Model, seed: int) -> Ints:
    """A pair for each state, each as likely as any other."""
    drawn = np.random.default_rng(seed).integers(np.diff(model.first_pair))
    return (model.first_pair[:-1] + drawn).astype(np.uint32)


def policy_of_choices(model: Model, chosen_pairs: Ints) -> Policy:
    """The deterministic policy that takes `chosen_pairs[s]` in state s."""
    policy = np.zeros(len(model.action))
    policy[chosen_pairs] = 1.0
    return policy
