"""Draws grid worlds and racetracks."""

import math
from typing import Any

import numpy as np
from pygame import Rect, Surface

from game.ui.canvas import Canvas, Point
from game.ui.theme import Colour, mix
from game.views.boards import tiles
from game.views.boards.cell_detail import CellDetail
from game.views.boards.heat import Heatmap, pairs_by_action
from game.views.boards.layers import Layers, Pieces, pieces_in
from game.views.boards.scenery import PICTURE_LIFT, Staging, draw_scenery, pictured
from game.views.boards.window import TILED, Window
from game.views.drawing import art
from game.views.drawing.camera import Camera
from game.views.drawing.curves import Path, direction, xy
from game.views.drawing.scales import DARK_INK
from game.views.frame import Agent, Frame, States
from game.views.painter import Painter, flashing, stamp, thinned
from solvers.mdp import NOWHERE, Ints, state_of
from solvers.worlds import GridWorld, TrackWorld
from solvers.worlds.description import Cell
from solvers.worlds.grid import MOVES
from solvers.worlds.layout import BoardLayout
from solvers.worlds.racetrack import ACCELERATIONS

_LONGEST_PATH = 300
_LARGEST_CELL = 190  # points


def _draw_grid_lines(canvas: Canvas, window: Window) -> None:
    area, (left, top), size = window.area, window.origin, int(window.size)
    colour = mix(canvas.colours.muted, tiles.wall_fill(canvas.colours), 0.76)
    for column in range(window.left, window.left + window.columns):
        canvas.surface.fill(colour, Rect(left + column * size, area.top, 1, area.height).clip(area))
    for row in range(window.top, window.top + window.rows):
        canvas.surface.fill(colour, Rect(area.left, top + row * size, area.width, 1).clip(area))


