"""Solves a chain's equations by eliminating its states one by one.

Eliminating state k reroutes every i → k → j as i → j. This is Gaussian elimination in the form of
Grassmann, Taksar and Heyman: the pivot 1 − P(k | k) is found by adding up the ways to leave k, never by
subtracting. So a policy that takes 10³⁰ steps to finish still gets its value to full precision, and a
pivot is 0 exactly when k is the last state of a loop that nothing leaves.
"""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from solvers.exact.chain import Chain
from solvers.jit import kernel
from solvers.mdp import NOWHERE, Floats, Ints
from solvers.operators import signed

HEAD_START = 2e6  # moves rerouted in the first turn: a small chain never needs a second
_TURN = 25.0  # moves rerouted in each later turn, for each move of the chain
_RAREST = 1e-150  # a possible move never rounds to impossible
_LARGEST = 1e290  # nor a finite total to infinity
BALANCED = 1e-12  # a loop's gains and losses cancel if they agree this closely
_LEVELS = 4096


class _Lists(NamedTuple):
    """Growing lists in one pool. Of n states, list k holds k's successors and list n + k its predecessors."""

    start: Ints
    length: Ints
    room: Ints  # its last entry is how much of the pool is taken
    state: Ints
    probability: Floats


class _Queue(NamedTuple):
    """The states that are left, in rings by how many moves eliminating them would add."""

    after: Ints  # n states, then the head of each level's ring
    before: Ints
    inflow: Ints  # by state: how many predecessors are left


class Factors(NamedTuple):
    """Each state's moves, out and in, as they were when it was eliminated."""

    lists: _Lists
    order: Ints
    pivot: Floats  # negative while the state is still in

    def totals(self, reward: Floats) -> Floats:
        """The expected sum of rewards from each state: ±∞ or NaN where a loop never ends."""
        totals = reward.copy()
        _substitute(self, totals, np.abs(reward), len(reward), 0)
        return totals

    def visits(self, arrivals: Floats) -> Floats:
        """The expected number of visits to each state, given the probability of starting in each."""
        visits = arrivals.copy()
        _substitute(self, visits, arrivals.copy(), 0, len(arrivals))
        return visits


def eliminate(chain: Chain) -> Iterator[Factors | None]:
    """Eliminate every state, cheapest first. Yields None after each turn that does not finish."""
    count = len(chain.reward)
    inflow = np.bincount(chain.column, minlength=count)
    lists = _pool(np.concatenate([np.diff(chain.first), inflow]), spare=4 * len(chain.column))
    ring = np.arange(count + _LEVELS)
    queue = _Queue(ring, ring.copy(), inflow)
    slot = np.full(count, NOWHERE)
    _load(chain, lists, queue)
    order, pivot, leak = np.empty(count, np.int64), np.full(count, -1.0), chain.leak.copy()
    done, budget = 0, HEAD_START + 4.0 * len(chain.column)
    while True:
        factors = Factors(lists, order, pivot)
        done, budget, needed = _eliminate_states(factors, queue, leak, slot, done, budget)
        if done == count:
            yield factors
        elif budget < 0:
            yield None
            budget = _TURN * len(chain.column)
        else:
            old, lists = lists, _pool(lists.length, spare=needed + 2 * int(lists.length.sum()))
            _copy_lists(old, lists)


def _pool(sizes: Ints, spare: int) -> _Lists:
    ends = np.cumsum(sizes, dtype=np.int64)
    size = ends[-1] + spare
    room = np.append(sizes, ends[-1]).astype(np.int64)
    return _Lists(ends - sizes, np.zeros_like(ends), room, np.empty(size, np.uint32), np.empty(size))


@kernel
def _span(lists: _Lists, which: int) -> range:
    return range(np.uint64(lists.start[which]), np.uint64(lists.start[which] + lists.length[which]))


@kernel
def _append(lists: _Lists, which: int, state: int, probability: float) -> None:
    if lists.length[which] == lists.room[which]:
        moved = lists.room[-1]
        for index in range(lists.length[which]):
            lists.state[moved + index] = lists.state[lists.start[which] + index]
            lists.probability[moved + index] = lists.probability[lists.start[which] + index]
        lists.start[which], lists.room[which] = moved, 2 * lists.length[which] + 2
        lists.room[-1] += lists.room[which]
    end = lists.start[which] + lists.length[which]
    lists.state[end], lists.probability[end] = state, probability
    lists.length[which] += 1


@kernel
def _copy_lists(old: _Lists, new: _Lists) -> None:
    for which in range(len(old.start)):
        for index in _span(old, which):
            _append(new, which, old.state[index], old.probability[index])


@kernel
def _unlink(queue: _Queue, state: int) -> None:
    queue.after[queue.before[state]] = queue.after[state]
    queue.before[queue.after[state]] = queue.before[state]


@kernel
def _requeue(queue: _Queue, lists: _Lists, state: int) -> None:
    _unlink(queue, state)
    added = max(queue.inflow[state] - 1, 0) * max(lists.length[state] - 1, 0)
    level = min(int(2 * math.sqrt(added)), _LEVELS - 1)
    head = len(queue.inflow) + level
    queue.before[state], queue.after[state] = queue.before[head], head
    queue.after[queue.before[head]] = state
    queue.before[head] = state


