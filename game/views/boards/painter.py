"""What drawing every world of cells has in common: the heatmap, numbers, arrows, trails and the agent."""

import math
from abc import abstractmethod
from typing import Any, Generic, NamedTuple, TypeVar, cast

import numpy as np
from pygame import Rect, Surface

from game.ui.canvas import Canvas, Point
from game.ui.theme import Colour
from game.views.boards import tiles
from game.views.boards.cell_detail import CellDetail
from game.views.boards.cell_parts import CellParts
from game.views.boards.heat import Heat, Heatmap, pairs_by_action
from game.views.boards.layers import LayerCache
from game.views.boards.scenery import PICTURE_LIFT, Scenery
from game.views.boards.viewport import TILED, Viewport
from game.views.drawing import art
from game.views.drawing.camera import Camera
from game.views.drawing.curves import Path, direction, xy
from game.views.drawing.scales import DARK_INK
from game.views.frame import Frame, States
from game.views.painter import Painter, Pose, flashing, thinned
from solvers.mdp import NOWHERE, Flags, Ints, Model, state_of
from solvers.worlds.board import BoardWorld
from solvers.worlds.description import Cell
from solvers.worlds.layout import BoardLayout

BoardT = TypeVar("BoardT", bound=BoardWorld, covariant=True)

_LONGEST_PATH = 300
_LARGEST_CELL = 190  # points


class Mover(NamedTuple):
    """An agent or a ghost: on `cell`, or `progress` of the way from there to `to`."""

    cell: Cell
    to: Cell | None = None
    progress: float = 0.0
    facing: complex | None = None  # right + down × i; None faces the way that it moves


