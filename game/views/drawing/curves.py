"""Curved arrows. Points are complex numbers, x + yj, which makes turning and scaling them one product."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from pygame import Surface

from game.ui.canvas import Canvas, Point
from game.ui.theme import Colour

Path = NDArray[np.complexfloating[Any, Any]]

GOLDEN_ANGLE = 2.399963  # radians. Turning by it spreads any number of points evenly

_T = np.linspace(0, 1, 25)
_BEZIER = np.stack([(1 - _T) ** 3, 3 * _T * (1 - _T) ** 2, 3 * _T**2 * (1 - _T), _T**3], axis=1)


def xy(point: complex) -> Point:
    return point.real, point.imag


def stamp(canvas: Canvas, image: Surface, centre: complex) -> None:
    canvas.surface.blit(image, image.get_rect(center=(round(centre.real), round(centre.imag))))


def direction(vector: complex) -> complex:
    return vector / abs(vector) if vector else 1


def _bezier(*controls: complex) -> Path:
    return np.asarray(_BEZIER @ controls)


def bow(start: complex, end: complex, bend: float) -> Path:
    """A curve that swings to the right of travel by about `bend` of its length."""
    span = end - start
    return _bezier(start, start + span * (0.3 + bend * 1j), start + span * (0.7 + bend * 1j), end)


def loop(at: complex, reach: complex) -> Path:
    """A curve that leaves a point and comes back, about `reach` away at its furthest."""
    return _bezier(at, at + reach * (1.33 - 0.95j), at + reach * (1.33 + 0.95j), at)


def trimmed(path: Path, start_radius: float, end_radius: float) -> Path:
    """The part of a path that is outside the discs at its ends; empty if they overlap."""
    for radius in (start_radius, end_radius):
        if not radius:
            path = path[::-1]
            continue
        distance = np.abs(path - path[:1])
        if not (distance > radius).any():
            return path[:0]
        first = int(np.argmax(distance > radius))
        share = (radius - distance[first - 1]) / (distance[first] - distance[first - 1])
        path = np.append(path[first - 1] + share * (path[first] - path[first - 1]), path[first:])[::-1]
    return path


def travel(path: Path, share: float) -> tuple[complex, complex]:
    """The point at a share of a path's length, and the direction there."""
    travelled = np.append(0, np.abs(np.diff(path)).cumsum())
    behind, at, ahead = np.interp(
        (share + np.array([-0.02, 0, 0.02])) * travelled[-1], travelled, path
    ).tolist()
    return at, direction(ahead - behind)


def draw_curve(canvas: Canvas, path: Path, colour: Colour, width: float, head: float = 0) -> None:
    """Draw a path in pixels, `width` points wide, ending in an arrowhead `head` points long."""
    if len(path) < 2:
        return
    if head:
        tip, length = complex(path[-1]), canvas.px(head)
        shaft = trimmed(path, 0, 0.8 * length)
        back = direction(complex(shaft[-1] if len(shaft) else path[0]) - tip) * length
        canvas.polygon([xy(tip), xy(tip + back * (1 + 0.42j)), xy(tip + back * (1 - 0.42j))], colour)
        path = shaft
    canvas.lines(list(zip(path.real.tolist(), path.imag.tolist(), strict=True)), colour, width)
