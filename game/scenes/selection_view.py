"""The keys with which a lesson names the selected state."""

from dataclasses import dataclass, replace
from typing import Self

from game.scenes.places import states_on_same_cell
from game.services.view_state import StatePlace, ViewState
from solvers.policies import place_of, state_at
from solvers.problem import Problem


@dataclass(frozen=True, kw_only=True)
class SelectionView(ViewState):
    selected: StatePlace | None = None
    selected_layer: int | None = None  # which of the states on that cell, if not the usual one

    def selecting(self, problem: Problem, state: int | None) -> Self:
        if state is None:
            return self
        place = place_of(problem, state)
        usual = state == state_at(problem, place)
        layer = None if usual else states_on_same_cell(problem, state).index(state)
        return replace(self, selected=place, selected_layer=layer)

    def selected_state(self, problem: Problem) -> int | None:
        state = None if self.selected is None else state_at(problem, self.selected)
        if state is None or self.selected_layer is None:
            return state
        states = states_on_same_cell(problem, state)
        return states[self.selected_layer % len(states)]
