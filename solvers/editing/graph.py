"""Editing a graph world. An outcome is named by its index in `world.transitions`."""

from collections.abc import Collection
from dataclasses import replace
from itertools import count
from typing import Any

from solvers.errors import InputError
from solvers.text.lines import tidy
from solvers.worlds.graph import SUM_TOLERANCE, GraphWorld, Transition


def blank_graph() -> GraphWorld:
    return GraphWorld(states=("s0",), transitions=(), positions={"s0": (0.15, 0.3)})


def fresh_name(prefix: str, taken: Collection[str]) -> str:
    used = set(taken)
    return next(name for number in count() if (name := f"{prefix}{number}") not in used)


def actions_of(world: GraphWorld, state: str) -> dict[str, list[int]]:
    """The outcomes of each of a state's actions."""
    actions: dict[str, list[int]] = {}
    for index, each in enumerate(world.transitions):
        if each.state == state:
            actions.setdefault(each.action, []).append(index)
    return actions


def add_state(world: GraphWorld, name: str) -> GraphWorld:
    return replace(world, states=(*world.states, _checked(name, world.states, "state")))


def rename_state(world: GraphWorld, old: str, new: str) -> GraphWorld:
    new = _checked(new, set(world.states) - {old}, "state")

    def renamed(name: str) -> str:
        return new if name == old else name

    return replace(
        world,
        states=tuple(map(renamed, world.states)),
        transitions=tuple(
            t._replace(state=renamed(t.state), next=renamed(t.next)) for t in world.transitions
        ),
        start=world.start and renamed(world.start),
        more_starts=tuple(map(renamed, world.more_starts)),
        positions={renamed(name): place for name, place in world.positions.items()},
    )


def remove_state(world: GraphWorld, state: str) -> GraphWorld:
    """Its actions go too, and so do the outcomes that led to it."""
    if world.states == (state,):
        raise InputError("A graph keeps at least one state.")
    starts = [name for name in (world.start or world.states[0], *world.more_starts) if name != state]
    return replace(
        world,
        states=tuple(name for name in world.states if name != state),
        transitions=tuple(each for each in world.transitions if state not in (each.state, each.next)),
        start=starts[0] if starts else None,
        more_starts=tuple(starts[1:]),
        positions={name: place for name, place in world.positions.items() if name != state},
    )


def start_from(world: GraphWorld, state: str) -> GraphWorld:
    return replace(world, start=state, more_starts=())


def add_action(world: GraphWorld, state: str, to: str) -> GraphWorld:
    """A new action that leads to one state for certain."""
    action = fresh_name("a", actions_of(world, state))
    return replace(world, transitions=(*world.transitions, Transition(state, action, to, 1.0, 0.0)))


def rename_action(world: GraphWorld, state: str, old: str, new: str) -> GraphWorld:
    new = _checked(new, actions_of(world, state).keys() - {old}, f"action of {state}")
    transitions = (
        each._replace(action=new) if each[:2] == (state, old) else each for each in world.transitions
    )
    return replace(world, transitions=tuple(transitions))


def remove_action(world: GraphWorld, state: str, action: str) -> GraphWorld:
    return replace(
        world, transitions=tuple(each for each in world.transitions if each[:2] != (state, action))
    )


def add_outcome(world: GraphWorld, state: str, action: str, to: str) -> GraphWorld:
    """It gets the probability that is missing or, if none is, an even share taken from the others."""
    probabilities = [each.probability for each in world.transitions if each[:2] == (state, action)]
    missing = round(1 - sum(probabilities), 12)
    probability = missing if missing > SUM_TOLERANCE else 1 / len(probabilities)
    world = replace(world, transitions=(*world.transitions, Transition(state, action, to, probability, 0.0)))
    return world if missing > SUM_TOLERANCE else balance(world, [(state, action)])


def change_outcome(world: GraphWorld, index: int, **changes: Any) -> GraphWorld:
    transitions = list(world.transitions)
    transitions[index] = transitions[index]._replace(**changes)
    if transitions[index].next not in world.states:
        raise InputError(f"There is no state called {transitions[index].next!r}.")
    return replace(world, transitions=tuple(transitions))


def remove_outcome(world: GraphWorld, index: int) -> GraphWorld:
    return replace(world, transitions=world.transitions[:index] + world.transitions[index + 1 :])


def balance(world: GraphWorld, pairs: Collection[tuple[str, str]]) -> GraphWorld:
    """Scale the probabilities of each (state, action) to add up to 1. If all are 0, they become equal."""
    groups: dict[tuple[str, str], list[float]] = {pair: [] for pair in pairs}
    for each in world.transitions:
        groups.get(each[:2], []).append(max(each.probability, 0))
    totals = {pair: sum(probabilities) for pair, probabilities in groups.items()}

    def scaled(each: Transition) -> Transition:
        if (total := totals.get(each[:2])) is None:
            return each
        probability = max(each.probability, 0) / total if total > 0 else 1 / len(groups[each[:2]])
        return each._replace(probability=round(probability, 12))

    return replace(world, transitions=tuple(map(scaled, world.transitions)))


def _checked(name: str, taken: Collection[str], what: str) -> str:
    name = tidy(name)
    if not name:
        raise InputError("A name cannot be empty.")
    if name in taken:
        raise InputError(f"Another {what} is called {name}.")
    return name