class BoardPainter(Painter, Generic[BoardT]):
    parts: CellParts
    agent_size = 0.8  # of a cell that has nothing else in it

    def __init__(self, camera: Camera) -> None:
        super().__init__(camera)
        self._heatmap = Heatmap(self.parts)
        self._layers: LayerCache | None = None
        self._layer: Ints | None = None
        self._rendered: tuple[Scenery, Surface] | None = None
        self._viewport_before: Viewport | None = None

    @property
    def world(self) -> BoardT:
        return cast(BoardT, self.frame.world)

    @abstractmethod
    def _scenery(self, canvas: Canvas, viewport: Viewport, heat: Heat, *, numbered: bool) -> Scenery: ...

    @abstractmethod
    def _facing(self, state: int, action: int | None, *, moving: bool) -> complex | None:
        """Which way the agent faces; None for the way that it moves."""

    @abstractmethod
    def _travelled(self, model: Model, arrivals: Ints, distances: Ints) -> Flags:
        """Which steps of a trail crossed the ground, unlike a jump, a fall or a crash."""

    def _choose_layer(self, layers: LayerCache) -> Ints:
        return layers.around(self.frame.shown_state() or 0)

    def _draw_start(self, canvas: Canvas, *, crowded: bool) -> None:
        """Mark where episodes begin, unless the scenery does."""

    def draw(self, canvas: Canvas, rect: Rect, frame: Frame) -> None:
        self.frame = frame
        rows, columns = self.world.shape
        self.camera.place(rect, (columns, rows), canvas.px(_LARGEST_CELL), TILED)
        viewport = Viewport.seen_by(self.camera, (rows, columns))
        self._layer = self._find_layer()
        with canvas.clipped(viewport.area):
            heat = self._heatmap.paint(canvas, frame, viewport, self._layer)
            detail = CellDetail(canvas, frame, viewport, heat, self._layer, self.parts)
            self.scale, self.detailed = heat.scale, detail.has_arrows
            self.numbered = detail.actions_numbered if heat.split else detail.numbered
            detail.draw_partings()
            scenery = self._scenery(canvas, viewport, heat, numbered=detail.numbered)
            self._draw_scenery(canvas, scenery)
            # Where there are numbers, the trail runs above and beside them.
            self._draw_path(
                canvas, -self.span * (0.5 + 0.5j if heat.split else 0.4 + 0.28j) * detail.numbered
            )
            if viewport.tiled:
                detail.draw(scenery.pictured())
        with canvas.clipped(rect.inflate(canvas.px(8), canvas.px(8)) if not self.camera.zoomed else rect):
            self._draw_start(
                canvas, crowded=detail.numbered or (detail.has_arrows and frame.policy is not None)
            )
            if not detail.has_arrows and flashing(frame.time):
                for centre in self.centres(thinned(self._on_show(frame.flipped))).tolist():
                    canvas.disc((centre.real, centre.imag), 1.5, canvas.colours.accent)
            self._draw_highlights(canvas)
            self._draw_agents(canvas, *self._agent_size_and_lift(heat, detail))

    def _draw_scenery(self, canvas: Canvas, scenery: Scenery) -> None:
        viewport, before = scenery.viewport, self._viewport_before
        self._viewport_before = viewport
        scrolling = before is not None and before.size == viewport.size and before.origin != viewport.origin
        if canvas.drawing or (scrolling and viewport.tiled):  # a sheet would serve for only one frame
            scenery.draw(canvas)
            return
        if self._rendered is None or self._rendered[0] != scenery:
            self._rendered = scenery, scenery.render(self._rendered[1] if self._rendered else None)
        canvas.surface.blit(self._rendered[1], viewport.area)

    def _agent_size_and_lift(self, heat: Heat, detail: CellDetail) -> tuple[float, float]:
        """The agent's width and its height above the middle, in cells, so that it covers no number."""
        if heat.split:
            return 0.3, 0
        return (0.52, PICTURE_LIFT) if detail.numbered else (self.agent_size, 0)

    @property
    def span(self) -> float:
        return self.camera.size

    def cell_at(self, pixel: Point) -> Cell | None:
        x, y = self.camera.to_world((pixel[0] + 0.5, pixel[1] + 0.5))
        rows, columns = self.world.shape
        inside = self.camera.rect.collidepoint(pixel) and 0 <= y < rows and 0 <= x < columns
        return (int(y), int(x)) if inside else None

    def state_at(self, pixel: Point) -> int | None:
        cell = self.cell_at(pixel)
        if cell is None or self._layer is None or self._layer[cell] == NOWHERE:
            return None
        return int(self._layer[cell])

    def pair_at(self, pixel: Point) -> int | None:
        if (state := self.state_at(pixel)) is None or self.frame.problem is None:
            return None
        x, y = np.array(self.camera.to_world((pixel[0] + 0.5, pixel[1] + 0.5))) % 1
        pairs = pairs_by_action(self.frame.problem.model, np.array([state]), len(self.parts.moves))
        pair = pairs[0, self.parts.action_at(x, y, 1)]
        return None if pair == NOWHERE else int(pair)

    def neighbour(self, state: int, move: tuple[int, int]) -> int:
        if self._layer is None:
            return state
        row, column = self._cell(state)
        rows, columns = self._layer.shape
        while 0 <= (row := row + move[0]) < rows and 0 <= (column := column + move[1]) < columns:
            if self._layer[row, column] != NOWHERE:
                return int(self._layer[row, column])
        return state

    def centres(self, states: States) -> Path:
        cells = self._cells(states)
        return np.asarray(self._middle(cells[:, 0], cells[:, 1]))

    def _middle(self, row: Any, column: Any) -> Any:
        return complex(*self.camera.origin) + (column + 0.5 + (row + 0.5) * 1j) * self.camera.size

    def _cells(self, states: States) -> Ints:
        if self._layers is None:
            return np.zeros((len(states), 2), np.intp)
        cell, listed = self._layers.layout.cell, np.asarray(states, np.intp)
        # A track's restart state is on no cell; the first start stands in for it.
        return cell.take(np.where(listed < len(cell), listed, 0), axis=0)

    def _cell(self, state: int) -> Cell:
        row, column = self._cells([state])[0].tolist()
        return row, column

    def _find_layer(self) -> Ints | None:
        layout = self.frame.problem and self.frame.problem.layout
        if not isinstance(layout, BoardLayout) or layout.shape != self.world.shape:
            self._layers = None
            return None
        if self._layers is None or self._layers.layout is not layout:
            self._layers = LayerCache(layout)
        return self._choose_layer(self._layers)

    def _draw_path(self, canvas: Canvas, shift: complex) -> None:
        """A trail that thins toward its past, with a gap at each jump, fall or crash."""
        states = np.asarray(self.frame.path[-_LONGEST_PATH:], np.intp)
        if len(states) < 2 or self.frame.problem is None:
            return
        moves = np.abs(np.diff(self._cells(states), axis=0)).sum(axis=1)
        travelled = self._travelled(self.frame.problem.model, states[1:], moves)
        points = [xy(point + shift) for point in self.centres(states).tolist()]
        steps = np.flatnonzero(travelled & (moves > 0)).tolist()
        widest = min(4.0, max(1.5, self.span / canvas.theme.scale / 16))
        casing = 2 * max(1, canvas.px(0.75)) / canvas.theme.scale  # whole pixels, or one side would have more
        for colour, extra in ((DARK_INK, casing), (art.YELLOW, 0.0)):
            for index in steps:
                width = widest * (0.6 + 0.4 * (index + 2) / len(points))
                canvas.lines(points[index : index + 2], colour, width + extra)

    def _on_show(self, states: States) -> Ints:
        listed = np.asarray(states, np.intp)
        if self._layer is None:
            return listed[:0]
        listed = listed[:: len(listed) // 100_000 + 1]
        cells = self._cells(listed)
        return listed.compress(self._layer[cells[:, 0], cells[:, 1]] == listed)

    def _ring(self, canvas: Canvas, centre: complex, colour: Colour, width: float, swell: float = 0) -> None:
        side = max(round(self.span), 3) + 2 * canvas.px(swell)
        rect = Rect(round(centre.real - side / 2), round(centre.imag - side / 2), side, side)
        canvas.box(rect, colour, tiles.corner_radius(self.span) / canvas.theme.scale + swell + 2, width)

    def _caption_at(self, centre: complex) -> Point:
        return centre.real, centre.imag + self.span * (-0.16 if self.frame.q is not None else 0.23)

    def _pair_centre(self, pair: int) -> complex | None:
        assert self.frame.problem is not None
        model = self.frame.problem.model
        action, moves = model.action[pair], self.parts.moves
        down, right = moves[action] if action < len(moves) else (0, 0)
        return self.centre(state_of(model, pair)) + 0.3 * self.span * complex(right, down)

    def _agent(self) -> Mover | None:
        if (agent := self.frame.agent) is None:
            return None
        cell, to = self._cell(agent.state), None if agent.to is None else self._cell(agent.to)
        facing = self._facing(agent.state, agent.action, moving=to not in (None, cell))
        return Mover(cell, to, agent.progress, facing)

    def _pose(self) -> Pose | None:
        if (agent := self._agent()) is None:
            return None
        start, end = self._middle(*agent.cell), self._middle(*(agent.to or agent.cell))
        if (incident := self.frame.incident) and incident.place and incident.age < 0:
            end, agent = self._incident_at(incident.place), agent._replace(to=None)
        facing = agent.facing or direction(end - start)
        bump = 0.16 * self.span * math.sin(math.pi * agent.progress) * (agent.to == agent.cell)
        return start + (end - start) * agent.progress + facing * bump, facing
