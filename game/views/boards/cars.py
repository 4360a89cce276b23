"""Cars, trails and racing lines, drawn over a track."""

import cmath
import math

import numpy as np
import pygame

from game.ui.canvas import Canvas
from game.ui.svg import faded
from game.ui.theme import Colour
from game.views.boards.tiles import neon
from game.views.drawing import art
from game.views.drawing.camera import Camera
from game.views.drawing.curves import direction, draw_curve, stamp, xy
from game.views.drawing.incidents import draw_confetti, draw_explosion
from game.views.drawing.scales import DARK_INK
from solvers.learning.state import EXPLORING, EXPLORING_START
from solvers.mdp import Flags
from solvers.racetracks.laps import Places, Route

GHOST = (70, 230, 210)  # a car of this colour is see-through

_HEADING_STEP = 5  # degrees; each heading is a sprite


class Car:
    """A car that has made `progress` of its route's moves. With no moves, it waits on `start`."""

    def __init__(self, route: Route, progress: float, colour: Colour, start: complex = 0j) -> None:
        self.route, self.progress, self.colour = route, min(progress, route.moves), colour
        self.move = max(math.ceil(self.progress) - 1, 0)  # the one under way, or just made
        self.place, self.velocity = start, 0j
        if route.moves:
            origin = route.origin.item(self.move)
            self.velocity = route.end.item(self.move) - origin
            self.place = origin + self.velocity * (self.progress - self.move)


