"""Value iteration for graphs in which a few moves lead almost anywhere.

There the differences between values settle in a few sweeps, and only their common level is slow. So each
sweep ends by shifting that level to where it is heading. Actions that cannot have caught up are skipped.
"""

import math

import numpy as np

from solvers.analysis.lookahead import action_values, pair_value
from solvers.jit import kernel
from solvers.mdp import Floats, Ints, Model, state_count

_PATIENCE = 8  # sweeps allowed for the residual to halve


def mixes_quickly(model: Model) -> bool:
    """Whether a typical move is a long jump. Only a guess: it decides what to try first."""
    pairs = np.arange(0, len(model.action), len(model.action) // 64 + 1)
    pairs = pairs[model.first_outcome[pairs + 1] > model.first_outcome[pairs] + 1]
    states = np.searchsorted(model.first_pair, pairs.astype(np.uint32), side="right") - 1
    ends = model.successor[[model.first_outcome[pairs], model.first_outcome[pairs + 1] - 1]]
    jumps = np.abs(ends - states).max(axis=0)
    return bool(np.count_nonzero(jumps > state_count(model) / 8) > 32)


def level_out(model: Model, change: float) -> Floats:
    """Sweep until no backup changes a value by more than `change`, or until progress stalls."""
    moving = ~model.terminal | (np.diff(model.first_outcome)[model.first_pair[:-1]] > 0)
    carried = np.full(len(model.action), model.gamma)  # by pair: the share of a shift that comes back
    if not moving.all():
        carried = action_values(model, moving * 1.0) - model.reward
    values, backed_up = np.zeros((2, state_count(model)))
    ceilings, choices = model.reward.copy(), model.first_pair[:-1].copy()
    rise, record, waited = 0.0, math.inf, 0
    while waited < _PATIENCE:
        _back_up(model, values, ceilings, rise, choices, backed_up)
        residual = backed_up - values
        largest = float(np.abs(residual).max())
        if largest <= change:
            break
        record, waited = (largest, 0) if largest < record / 2 else (record, waited + 1)
        lost = float((1 - carried[choices[moving]]).sum())
        shift = residual[moving].sum() / lost if lost > 1e-9 else 0.0
        step = residual + shift * carried[choices]
        values += step
        rise = float(step.max())
    return values


@kernel
def _back_up(model: Model, values: Floats, ceilings: Floats, rise: float, choices: Ints, new: Floats) -> None:
    """`ceilings` are upper bounds on Q as it was before the values rose by at most `rise`."""
    for state in range(len(values)):
        pairs = range(model.first_pair[state], model.first_pair[state + 1])
        favourite = choices[state]
        for pair in pairs:
            favourite = pair if ceilings[pair] > ceilings[favourite] else favourite
        for pair in pairs:
            ceilings[pair] += model.gamma * rise
        best = ceilings[favourite] = pair_value(model, values, state, favourite)
        choices[state] = favourite
        for pair in pairs:
            if ceilings[pair] > best:
                ceilings[pair] = pair_value(model, values, state, pair)
                if ceilings[pair] > best:
                    best, choices[state] = ceilings[pair], pair
        new[state] = best
