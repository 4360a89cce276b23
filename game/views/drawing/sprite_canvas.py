"""Draws smooth sprites: shapes are painted large on a unit square, then shrunk."""

import math
from collections.abc import Callable, Sequence
from functools import cache, partial
from itertools import pairwise

import numpy as np
import pygame
from pygame import Surface

from game.ui import svg
from game.ui.canvas import Point
from game.ui.theme import Colour
from game.views.drawing.scales import DARK_INK, Pixels
from game.views.drawing.tracing import mosaic, traced
from solvers.mdp import Floats

Paint = Colour | tuple[int, int, int, int]

_EDGE = 0.05
_MOST_TILES = 20_000  # of a mosaic that is drawn as shapes


class SpriteCanvas:
    """(0, 0) is the top left of the sprite and (1, 1) its bottom right."""

    def __init__(self, pixels: int, fringe: Colour = DARK_INK, turn: float = 0.0) -> None:
        """`fringe` is the colour that edges blend with; `turn` rotates all shapes clockwise, in radians."""
        self._pixels = max(pixels, 1)
        self._side = self._pixels * (4 if pixels < 100 else 2)
        self._turn = complex(math.cos(turn), math.sin(turn))
        self._image = Surface((self._side, self._side), pygame.SRCALPHA)
        self._image.fill((*fringe, 0))
        self._shapes: list[Callable[[], str]] = []

    def polygon(self, points: Sequence[Point], paint: Paint, *, edged: bool = False) -> None:
        """`edged` adds a dark rim, so that the shape shows on any colour."""
        if edged:
            self.stroke([*points, points[0]], DARK_INK, _EDGE)
        corners = [self._at(point) for point in points]
        pygame.draw.polygon(self._image, paint, corners)
        self._shapes.append(partial(svg.polygon, np.array(corners, np.float32), paint))

    def disc(self, centre: Point, radius: float, paint: Paint, *, edged: bool = False) -> None:
        if edged:
            self.disc(centre, radius + _EDGE / 2, DARK_INK)
        pygame.draw.circle(self._image, paint, self._at(centre), radius * self._side)
        self._shapes.append(partial(svg.disc, self._at(centre), radius * self._side, paint))

    def stroke(self, points: Sequence[Point], paint: Paint, width: float) -> None:
        """A line with round joints and ends."""
        joints, thickness = [self._at(point) for point in points], width * self._side
        for (x0, y0), (x1, y1) in pairwise(joints):
            half = thickness / 2 / (math.hypot(x1 - x0, y1 - y0) or 1)
            dx, dy = (y0 - y1) * half, (x1 - x0) * half
            corners = [(x0 + dx, y0 + dy), (x1 + dx, y1 + dy), (x1 - dx, y1 - dy), (x0 - dx, y0 - dy)]
            pygame.draw.polygon(self._image, paint, corners)
        for joint in joints:
            pygame.draw.circle(self._image, paint, joint, thickness / 2)
        self._shapes.append(partial(svg.lines, np.array(joints, np.float32), paint, thickness))

    def finish(self) -> Surface:
        image = pygame.transform.smoothscale(self._image, (self._pixels, self._pixels))
        shapes, shrink = self._shapes, f"scale({self._pixels / self._side})"
        return svg.with_shapes(
            image, cache(lambda: svg.transformed("".join(shape() for shape in shapes), shrink))
        )

    def _at(self, point: Point) -> Point:
        turned = complex(point[0] - 0.5, point[1] - 0.5) * self._turn
        return (turned.real + 0.5) * self._side, (turned.imag + 0.5) * self._side


def arc(centre: Point, radius: float, start: float, end: float, squash: float = 1.0) -> list[Point]:
    """Points along a circle or ellipse. Angles are in degrees, clockwise from the right."""
    angles = np.radians(np.linspace(start, end, max(3, int(abs(end - start) / 7)))).tolist()
    return [(centre[0] + radius * math.cos(a), centre[1] + squash * radius * math.sin(a)) for a in angles]


def rounded(left: float, top: float, right: float, bottom: float, radius: float) -> list[Point]:
    xs, ys = (left + radius, right - radius), (top + radius, bottom - radius)
    corners = ((xs[1], ys[1]), (xs[0], ys[1]), (xs[0], ys[0]), (xs[1], ys[0]))
    return [point for i, corner in enumerate(corners) for point in arc(corner, radius, 90 * i, 90 * i + 90)]


def blank_image(size: tuple[int, int], *, opaque: bool = False, spare: Surface | None = None) -> Surface:
    """A surface that takes packed colours. Reusing a `spare` of that size saves a millisecond a megapixel."""
    if spare is not None and spare.size == size:
        return spare
    return Surface(
        size, 0 if opaque else pygame.SRCALPHA, 32, (0xFF0000, 0xFF00, 0xFF, 0 if opaque else 0xFF << 24)
    )


def pixels_of(image: Surface) -> Pixels:
    """The surface's own memory, by row and column. It cannot be drawn while this is held."""
    return np.asarray(pygame.surfarray.pixels2d(image).T)


def in_format_of(surface: Surface, colours: Pixels) -> Pixels:
    """Packed colours as the surface stores them, to be written straight into its pixels."""
    red, green, blue, _ = surface.get_shifts()
    mapped = (colours >> 16 & 255) << red | (colours >> 8 & 255) << green | (colours & 255) << blue
    return np.asarray(mapped | surface.get_masks()[3] & 0xFFFFFFFF)


def image_of(pixels: Pixels, size: tuple[int, int] | None = None) -> Surface:
    """An image of packed colours, which are stretched to a `size` if one is given."""
    image = blank_image((pixels.shape[1], pixels.shape[0]), opaque=True)
    pixels_of(image)[:] = pixels
    image = image if size is None else pygame.transform.scale(image, size)
    return image if pixels.size > _MOST_TILES else svg.with_shapes(image, partial(mosaic, pixels, image.size))


def layered(*layers: tuple[Colour, Floats]) -> Surface:
    """A surface from colours laid over one another, each with its opacity by row and column."""
    shape = np.broadcast_shapes(*(opacity.shape for _, opacity in layers))
    image = Surface(shape[::-1], pygame.SRCALPHA)
    alphas = [(colour, (255 * opacity.clip(0, 1) + 0.5).astype(np.uint8)) for colour, opacity in layers]
    for colour, alpha in alphas:
        sheet = Surface(shape[::-1], pygame.SRCALPHA)
        sheet.fill(colour)
        pygame.surfarray.pixels_alpha(sheet).T[:] = alpha
        image.blit(sheet, (0, 0))
    return svg.with_shapes(image, cache(partial(traced, alphas, shape)))
