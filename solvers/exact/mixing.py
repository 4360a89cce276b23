"""Modified policy iteration for rapidly mixing graphs, in which a few moves lead almost anywhere.

There the differences between values settle in a few sweeps, and only their common level is slow. So each
sweep ends by shifting that level to where it is heading. Actions that cannot have caught up are skipped.
"""

import math

import numpy as np

from solvers.exact.choices import Choices, choose, no_choices
from solvers.exact.cores import in_parts
from solvers.exact.lookahead import action_values, actions, pair_value
from solvers.jit import kernel
from solvers.mdp import Floats, Model, state_count
from solvers.operators import unsigned

_SWEEPS_A_ROUND = 24  # at most, of the chosen actions alone
_SETBACKS = 12  # rounds that may fail to halve the residual, as the first few do while the policy takes shape


def sweep_and_shift(model: Model, change: float) -> tuple[Floats, bool]:
    """Sweep until no backup changes a value by more than `change`. With False if progress stalls first."""
    moving = ~model.terminal | (np.diff(model.first_outcome)[model.first_pair[:-1]] > 0)
    carried = np.full(len(model.action), model.gamma)  # by pair: the share of a shift that comes back
    if not moving.all():
        carried = action_values(model, moving.astype(np.float64)) - model.reward
    values, backed_up = np.zeros((2, state_count(model)))
    choices, q_bounds = no_choices(model), model.reward.copy()
    in_parts(_choose_by_reward, model, choices, backed_up)
    least, setbacks, risen = math.inf, 0, 0.0
    while setbacks < _SETBACKS and (residual := float(np.abs(backed_up - values).max())) > change:
        least, setbacks = min(least, residual), setbacks + (residual > least / 2)
        before, kept = values.copy(), carried[choices.pair]
        lost = float(np.count_nonzero(moving) - kept.sum())
        enough = max(change / 2, residual / 10)
        _evaluate(choices.model, kept, 1 / lost if lost > 1e-9 else 0.0, values, backed_up, enough)
        risen += model.gamma * float((values - before).max())
        in_parts(_back_up, model, values, q_bounds, risen, choices, backed_up)
    return values, setbacks < _SETBACKS


@kernel
def _choose_by_reward(model: Model, choices: Choices, backed_up: Floats, first: int, end: int) -> None:
    """The first backup, from values of 0."""
    for state in range(unsigned(first), unsigned(end)):
        greedy = unsigned(model.first_pair[state])
        for pair in actions(model, state):
            greedy = pair if model.reward[pair] > model.reward[greedy] else greedy
        backed_up[state] = model.reward[greedy]
        choose(model, choices, state, greedy)


@kernel
def _evaluate(
    chosen: Model, kept: Floats, shift_factor: float, values: Floats, new: Floats, enough: float
) -> None:
    """Evaluate the choices, from `new`, their backup of `values`. The shift is residual × `shift_factor`."""
    total = 0.0
    for state in range(len(values)):
        total += new[state] - values[state]
    for _ in range(_SWEEPS_A_ROUND):
        moved = 0
        for state in range(len(values)):
            value = new[state] + shift_factor * total * kept[state]
            moved += abs(value - values[state]) > enough
            values[state] = value
        if not moved:
            break
        total = 0.0
        for state in range(len(values)):
            new[state] = pair_value(chosen, values, state, state)
            total += new[state] - values[state]


@kernel
def _back_up(
    model: Model,
    values: Floats,
    q_bounds: Floats,
    risen: float,
    choices: Choices,
    new: Floats,
    first: int,
    end: int,
) -> None:
    """No Q has risen by more than `risen` since the start, and none is above its `q_bounds` plus that."""
    for state in range(unsigned(first), unsigned(end)):
        greedy = chosen = unsigned(choices.pair[state])
        best = pair_value(choices.model, values, state, state)
        q_bounds[chosen] = best - risen
        for pair in actions(model, state):
            if (q_bounds[pair] > best - risen) & (pair != chosen):
                q = pair_value(model, values, state, pair)
                q_bounds[pair] = q - risen
                greedy = pair if q > best else greedy
                best = max(best, q)
        new[state] = best
        choose(model, choices, state, greedy)
