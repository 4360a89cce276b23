"""Compiles a graph world."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from solvers.errors import MAX_STATES, InputError, too_many_states
from solvers.mdp import EXIT, Model, make_model
from solvers.rounding import ROUNDING
from solvers.worlds.graph.description import GraphDescription, Transition
from solvers.worlds.layout import Layout

_LARGEST_REWARD = 1e100  # leaves room to add rewards up without overflow


@dataclass(frozen=True, eq=False, kw_only=True)
class GraphLayout(Layout):
    names: tuple[str, ...]

    def keys(self) -> NDArray[Any]:
        return np.array(self.names, dtype=object)

    def describe(self, state: int) -> str:
        return self.names[state]


def build_graph(world: GraphDescription) -> tuple[Model, GraphLayout]:
    _check(world)
    number = {name: index for index, name in enumerate(world.states)}
    action_names = tuple(dict.fromkeys(each.action for each in world.transitions))
    action_number = {name: index for index, name in enumerate(action_names)}
    possible = [each for each in world.transitions if each.probability > 0]
    if world.gamma == 1 and len({each.state for each in possible}) == len(number):
        possible = _without_absorbing_states(possible)
    state = np.array([number[each.state] for each in possible], np.int64)
    action = np.array([action_number[each.action] for each in possible], np.int64)
    terminal = np.bincount(state, minlength=len(number)) == 0

    # Numbering (state, action) in that order groups the outcomes by pair and the pairs by state.
    width = len(action_names) + 1
    codes = state * width + action - EXIT
    pair_codes = np.union1d(codes, np.flatnonzero(terminal) * width)
    order = np.argsort(codes, kind="stable")
    pair = np.searchsorted(pair_codes, codes[order])
    probability = np.array([each.probability for each in possible], np.float64)[order]
    probability /= np.bincount(pair, probability)[pair]
    payoff = np.array([each.reward for each in possible], np.float64)[order]
    more_starts = [number[name] for name in world.more_starts]
    reward = np.bincount(pair, probability * payoff, len(pair_codes))
    # A fair bet must be worth exactly 0: at γ = 1, a loop that paid 10⁻¹⁷ would be worth +∞.
    reward[np.abs(reward) <= ROUNDING * np.bincount(pair, probability * np.abs(payoff), len(reward))] = 0
    model = make_model(
        pairs_per_state=np.bincount(pair_codes // width),
        terminal=terminal,
        action=pair_codes % width + EXIT,
        reward=reward,
        outcomes_per_pair=np.bincount(pair, minlength=len(pair_codes)),
        successor=np.array([number[each.next] for each in possible], np.int64)[order],
        probability=probability,
        payoff=payoff,
        effect=np.zeros(len(possible)),
        deviation=np.array([each.deviation for each in possible], np.float64)[order],
        starts=[0 if world.start is None else number[world.start], *more_starts],
        gamma=world.gamma,
    )
    return model, GraphLayout(action_names=action_names, names=world.states)


def _without_absorbing_states(transitions: list[Transition]) -> list[Transition]:
    """Textbooks often write a terminal as a state that only leads to itself, and pays nothing."""
    live = {each.state for each in transitions if each.next != each.state or each.reward or each.deviation}
    return [each for each in transitions if each.state in live]


def _check(world: GraphDescription) -> None:
    if not world.states:
        raise InputError("The graph has no states.")
    if len(world.states) > MAX_STATES:
        raise too_many_states(f"{len(world.states):,}", "Use a smaller graph.")
    known = set(world.states)
    if len(known) < len(world.states):
        raise InputError("Two states of the graph have the same name.")
    for start in (world.start, *world.more_starts):
        if start is not None and start not in known:
            raise InputError(f"The start, {start!r}, is not a state of the graph.")
    for state, action, successor, probability, reward, deviation in world.transitions:
        if state not in known or successor not in known:
            raise InputError(f"{state!r} → {successor!r} names a state that is not in the graph.")
        if probability < 0 or not abs(reward) <= _LARGEST_REWARD:
            raise InputError(f"{action!r} in {state!r} has probability {probability} and reward {reward}.")
        if not 0 <= deviation <= _LARGEST_REWARD:
            raise InputError(f"{action!r} in {state!r} has the deviation {deviation}. It must be 0 or more.")
    for (state, action), total in world.bad_sums().items():
        raise InputError(f"The probabilities of {action!r} in {state!r} add up to {total:.7g}, not 1.")
