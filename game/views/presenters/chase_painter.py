"""Draws a chase, from the states of a model or from a game in progress."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import cast

import numpy as np
from pygame import Rect

from game.ui.canvas import Canvas
from game.views.boards.heat import Heat
from game.views.boards.painter import Mover
from game.views.boards.viewport import Viewport
from game.views.drawing import art
from game.views.drawing.curves import stamp
from game.views.drawing.incidents import Fate
from game.views.frame import Frame
from game.views.presenters.grid_painter import GridPainter
from game.views.presenters.grid_scenery import GridScenery
from game.views.presenters.maze_frame import MazeFrame
from game.views.presenters.maze_marks import draw_ground_marks, draw_top_marks
from game.views.presenters.maze_pieces import draw_pieces, ghost_colour, not_yet_eaten
from solvers.worlds import GridWorld, grid
from solvers.worlds.description import Cell
from solvers.worlds.pacman.chase_layout import ChaseLayout


@dataclass(frozen=True, kw_only=True)
class ChaseScenery(GridScenery):
    ghosts_roam: bool  # if not, each is pictured where it starts

    def picture_names(self) -> list[str]:
        names = super().picture_names()
        names[grid.GOAL] = "pellet"
        if self.ghosts_roam:
            names[grid.PIT] = ""
        return names


class ChasePainter(GridPainter):
    def draw(self, canvas: Canvas, rect: Rect, frame: Frame) -> None:
        self._ghosts, self._eaten = _ghosts_and_eaten(frame)
        super().draw(canvas, rect, frame)

    def _scenery(self, canvas: Canvas, viewport: Viewport, heat: Heat, *, numbered: bool) -> ChaseScenery:
        return ChaseScenery(
            world=self.world,
            viewport=viewport,
            theme=canvas.theme,
            numbered=numbered,
            ends_tagged=True,
            gone=self._eaten,
            ghosts_roam=self._ghosts is not None,
        )

    def _draw_start(self, canvas: Canvas, *, crowded: bool) -> None:
        if not isinstance(self.frame, MazeFrame):
            super()._draw_start(canvas, crowded=crowded)

    def _draw_agents(self, canvas: Canvas, share: float, lift: float = 0) -> None:
        if isinstance(frame := self.frame, MazeFrame):
            draw_ground_marks(canvas, self.camera, frame)
            draw_pieces(canvas, self.camera, frame, max(round(self.span * share), canvas.px(12)), lift)
            draw_top_marks(canvas, self.camera, frame)
        agent, incident = self._agent(), self.frame.befallen
        for index, ghost in enumerate(self._ghosts or ()):
            if agent and incident and incident.fate is Fate.CAUGHT and ghost.cell == agent.cell:
                self._catcher = ghost_colour(index)  # the catch draws it
                continue
            start, end = self._middle(*ghost.cell), self._middle(*(ghost.to or ghost.cell))
            colour = ghost_colour(index)
            image = art.ghost(max(round(self.span * 0.72), 8), colour, int((self.frame.time or 0) * 8) % 4)
            stamp(canvas, image, start + (end - start) * ghost.progress)
        super()._draw_agents(canvas, share, lift)


def _ghosts_and_eaten(frame: Frame) -> tuple[Sequence[Mover] | None, frozenset[Cell]]:
    """The ghosts are None where the frame shows the map alone."""
    if isinstance(frame, MazeFrame):
        gone = (cast(GridWorld, frame.world).cells == grid.GOAL) & (not_yet_eaten(frame).food == grid.EMPTY)
        return (), frozenset((row, column) for row, column in np.argwhere(gone).tolist())
    problem, state, agent = frame.problem, frame.shown_state(), frame.agent
    if problem is None or state is None or not isinstance(layout := problem.layout, ChaseLayout):
        return None, frozenset()
    cells = layout.ghost_cells(state)
    targets, progress = cells, 0.0
    if agent is not None and agent.to is not None and agent.state == state:
        targets, progress = layout.ghost_cells(agent.to), agent.progress
    at_first = frozenset(layout.pellet_cells(int(problem.model.starts[0])))
    ghosts = [Mover(cell, to, progress) for cell, to in zip(cells, targets, strict=True)]
    return ghosts, at_first.difference(layout.pellet_cells(state))
