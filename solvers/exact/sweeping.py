"""Value iteration in the order that values flow, for large maps.

States are renumbered from the end of the episode outward. A window some moves deep slides over them, and
is swept in place until its near edge has settled, so each state is backed up a few dozen times at most,
however far it is from the end. Whatever comes out is checked afterwards: see `certificate`.
"""

import math
from typing import NamedTuple

import numpy as np

from solvers.exact.choices import Choices, choose, no_choices
from solvers.exact.cores import in_parts
from solvers.exact.lookahead import actions, outcomes
from solvers.exact.ordering import flow_order
from solvers.exact.reachability import Reachability
from solvers.jit import kernel
from solvers.mdp import Flags, Floats, Ints, Model
from solvers.operators import ONE, discount_at, expected_value, signed
from solvers.rounding import LAST_BIT

_BLOCK = 16  # states are swept, or skipped as settled, this many together
_QUICK_SWEEPS = 3  # of a block's best actions alone, between two sweeps of all its actions
_DEPTH = 96  # of the window, in moves
_PATIENCE = 400  # backups a state, after which sweeping is given up


class _Links(NamedTuple):
    """Which states, and which blocks of states, read the values of which."""

    farthest: Ints  # by state: the highest number that it, or any state before it, reads
    first_source: Ints  # by block: `source[first_source[b]:first_source[b + 1]]` are the blocks it reads
    source: Ints
    first_reader: Ints  # by block


class _Progress(NamedTuple):
    values: Floats
    choices: Choices  # the actions that were best at the last full backups
    quick_sweeps: Ints  # by block, like the next two: since its last full one
    swept: Ints  # when it last was
    changed: Ints