class BoardPainter(Painter):
    def __init__(self, camera: Camera) -> None:
        super().__init__(camera)
        self.world: GridWorld | TrackWorld
        self._heatmap = Heatmap()
        self._layers: Layers | None = None
        self._layer: Ints | None = None
        self._scenery: tuple[GridWorld | TrackWorld, Staging, Surface] | None = None

    def draw(self, canvas: Canvas, rect: Rect, frame: Frame) -> None:
        assert isinstance(frame.world, GridWorld | TrackWorld)
        self.frame, self.world = frame, frame.world
        rows, columns = self.world.cells.shape
        self.camera.place(rect, (columns, rows), canvas.px(_LARGEST_CELL), TILED)
        window = Window.seen_by(self.camera, (rows, columns))
        self._layer = self._find_layer()
        pieces = pieces_in(frame)
        with canvas.clipped(window.area):
            heat = self._heatmap.paint(canvas, frame, window, self._layer)
            detail = CellDetail(canvas, frame, window, heat, self._layer)
            self.scale, self.detailed = heat.scale, detail.has_arrows
            chase = pieces.ghosts is not None
            ends_tagged = chase or not detail.repeats_rewards()
            staging = Staging(window, canvas.theme, detail.numbered, ends_tagged, pieces.gone, chase)
            detail.draw_partings()
            canvas.surface.blit(self._scenery_for(staging), window.area)
            if frame.grid_lines and self._on_track and window.tiled:
                _draw_grid_lines(canvas, window)
            # Where there are numbers, the trail runs above and beside them.
            self._draw_path(
                canvas, -self.span * (0.5 + 0.5j if heat.split else 0.4 + 0.28j) * detail.numbered
            )
            if window.tiled:
                detail.draw(pictured(self.world, window, staging.gone, staging.ghosts_roam))
        with canvas.clipped(rect.inflate(canvas.px(8), canvas.px(8)) if not self.camera.zoomed else rect):
            self._draw_start(
                canvas, crowded=detail.numbered or (detail.has_arrows and frame.policy is not None)
            )
            if not detail.has_arrows and flashing(frame.time):
                for centre in self.centres(thinned(self._on_show(frame.flipped))).tolist():
                    canvas.disc((centre.real, centre.imag), 1.5, canvas.colours.accent)
            self._draw_highlights(canvas)
            self._draw_ghosts(canvas, pieces)
            if detail.actions_numbered and not self._on_track:
                self._draw_agents(canvas, 0.2, 0.17)  # in the gap between the numbers
            elif heat.split or not detail.numbered:
                self._draw_agents(canvas, 0.3 if heat.split else 1.3 if self._on_track else 0.8)
            else:
                self._draw_agents(canvas, 0.52, PICTURE_LIFT)

    @property
    def span(self) -> float:
        return self.camera.size

    def cell_at(self, pixel: Point) -> Cell | None:
        x, y = self.camera.to_world((pixel[0] + 0.5, pixel[1] + 0.5))
        rows, columns = self.world.cells.shape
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
        x, y = (along % 1 for along in self.camera.to_world((pixel[0] + 0.5, pixel[1] + 0.5)))
        action = int(3 * y) * 3 + int(3 * x) if self._on_track else int(np.argmin([x, y, 1 - x, 1 - y]))
        pair = pairs_by_action(self.frame.problem.model, np.array([state]), 9 if self._on_track else 4)[
            0, action
        ]
        return None if pair == NOWHERE else int(pair)

    def neighbour(self, state: int, move: tuple[int, int]) -> int:
        if self._layer is None:
            return state
        row, column = self._cells([state])[0].tolist()
        rows, columns = self._layer.shape
        while 0 <= (row := row + move[0]) < rows and 0 <= (column := column + move[1]) < columns:
            if self._layer[row, column] != NOWHERE:
                return int(self._layer[row, column])
        return state

    def centres(self, states: States) -> Path:
        cells = self._cells(states)
        return np.asarray(self._middle(cells[:, 0], cells[:, 1]))

    @property
    def _on_track(self) -> bool:
        return isinstance(self.world, TrackWorld)

    def _middle(self, row: Any, column: Any) -> Any:
        return complex(*self.camera.origin) + (column + 0.5 + (row + 0.5) * 1j) * self.camera.size

    def _cells(self, states: States) -> Ints:
        if self._layers is None:
            return np.zeros((len(states), 2), np.intp)
        cell, listed = self._layers.layout.cell, np.asarray(states, np.intp)
        # A track's restart state is on no cell; the first start stands in for it.
        return cell.take(np.where(listed < len(cell), listed, 0), axis=0)

    def _find_layer(self) -> Ints | None:
        layout = self.frame.problem and self.frame.problem.layout
        if not isinstance(layout, BoardLayout) or layout.shape != self.world.cells.shape:
            self._layers = None
            return None
        if self._layers is None or self._layers.layout is not layout:
            self._layers = Layers(layout)
        return self._layers.states(self.frame)

    def _draw_path(self, canvas: Canvas, shift: complex) -> None:
        """A trail that thins toward its past, with a gap at each jump, fall or crash."""
        states = np.asarray(self.frame.path[-_LONGEST_PATH:], np.intp)
        if len(states) < 2 or self.frame.problem is None:
            return
        moves, starts = (
            np.abs(np.diff(self._cells(states), axis=0)).sum(axis=1),
            self.frame.problem.model.starts,
        )
        if isinstance(self.world, GridWorld):
            travelled = moves <= 1 + max(map(abs, self.world.wind), default=0)
        else:
            travelled = ~np.isin(states[1:], starts)
        points = [xy(point + shift) for point in self.centres(states).tolist()]
        steps = np.flatnonzero(travelled & (moves > 0)).tolist()
        widest = min(4.0, max(1.5, self.span / canvas.theme.scale / 16))
        for index in steps:
            canvas.lines(points[index : index + 2], DARK_INK, widest + 1.5)
        for index in steps:
            recent = (index + 2) / len(points)
            canvas.lines(
                points[index : index + 2], mix(art.WHITE, art.YELLOW, recent), widest * (0.6 + 0.4 * recent)
            )

    def _scenery_for(self, staging: Staging) -> Surface:
        if self._scenery is None or self._scenery[0] is not self.world or self._scenery[1] != staging:
            self._scenery = (
                self.world,
                staging,
                draw_scenery(self.world, staging, self._scenery[2] if self._scenery else None),
            )
        return self._scenery[2]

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
        state = state_of(model, pair)
        if not self._on_track and not len(self._on_show([state])):
            return None
        down, right = (ACCELERATIONS if self._on_track else MOVES)[model.action[pair]]
        return self.centre(state) + 0.3 * self.span * complex(right, down)

    def _pose(self, agent: Agent) -> tuple[complex, complex]:
        start = self.centre(agent.state)
        end = start if agent.to is None else self.centre(agent.to)
        facing = direction(end - start)
        if self._on_track:
            layout: Any = self._layers and self._layers.layout
            if end == start and layout and agent.state < len(layout.velocity):
                down, right = layout.velocity[agent.state].tolist()
                facing = complex(right, down) or -1j
        elif agent.action is not None and 0 <= agent.action < len(MOVES):
            facing = complex(*MOVES[agent.action][::-1])
        bump = 0.16 * self.span * math.sin(math.pi * agent.progress) * (agent.to is not None and end == start)
        return start + (end - start) * agent.progress + facing * bump, facing

    def _agent_image(self, pixels: int, heading: int, mouth: int) -> Surface:
        if isinstance(self.world, TrackWorld):
            return art.car(pixels, heading, art.YELLOW)
        if any(art.picture_of(tile) in ("mine", "lightning") for tile in self.world.tiles):
            return art.robot(pixels, heading)
        return art.pacman(pixels, heading, mouth)

    def _draw_start(self, canvas: Canvas, *, crowded: bool) -> None:
        """The agent waits on the start, in its corner if the cell is in use. Once it has left, an S."""
        if not isinstance(self.world, GridWorld) or (cell := self._start_cell(self.world)) is None:
            return
        middle, span = self._middle(*cell), self.span
        corner = middle - 0.32 * span * (1 + 1j)
        if self.frame.agent is not None or self.frame.crowd is not None:
            if span >= canvas.px(30):
                points = min(span * 0.16 / canvas.theme.scale, 16)
                canvas.disc((corner.real, corner.imag), points * 0.72, canvas.colours.panel)
                canvas.text("S", (corner.real, corner.imag), "center", size=points, face="bold")
        elif crowded and span >= canvas.px(30):
            stamp(canvas, self._agent_image(round(span * 0.24), 0, art.chomp(None)), corner)
        else:
            pixels = max(round(span * 0.7), 0 if span >= TILED else canvas.px(12))
            stamp(canvas, self._agent_image(pixels, 0, art.chomp(None)), middle)

    def _start_cell(self, world: GridWorld) -> Cell | None:
        if self._layers is None or self.frame.problem is None:
            return world.start_cell()
        start = int(self.frame.problem.model.starts[0]) if self.frame.start is None else self.frame.start
        row, column = self._cells([start])[0].tolist()
        return row, column

    def _draw_ghosts(self, canvas: Canvas, pieces: Pieces) -> None:
        if not pieces.ghosts:
            return
        layout: Any = self._layers and self._layers.layout
        agent, time = self.frame.agent, self.frame.time
        targets, progress = pieces.ghosts, 0.0
        if agent is not None and agent.to is not None and agent.state == self.frame.shown_state():
            targets, progress = layout.ghost_cells(agent.to) or targets, agent.progress
        for index, (cell, target) in enumerate(zip(pieces.ghosts, targets, strict=False)):
            start, end = self._middle(*cell), self._middle(*target)
            colour = art.GHOST_COLOURS[index % len(art.GHOST_COLOURS)]
            image = art.ghost(max(round(self.span * 0.72), 8), colour, int((time or 0) * 8) % 4)
            stamp(canvas, image, start + (end - start) * progress)
