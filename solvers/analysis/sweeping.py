"""Value iteration in the order that values flow, for large maps.

States are renumbered outward from the best terminals. A window some moves deep slides over them and is
swept in place until its near edge has settled, so each state is backed up a few dozen times at most,
however far it is from the end. Whatever comes out is checked afterwards: see `certificate`.
"""

import math
from typing import NamedTuple

import numpy as np

from solvers.analysis.routes import Arrivals, Routes
from solvers.jit import kernel
from solvers.mdp import Flags, Floats, Ints, Model
from solvers.operators import ONE, discount_at, expected_value, signed, terminal_value
from solvers.rounding import LAST_BIT

_BLOCK = 16  # states are swept, or skipped as settled, this many together
# The window's depth in moves, and the backups a state that it may spend. Slow diffusion needs a deep one.
_WINDOWS = ((32, 100), (128, 200), (1024, 300))


class _Links(NamedTuple):
    """Which states, and which blocks of states, read the values of which."""

    farthest: Ints  # by state: the highest number that it, or any state before it, reads
    first_source: Ints  # by block: `source[first_source[b]:first_source[b + 1]]` are the blocks it reads
    source: Ints
    first_reader: Ints  # by block


class Sweeper:
    """Sweeps the `playing` states. The others are held at −∞."""

    def __init__(self, routes: Routes, playing: Flags) -> None:
        model = routes.model
        order = _flow_order(routes, playing)
        self.rank = np.empty(len(order), np.uint32)
        self.rank[order] = np.arange(len(order), dtype=np.uint32)
        self._fixed = int(np.count_nonzero(~playing))
        self._values = np.full(len(order), _wandering_value(model))
        self._values[: self._fixed] = -np.inf
        self._blocks = -(-len(order) // _BLOCK)
        self._model = model._replace(
            first_pair=np.zeros_like(model.first_pair),
            reward=np.empty_like(model.reward),
            first_outcome=np.zeros_like(model.first_outcome),
            successor=np.empty_like(model.successor),
            probability=np.empty_like(model.probability),
        )
        _renumber(model, order, self.rank, self._model)
        self._links = _Links(
            farthest=np.empty_like(order),
            first_source=np.zeros(self._blocks + 1, np.uint32),
            source=np.empty(len(model.successor) + 1, np.uint32),
            first_reader=np.arange(self._blocks),
        )
        _link(self._model, self._links, np.full(self._blocks, -1))

    def settle(self, change: float) -> bool:
        """Sweep until no backup changes a value by more than `change`. False if that takes too long."""
        swept, changed = np.zeros(self._blocks, np.int64), np.zeros(self._blocks, np.int64)
        clock = 0
        for depth, patience in _WINDOWS:
            budget = patience * len(self._values)
            clock, settled = _slide(
                self._model,
                self._links,
                self._values,
                swept,
                changed,
                clock,
                self._fixed,
                change,
                depth,
                budget,
            )
            if settled:
                return True
        return False

    def values(self) -> Floats:
        return self._values[self.rank]


def _wandering_value(model: Model) -> float:
    """What a typical state is worth if no terminal is ever reached: usually too little, which is the aim.

    A value that starts low is corrected by the first good news. One that starts high lures its neighbours.
    """
    sample = model.reward[:: len(model.reward) // 101 + 1]
    horizon = 1 / (1 - model.gamma) if model.gamma < 1 else 10.0 * len(model.terminal)
    return float(np.sort(sample)[len(sample) // 2]) * horizon


def _flow_order(routes: Routes, playing: Flags) -> Ints:
    """The idle states, the terminals, then the rest by distance: from a good terminal, or else from any."""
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
    parts = (
        np.flatnonzero(~playing),
        terminals,
        first.order[first.target_count :],
        second.order[second.target_count :],
        np.flatnonzero(playing & ~first.reaches & ~second.reaches),
    )
    return np.concatenate(parts, dtype=np.uint32, casting="unsafe")


@kernel
def _rate_terminals(model: Model, arrivals: Arrivals, terminals: Ints, appeal: Floats) -> None:
    for index, state in enumerate(terminals):
        for arrival in range(arrivals.first[state], arrivals.first[state + 1]):
            worth = model.reward[arrivals.pair[arrival]] + terminal_value(model, state)
            appeal[index] = max(appeal[index], worth)


@kernel
def _renumber(model: Model, order: Ints, rank: Ints, new: Model) -> None:
    """Copy the equations in the new order, with the discount multiplied in and each self-loop solved for."""
    pairs = outcomes = np.uint64(0)
    for number, state in enumerate(order):
        discount = discount_at(model, state)
        for pair in range(model.first_pair[state], model.first_pair[state + 1]):
            span = range(model.first_outcome[pair], model.first_outcome[pair + 1])
            moving = 0.0
            for outcome in span:
                moving += model.probability[outcome] * (model.successor[outcome] != state)
            # V = r + γ·(1 − moving)·V + the rest, solved for V.
            repeats = 1.0 / max(1.0 - discount + discount * moving, 1e-150) if len(span) else 1.0
            for outcome in span:
                moves = model.successor[outcome] != state
                new.successor[outcomes] = rank[model.successor[outcome]]
                new.probability[outcomes] = discount * repeats * model.probability[outcome] * moves
                outcomes += ONE
            new.reward[pairs] = model.reward[pair] * repeats
            pairs += ONE
            new.first_outcome[pairs] = outcomes
        new.first_pair[number + 1] = pairs


@kernel
def _link(model: Model, links: _Links, last_reader: Ints) -> None:
    sources = farthest = np.uint64(0)
    for state in range(len(links.farthest)):
        block, first, end = state // _BLOCK, model.first_pair[state], model.first_pair[state + 1]
        for successor in model.successor[model.first_outcome[first] : model.first_outcome[end]]:
            farthest = max(farthest, np.uint64(successor))
            source = links.source[sources] = successor // np.uint32(_BLOCK)
            sources += np.uint64(last_reader[source] != block)
            last_reader[source] = block
        links.farthest[state], links.first_source[block + 1] = farthest, sources
    for block in range(len(links.first_reader)):
        for source in links.source[links.first_source[block] : links.first_source[block + 1]]:
            links.first_reader[source] = min(links.first_reader[source], block)


@kernel
def _slide(
    model: Model,
    links: _Links,
    values: Floats,
    swept: Ints,
    changed: Ints,
    now: int,
    fixed: int,
    change: float,
    depth: int,
    budget: int,
) -> tuple[int, bool]:
    """`swept` and `changed` hold when each block last was. Returns the time, and whether all settled."""
    near = 0
    while near < len(swept) and budget > 0:
        far = min(near * _BLOCK + _BLOCK, len(values)) - 1
        for _ in range(depth):
            far = max(far, signed(links.farthest[far]))
        window = range(near, far // _BLOCK + 1)
        near = window.stop
        for block in window:
            budget -= 1
            if _stale(links, block, swept, changed):
                first, end = max(block * _BLOCK, fixed), min(block * _BLOCK + _BLOCK, len(values))
                now += 1
                budget -= _BLOCK
                if _sweep(model, values, first, end, change):
                    changed[block] = now
                    near = min(near, links.first_reader[block])
                swept[block] = now
    return now, near == len(swept)


@kernel
def _stale(links: _Links, block: int, swept: Ints, changed: Ints) -> bool:
    newest = changed[block]
    for index in range(links.first_source[block], links.first_source[block + 1]):
        newest = max(newest, changed[links.source[index]])
    return bool(newest >= swept[block])


@kernel
def _sweep(model: Model, values: Floats, first: int, end: int, change: float) -> bool:
    moved = False
    pair = np.uint64(model.first_pair[first])
    outcome = np.uint64(model.first_outcome[pair])
    for state in range(np.uint64(first), np.uint64(end)):
        best = -math.inf
        while pair != model.first_pair[state + ONE]:
            last = np.uint64(model.first_outcome[pair + ONE])
            value = model.reward[pair] + expected_value(model, values, outcome, last)
            best = value if value > best else best
            pair, outcome = pair + ONE, last
        moved |= abs(best - values[state]) > change + 2 * LAST_BIT * abs(best)
        values[state] = best
    return moved
