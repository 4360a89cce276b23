"""What drawing a board and drawing a graph have in common: highlights, trails and agents."""

import math
from abc import ABC, abstractmethod
from functools import lru_cache
from itertools import islice

import numpy as np
import pygame
from pygame import Rect, Surface

from game.ui.canvas import Canvas, Point
from game.ui.theme import Colour, mix
from game.views.drawing import art
from game.views.drawing.camera import Camera
from game.views.drawing.curves import GOLDEN_ANGLE, Path, stamp, xy
from game.views.drawing.incidents import Actor, Fate, act_out
from game.views.drawing.scales import DARK_INK, ColourScale, Pixels, packed
from game.views.drawing.sprite_cache import sprite
from game.views.drawing.sprite_canvas import SpriteCanvas, in_format_of
from game.views.drawing.tracing import unpacked
from game.views.frame import Crowd, Frame, Spot, States
from solvers.mdp import Ints
from solvers.worlds.description import Cell

_MOST_MARKS = 1500
_MOST_GLOWS = 250
_CROWD_AS_DOTS = 600

Pose = tuple[complex, complex]  # a pixel and a direction


class Painter(ABC):
    """Draws one kind of world, and answers questions about the frame it drew last."""

    agent_has_face = True
    _catcher = art.GHOST_COLOURS[0]

    def __init__(self, camera: Camera) -> None:
        self.camera = camera
        self.frame: Frame
        self.scale: ColourScale | None = None
        self.detailed = True
        self.numbered = True  # whether values can be read without the key to the colours

    @abstractmethod
    def draw(self, canvas: Canvas, rect: Rect, frame: Frame) -> None: ...

    @abstractmethod
    def state_at(self, pixel: Point) -> int | None: ...

    @abstractmethod
    def pair_at(self, pixel: Point) -> int | None: ...

    @abstractmethod
    def neighbour(self, state: int, move: tuple[int, int]) -> int: ...

    @abstractmethod
    def centres(self, states: States) -> Path:
        """The middle pixel of each state."""

    @property
    @abstractmethod
    def span(self) -> float:
        """How wide a state is drawn, in pixels."""

    @abstractmethod
    def _caption_at(self, centre: complex) -> Point: ...

    @abstractmethod
    def _pose(self) -> Pose | None:
        """Where the agent is and which way it faces, if there is one."""

    @abstractmethod
    def _pair_centre(self, pair: int) -> complex | None:
        """Where a pair is drawn, if it is."""

    def cell_at(self, pixel: Point) -> Cell | None:
        return None

    def spot_at(self, pixel: Point) -> Spot | None:
        return None

    def node_at(self, pixel: Point) -> str | None:
        return None

    def _ring(self, canvas: Canvas, centre: complex, colour: Colour, width: float, swell: float = 0) -> None:
        """Outline a state, `swell` points outside its edge."""
        canvas.disc(xy(centre), self.span / 2 / canvas.theme.scale + width + swell - 1, colour, width)

    def _agent_image(self, pixels: int, heading: int, mouth: int) -> Surface:
        return art.pacman(pixels, heading, mouth)

    def _incident_at(self, place: Point) -> complex:
        """The pixel of an incident's place, which only a board has."""
        return complex(*self.camera.to_pixel((place[1] + 0.5, place[0] + 0.5)))

    def _on_show(self, states: States) -> Ints:
        """Those of the states that are drawn at present."""
        return np.asarray(states, np.intp)

    def centre(self, state: int) -> complex:
        return complex(self.centres([state])[0])

    def _draw_highlights(self, canvas: Canvas) -> None:
        frame, colours, span = self.frame, canvas.colours, self.span
        width = min(3.0, max(1.0, span / canvas.theme.scale / 14))
        for pair, strength in islice(frame.pair_glow.items(), _MOST_GLOWS):
            if strength > 0.02 and (at := self._pair_centre(pair)) is not None:
                pixels = max(round(span * 0.42), canvas.px(6))
                stamp(canvas, _halo(pixels, math.ceil(8 * min(strength, 1)), colours.violet), at)
        side = max(round(span * 0.26), min(round(span), canvas.px(10)), 3)
        corner = (span * 0.47 - side / 2) * (-1 + 1j) if span > 2 * side else 0
        marks = self.centres(thinned(self._on_show(frame.marked))) + corner - side / 2 * (1 + 1j)
        canvas.surface.fblits([(_cross(side), xy(mark)) for mark in marks.tolist()])
        for centre in self.centres(thinned(self._on_show(frame.hidden))).tolist():
            points = min(span * 0.45 / canvas.theme.scale, 44)
            canvas.text("?", xy(centre), "center", size=points, face="bold", colour=colours.accent)
        lit = list(frame.lit)[:_MOST_MARKS]
        centres = self.centres(lit).tolist()
        for centre in centres:
            self._ring(canvas, centre, colours.blue, width)
        if frame.focus is not None:
            beat = 0.0 if frame.time is None else 0.5 + 0.5 * math.sin(frame.time * 7)
            swell = max(0.0, 7 - span / canvas.theme.scale / 2) + 2 * beat
            self._ring(canvas, self.centre(frame.focus), colours.accent, max(width, 2) + beat, swell)
        if span >= canvas.px(22):
            captions: dict[complex, list[str]] = {}
            for state, centre in zip(lit, centres, strict=True):
                if frame.lit[state] and frame.lit[state] not in captions.get(centre, ()):
                    captions.setdefault(centre, []).append(frame.lit[state])
            points = min(max(span * 0.15 / canvas.theme.scale, 11), 17)
            for centre, texts in captions.items():
                text = " · ".join(texts[:2]) + (" …" if len(texts) > 2 else "")
                pill(canvas, text, self._caption_at(centre), points, colours.blue, colours.panel)

    def _draw_agents(self, canvas: Canvas, share: float, lift: float = 0) -> None:
        """Draw the crowd, then the agent at `share` of a state's width, and `lift` of it above the middle.

        A lift is to clear the state's number, so the crowd then keeps to the top too.
        """
        if self.frame.crowd is not None:
            self._draw_crowd(canvas, self.frame.crowd, at_top=lift > 0)
        if (pose := self._pose()) is not None:
            at, facing = pose
            heading = round(math.degrees(math.atan2(facing.imag, facing.real)) / 15) * 15
            pixels = max(round(self.span * share), canvas.px(18))
            # He meets a ghost with his mouth shut, or he would seem to eat it.
            doomed = self.frame.incident and self.frame.incident.fate is Fate.CAUGHT
            image = self._agent_image(pixels, heading, 0 if doomed else art.chomp(self.frame.time))
            at -= 1j * lift * self.span
            place = image.get_rect(center=(round(at.real), round(at.imag)))
            # An agent can be larger than its cell, and at the world's edge it must stay whole.
            place = place if self.camera.zoomed else place.clamp(canvas.surface.get_clip())
            incident, agent = self.frame.befallen, self.frame.agent
            if incident is None or (incident.place and agent and agent.to is not None):
                canvas.surface.blit(image, place)
            if incident:
                at = self._incident_at(incident.place) if incident.place else complex(*place.center)
                act_out(canvas, incident, Actor(at, pixels, image, self.agent_has_face, self._catcher))

    def _draw_crowd(self, canvas: Canvas, crowd: Crowd, at_top: bool) -> None:
        start, end = self.centres(crowd.states), self.centres(crowd.to)
        scatter = _scatter(len(start))
        if at_top:
            scatter = scatter.real + 1j * (0.25 * scatter.imag - 0.31)
        points = start + (end - start) * crowd.progress + scatter * self.span
        if len(points) > _CROWD_AS_DOTS:
            dots(canvas, points, np.array(packed(canvas.colours.accent), np.uint32), canvas.px(2))
            return
        side = max(round(self.span * 0.2), canvas.px(8))
        images = [self._agent_image(side, 90 * turn, art.chomp(self.frame.time)) for turn in range(4)]
        turns = np.round(np.angle(end - start) / (math.pi / 2)).astype(int).tolist()
        corners = (points - side / 2 * (1 + 1j)).tolist()
        canvas.surface.fblits([(images[turn], xy(at)) for turn, at in zip(turns, corners, strict=True)])


