"""Policy iteration with exact evaluation: the method that always works, however slowly values settle."""

from collections import deque
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from solvers.exact.evaluation import evaluate
from solvers.exact.reachability import Reachability
from solvers.jit import kernel
from solvers.mdp import NOWHERE, Flags, Floats, Ints, Model, policy_of_choices
from solvers.operators import action_value, discount_at
from solvers.rounding import ROUNDING

_SWEEPS_A_ROUND = 16  # together they cost about as much as one exact evaluation


class Improved(NamedTuple):
    values: Floats
    choices: Ints  # by state: a pair, or NOWHERE to stop for nothing
    on_positive_cycle: Flags  # the states where the choices gain without end


def improve(
    graph: Reachability, choices: Ints, active: Flags, may_stop: Flags, negligible: float = 0.0
) -> Improved:
    """The last policy of `improvements`: the best there is, unless it has found a positive cycle."""
    return deque(improvements(graph, choices, active, may_stop, negligible), maxlen=1).pop()


def improvements(
    graph: Reachability, choices: Ints, active: Flags, may_stop: Flags, negligible: float = 0.0
) -> Iterator[Improved]:
    """The given policy with its exact values, then better and better ones among the `active` states.

    At γ = 1 the given `choices` must surely end. A switch needs a strict gain, so a policy that ends can turn
    into one that loops only on a positive cycle. That ends the search, as does a gain that is `negligible`.
    """
    model = graph.model
    choices = np.where(active, choices, NOWHERE)
    values = _values_of(model, choices, active)
    smallest = np.abs(model.reward[model.reward != 0]).min(initial=1.0)
    while True:
        yield Improved(values, choices, np.zeros_like(active))
        proposed = choices.copy()
        _look_ahead(model, values.copy(), proposed, may_stop)
        if np.array_equal(proposed, choices):
            return
        raised = _values_of(model, proposed, active)
        if model.gamma == 1 and (loops := never_ending(graph, proposed)).any():
            if (positive := loops & (raised == np.inf)).any():
                yield Improved(raised, proposed, positive)
                return
            proposed[loops] = choices[loops]  # only rounding made these look better
            raised = _values_of(model, proposed, active)
        old, new = values[active], raised[active]
        gain = (new - old) / (np.abs(old) + np.abs(new) + smallest)
        # A real improvement loses nowhere, so one that loses about as much as it gains is rounding.
        if gain.max() <= max(ROUNDING, -2 * gain.min()) or (new - old).max() <= negligible:
            return
        choices, values = proposed, raised


def never_ending(graph: Reachability, choices: Ints) -> Flags:
    stops = choices == NOWHERE
    chosen = policy_of_choices(graph.model, choices[~stops]) > 0
    return ~graph.toward(stops | graph.model.terminal, chosen).reaches


def _values_of(model: Model, choices: Ints, active: Flags) -> Floats:
    values = evaluate(model, policy_of_choices(model, choices[choices != NOWHERE]))
    return np.where(active, values, -np.inf)


@kernel
def _look_ahead(model: Model, values: Floats, choices: Ints, may_stop: Flags) -> None:
    """Sweep to and fro, switching wherever that gains more than rounding could."""
    for sweep in range(_SWEEPS_A_ROUND):
        raised = False
        for position in range(len(values)):
            state = len(values) - 1 - position if sweep % 2 else position
            if may_stop[state] and values[state] < 0.0:
                values[state], choices[state], raised = 0.0, NOWHERE, True
            if values[state] == -np.inf:
                continue
            for pair in range(model.first_pair[state], model.first_pair[state + 1]):
                value, size = _until_moving(model, values, state, pair)
                if value > values[state] + ROUNDING * size:
                    values[state], choices[state], raised = value, pair, True
        if not raised:
            break


@kernel
def _until_moving(model: Model, values: Floats, state: int, pair: int) -> tuple[float, float]:
    """The value of repeating an action until it leads elsewhere, and the size of the terms of that sum.

    In a single step, the gain from an action that nearly always stays put would be lost in rounding.
    """
    discount, reward = discount_at(model, state), model.reward[pair]
    expected = size = moving = 0.0
    for outcome in range(model.first_outcome[pair], model.first_outcome[pair + 1]):
        if model.successor[outcome] != state:
            term = model.probability[outcome] * values[model.successor[outcome]]
            expected, size, moving = expected + term, size + abs(term), moving + model.probability[outcome]
    leaving = 1.0 - discount + discount * moving
    if leaving == 0.0 or model.terminal[state]:
        return action_value(model, values, state, pair), abs(values[state])
    return (reward + discount * expected) / leaving, (size + abs(reward)) / leaving
