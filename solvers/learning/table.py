"""Reading values and a policy off a Q-table."""

import numpy as np

from solvers.chance import Dice, make_dice
from solvers.jit import kernel
from solvers.learning.acting import argmax, largest, row
from solvers.mdp import NOWHERE, Floats, Model, Policy, state_count
from solvers.operators import terminal_value


def best_values(model: Model, q: Floats) -> Floats:
    """V(s) = max Q(s, ·)."""
    values = np.empty(state_count(model))
    _fill_values(model, q, values)
    if model.restart != NOWHERE:
        values[model.restart] = values[model.starts].mean()
    return values


def best_actions(model: Model, q: Floats, *, one_each: bool = False) -> Policy:
    """Each state's best actions with equal chance, or always the same one of them."""
    policy = np.zeros_like(q)
    _fill_policy(model, q, policy, one_each, make_dice(0))
    return policy


@kernel
def fill_terminals(model: Model, q: Floats) -> None:
    for state in range(len(model.terminal)):
        if model.terminal[state]:
            q[model.first_pair[state]] = terminal_value(model, state)


@kernel
def _fill_values(model: Model, q: Floats, values: Floats) -> None:
    for state in range(len(values)):
        values[state] = largest(q[row(model, state)])


@kernel
def _fill_policy(model: Model, q: Floats, policy: Policy, draws: bool, dice: Dice) -> None:
    for state in range(len(model.terminal)):
        values, chances = q[row(model, state)], policy[row(model, state)]
        if draws:
            dice[0] = state  # so that a state's draw does not depend on the ties of others
            chances[argmax(values, dice)] = 1.0
            continue
        best, ties = largest(values), 0
        for value in values:
            ties += value == best
        for index in range(len(values)):
            chances[index] = (values[index] == best) / ties
