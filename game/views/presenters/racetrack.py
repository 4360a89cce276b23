"""Presents a racetrack."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, cast

import numpy as np

from game.views.drawing.incidents import Fate, Incident
from game.views.presenters.board import BoardPresenter
from game.views.presenters.racetrack_painter import TrackPainter
from solvers.problem import Problem
from solvers.worlds.racetrack import ACCELERATIONS, ACTIONS, COAST, WALL, TrackWorld

if TYPE_CHECKING:  # it imports kernels, which the gallery does without
    from solvers.worlds.racetrack.model import TrackLayout

_USUAL_SPEED = 4  # cells a move


class TrackPresenter(BoardPresenter[TrackWorld]):
    painter = TrackPainter
    kind_name = "Racetrack"
    action_names = ACTIONS
    slip_word = "skid"
    scene = "race"
    main_rules = ("gamma", "noise")
    learning_layer = "values"
    shows_best_layer = True
    idle_action = COAST

    @property
    def moves_across(self) -> int:
        return max(self.world.shape) // _USUAL_SPEED

    @property
    def summary(self) -> str:
        return f"{self.world.size} · −1 a move"

    def place_name(self, problem: Problem, state: int) -> str:
        if state == problem.model.restart:
            return "crash"
        speeds = zip(_velocity(problem, state), ("↑↓", "←→"), strict=True)
        velocity = "".join(f"{arrows[speed > 0]}{abs(speed)}" for speed, arrows in speeds if speed)
        return super().place_name(problem, state) + velocity

    def row_name(self, problem: Problem, state: int) -> str:
        down, right = _velocity(problem, state)
        return f"{super().row_name(problem, state)} {'↑↓'[down > 0]}{abs(down)}{'→←'[right < 0]}{abs(right)}"

    def layer_caption(self, *, selected: bool) -> str:
        return "Each cell is at " + ("the selected car's velocity" if selected else "its best velocity")

    def layer_note(self, problem: Problem, state: int | None) -> str:
        if state is None:
            return "Each cell shows its best velocity."
        velocity = cast("TrackLayout", problem.layout).describe_velocity(state)
        return f"Every velocity has its own values. These are for: {velocity}."

    def substitute_keys(self, actions: Sequence[int]) -> dict[str, int]:
        """A forbidden acceleration does what it can, so that at top speed Up holds the speed."""
        substitutes = {}
        for action, key in self.steering_keys(range(len(ACTIONS))).items():
            down, right = ACCELERATIONS[action]
            parts = ACCELERATIONS.index((down, 0)), ACCELERATIONS.index((0, right)), COAST
            allowed = [part for part in parts if part in actions]
            if action not in actions and allowed:
                substitutes[key] = max(allowed, key=lambda part: part != COAST)
        return substitutes

    def mishap(self, problem: Problem, pair: int, outcome: int) -> str:
        crashed = problem.model.successor[outcome] == problem.model.restart
        return "crash" if crashed else super().mishap(problem, pair, outcome)

    def incident(self, problem: Problem, state: int, outcome: int) -> Incident | None:
        model, layout = problem.model, cast("TrackLayout", problem.layout)
        if model.successor[outcome] != model.restart:
            return Incident(Fate.WON) if model.terminal[model.successor[outcome]] else None
        push = (0, 0) if layout.physics.move_first else ACCELERATIONS[model.effect[outcome]]
        way = layout.cell[state] + np.linspace(0, 1, 21)[:, None] * (layout.velocity[state] + push)
        walls = np.pad(self.world.cells == WALL, 1, constant_values=True)
        hit = walls[tuple(np.clip(way.round().astype(int) + 1, 0, np.array(walls.shape) - 1).T)]
        row, column = way[hit.argmax() if hit.any() else -1].tolist()
        return Incident(Fate.CRASHED, place=(row, column))

    def is_notable(self, reward: float) -> bool:
        return False

    def ending(self, problem: Problem, state: int) -> str:
        return "Reached the finish."


def _velocity(problem: Problem, state: int) -> list[int]:
    return list(map(int, cast("TrackLayout", problem.layout).velocity[state]))
