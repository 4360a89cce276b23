"""Presents a chase: a grid whose ghosts move, and whose pellets must all be eaten."""

from typing import cast

from game.views.frame import States
from game.views.presenters.chase_painter import ChasePainter
from game.views.presenters.grid import GridPresenter
from solvers.problem import Problem
from solvers.worlds.pacman.chase_layout import ChaseLayout


class ChasePresenter(GridPresenter):
    painter = ChasePainter
    crowd_note = "Each has its own ghosts; these are the first one's"
    hidden_outcomes = "ghost moves"
    values_spoil_play = False  # they change as the ghosts move, which is the point of watching

    @property
    def suits_q_table(self) -> bool:
        return False

    def row_name(self, problem: Problem, state: int) -> str:
        return "{},{} #{}".format(*problem.layout.coordinates(state), state)

    def layer_note(self, problem: Problem, state: int | None) -> str:
        return "These values hold for the ghosts and food as shown."

    def crowd_layer(self, states: States) -> int:
        return int(states[0])

    def rule_notes(self, problem: Problem) -> tuple[str, ...]:
        return problem.layout.notes

    def progress(self, problem: Problem, state: int) -> str:
        return f"Pellets left: {len(cast(ChaseLayout, problem.layout).pellet_cells(state))}"

    def ending(self, problem: Problem, state: int) -> str:
        layout = cast(ChaseLayout, problem.layout)
        if layout.caught(state):
            return "Caught!"
        return super().ending(problem, state) if layout.pellet_cells(state) else "Every pellet eaten!"
