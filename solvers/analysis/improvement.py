"""Policy iteration with exact evaluation: the route that always works, however slowly values settle."""

from typing import NamedTuple

import numpy as np

from solvers.analysis.evaluation import evaluate
from solvers.analysis.routes import Routes
from solvers.jit import kernel
from solvers.mdp import NOWHERE, Flags, Floats, Ints, Model, policy_of_choices
from solvers.operators import action_value, discount_at
from solvers.rounding import ROUNDING

_SWEEPS_A_ROUND = 16  # together they cost about as much as one exact evaluation


class Improved(NamedTuple):
    values: Floats
    choices: Ints  # by state: a pair, or NOWHERE to stop for nothing
    farms: Flags  # the states where the choices gain without end; the search stops at the first


def improve(routes: Routes, choices: Ints, playing: Flags, may_stop: Flags) -> Improved:
    """The best policy that stays among the `playing` states. At γ = 1 the first `choices` must surely end.

    A switch needs a strict gain, so a policy that ends can turn into one that loops only if the loop pays.
    """
    model = routes.model
    choices = np.where(playing, choices, NOWHERE)
    values = _worth(model, choices, playing)
    smallest = np.abs(model.reward[model.reward != 0]).min(initial=1.0)
    while True:
        proposed = choices.copy()
        _look_ahead(model, values.copy(), proposed, may_stop)
        if np.array_equal(proposed, choices):
            break
        raised = _worth(model, proposed, playing)
        if model.gamma == 1 and (loops := never_ending(routes, proposed)).any():
            if (farms := loops & (raised == np.inf)).any():
                return Improved(raised, proposed, farms)
            proposed[loops] = choices[loops]  # only rounding made these look better
            raised = _worth(model, proposed, playing)
        old, new = values[playing], raised[playing]
        gain = (new - old) / (np.abs(old) + np.abs(new) + smallest)
        if gain.max() <= max(ROUNDING, -2 * gain.min()):
            break  # a real improvement loses nowhere, so this is rounding
        choices, values = proposed, raised
    return Improved(values, choices, np.zeros_like(playing))


def never_ending(routes: Routes, choices: Ints) -> Flags:
    stops = choices == NOWHERE
    chosen = policy_of_choices(routes.model, choices[~stops]) > 0
    return ~routes.toward(stops | routes.model.terminal, chosen).reaches


def _worth(model: Model, choices: Ints, playing: Flags) -> Floats:
    values = evaluate(model, policy_of_choices(model, choices[choices != NOWHERE]))
    return np.where(playing, values, -np.inf)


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
    """The worth of repeating an action until it leads elsewhere, and the size of the terms of that sum.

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
