"""Finding a state again, from a lesson's words or after an edit has renumbered the states."""

from typing import Any

from game.services.view_state import LessonTable, written
from solvers.errors import InputError
from solvers.mdp import NOWHERE
from solvers.policies import Place, place_of, state_at
from solvers.problem import Problem
from solvers.worlds.layout import BoardLayout


def read_place(table: LessonTable, key: str, problem: Problem) -> Place | None:
    """A place at which this world has a state, or None if the key is missing."""
    place = table.place(key)
    if place is not None and state_at(problem, place) == NOWHERE:
        raise InputError(f"This world has no state at {written(place)!r}.")
    return place


def need_place(table: LessonTable, key: str, problem: Problem) -> Place:
    if (place := read_place(table, key, problem)) is None:
        raise InputError(f"{key} is missing: give [row, column], or the name of a graph's state.")
    return place


def read_state(table: LessonTable, key: str, problem: Problem) -> int | None:
    place = read_place(table, key, problem)
    return None if place is None else state_at(problem, place)


def states_on_same_cell(problem: Problem, state: int) -> list[int]:
    """One for each velocity, set of pickups or placing of ghosts. A graph's state is alone."""
    if not isinstance(layout := problem.layout, BoardLayout):
        return [state]
    row, column = layout.cell[state]
    return list(map(int, ((layout.cell[:, 0] == row) & (layout.cell[:, 1] == column)).nonzero()[0]))


def selection_keys(problem: Problem, state: int | None) -> dict[str, Any]:
    """A selected state, as a lesson's view writes it."""
    if state is None:
        return {}
    keys: dict[str, Any] = {"selected": written(place := place_of(problem, state))}
    if state != state_at(problem, place):
        keys["selected_layer"] = states_on_same_cell(problem, state).index(state)
    return keys


def read_selection(table: LessonTable, problem: Problem) -> int | None:
    state, layer = read_state(table, "selected", problem), table.optional("selected_layer", int)
    if state is None or layer is None:
        return state
    states = states_on_same_cell(problem, state)
    return states[layer % len(states)]


def same_state(state: int, old: Problem, new: Problem) -> int | None:
    """Its number in the edited world, if it is still there."""
    same = (new.layout.keys() == old.layout.keys()[state]).nonzero()[0]
    return int(same[0]) if len(same) else None
