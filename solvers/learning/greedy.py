"""Reading values and a policy off Q, in a world with a model."""

import numpy as np

from solvers.environments.environment import Environment
from solvers.jit import kernel
from solvers.learning.value_functions import Table, ValueFunction, argmax, largest, max_value
from solvers.mdp import NOWHERE, Floats, Ints, Model, Policy, state_count
from solvers.operators import pair_span, terminal_value
from solvers.rng import Rng, make_rng

LARGE_WORLD = 4096  # states


def best_values(model: Model, q: Floats) -> Floats:
    """V(s) = max Q(s, ·)."""
    values = np.empty(state_count(model))
    _fill_values(model, Table(q), values)
    if model.restart != NOWHERE:
        values[model.restart] = values[model.starts].mean()
    return values


def greedy_policy(model: Model, q: Floats) -> Policy:
    """A learner with exploration off: tied actions are equally likely.

    In a large world each state draws one of its ties once and for all. Otherwise the untried part
    would be a random walk over everything, whose exact value can take minutes to find.
    """
    policy = np.zeros_like(q)
    _fill_policy(model, Table(q), policy, state_count(model) > LARGE_WORLD, make_rng(0))
    return policy


def tabulate(model: Model, q: ValueFunction) -> Floats:
    """Q for every pair."""
    table = np.empty(len(model.action))
    _fill_table(q, table)
    fill_terminals(model, table)
    return table


@kernel
def mean_best_value(env: Environment, q: ValueFunction, states: Ints) -> float:
    total = 0.0
    for state in states:
        total += max_value(env, q, state)
    return total / len(states)


@kernel
def fill_terminals(model: Model, q: Floats) -> None:
    """A terminal's one pair holds what the terminal is worth."""
    for state in range(len(model.terminal)):
        if model.terminal[state]:
            q[model.first_pair[state]] = terminal_value(model, state)


@kernel
def _fill_table(q: ValueFunction, table: Floats) -> None:
    for pair in range(len(table)):
        table[pair] = q.value(pair)


@kernel
def _fill_values(model: Model, q: Table, values: Floats) -> None:
    for state in range(len(values)):
        values[state] = largest(q, *pair_span(model, state))


@kernel
def _fill_policy(model: Model, q: Table, policy: Policy, one_each: bool, rng: Rng) -> None:
    for state in range(len(model.terminal)):
        first, end = pair_span(model, state)
        if one_each:
            rng[0] = state  # so that a state's draw does not depend on the ties of others
            policy[argmax(q, first, end, rng)] = 1.0
            continue
        best, ties = largest(q, first, end), 0
        for pair in range(first, end):
            ties += q.value(pair) == best
        for pair in range(first, end):
            policy[pair] = (q.value(pair) == best) / ties
