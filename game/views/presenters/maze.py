"""Presents a Pac-Man maze. Only a small one has a model."""

from typing import cast

from game.views.frame import States
from game.views.presenters.board import BoardPresenter
from game.views.presenters.maze_painter import MazePainter
from solvers.problem import Problem
from solvers.worlds.pacman import MazeWorld
from solvers.worlds.pacman.layout import GameLayout
from solvers.worlds.pacman.maze import ACTION_NAMES, STOP


class MazePresenter(BoardPresenter[MazeWorld]):
    painter = MazePainter
    scene = "play"
    kind_name = "Pac-Man"
    action_names = ACTION_NAMES
    slip_word = ""
    idle_action = STOP
    learning_layer = "values"

    @property
    def summary(self) -> str:
        return f"{self.world.size} · {self.world.rules.ghosts} ghosts"

    def row_name(self, problem: Problem, state: int) -> str:
        return f"{super().row_name(problem, state)} #{state}"

    def layer_caption(self, *, selected: bool) -> str:
        return "For the ghosts and food as shown"

    def layer_note(self, problem: Problem, state: int | None) -> str:
        return "These values hold for the ghosts and food as shown."

    def crowd_layer(self, states: States) -> int:
        return int(states[0])

    def ending(self, problem: Problem, state: int) -> str:
        return "Caught!" if cast(GameLayout, problem.layout).pellets_left(state) else "Every pellet eaten!"
