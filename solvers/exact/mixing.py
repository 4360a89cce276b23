"""Modified policy iteration for rapidly mixing graphs, in which a few moves lead almost anywhere.

There the differences between values settle in a few sweeps, and only their common level is slow. So each
sweep ends by shifting that level to where it is heading. Actions that cannot have caught up are skipped.
"""

import math

import numpy as np

from solvers.exact.greedy import best_pairs
from solvers.exact.lookahead import action_values, pair_value
from solvers.exact.reachability import Reachability
from solvers.jit import kernel
from solvers.mdp import Floats, Ints, Model, state_count

_SWEEPS_A_ROUND = 24  # at most, of the chosen actions alone
_SETBACKS = 4  # rounds that may fail to halve the residual


def sweep_and_shift(model: Model, change: float) -> Floats:
    """Sweep until no backup changes a value by more than `change`, or until progress stalls."""
    moving = ~model.terminal | (np.diff(model.first_outcome)[model.first_pair[:-1]] > 0)
    carried = np.full(len(model.action), model.gamma)  # by pair: the share of a shift that comes back
    if not moving.all():
        carried = action_values(model, moving.astype(np.float64)) - model.reward
    values, q_bounds = np.zeros(state_count(model)), model.reward.copy()
    choices = Reachability(model).first_of(best_pairs(model, q_bounds)).astype(np.uint32)
    backed_up = q_bounds[choices]
    least, setbacks = math.inf, 0
    while setbacks < _SETBACKS and (residual := float(np.abs(backed_up - values).max())) > change:
        least, setbacks = min(least, residual), setbacks + (residual > least / 2)
        before, kept = values.copy(), carried[choices]
        lost = float((1 - kept[moving]).sum())
        enough = max(change / 2, residual / 10)
        _evaluate_choices(model, choices, kept, 1 / lost if lost > 1e-9 else 0.0, values, backed_up, enough)
        _back_up(model, values, q_bounds, float((values - before).max()), choices, backed_up)
    return values


@kernel
def _evaluate_choices(
    model: Model, choices: Ints, kept: Floats, shift_factor: float, values: Floats, new: Floats, enough: float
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
            new[state] = pair_value(model, values, state, choices[state])
            total += new[state] - values[state]


@kernel
def _back_up(model: Model, values: Floats, q_bounds: Floats, rise: float, choices: Ints, new: Floats) -> None:
    """`q_bounds` are upper bounds on Q as it was before the values rose by at most `rise`."""
    for state in range(len(values)):
        pairs = range(model.first_pair[state], model.first_pair[state + 1])
        greedy = choices[state]
        for pair in pairs:
            greedy = pair if q_bounds[pair] > q_bounds[greedy] else greedy
        for pair in pairs:
            q_bounds[pair] += model.gamma * rise
        best = q_bounds[greedy] = pair_value(model, values, state, greedy)
        for pair in pairs:
            if q_bounds[pair] > best:
                q_bounds[pair] = pair_value(model, values, state, pair)
                greedy = pair if q_bounds[pair] > best else greedy
                best = max(best, q_bounds[pair])
        new[state], choices[state] = best, greedy
