"""Where a model's moves can lead, whatever they pay."""

from functools import cached_property
from typing import NamedTuple

import numpy as np

from solvers.jit import kernel
from solvers.mdp import NOWHERE, Flags, Ints, Model, pair_states, state_count
from solvers.operators import pair_span, signed


class Arrivals(NamedTuple):
    """A model read backward: `pair[first[s]:first[s + 1]]` can lead to state s."""

    first: Ints
    pair: Ints
    owner: Ints  # the state of each of the model's pairs


class Route(NamedTuple):
    reaches: Flags  # by state: whether it is a target, or has some chance of getting to one
    pair: Ints  # by state: a move that heads for a target; NOWHERE on targets and where there is none
    order: Ints  # the states that reach, nearest first


class Routes:
    """Searches backward through one model. `usable` marks the pairs that a search may take."""

    def __init__(self, model: Model) -> None:
        self.model = model

    @cached_property
    def arrivals(self) -> Arrivals:
        model = self.model
        first = np.zeros(state_count(model) + 2, np.uint32)
        pair = np.empty(len(model.successor), np.uint32)
        _index_arrivals(model, first, pair)
        return Arrivals(first, pair, pair_states(model))

    def every_pair(self) -> Flags:
        return np.ones(len(self.model.action), np.bool_)

    def states_with(self, pairs: Flags) -> Flags:
        return np.logical_or.reduceat(pairs, self.model.first_pair[:-1])

    def first_of(self, pairs: Flags) -> Ints:
        """Each state's first marked pair, or NOWHERE."""
        chosen = np.full(state_count(self.model), NOWHERE)
        _first_marked(self.model, pairs, chosen)
        return chosen

    def toward(self, targets: Flags, usable: Flags) -> Route:
        reaches = targets.copy()
        pair = np.full(len(reaches), NOWHERE)
        order = np.empty(len(reaches), np.uint32)
        count = _search_back(self.model, self.arrivals, usable, reaches, pair, order)
        return Route(reaches, pair, order[:count])

    def staying(self, within: Flags, usable: Flags) -> Flags:
        """The usable pairs with which one can be sure never to leave the states `within`."""
        kept = usable & within[self.arrivals.owner]
        choices = np.add.reduceat(kept, self.model.first_pair[:-1], dtype=np.int32)
        _prune(self.arrivals, kept, choices, np.empty(len(within), np.uint32))
        return kept

    def surely_toward(self, targets: Flags) -> tuple[Route, Flags]:
        """The route of the states that can reach a target with probability 1, and the pairs that are safe."""
        safe = self.every_pair()
        route = self.toward(targets, safe)
        while not route.reaches.all():
            still_safe = self.staying(route.reaches, safe)
            if np.array_equal(still_safe, safe):
                break
            safe = still_safe
            route = self.toward(targets, safe)
        return route, safe


def toward_terminals(model: Model) -> Ints:
    """For each state, a pair that heads for a terminal: surely if it can, or else with some chance.

    A state that cannot reach a terminal, or is one, gets its first pair.
    """
    routes = Routes(model)
    sure, _ = routes.surely_toward(model.terminal)
    pair = np.where(sure.reaches, sure.pair, routes.toward(sure.reaches, routes.every_pair()).pair)
    return np.where(pair == NOWHERE, model.first_pair[:-1], pair)


@kernel
def _index_arrivals(model: Model, first: Ints, arriving: Ints) -> None:
    """A counting sort of the outcomes by successor."""
    for successor in model.successor:
        first[successor + 2] += 1
    for index in range(2, len(first)):
        first[index] += first[index - 1]
    for pair in range(len(model.action)):
        for outcome in range(model.first_outcome[pair], model.first_outcome[pair + 1]):
            slot = model.successor[outcome] + 1
            arriving[first[slot]] = pair
            first[slot] += 1


@kernel
def _first_marked(model: Model, marked: Flags, chosen: Ints) -> None:
    for state in range(len(chosen)):
        for pair in range(model.first_pair[state], model.first_pair[state + 1]):
            if marked[pair]:
                chosen[state] = pair
                break


@kernel
def _search_back(
    model: Model, arrivals: Arrivals, usable: Flags, reaches: Flags, chosen: Ints, order: Ints
) -> int:
    """Breadth-first search from the states already marked in `reaches`. Returns how many it found."""
    found = done = 0
    for state in range(len(reaches)):
        if reaches[state]:
            order[found] = state
            found += 1
    while done < found:
        for index in range(arrivals.first[order[done]], arrivals.first[order[done] + 1]):
            pair = arrivals.pair[index]
            state = signed(arrivals.owner[pair])
            if usable[pair] and not reaches[state]:
                chosen[state] = _likeliest_pair(model, state, usable, reaches)
                reaches[state] = True
                order[found] = state
                found += 1
        done += 1
    return found


@kernel
def _likeliest_pair(model: Model, state: int, usable: Flags, wanted: Flags) -> int:
    likeliest, highest = NOWHERE, 0.0
    first, end = pair_span(model, state)
    for pair in range(first, end):
        if usable[pair]:
            chance = 0.0
            for outcome in range(model.first_outcome[pair], model.first_outcome[pair + 1]):
                chance += model.probability[outcome] * wanted[model.successor[outcome]]
            if chance > highest:
                likeliest, highest = pair, chance
    return likeliest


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
