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
from solvers.operators import discount_at, signed, terminal_value

_BLOCK = 16  # states are swept, or skipped as settled, this many together
# The window's depth in moves, and the backups a state that it may spend. Slow diffusion needs a deep one.
_WINDOWS = ((32, 100), (128, 200), (1024, 300))
_LAST_BITS = 2.0**-51


class _Equations(NamedTuple):
    """The model renumbered, with the discount multiplied in and each self-loop solved for."""

    first_pair: Ints
    reward: Floats
    first_outcome: Ints
    successor: Ints
    weight: Floats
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
        self._equations = _Equations(
            first_pair=np.zeros_like(model.first_pair),
            reward=np.empty_like(model.reward),
            first_outcome=np.empty_like(model.first_outcome),
            successor=np.empty_like(model.successor),
            weight=np.empty_like(model.probability),
            farthest=np.empty_like(order),
            first_source=np.zeros(self._blocks + 1, np.uint32),
            source=np.empty(len(model.successor) + 1, np.uint32),
            first_reader=np.arange(self._blocks),
        )
        _renumber(model, order, self.rank, self._equations, np.full(self._blocks, -1))

    def settle(self, change: float) -> bool:
        """Sweep until no backup changes a value by more than `change`. False if that takes too long."""
        swept, changed = np.zeros(self._blocks, np.int64), np.zeros(self._blocks, np.int64)
        clock = 0
        for depth, patience in _WINDOWS:
            budget = patience * len(self._values)
            clock, settled = _slide(
                self._equations, self._values, swept, changed, clock, self._fixed, change, depth, budget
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
def _renumber(model: Model, order: Ints, rank: Ints, new: _Equations, last_reader: Ints) -> None:
    pairs = outcomes = sources = np.uint32(0)
    farthest = new.first_outcome[0] = np.uint32(0)
    one = np.uint32(1)
    for number, state in enumerate(order):
        discount, block = discount_at(model, state), number // _BLOCK
        for pair in range(model.first_pair[state], model.first_pair[state + 1]):
            span = range(model.first_outcome[pair], model.first_outcome[pair + 1])
            moving = 0.0
            for outcome in span:
                moving += model.probability[outcome] * (model.successor[outcome] != state)
            # V = r + γ·(1 − moving)·V + the rest, solved for V.
            repeats = 1.0 / max(1.0 - discount + discount * moving, 1e-150) if len(span) else 1.0
            for outcome in span:
                successor = new.successor[outcomes] = rank[model.successor[outcome]]
                new.weight[outcomes] = discount * repeats * model.probability[outcome] * (successor != number)
                outcomes += one
                farthest = max(farthest, successor)
                source = new.source[sources] = successor // np.uint32(_BLOCK)
                sources += np.uint32(last_reader[source] != block)
                last_reader[source] = block
            new.reward[pairs] = model.reward[pair] * repeats
            pairs += one
            new.first_outcome[pairs] = outcomes
        new.first_pair[number + 1], new.farthest[number] = pairs, farthest
        new.first_source[block + 1] = sources
    for block in range(len(new.first_reader)):
        for index in range(new.first_source[block], new.first_source[block + 1]):
            new.first_reader[new.source[index]] = min(new.first_reader[new.source[index]], block)


@kernel
def _slide(
    equations: _Equations,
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
            far = max(far, signed(equations.farthest[far]))
        window = range(near, far // _BLOCK + 1)
        near = window.stop
        for block in window:
            budget -= 1
            if _stale(equations, block, swept, changed):
                first, end = max(block * _BLOCK, fixed), min(block * _BLOCK + _BLOCK, len(values))
                now += 1
                budget -= _BLOCK
                if _sweep(equations, values, first, end, change):
                    changed[block] = now
                    near = min(near, equations.first_reader[block])
                swept[block] = now
    return now, near == len(swept)


@kernel
def _stale(equations: _Equations, block: int, swept: Ints, changed: Ints) -> bool:
    newest = changed[block]
    for index in range(equations.first_source[block], equations.first_source[block + 1]):
        newest = max(newest, changed[equations.source[index]])
    return bool(newest >= swept[block])


@kernel
def _sweep(equations: _Equations, values: Floats, first: int, end: int, change: float) -> bool:
    moved = False
    for state in range(np.uint64(first), np.uint64(end)):
        best = -math.inf
        for pair in range(equations.first_pair[state], equations.first_pair[state + np.uint64(1)]):
            value = equations.reward[pair]
            for outcome in range(equations.first_outcome[pair], equations.first_outcome[pair + 1]):
                value += equations.weight[outcome] * values[equations.successor[outcome]]
            best = value if value > best else best
        moved |= abs(best - values[state]) > change + _LAST_BITS * abs(best)
        values[state] = best
    return moved