@kernel
def _load(chain: Chain, lists: _Lists, queue: _Queue) -> None:
    """Copy the chain without its self-loops."""
    count = len(chain.reward)
    for state in range(count):
        for entry in range(chain.first[state], chain.first[state + 1]):
            successor = chain.column[entry]
            if successor != state:
                _append(lists, state, successor, chain.probability[entry])
                _append(lists, count + successor, state, 0.0)
    for state in range(count):
        queue.inflow[state] = lists.length[count + state]
        _requeue(queue, lists, state)


@kernel
def _eliminate_states(
    factors: Factors, queue: _Queue, leak: Floats, slot: Ints, done: int, budget: float
) -> tuple[int, float, int]:
    """Go on until finished, over budget or out of room. Returns done, budget and the room needed."""
    lists, count = factors.lists, len(slot)
    while done < count and budget >= 0:
        head = count
        while queue.after[head] == head:
            head += 1
        state = queue.after[head]
        _drop_eliminated(factors, count + state)
        needed = _room_needed(lists, state, count)
        if lists.room[-1] + needed > len(lists.state):
            return done, budget, needed
        _unlink(queue, state)
        pivot = leak[state]
        for index in _span(lists, state):
            pivot += lists.probability[index]
        factors.order[done], factors.pivot[state] = state, pivot
        for index in _span(lists, count + state):
            source = signed(lists.state[index])
            probability = lists.probability[index] = _reroute(lists, queue, slot, source, state, pivot)
            if pivot == 0.0:
                leak[source] += probability
            elif leak[state] > 0.0:
                leak[source] += max(probability * (leak[state] / pivot), _RAREST)
            budget -= lists.length[source]
            _requeue(queue, lists, source)
        for index in _span(lists, state):
            successor = signed(lists.state[index])
            queue.inflow[successor] -= 1
            if lists.length[count + successor] > 2 * queue.inflow[successor]:
                _drop_eliminated(factors, count + successor)
            _requeue(queue, lists, successor)
        done += 1
    return done, budget, 0


@kernel
def _drop_eliminated(factors: Factors, which: int) -> None:
    lists, kept = factors.lists, 0
    for index in _span(lists, which):
        lists.state[lists.start[which] + kept] = lists.state[index]
        kept += factors.pivot[lists.state[index]] < 0.0
    lists.length[which] = kept


@kernel
def _room_needed(lists: _Lists, state: int, count: int) -> int:
    """The most of the pool that the lists of a state's neighbours can take as they double."""
    needed = 0
    for index in _span(lists, count + state):
        needed += 4 * (lists.length[lists.state[index]] + lists.length[state] + 1)
    for index in _span(lists, state):
        needed += 4 * (lists.length[count + lists.state[index]] + lists.length[count + state] + 1)
    return needed


@kernel
def _reroute(lists: _Lists, queue: _Queue, slot: Ints, source: int, state: int, pivot: float) -> float:
    """Replace the move source → state by the moves onward from there. Returns that move's probability."""
    start = lists.start[source]
    for index in range(lists.length[source]):
        slot[lists.state[start + index]] = index
    lists.length[source] -= 1
    gap, last = start + slot[state], start + lists.length[source]
    probability = float(lists.probability[gap])
    lists.state[gap], lists.probability[gap] = lists.state[last], lists.probability[last]
    slot[lists.state[gap]] = gap - start
    share = probability / pivot
    for index in _span(lists, state):
        successor, onward = lists.state[index], max(share * lists.probability[index], _RAREST)
        known = lists.start[source] + slot[successor]
        # `slot` is never cleared, so it counts only if it points back at the successor.
        if 0 <= slot[successor] < lists.length[source] and lists.state[known] == successor:
            lists.probability[known] += onward
        elif successor != source:
            _append(lists, source, successor, onward)
            _append(lists, len(slot) + successor, source, 0.0)
            queue.inflow[successor] += 1
    return probability


@kernel
def _substitute(factors: Factors, totals: Floats, sizes: Floats, forward: int, backward: int) -> None:
    """Hand each state's total on to the states that outlasted it, then collect from them in reverse."""
    lists = factors.lists
    for state in factors.order:
        total = _until_leaving(totals[state], sizes[state], factors.pivot[state])
        size = _until_leaving(sizes[state], sizes[state], factors.pivot[state])
        for index in _span(lists, forward + state):
            totals[lists.state[index]] += lists.probability[index] * total
            sizes[lists.state[index]] += lists.probability[index] * size
    for position in range(len(totals) - 1, -1, -1):
        state = factors.order[position]
        total = totals[state]
        for index in _span(lists, backward + state):
            total += lists.probability[index] * totals[lists.state[index]]
        totals[state] = _until_leaving(total, sizes[state], factors.pivot[state])


@kernel
def _until_leaving(lap: float, size: float, leaving: float) -> float:
    """The sum over all laps, from one lap's total, the size of its terms and the probability of leaving."""
    if not math.isfinite(lap):
        return lap
    if leaving > 0.0:
        return min(max(lap / leaving, -_LARGEST), _LARGEST)
    if abs(lap) > BALANCED * size:
        return lap * math.inf
    return 0.0 if size == 0.0 else math.nan
