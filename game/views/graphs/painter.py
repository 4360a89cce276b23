"""Draws graph worlds. A dense graph shows the actions of one state at a time; a huge one, only its states."""

import math
from typing import cast

import numpy as np
import pygame
from pygame import Rect, Surface

from game.ui.canvas import Canvas, Point
from game.views.drawing.camera import Camera
from game.views.drawing.curves import Path, draw_curve, travel, xy
from game.views.drawing.scales import BLANK, ColourScale, Easing, ramp
from game.views.drawing.tracing import unpacked
from game.views.frame import Frame, States
from game.views.graphs.diagram import Edge, Fan, Structure, lay_out, widest_gap
from game.views.graphs.layout import usual_spacing
from game.views.graphs.parts import GraphStyle, draw_fans, draw_state
from game.views.painter import Painter, Pose, dots
from solvers.mdp import Floats, Ints, max_by_state, pairs_of
from solvers.worlds import GraphWorld

_LARGEST_RADIUS = 46  # points
_MOST_DISCS = 500
_MOST_DOTS = 40_000
_MOST_LINKS = 500
_SETTLING_SECONDS = 0.3


class GraphPainter(Painter):
    def __init__(self, camera: Camera) -> None:
        super().__init__(camera)
        self.world: GraphWorld
        self._structure: Structure | None = None
        self._easing = Easing()
        self._placed: object = None  # what `_places` and all that follows from them were worked out for
        self._unit_places: Path = np.zeros(0, complex)
        self._places: Path = np.zeros(0, complex)
        self._inner = Rect(0, 0, 1, 1)
        self._radius = 1.0
        self._largest_radius = 1.0
        self._fans: list[Fan] = []
        self._fans_for: tuple[object, object] | None = None
        self._offsets: Path = np.zeros(0, complex)  # of each fan's node from its state
        self._moved_at: float | None = None  # while the fans are only roughly placed
        self._web: tuple[object, Surface] | None = None

    def draw(self, canvas: Canvas, rect: Rect, frame: Frame) -> None:
        self.frame, self.world = frame, cast(GraphWorld, frame.world)
        structure = self._arrange(canvas, rect)
        self.camera.place(rect, rect.size, max(3.0, self._largest_radius / self._radius))
        shown = [each for each in (frame.values, frame.q) if each is not None]
        self.scale = None
        if shown:
            sample = np.concatenate([each[:: len(each) // _MOST_DOTS + 1] for each in shown])
            self.scale = frame.scale or ColourScale.of_values(sample[sample != frame.untouched])
        style = GraphStyle(canvas, frame, structure, self.scale, self.span / 2)
        with canvas.clipped(rect):
            if not structure.in_full:
                self._draw_web(canvas, structure)
            self._choose_fans(structure, style)
            fans = [(self._zoomed(fan), self._pair_of(fan)) for fan in self._fans]
            self._draw_flow(canvas, fans)  # first, so that no drop hides a label
            draw_fans(style, fans)
            self._draw_states(style)
            usual_start = structure.number.get(self.world.start or "", 0)
            self._draw_start(canvas, usual_start if frame.start is None else frame.start)
            self._draw_highlights(canvas)
            self._draw_agents(canvas, 0.5)

    @property
    def span(self) -> float:
        return 2 * min(self._radius * self.camera.size, 1.5 * self._largest_radius)

    def centres(self, states: States) -> Path:
        return self._to_pixels(self._places[np.asarray(states, np.intp)])

    def state_at(self, pixel: Point) -> int | None:
        if not len(self._places) or not self.camera.rect.collidepoint(pixel):
            return None
        distances = np.abs(self._places - complex(*self.camera.to_world(pixel))) * self.camera.size
        nearest = int(distances.argmin())
        return nearest if distances[nearest] <= max(self.span / 2, 4) else None

    def node_at(self, pixel: Point) -> str | None:
        return None if (state := self.state_at(pixel)) is None else self.world.states[state]

    def pair_at(self, pixel: Point) -> int | None:
        for fan in map(self._zoomed, self._fans):
            if abs(fan.at - complex(*pixel)) <= self.span * 0.3:
                return self._pair_of(fan)
        return None

    def neighbour(self, state: int, move: tuple[int, int]) -> int:
        offsets = (self._places - self._places[state]) / complex(move[1], move[0])
        cost = np.where(offsets.real > 1e-6, offsets.real + 2 * abs(offsets.imag), np.inf)
        return int(cost.argmin()) if np.isfinite(cost.min()) else state

    def positions_with(self, name: str, pixel: Point) -> dict[str, tuple[float, float]]:
        x, y = self.camera.to_world(pixel)
        shares = (x - self._inner.left) / self._inner.width, (y - self._inner.top) / self._inner.height
        places = dict(zip(self.world.states, self._unit_places.tolist(), strict=True))
        places[name] = complex(*np.clip(shares, 0, 1))
        return {state: (round(place.real, 4), round(place.imag, 4)) for state, place in places.items()}

    def _arrange(self, canvas: Canvas, rect: Rect) -> Structure:
        world, structure = self.world, self._structure
        if structure is None or (structure.states, structure.transitions) != (
            world.states,
            world.transitions,
        ):
            structure = self._structure = Structure(world)
        placed = (structure, world.positions, rect.size, canvas.theme.scale)
        if placed != self._placed:
            self._placed = placed
            places = self._unit_places = structure.places.copy()
            for name, position in world.positions.items():
                if name in structure.number:
                    places[structure.number[name]] = complex(*position)
            self._largest_radius = canvas.px(_LARGEST_RADIUS)
            # The margin depends on how many nodes there are, not on where, so dragging one moves no other.
            radius = min(self._largest_radius, structure.fair_radius(*rect.size))
            margin = round(1.6 * radius)
            self._inner = Rect((margin, margin), np.maximum(np.subtract(rect.size, 2 * margin), 1).tolist())
            across, down = places.real * self._inner.width, places.imag * self._inner.height
            self._places = margin + across + (margin + down) * 1j
            self._radius = min(radius, max(usual_spacing(self._places) / 2.9, radius / 3))
        return structure

    def _choose_fans(self, structure: Structure, style: GraphStyle) -> None:
        frame = self.frame
        chosen = frame.shown_state() if frame.focus is None else frame.focus
        states = (
            list(structure.actions) if structure.in_full else [] if chosen is None or frame.flow else [chosen]
        )
        radius = self.span / 2 / self.camera.size
        subject, placing = (
            (structure, states, self.camera.rect.size),
            (self._placed, radius, self.camera.size),
        )
        now, changed = frame.time or 0.0, (subject, placing) != self._fans_for
        if not changed and (self._moved_at is None or 0 <= now - self._moved_at < _SETTLING_SECONDS):
            return
        # During a drag or a zoom, action nodes keep beside their states: searching is slow, and jumpy.
        moving = changed and frame.time is not None and self._fans_for and self._fans_for[0] == subject
        self._fans_for, self._moved_at = (subject, placing), now if moving else None
        letter, corner = style.letter / self.camera.size, complex(*self.camera.rect.size)
        self._fans = lay_out(
            structure, states, self._places, radius, letter, corner, self._offsets if moving else None
        )
        self._offsets = np.array([fan.at - self._places[fan.state] for fan in self._fans], complex)

    def _to_pixels(self, points: Path) -> Path:
        return complex(*self.camera.origin) + points * self.camera.size

    def _zoomed(self, fan: Fan) -> Fan:
        origin, size = complex(*self.camera.origin), self.camera.size
        edges = [
            edge._replace(
                path=self._to_pixels(edge.path), label_at=edge.label_at and origin + edge.label_at * size
            )
            for edge in fan.edges
        ]
        return fan._replace(at=origin + fan.at * size, stem=self._to_pixels(fan.stem), edges=edges)

    def _pair_of(self, fan: Fan) -> int | None:
        if (problem := self.frame.problem) is None or fan.state >= len(problem.model.terminal):
            return None
        model, names = problem.model, problem.layout.action_names
        pairs = () if model.terminal[fan.state] else pairs_of(model, fan.state)
        return next((pair for pair in pairs if names[model.action[pair]] == fan.action), None)

    def _draw_web(self, canvas: Canvas, structure: Structure) -> None:
        """Which states lead to which, as faint lines."""
        rect, links = self.camera.rect, structure.links[: _MOST_LINKS * (len(structure.links) <= _MOST_LINKS)]
        if canvas.drawing:
            for start, end in self._to_pixels(self._places[links]).tolist():
                canvas.lines([xy(start), xy(end)], canvas.colours.line, 0.5)
            return
        key = (self._placed, self.camera.origin, self.camera.size, rect.topleft, canvas.colours)
        if self._web is None or self._web[0] != key:
            sheet = Surface(rect.size, 0, 32)
            sheet.fill(canvas.colours.panel)
            for start, end in (self._to_pixels(self._places[links]) - complex(*rect.topleft)).tolist():
                pygame.draw.aaline(sheet, canvas.colours.line, xy(start), xy(end))
            self._web = (key, sheet)
        canvas.surface.blit(self._web[1], rect)

    def _draw_states(self, style: GraphStyle) -> None:
        canvas, frame = style.canvas, self.frame
        states = np.arange(0, len(self._places), len(self._places) // (8 * _MOST_DOTS) + 1)
        centres, view = self.centres(states), self.camera.rect.inflate(self.span, self.span)
        seen = (abs(centres.real - view.centerx) <= view.width / 2) & (
            abs(centres.imag - view.centery) <= view.height / 2
        )
        stride = np.count_nonzero(seen) // _MOST_DOTS + 1
        states, centres = states[seen][::stride], centres[seen][::stride]
        values = self._values_of(states)
        levels: Ints = np.full(len(states), BLANK)
        if values is not None and self.scale is not None:
            levels = self._easing.toward(self.scale.levels(values), frame.time, self.scale.kind)
            levels[np.isin(states, frame.hidden) | (values == frame.untouched)] = BLANK
        self.numbered = False
        if len(states) > _MOST_DISCS:
            colours = ramp(self.scale.kind if self.scale else "value", canvas.colours).pixels[levels]
            if self.span < 8:
                dots(canvas, centres, colours, round(self.span))
            elif canvas.drawing:
                for colour, centre in zip(colours.tolist(), centres.tolist(), strict=True):
                    canvas.disc(xy(centre), style.points, unpacked(colour))
            else:
                for colour, centre in zip(colours.tolist(), centres.tolist(), strict=True):
                    pygame.draw.circle(canvas.surface, colour, xy(centre), self.span / 2)
            return
        numerals = None if values is None else style.numerals(values, 1.6, 0.44)
        self.numbered = numerals is not None
        for index, state in enumerate(states.tolist()):
            value = None if values is None or numerals is None else (float(values[index]), numerals)
            draw_state(style, state, complex(centres[index]), int(levels[index]), value)

    def _draw_start(self, canvas: Canvas, start: int) -> None:
        """An arrow into the start, from the side on which it has most room."""
        if not len(self._places) or self.span < canvas.px(24):
            return
        paths = [path for fan in self._fans for path in (fan.stem, *(edge.path for edge in fan.edges))]
        nearby = np.concatenate([np.zeros(0), *paths]) - self._places[start]
        side = widest_gap(nearby[np.abs(nearby) < 2 * self._radius]) if self._fans else -1
        tail, tip = (self.centre(start) + side * self.span * reach for reach in (0.8, 0.53))
        draw_curve(canvas, np.array([tail, tip]), canvas.colours.accent, 3, 11)

    def _draw_flow(self, canvas: Canvas, fans: list[tuple[Fan, int | None]]) -> None:
        """A drop on each edge, whose area is the probability that it carries."""
        flow, policy = self.frame.flow, self.frame.policy
        if flow is None or policy is None or not flow.progress:
            return
        for fan, pair in fans:
            for edge in fan.edges if pair is not None else ():
                mass = flow.mass[fan.state] * policy[pair] * edge.probability
                if mass > 1e-4:
                    at, _ = travel(self._route(fan, edge), flow.progress)
                    radius = round(self.span * 0.36 * math.sqrt(mass) / canvas.theme.scale) + 2
                    canvas.disc(xy(at), radius, canvas.colours.violet)

    def _route(self, fan: Fan, edge: Edge, shift: complex = 0) -> Path:
        """From one state to the next, by way of the action's node."""
        start, end = self.centres([fan.state, edge.to]) + shift
        return np.concatenate([[start], fan.stem, edge.path, [end]])

    def _pair_centre(self, pair: int) -> complex | None:
        return next((self._zoomed(fan).at for fan in self._fans if self._pair_of(fan) == pair), None)

    def _values_of(self, states: Ints) -> Floats | None:
        frame = self.frame
        if frame.problem is None or len(frame.problem.model.terminal) != len(self._places):
            return None
        if frame.values is None and frame.q is not None:
            return max_by_state(frame.problem.model, frame.q)[states]
        return None if frame.values is None else frame.values[states]

    def _caption_at(self, centre: complex) -> Point:
        return centre.real, centre.imag + self.span * 0.5

    def _pose(self) -> Pose | None:
        """The agent rests on a state's shoulder, and travels by way of its action's node."""
        if (agent := self.frame.agent) is None:
            return None
        perch = self.span * (-0.44 - 0.44j)
        start = self.centre(agent.state)
        if agent.to is None:
            return start + perch, 1
        route = np.array([start + perch, self.centre(agent.to) + perch])
        names = self.frame.problem.layout.action_names if self.frame.problem else ()
        for fan in map(self._zoomed, self._fans):
            if fan.state == agent.state and (agent.action is None or names[agent.action] == fan.action):
                for edge in fan.edges:
                    if edge.to == agent.to:
                        route = self._route(fan, edge, perch)
                        break
        return travel(route, agent.progress)
