"""Finds the states that share a cell, and a state's new number after an edit."""

from solvers.problem import Problem
from solvers.worlds.layout import BoardLayout


def states_on_same_cell(problem: Problem, state: int) -> list[int]:
    """One for each velocity, set of pickups or placing of ghosts. A graph's state is alone."""
    if not isinstance(layout := problem.layout, BoardLayout):
        return [state]
    row, column = layout.cell[state]
    return list(map(int, ((layout.cell[:, 0] == row) & (layout.cell[:, 1] == column)).nonzero()[0]))


def same_state(state: int, old: Problem, new: Problem) -> int | None:
    """Its number in the edited world, if it is still there."""
    same = (new.layout.keys() == old.layout.keys()[state]).nonzero()[0]
    return int(same[0]) if len(same) else None
