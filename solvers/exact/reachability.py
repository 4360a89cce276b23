"""Reachability in a model's graph: which states can lead to which, whatever the rewards."""

from functools import cached_property
from typing import NamedTuple

import numpy as np

from solvers.exact.cores import in_parts
from solvers.exact.lookahead import actions, outcomes
from solvers.jit import kernel
from solvers.mdp import NOWHERE, Flags, Ints, Model, state_count
from solvers.operators import ONE, TWO, signed, unsigned


class Arrivals(NamedTuple):
    """A model read backward: `pair[first[s]:first[s + 1]]` can lead to state s."""

    first: Ints
    pair: Ints
    owner: Ints  # the state of each of the model's pairs


class Reached(NamedTuple):
    """The states that have some probability of getting to a target, the targets included."""

    model: Model
    usable: Flags
    reaches: Flags
    order: Ints  # nearest first
    target_count: int

    @property
    def pair(self) -> Ints:
        """By state: a move that heads for a target; NOWHERE on targets and where there is none."""
        if len(self.order) == self.target_count:
            return np.full(len(self.reaches), NOWHERE)
        rank = np.full(len(self.reaches), len(self.order), np.uint32)
        rank[self.order] = np.arange(len(self.order))
        heading = (rank >= self.target_count) & self.reaches
        return np.where(heading, likeliest_to_descend(self.model, self.usable, rank), NOWHERE)


class Reachability:
    """Searches backward through one model. `usable` marks the pairs that a search may take."""

    def __init__(self, model: Model) -> None:
        self.model = model

    @cached_property
    def arrivals(self) -> Arrivals:
        model = self.model
        first = np.zeros(state_count(model) + 2, np.uint32)
        pair = np.empty(len(model.successor), np.uint32)
        arrivals = Arrivals(first, pair, np.empty(len(model.action), np.uint32))
        _index_arrivals(model, arrivals)
        return arrivals

    def every_pair(self) -> Flags:
        return np.ones(len(self.model.action), np.bool_)

    def states_with(self, pairs: Flags) -> Flags:
        return np.logical_or.reduceat(pairs, self.model.first_pair[:-1])

    def pairs_in(self, states: Flags) -> Flags:
        return np.repeat(states, np.diff(self.model.first_pair))

    def first_of(self, pairs: Flags) -> Ints:
        """Each state's first marked pair, or NOWHERE."""
        chosen = np.full(state_count(self.model), NOWHERE)
        _first_marked(self.model, pairs, chosen)
        return chosen

    def toward(self, targets: Flags, usable: Flags, avoiding: Flags | None = None) -> Reached:
        seen = targets.copy() if avoiding is None else targets | avoiding
        order, first = np.empty(len(seen), np.uint32), np.flatnonzero(targets)
        order[: len(first)] = first
        count = _search_back(self.arrivals, usable, seen, order, len(first)) if len(first) else 0
        reaches = seen if avoiding is None else seen & ~avoiding | targets
        return Reached(self.model, usable, reaches, order[:count], len(first))

    def staying(self, within: Flags, usable: Flags) -> Flags:
        """The usable pairs with which one can be sure never to leave the states `within`."""
        kept = usable & self.pairs_in(within)
        if not kept.any():
            return kept
        choices = np.add.reduceat(kept, self.model.first_pair[:-1], dtype=np.int32)
        _prune(self.arrivals, kept, choices, np.empty(len(within), np.uint32))
        return kept

    def surely_toward(self, targets: Flags) -> tuple[Reached, Flags]:
        """The states that can reach a target with probability 1, and the pairs that are safe."""
        safe = self.every_pair()
        reached = self.toward(targets, safe)
        while not reached.reaches.all():
            still_safe = self.staying(reached.reaches, safe)
            if np.array_equal(still_safe, safe):
                break
            safe = still_safe
            reached = self.toward(targets, safe)
        return reached, safe


def likeliest_to_descend(model: Model, usable: Flags, rank: Ints) -> Ints:
    """Each state's usable pair with the best probability of leading to a state of lower rank, or NOWHERE."""
    chosen = np.full(len(rank), NOWHERE)
    in_parts(_pick_likeliest, model, usable, rank, chosen)
    return chosen


@kernel
def _index_arrivals(model: Model, arrivals: Arrivals) -> None:
    """A counting sort of the outcomes by successor."""
    first = arrivals.first
    for outcome in range(len(model.successor)):
        first[model.successor[outcome] + TWO] += 1
    for index in range(2, len(first)):
        first[index] += first[index - 1]
    for state in range(len(model.terminal)):
        for pair in actions(model, state):
            arrivals.owner[pair] = state
            for outcome in outcomes(model, pair):
                slot = model.successor[outcome] + ONE
                place = first[slot]
                arrivals.pair[place], first[slot] = pair, place + ONE


@kernel
def _first_marked(model: Model, marked: Flags, chosen: Ints) -> None:
    for state in range(len(chosen)):
        for pair in range(model.first_pair[state], model.first_pair[state + 1]):
            if marked[pair]:
                chosen[state] = pair
                break


@kernel
def _search_back(arrivals: Arrivals, usable: Flags, seen: Flags, order: Ints, found: int) -> int:
    """Breadth-first search from the first `found` states of `order`. Returns how many it ends with."""
    done = 0
    while done < found:
        for index in range(
            unsigned(arrivals.first[order[done]]), unsigned(arrivals.first[order[done] + ONE])
        ):
            pair = arrivals.pair[index]
            state = arrivals.owner[pair]
            if not seen[state] and usable[pair]:
                seen[state], order[found] = True, state
                found += 1
        done += 1
    return found


@kernel
def _pick_likeliest(model: Model, usable: Flags, rank: Ints, chosen: Ints, first: int, end: int) -> None:
    for state in range(unsigned(first), unsigned(end)):
        count, choice, highest = 0, NOWHERE, -1.0
        for pair in actions(model, state):
            count += usable[pair]
            choice = signed(pair) if usable[pair] else choice
        if count > 1:
            for pair in actions(model, state):
                probability = 0.0
                for outcome in outcomes(model, pair):
                    probability += model.probability[outcome] * (rank[model.successor[outcome]] < rank[state])
                better = usable[pair] & (probability > highest)
                choice, highest = signed(pair) if better else choice, probability if better else highest
        chosen[state] = choice


@kernel
def _prune(arrivals: Arrivals, kept: Flags, choices: Ints, stuck: Ints) -> None:
    """Drop each pair that may lead to a state with no pair left, until there is none."""
    found = done = 0
    for state in range(len(choices)):
        if choices[state] == 0:
            stuck[found] = state
            found += 1
    while done < found:
        for index in range(arrivals.first[stuck[done]], arrivals.first[stuck[done] + 1]):
            pair = arrivals.pair[index]
            if kept[pair]:
                kept[pair] = False
                choices[arrivals.owner[pair]] -= 1
                if choices[arrivals.owner[pair]] == 0:
                    stuck[found] = arrivals.owner[pair]
                    found += 1
        done += 1
