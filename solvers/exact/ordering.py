"""Guesses at how values flow through a model. They decide how fast an answer comes, never what it is."""

import numpy as np

from solvers.exact.certificate import LONG
from solvers.exact.reachability import Arrivals, Reachability
from solvers.jit import kernel
from solvers.mdp import Flags, Floats, Ints, Model, state_count
from solvers.operators import terminal_value

_SAMPLE = np.sort(np.random.default_rng(0).random(512))
_LONG_JUMPS = 0.5 ** np.arange(2, 7)[:, None]  # shares of all states
_STRIP = 2048  # states
_CACHED = 100_000  # states; a larger model outgrows the processor's cache


def mixes_quickly(model: Model) -> bool:
    """Whether long jumps both ways are the rule, as in a random graph."""
    jumps = _sampled_jumps(model)
    return bool(min((jumps > 1 / 8).sum(), (jumps < -1 / 8).sum()) > len(_SAMPLE) / 4)


def flow_order(graph: Reachability, active: Flags) -> Ints:
    """The states that are not active, then the others, each as far as possible after those it leads to."""
    jumps = _sampled_jumps(graph.model)
    up, down = (jumps > _LONG_JUMPS).sum(axis=1) + 1, (jumps < -_LONG_JUMPS).sum(axis=1) + 1
    forward, backward = (up / down).max(), (down / up).max()
    if max(forward, backward) > 10:
        # Long jumps go one way, so it is numbered by progress already (pellets eaten, moves made).
        parts: list[Ints] = [np.flatnonzero(active)[:: -1 if forward > backward else 1]]
    else:
        parts = _by_distance(graph, active)
    return np.concatenate([np.flatnonzero(~active), *parts], dtype=np.uint32, casting="unsafe")


def _sampled_jumps(model: Model) -> Floats:
    """How far some moves go in the numbering, as a share of all states. Ends and restarts count as 0."""
    outcomes = (_SAMPLE * len(model.successor)).astype(np.uint32)
    pairs = np.searchsorted(model.first_outcome, outcomes, side="right") - 1
    states = np.searchsorted(model.first_pair, pairs.astype(np.uint32), side="right") - 1
    successors = model.successor[outcomes]
    ordinary = ~model.terminal[successors] & (successors != model.restart) & (successors != model.starts[0])
    return np.asarray((successors - states) * ordinary / state_count(model))


def _by_distance(graph: Reachability, active: Flags) -> list[Ints]:
    """The terminals, then the rest by distance: from a good terminal, or else from any."""
    model = graph.model
    safe = graph.every_pair() if active.all() else graph.staying(active, graph.every_pair())
    terminals = np.flatnonzero(model.terminal)
    terminal_q = np.full(len(terminals), -np.inf)
    _best_q_into_terminals(model, graph.arrivals, terminals, terminal_q)
    known = terminal_q[np.isfinite(terminal_q)]
    good = np.zeros_like(active)
    good[terminals] = terminal_q >= ((known.min() + known.max()) / 2 if len(known) else 0)
    if _goals_are_scattered(model, good):
        backward = np.flatnonzero(active & ~model.terminal)[::-1]
        return [terminals, backward[np.argsort(backward // _STRIP, kind="stable")]]
    first = graph.toward(good, safe, avoiding=~active)
    second = graph.toward(model.terminal & ~good, safe, avoiding=~active | first.reaches)
    return [
        terminals,
        first.order[first.target_count :],
        second.order[second.target_count :],
        np.flatnonzero(active & ~first.reaches & ~second.reaches),
    ]


def _goals_are_scattered(model: Model, good: Flags) -> bool:
    """Whether good terminals lie all over a large map. It is then swept strip by strip, each one backward.

    The states at one distance would span the whole map, and the window would not stay in the cache.
    With γ small or near 1 many actions tie, and distance is needed anyway, to break ties toward ending.
    """
    if len(good) < _CACHED or not 0.9 <= model.gamma <= 1 - 1 / LONG:
        return False
    per_strip = np.add.reduceat(good, np.arange(0, len(good), _STRIP), dtype=np.int32)
    local = np.abs(_sampled_jumps(model)) * len(good) < _STRIP
    return bool(np.quantile(per_strip, 0.1) >= 3 and local.mean() > 0.9)


@kernel
def _best_q_into_terminals(model: Model, arrivals: Arrivals, terminals: Ints, terminal_q: Floats) -> None:
    for index, state in enumerate(terminals):
        for arrival in range(arrivals.first[state], arrivals.first[state + 1]):
            q = model.reward[arrivals.pair[arrival]] + terminal_value(model, state)
            terminal_q[index] = max(terminal_q[index], q)