class Overlay:
    """Draws on the track that a camera is looking at."""

    def __init__(self, canvas: Canvas, camera: Camera) -> None:
        self.canvas, self.colours = canvas, canvas.colours
        self._cell = camera.size
        self._corner = complex(*camera.origin) + (0.5 + 0.5j) * camera.size
        self._in_sight = canvas.surface.get_clip().inflate(canvas.px(64), canvas.px(64))
        self.zoomed = camera.zoomed
        self.cell_points = camera.size / canvas.theme.scale

    def pixel(self, place: complex) -> complex:
        return self._corner + place * self._cell

    def sees(self, route: Route) -> bool:
        """Whether any of a route's moves may be in sight."""
        starts, ends = self._corner + route.origin * self._cell, self._corner + route.end * self._cell
        offsets, reach = starts - complex(*self._in_sight.center), abs(ends - starts)
        across, down = abs(offsets.real) - reach, abs(offsets.imag) - reach
        return bool(((across < self._in_sight.width / 2) & (down < self._in_sight.height / 2)).any())

    def trail(self, route: Route, colour: Colour, width: float = 0) -> None:
        """Draw a whole route, `width` points wide. A width of 0 draws a hairline, which is far quicker."""
        if route.moves:
            self.wake(Car(route, route.moves, colour), colour, width, route.moves)

    def wake(self, car: Car, colour: Colour, width: float, length: int) -> None:
        """The trail of a car's last few moves, up to where it is now. It breaks at each crash."""
        route, first = car.route, max(car.move + 1 - length, 0)
        if not route.moves:
            return
        origins = self._points(route.origin[first : car.move + 1])
        crashes = route.crashed[first : car.move].nonzero()[0].tolist()
        begin = 0
        for last in (*crashes, car.move - first):
            end = car.place if first + last == car.move else route.end.item(first + last)
            points, begin = [*origins[begin : last + 1], xy(self.pixel(end))], last + 1
            if width or self.canvas.theme.scale >= 2 or self.canvas.drawing:  # there, one pixel is too faint
                self.canvas.lines(points, colour, width or 1)
            else:
                pygame.draw.aalines(self.canvas.surface, colour, False, points)

    def stops(self, route: Route, colour: Colour) -> None:
        """A dot where each move began."""
        for point in self._points(route.origin):
            self.canvas.disc(point, self._size(0.17, 2.2, 4.5), colour)

    def crashes(self, route: Route, most: int = 60, before: int | None = None) -> None:
        for place in route.end[:before][route.crashed[:before]][-most:].tolist():
            centre, arm = self.pixel(place), self.canvas.px(self._size(0.3, 3.5, 8))
            for slant in (1 + 1j, 1 - 1j):
                self.canvas.lines([xy(centre - arm * slant), xy(centre + arm * slant)], self.colours.bad, 2.2)

    def explorations(self, route: Route) -> None:
        """A diamond where a move was drawn at random."""
        reach = self.canvas.px(self._size(0.4, 4.5, 9))
        why = route.steps["why"]
        for place in route.origin[(why == EXPLORING) | (why == EXPLORING_START)].tolist():
            self.canvas.polygon(
                [xy(self.pixel(place) + reach * 1j**k) for k in range(4)], self.colours.violet
            )

    def ring(self, place: complex, colour: Colour, cells: float = 0.9, least: float = 10) -> None:
        self.canvas.disc(xy(self.pixel(place)), self._size(cells, least, 30), colour, outline=2)

    def aim(self, place: complex, *, crashes: bool, pointed_at: bool = False) -> None:
        """A ring where a move would land, struck through if the car would crash on the way."""
        colour = self.colours.bad if crashes else self.colours.text if pointed_at else self.colours.violet
        centre, radius = self.pixel(place), self._size(0.42 if pointed_at else 0.32, 3, 30)
        self.canvas.disc(xy(centre), radius, colour, outline=2)
        if crashes:
            arm = cmath.rect(self.canvas.px(radius), -math.pi / 4)
            self.canvas.lines([xy(centre - arm), xy(centre + arm)], colour, 2)

    def kerbs(self, road: Flags) -> None:
        """The wall where a road meets the edge of the map, which has no cell to be drawn in."""
        last_row, last_column = road.shape[0] - 1, road.shape[1] - 1
        sides = (
            (-1j, np.flatnonzero(road[0]) + 0j),
            (1j, np.flatnonzero(road[-1]) + last_row * 1j),
            (-1, np.flatnonzero(road[:, 0]) * 1j),
            (1, np.flatnonzero(road[:, -1]) * 1j + last_column),
        )
        for outward, places in sides:
            for place in places.tolist():
                ends = [xy(self.pixel(place + outward * corner)) for corner in (0.5 + 0.5j, 0.5 - 0.5j)]
                self.canvas.lines(ends, neon(self.colours), 3)

    def arrow(self, place: complex, velocity: complex, colour: Colour) -> None:
        """An arrow from a car to where its velocity would take it."""
        if abs(velocity) * self.cell_points > 14:
            path = self.pixel(place) + np.linspace(0, 1, 2) * velocity * self._cell
            draw_curve(self.canvas, path, colour, 2.5, 11)

    def car(self, car: Car, least: float = 22) -> None:
        """Draw a car at least `least` points long, however small the cells are."""
        if not self._in_sight.collidepoint(xy(self.pixel(car.place))):
            return
        turn = math.degrees(cmath.phase(direction(car.velocity or -1j)))
        heading = round(turn / _HEADING_STEP) * _HEADING_STEP % 360
        points = self._size(1.7 * least / 22, least, 64)
        image = art.car(self.canvas.px(points), heading, car.colour)
        if car.colour == GHOST:
            image = faded(image, 170)
        stamp(self.canvas, image, self.pixel(car.place))
        if car.route.moves and car.route.crashed[car.move] and car.progress - car.move > 0.8:
            self._burst(self.pixel(car.place), self.canvas.px(points * 0.55))

    def explosion(self, place: complex, age: float) -> None:
        draw_explosion(self.canvas, self.pixel(place), self.canvas.px(self._size(1.7, 26, 64)), age)

    def confetti(self, place: complex, age: float) -> None:
        draw_confetti(self.canvas, self.canvas.surface.get_clip(), xy(self.pixel(place)), age)

    def _burst(self, centre: complex, reach: float) -> None:
        tips = [cmath.rect(1 - 0.5 * (tip % 2), tip * math.pi / 8) for tip in range(16)]
        for share, colour in ((1.1, DARK_INK), (1, art.RED), (0.55, art.YELLOW)):
            self.canvas.polygon([xy(centre + tip * reach * share) for tip in tips], colour)

    def _size(self, cells: float, least: float, most: float) -> float:
        return min(max(cells * self.cell_points, least), most)

    def _points(self, places: Places) -> list[tuple[float, float]]:
        pixels = self._corner + places * self._cell
        return list(zip(pixels.real.tolist(), pixels.imag.tolist(), strict=True))
