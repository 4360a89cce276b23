"""Finding a state again, from a lesson's words or after an edit has renumbered the states."""

from game.lessons.table import LessonTable, written
from solvers.errors import InputError
from solvers.mdp import NOWHERE
from solvers.policies import Place, state_at
from solvers.problem import Problem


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


def same_state(state: int, old: Problem, new: Problem) -> int | None:
    """Its number in the edited world, if it is still there."""
    same = (new.layout.keys() == old.layout.keys()[state]).nonzero()[0]
    return int(same[0]) if len(same) else None