def thinned(states: Ints) -> Ints:
    """An even sample of the states, few enough to mark in one frame."""
    return states[:: len(states) // _MOST_MARKS + 1]


def flashing(time: float | None) -> bool:
    return time is None or time * 3 % 1 < 0.65


def is_good_still(time: float) -> bool:
    """Whether the clock can stop here: what flashes is lit, and Pac-Man's mouth is open."""
    return flashing(time) and art.chomp(time) > art.MOUTHS / 2


def pill(canvas: Canvas, text: str, centre: Point, points: float, fill: Colour, ink: Colour) -> Rect:
    """A short label on a rounded patch, kept inside the clip."""
    rect = Rect(0, 0, canvas.measure(text, points, "mono") + canvas.px(8), canvas.px(points * 1.3))
    rect.center = (round(centre[0]), round(centre[1]))
    if rect.colliderect(canvas.surface.get_clip()):
        rect.clamp_ip(canvas.surface.get_clip())
        canvas.box(rect, fill, 6)
        canvas.text(text, rect.center, "center", size=points, face="mono", colour=ink)
    return rect


def dots(canvas: Canvas, points: Path, colours: Pixels, side: int) -> None:
    """Draw a small square at each point, straight into the pixels, for speed."""
    side, clip = max(side, 1), canvas.surface.get_clip()
    x, y = (points.real - side / 2).astype(np.intp), (points.imag - side / 2).astype(np.intp)
    inside = (x >= clip.left) & (x <= clip.right - side) & (y >= clip.top) & (y <= clip.bottom - side)
    x, y, shown = x[inside], y[inside], np.broadcast_to(colours, inside.shape)[inside]
    if canvas.drawing:
        for left, top, colour in zip(x.tolist(), y.tolist(), shown.tolist(), strict=True):
            canvas.drawing.fill(unpacked(colour), (left, top, side, side))
        return
    mapped, pixels = in_format_of(canvas.surface, shown), pygame.surfarray.pixels2d(canvas.surface)
    for dx, dy in np.ndindex(side, side):
        pixels[x + dx, y + dy] = mapped


@lru_cache(maxsize=2)
def _scatter(count: int) -> Path:
    """An offset for each agent of a crowd, in a sunflower pattern about a state's middle."""
    index = np.arange(count)
    return np.asarray(0.38 * np.sqrt((index + 0.5) / max(count, 1)) * np.exp(1j * GOLDEN_ANGLE * index))


@sprite
def _cross(pixels: int) -> Surface:
    canvas = SpriteCanvas(pixels)
    canvas.disc((0.5, 0.5), 0.46, art.WHITE, edged=True)
    for x in (0.32, 0.68):
        canvas.stroke([(x, 0.32), (1 - x, 0.68)], mix(art.RED, DARK_INK, 0.2), 0.15)
    return canvas.finish()


@sprite
def _halo(pixels: int, strength: int, colour: Colour) -> Surface:
    canvas = SpriteCanvas(pixels, colour)
    canvas.disc((0.5, 0.5), 0.2 + 0.03 * strength, (*colour, 110 + 18 * strength))
    canvas.disc((0.5, 0.5), 0.16 + 0.03 * strength, (*colour, 24 + 7 * strength))
    return canvas.finish()
