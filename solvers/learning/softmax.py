"""A policy of action preferences h(s, a) (Sutton and Barto, section 13.1)."""

import math

import numpy as np

from solvers.environments.features import FeatureMatrix, feature_matrix
from solvers.jit import kernel
from solvers.learning.value_functions import Table, ValueFunction
from solvers.mdp import Floats, Model, Policy
from solvers.operators import pair_span
from solvers.rng import Rng, uniform


@kernel
def softmax(h: ValueFunction, first: int, end: int, least: float, pi: Floats) -> None:
    """π(a | s) = exp h(s, a) / Σ exp h(s, ·)   (equation 13.2)

    The probabilities of a span of pairs are written to the beginning of `pi`. None is left under `least`.
    """
    count, top, total, smallest = end - first, -math.inf, 0.0, 1.0
    for index in range(count):
        pi[index] = h.value(first + index)
        top = max(top, pi[index])
    for index in range(count):
        pi[index] = math.exp(pi[index] - top) if pi[index] < top else 1.0
        total += pi[index]
        smallest = min(smallest, pi[index])
    for index in range(count):
        pi[index] /= total
    if smallest < least * total:
        _raise_to(min(least, 1 / count), pi, count)


@kernel
def _raise_to(least: float, pi: Floats, count: int) -> None:
    """The other actions pay for it, each in proportion to what it has above `least`."""
    above = 0.0
    for index in range(count):
        above += max(pi[index] - least, 0.0)
    scale = (1 - count * least) / above if above > 0 else 0.0
    for index in range(count):
        pi[index] = least + scale * max(pi[index] - least, 0.0)


@kernel
def draw_action(pi: Floats, count: int, rng: Rng) -> int:
    left = uniform(rng)
    for index in range(count - 1):
        left -= pi[index]
        if left < 0:
            return index
    return count - 1


def softmax_policy(model: Model, preferences: Floats, least: float) -> Policy:
    policy = np.empty(len(preferences))
    _fill_policy(model, Table(preferences), least, policy)
    return policy


@kernel
def _fill_policy(model: Model, h: Table, least: float, policy: Policy) -> None:
    for state in range(len(model.terminal)):
        first, end = pair_span(model, state)
        softmax(h, first, end, least, policy[first:end])


def action_features(model: Model) -> FeatureMatrix:
    """For a world whose states all look alike: one feature for each action, whatever the state."""
    return feature_matrix(
        model.action[:, None] == np.arange(model.action.max(initial=0) + 1), len(model.action)
    )
