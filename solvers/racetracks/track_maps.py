"""What off-policy Monte Carlo knows of a track, cell by cell."""

from typing import NamedTuple

import numpy as np

from solvers.jit import kernel
from solvers.learning.off_policy_mc import OffPolicyMonteCarlo
from solvers.mdp import Flags, Floats, Ints
from solvers.problem import Problem
from solvers.racetracks.laps import track_of


class TrackMaps(NamedTuple):
    """By row and column, and NaN where there is nothing to tell."""

    value: Floats  # the best over the velocities
    visits: Floats
    error: Floats  # |V − V*|, as a mean over the velocities that is weighted by their visits


def velocities(problem: Problem) -> dict[tuple[int, int], str]:
    """Every (down, right) that a car can have, slowest first, and its name."""
    track = track_of(problem)
    velocity = track.velocity
    examples = np.unique(np.ascontiguousarray(velocity, np.int16).view(np.int32), return_index=True)[1]
    named = {tuple(velocity[state].tolist()): track.describe_velocity(state) for state in examples}
    return {each: named[each] for each in sorted(named, key=lambda v: (abs(v[0]), v[0], abs(v[1]), v[1]))}


def track_maps(run: OffPolicyMonteCarlo, velocity: tuple[int, int] | None = None) -> TrackMaps:
    """At one velocity (down, right), or over all. A state counts once something was learned in it."""
    track, own = track_of(run.problem), run.tables
    counts = np.ones(len(track.cell), np.bool_)
    if velocity is not None:
        counts = (track.velocity[:, 0] == velocity[0]) & (track.velocity[:, 1] == velocity[1])
    value = np.full(track.shape, -np.inf)
    visits, errors, weights = np.zeros((3, *track.shape))
    tables = run.action_values(), own.total_weights, own.target, own.visits, run.problem.optimum.values
    _gather(track.cell, counts, *tables, value, visits, errors, weights)
    known = np.where(weights > 0, 1.0, np.nan)
    return TrackMaps(value * known, np.where(visits > 0, visits, np.nan), errors / (weights * known))


@kernel
def _gather(
    cell: Ints,
    counts: Flags,
    q: Floats,
    total_weights: Floats,
    target: Ints,
    state_visits: Floats,
    optimum: Floats,
    value: Floats,
    visits: Floats,
    errors: Floats,
    weights: Floats,
) -> None:
    for state in range(len(cell)):
        if counts[state] and state_visits[state] > 0:
            at, greedy = (cell[state, 0], cell[state, 1]), target[state]
            visits[at] += state_visits[state]
            if total_weights[greedy] > 0:
                value[at] = max(value[at], q[greedy])
                errors[at] += state_visits[state] * abs(q[greedy] - optimum[state])
                weights[at] += state_visits[state]
