"""Draws the marks that explain a moment of a ghost game: regions, trails, rings and tags."""

import numpy as np
import pygame
from pygame import Surface

from game.ui.canvas import Canvas
from game.ui.theme import Colour
from game.views.drawing.camera import Camera
from game.views.drawing.curves import direction, xy
from game.views.drawing.sprite_cache import sprite
from game.views.painter import pill
from game.views.presenters.maze_frame import MazeFrame, Trail
from game.views.presenters.maze_pieces import middle


def draw_ground_marks(canvas: Canvas, camera: Camera, frame: MazeFrame) -> None:
    """Those that lie under the food and the pieces."""
    for region in frame.regions:
        patch = _patch(max(round(camera.size), 1), region.colour)
        corners = np.array(list(region.cells)).reshape(-1, 2)[:, ::-1] * camera.size + camera.origin
        canvas.surface.fblits([(patch, corner) for corner in corners.tolist()])
    for trail in frame.trails:
        _draw_trail(canvas, camera, trail)


def draw_top_marks(canvas: Canvas, camera: Camera, frame: MazeFrame) -> None:
    cell = camera.size / canvas.theme.scale
    for ring in frame.rings:
        radius = min(max(0.78 * cell, 9), 0.62 * cell + 8)
        canvas.disc(xy(middle(camera, ring.place)), radius, ring.colour, outline=3)
    for tag in frame.tags:
        points = min(max(0.45 * cell, 15), 24)
        pill(canvas, tag.text, xy(middle(camera, tag.place)), points, tag.colour, canvas.colours.panel)


def _draw_trail(canvas: Canvas, camera: Camera, trail: Trail) -> None:
    if not len(trail.places):
        return
    points = [middle(camera, (row + trail.shift, column + trail.shift)) for row, column in trail.places]
    steps = np.diff(points)
    turns = np.flatnonzero(np.abs(np.diff(steps)) > 1e-6) + 1
    corners = [xy(points[index]) for index in (0, *turns.tolist(), -1)]
    pixels = max(min(trail.width * camera.size, canvas.px(60 * trail.width)), 1.5)
    width, tip = pixels / canvas.theme.scale, points[-1]
    canvas.lines(corners, trail.colour, width)
    for corner in corners[1:-1] if width > 3 else ():
        canvas.disc(corner, width / 2, trail.colour)
    reach = max(2 * pixels, canvas.px(6))
    if trail.end == "arrow" and len(steps):
        ahead = direction(complex(steps[-1])) * reach
        canvas.polygon([xy(tip + ahead * corner) for corner in (1, -0.5 + 0.9j, -0.5 - 0.9j)], trail.colour)
    elif trail.end == "cross":
        for arm in (reach * (1 + 1j), reach * (1 - 1j)):
            canvas.lines([xy(tip - arm), xy(tip + arm)], trail.colour, max(width, 3))
    elif trail.end:
        canvas.disc(xy(tip), 0.7 * reach / canvas.theme.scale, trail.colour)


@sprite
def _patch(size: int, colour: Colour) -> Surface:
    image = Surface((size, size), pygame.SRCALPHA)
    image.fill((*colour, 96))
    return image