class Sweeper:
    """Sweeps the `active` states, starting from `guess`. The others are held at −∞."""

    def __init__(self, graph: Reachability, active: Flags, guess: float) -> None:
        model = graph.model
        order = flow_order(graph, active)
        self.rank = np.empty(len(order), np.uint32)
        self.rank[order] = np.arange(len(order), dtype=np.uint32)
        self._fixed = int(np.count_nonzero(~active))
        self._values = np.full(len(order), guess)
        self._values[: self._fixed] = -np.inf
        self._blocks = -(-len(order) // _BLOCK)
        self._model = model._replace(
            first_pair=np.zeros_like(model.first_pair),
            reward=np.empty_like(model.reward),
            first_outcome=np.zeros_like(model.first_outcome),
            successor=np.empty_like(model.successor),
            probability=np.empty_like(model.probability),
        )
        _lay_out(model, order, self._model)
        in_parts(_renumber, model, order, self.rank, self._model)
        self._links = _Links(
            farthest=np.empty_like(order),
            first_source=np.zeros(self._blocks + 1, np.uint32),
            source=np.empty(len(model.successor) + 1, np.uint32),
            first_reader=np.arange(self._blocks),
        )
        _link(self._model, self._links, np.full(self._blocks, -1))
        self._choices = no_choices(self._model)

    def settle(self, change: float) -> bool:
        """Sweep until no backup changes a value by more than `change`. False if that takes too long."""
        quick_sweeps = np.full(self._blocks, _QUICK_SWEEPS)
        swept, changed = np.zeros((2, self._blocks), np.int64)
        progress = _Progress(self._values, self._choices, quick_sweeps, swept, changed)
        return _slide_window(self._model, self._links, progress, self._fixed, change)

    def values(self) -> Floats:
        return self._values[self.rank]


def initial_guess(model: Model) -> float:
    """What a typical state is worth if no terminal is ever reached: usually too little, which is the aim.

    A value that starts low is corrected by its first backup. One that starts high spreads its error.
    """
    horizon = 1 / (1 - model.gamma) if model.gamma < 1 else 10.0 * len(model.terminal)
    return typical_reward(model) * horizon


def typical_reward(model: Model) -> float:
    """The median of a sample of the rewards."""
    sample = model.reward[:: len(model.reward) // 101 + 1]
    return float(np.sort(sample)[len(sample) // 2])


@kernel
def _lay_out(model: Model, order: Ints, new: Model) -> None:
    """Find where each state's pairs and outcomes begin in the new order."""
    pairs = total = np.uint64(0)
    for number in range(len(order)):
        first, end = model.first_pair[order[number]], model.first_pair[order[number] + ONE]
        pairs += np.uint64(end - first)
        total += np.uint64(model.first_outcome[end] - model.first_outcome[first])
        new.first_pair[number + 1], new.first_outcome[pairs] = pairs, total


@kernel
def _renumber(model: Model, order: Ints, rank: Ints, new: Model, first: int, end: int) -> None:
    """Copy the equations in the new order, with the discount multiplied in and each self-loop solved for."""
    new_pair = np.uint64(new.first_pair[first])
    place = np.uint64(new.first_outcome[new_pair])
    for state in order[first:end]:
        discount = discount_at(model, state)
        for pair in actions(model, state):
            span, moving = outcomes(model, pair), 0.0
            for outcome in span:
                moving += model.probability[outcome] * (model.successor[outcome] != state)
            # V = r + γ·(1 − moving)·V + the rest, solved for V.
            repeats = 1.0 / max(1.0 - discount + discount * moving, 1e-150) if span.stop > span.start else 1.0
            new.reward[new_pair], new.first_outcome[new_pair] = model.reward[pair] * repeats, place
            new_pair += ONE
            for outcome in span:
                successor = model.successor[outcome]
                new.successor[place] = rank[successor]
                new.probability[place] = (
                    discount * repeats * model.probability[outcome] * (successor != state)
                )
                place += ONE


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
def _slide_window(model: Model, links: _Links, progress: _Progress, fixed: int, change: float) -> bool:
    """Sweep the window until all values settle or patience runs out. Returns whether they settled."""
    values, choices, quick_sweeps, swept, changed = progress
    near, now, budget = 0, 0, _PATIENCE * _BLOCK * len(swept)
    while near < len(swept) and budget > 0:
        far = min(near * _BLOCK + _BLOCK, len(values)) - 1
        for _ in range(_DEPTH):
            far = max(far, signed(links.farthest[far]))
        window = range(near, far // _BLOCK + 1)
        near = window.stop
        for block in window:
            budget -= 1
            stale = _stale(links, block, swept, changed)
            if stale or quick_sweeps[block]:  # only a full sweep can show that a block has settled
                first, end = max(block * _BLOCK, fixed), min(block * _BLOCK + _BLOCK, len(values))
                now += 1
                budget -= _BLOCK
                if stale and quick_sweeps[block] < _QUICK_SWEEPS:
                    moved = _sweep_choices(choices.model, values, first, end, change)
                    quick_sweeps[block] += 1
                else:
                    moved = _sweep(model, progress, first, end, change)
                    quick_sweeps[block] = 0
                if moved:
                    changed[block] = now
                    near = min(near, links.first_reader[block])
                elif quick_sweeps[block]:
                    near = min(near, block)
                swept[block] = now
    return near == len(swept)


@kernel
def _stale(links: _Links, block: int, swept: Ints, changed: Ints) -> bool:
    """Whether a block, or one that it reads, has changed since it was last swept."""
    if changed[block] >= swept[block]:
        return True
    index, end = np.uint64(links.first_source[block]), np.uint64(links.first_source[block + 1])
    while index < end and changed[links.source[index]] < swept[block]:
        index += ONE
    return bool(index < end)


@kernel
def _sweep_choices(chosen: Model, values: Floats, first: int, end: int, change: float) -> bool:
    """Back up only the actions that were best last time. Returns whether a value moved."""
    moved, outcome = False, np.uint64(chosen.first_outcome[first])
    for state in range(np.uint64(first), np.uint64(end)):
        last = np.uint64(chosen.first_outcome[state + ONE])
        value = chosen.reward[state] + expected_value(chosen, values, outcome, last)
        moved |= _store(values, state, value, change)
        outcome = last
    return moved


@kernel
def _sweep(model: Model, progress: _Progress, first: int, end: int, change: float) -> bool:
    values, moved = progress.values, False
    pair = np.uint64(model.first_pair[first])
    outcome = np.uint64(model.first_outcome[pair])
    for state in range(np.uint64(first), np.uint64(end)):
        best, choice = -math.inf, pair
        while pair != model.first_pair[state + ONE]:
            last = np.uint64(model.first_outcome[pair + ONE])
            value = model.reward[pair] + expected_value(model, values, outcome, last)
            choice = pair if value > best else choice
            best = value if value > best else best
            pair, outcome = pair + ONE, last
        choose(model, progress.choices, state, int(choice))
        moved |= _store(values, state, best, change)
    return moved


@kernel
def _store(values: Floats, state: int, value: float, change: float) -> bool:
    moved = abs(value - values[state]) > change + 2 * LAST_BIT * abs(value)
    values[state] = value
    return bool(moved)
