"""Guesses at how values flow through a model. They decide how fast an answer comes, never what it is."""

import numpy as np

from solvers.analysis.routes import Arrivals, Routes
from solvers.jit import kernel
from solvers.mdp import Flags, Floats, Ints, Model, state_count
from solvers.operators import terminal_value

_SAMPLE = np.random.default_rng(0).random(512)
_LONG_JUMPS = 0.5 ** np.arange(2, 7)[:, None]  # shares of all states
_STRIP = 2048  # states
_WIDE_RING = 12_000  # states equally far from the end; around one terminal, no map has so many


def mixes_quickly(model: Model) -> bool:
    """Whether long jumps both ways are the rule, as in a random graph."""
    jumps = _sampled_jumps(model)
    return bool(min((jumps > 1 / 8).sum(), (jumps < -1 / 8).sum()) > len(_SAMPLE) / 4)


def flow_order(routes: Routes, playing: Flags) -> Ints:
    """The states that are not playing, then the others, each as far as possible after those it leads to."""
    jumps = _sampled_jumps(routes.model)
    up, down = (jumps > _LONG_JUMPS).sum(axis=1) + 1, (jumps < -_LONG_JUMPS).sum(axis=1) + 1
    forward, backward = (up / down).max(), (down / up).max()
    if max(forward, backward) > 10:
        # Long jumps go one way, so it is numbered by progress already (pellets eaten, moves made).
        parts: list[Ints] = [np.flatnonzero(playing)[:: -1 if forward > backward else 1]]
    else:
        parts = _by_distance(routes, playing)
    return np.concatenate([np.flatnonzero(~playing), *parts], dtype=np.uint32, casting="unsafe")


def _sampled_moves(model: Model) -> tuple[Ints, Ints]:
    """Where some moves start, and where they end."""
    outcomes = (_SAMPLE * len(model.successor)).astype(np.uint32)
    pairs = np.searchsorted(model.first_outcome, outcomes, side="right") - 1
    states = np.searchsorted(model.first_pair, pairs.astype(np.uint32), side="right") - 1
    return states, model.successor[outcomes]


def _sampled_jumps(model: Model) -> Floats:
    """How far some moves go in the numbering, as a share of all states. Ends and restarts count as 0."""
    states, successors = _sampled_moves(model)
    ordinary = ~model.terminal[successors] & (successors != model.restart) & (successors != model.starts[0])
    return np.asarray((successors - states) * ordinary / state_count(model))


def _by_distance(routes: Routes, playing: Flags) -> list[Ints]:
    """The terminals, then the rest by distance: from a good terminal, or else from any."""
    model = routes.model
    safe = routes.every_pair() if playing.all() else routes.staying(playing, routes.every_pair())
    terminals = np.flatnonzero(model.terminal)
    appeal = np.full(len(terminals), -np.inf)
    _rate_terminals(model, routes.arrivals, terminals, appeal)
    known = appeal[np.isfinite(appeal)]
    good = np.zeros_like(playing)
    good[terminals] = appeal >= ((known.min() + known.max()) / 2 if len(known) else 0)
    first = routes.toward(good, safe, avoiding=~playing)
    second = routes.toward(model.terminal & ~good, safe, avoiding=~playing | first.reaches)
    return [
        terminals,
        _kept_together(model, first.order[first.target_count :]),
        _kept_together(model, second.order[second.target_count :]),
        np.flatnonzero(playing & ~first.reaches & ~second.reaches),
    ]


def _kept_together(model: Model, order: Ints) -> Ints:
    """Where terminals lie all over a large map, go by distance within one strip of it after another.

    Otherwise each ring of equal distance spans the whole map, and the window outgrows the processor's cache.
    """
    if len(order) < _WIDE_RING:
        return order
    states, successors = _sampled_moves(model)
    rank = np.zeros(state_count(model), np.int32)
    rank[order] = np.arange(len(order), dtype=np.int32)
    in_order = (rank[states] > 0) & (rank[successors] > 0)
    rings = np.abs(rank[states] - rank[successors])[in_order]
    local = np.abs(successors - states) < _STRIP
    if local.mean() < 0.9 or np.count_nonzero(rings > _WIDE_RING) <= len(rings) / 2:
        return order
    return order[np.argsort((order // _STRIP).astype(np.uint16), kind="stable")]


@kernel
def _rate_terminals(model: Model, arrivals: Arrivals, terminals: Ints, appeal: Floats) -> None:
    for index, state in enumerate(terminals):
        for arrival in range(arrivals.first[state], arrivals.first[state + 1]):
            worth = model.reward[arrivals.pair[arrival]] + terminal_value(model, state)
            appeal[index] = max(appeal[index], worth)
