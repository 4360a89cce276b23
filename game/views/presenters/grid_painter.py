"""Draws grid worlds."""

import numpy as np
from pygame import Surface

from game.ui.canvas import Canvas
from game.views.boards.cell_detail import CellDetail
from game.views.boards.cell_parts import TRIANGLES
from game.views.boards.heat import Heat
from game.views.boards.painter import BoardPainter
from game.views.boards.viewport import TILED, Viewport
from game.views.drawing import art
from game.views.drawing.curves import stamp
from game.views.drawing.incidents import Fate
from game.views.presenters.grid_scenery import GridScenery
from solvers.mdp import Flags, Ints, Model, state_of
from solvers.worlds.description import Cell
from solvers.worlds.grid import MOVES, GridWorld
from solvers.worlds.grid.model import GridLayout

_EDIBLE = ("food", "pellet", "coin", "star", "lightning")


class GridPainter(BoardPainter[GridWorld]):
    parts = TRIANGLES

    def _scenery(self, canvas: Canvas, viewport: Viewport, heat: Heat, *, numbered: bool) -> GridScenery:
        return GridScenery(
            world=self.world,
            viewport=viewport,
            theme=canvas.theme,
            numbered=numbered,
            ends_tagged=not (numbered and self._terminals_show_rewards(viewport, heat)),
            gone=self._pickups_taken() | self._taken_by_agent(),
        )

    def _terminals_show_rewards(self, viewport: Viewport, heat: Heat) -> bool:
        """Whether the number on every terminal is its reward, which then needs no tag."""
        if self.frame.blank:
            return False
        codes = viewport.cut(self.world.cells)
        terminal = np.array([tile.terminal for tile in self.world.tiles])[codes]
        shown = heat.values[..., 0] if heat.split else heat.values
        return bool((shown == np.array(self.world.tile_rewards())[codes])[terminal].all())

    def _pickups_taken(self) -> frozenset[Cell]:
        layout = self.frame.problem and self.frame.problem.layout
        if not isinstance(layout, GridLayout):  # just after an edit, it can still be a chase's
            return frozenset()
        taken = int(layout.taken[self.frame.shown_state()])
        return frozenset(cell for bit, cell in enumerate(layout.pickups) if taken >> bit & 1)

    def _taken_by_agent(self) -> frozenset[Cell]:
        """The agent's cell, if it has eaten what lay there, or if its ghost is now drawn by the catch."""
        if (agent := self.frame.agent) is None or self._layers is None:
            return frozenset()
        cell, incident = self._cell(agent.state), self.frame.befallen
        tile = self.world.tiles[self.world.cells[cell]]
        eaten = tile.pickup or (tile.terminal and art.picture_of(tile) in _EDIBLE)
        return frozenset([cell] if eaten or (incident and incident.fate is Fate.CAUGHT) else [])

    def _facing(self, state: int, action: int | None, *, moving: bool) -> complex | None:
        return complex(*MOVES[action][::-1]) if action is not None and 0 <= action < len(MOVES) else None

    def _travelled(self, model: Model, arrivals: Ints, distances: Ints) -> Flags:
        return distances <= 1 + max(map(abs, self.world.wind), default=0)

    def _pair_centre(self, pair: int) -> complex | None:
        assert self.frame.problem is not None
        in_layer = len(self._on_show([state_of(self.frame.problem.model, pair)]))
        return super()._pair_centre(pair) if in_layer else None

    def _agent_size_and_lift(self, heat: Heat, detail: CellDetail) -> tuple[float, float]:
        in_the_gap = (0.2, 0.13)  # between the four numbers
        return in_the_gap if detail.actions_numbered else super()._agent_size_and_lift(heat, detail)

    def _agent_image(self, pixels: int, heading: int, mouth: int) -> Surface:
        if any(art.picture_of(tile) in ("mine", "lightning") for tile in self.world.tiles):
            return art.robot(pixels, heading)
        return art.pacman(pixels, heading, mouth)

    def _draw_start(self, canvas: Canvas, *, crowded: bool) -> None:
        """The agent waits on the start, in its corner if the cell is in use. Otherwise, an S."""
        if (cell := self._start_cell()) is None:
            return
        middle, span = self._middle(*cell), self.span
        corner = middle - 0.32 * span * (1 + 1j)
        if (
            self._agent() is not None
            or self.frame.crowd is not None
            or (canvas.on_paper and span >= canvas.px(30))
        ):
            if span >= canvas.px(30):
                points = min(span * 0.16 / canvas.theme.scale, 16)
                canvas.disc((corner.real, corner.imag), points * 0.72, canvas.colours.panel)
                canvas.text("S", (corner.real, corner.imag), "center", size=points, face="bold")
        elif crowded and span >= canvas.px(30):
            stamp(canvas, self._agent_image(round(span * 0.24), 0, art.chomp(None)), corner)
        else:
            pixels = max(round(span * 0.7), 0 if span >= TILED else canvas.px(12))
            stamp(canvas, self._agent_image(pixels, 0, art.chomp(None)), middle)

    def _start_cell(self) -> Cell | None:
        if self._layers is None or self.frame.problem is None:
            return self.world.start_cell()
        start = int(self.frame.problem.model.starts[0]) if self.frame.start is None else self.frame.start
        return self._cell(start)
