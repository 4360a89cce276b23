"""Draws Pac-Man and the ghosts of a game in progress, on a maze or on a chase's grid."""

import math
from typing import TYPE_CHECKING

from game.ui.canvas import Canvas, Point
from game.ui.theme import Colour, Palette
from game.views.drawing import art
from game.views.drawing.camera import Camera
from game.views.drawing.curves import stamp
from game.views.drawing.scales import is_dark
from game.views.presenters.maze_frame import MazeFrame

if TYPE_CHECKING:  # it imports kernels, which thumbnails do without
    from solvers.worlds.pacman.view import GameView

GULP = 3
"""A turn in which a ghost is eaten should last this many times as long, for its eyes to fly home."""

_LOOKS = {"left": -1, "up": -1j, "right": 1, "down": 1j, "stop": 0}
_DEGREES = {"left": 180, "up": 270, "right": 0, "down": 90, "stop": 0}
_FLASHES_FROM = 10  # moves before a ghost is dangerous again
_FROZEN, _FOLDED = 0.2, 0.8  # of a death


def middle(camera: Camera, place: Point) -> complex:
    """The pixel in the middle of (row, column)."""
    return complex(*camera.to_pixel((place[1] + 0.5, place[0] + 0.5)))


def food_colour(colours: Palette) -> Colour:
    return (255, 228, 184) if is_dark(colours) else (200, 112, 0)


def ghost_colour(ghost: int) -> Colour:
    return art.GHOST_COLOURS[ghost % len(art.GHOST_COLOURS)]


def walked(frame: MazeFrame) -> float:
    """How much of their steps everyone has taken."""
    if frame.previous is None:
        return 1.0
    return min(frame.progress * (GULP if any(ghost.eaten for ghost in frame.game.ghosts) else 1), 1.0)


def pacman_place(frame: MazeFrame) -> Point:
    return _between((frame.previous or frame.game).pacman, frame.game.pacman, walked(frame))


def not_yet_eaten(frame: MazeFrame) -> "GameView":
    """The moment whose food is on show: a pellet stays until it is in his mouth."""
    return frame.previous if frame.previous and walked(frame) < 0.65 else frame.game


def acted_out(frame: MazeFrame) -> float:
    """How far the death or win has got; 0 until the last step has been taken."""
    return frame.ending if frame.game.over and walked(frame) == 1 else 0.0


def draw_pieces(canvas: Canvas, camera: Camera, frame: MazeFrame, pixels: int, lift: float = 0.0) -> None:
    """Each is `pixels` wide, and `lift` of a cell above its place."""
    game, ending, up = frame.game, acted_out(frame), -1j * lift * camera.size
    at = middle(camera, pacman_place(frame)) + up
    if game.won and ending:
        hop = abs(math.sin(3 * math.pi * ending)) * 0.4 * pixels
        stamp(canvas, art.smiling_pacman(round(pixels * 1.15)), at - 1j * hop)
        return
    if ending >= _FOLDED:
        stamp(canvas, art.burst(round(pixels * 1.75)), at)
    elif ending > _FROZEN:
        stamp(
            canvas,
            art.folding_pacman(pixels, round(art.FOLDS * (ending - _FROZEN) / (_FOLDED - _FROZEN))),
            at,
        )
        return
    else:
        stamp(canvas, art.pacman(pixels, _DEGREES[game.heading], _mouth(frame)), at)
    for ghost in range(len(game.ghosts)):
        _draw_ghost(canvas, camera, frame, ghost, pixels, up)


def _mouth(frame: MazeFrame) -> int:
    """One bite for each step."""
    if frame.previous is None or frame.previous.pacman == frame.game.pacman:
        return art.chomp(None)
    return round(art.MOUTHS * abs(math.cos(math.pi * walked(frame) ** 1.6)))


def _draw_ghost(
    canvas: Canvas, camera: Camera, frame: MazeFrame, index: int, pixels: int, up: complex
) -> None:
    now, before = frame.game.ghosts[index], (frame.previous or frame.game).ghosts[index]
    ripple, share = int((frame.time or 0) * 8) % 4, walked(frame)
    shown = not_yet_eaten(frame).ghosts[index]
    place, colour = _between(before.position, now.position, share), ghost_colour(index)
    if now.eaten and frame.previous and frame.progress < 1:
        flown = (frame.progress * GULP - 1) / (GULP - 1)
        if flown >= 0:
            eyes = middle(camera, _between(frame.game.pacman, now.position, flown**2))
            stamp(canvas, art.ghost(pixels, None, 0), eyes + up)
            return
        place, shown = _between(before.position, frame.game.pacman, share), before
    if shown.scared:
        pale = shown.scared <= _FLASHES_FROM and (frame.time is None or frame.time * 2.5 % 1 < 0.5)
        image = art.scared_ghost(pixels, ripple, pale)
    else:
        image = art.ghost(pixels, colour, ripple, _LOOKS[now.heading])
    stamp(canvas, image, middle(camera, place) + up)


def _between(start: Point, end: Point, share: float) -> Point:
    return start[0] + (end[0] - start[0]) * share, start[1] + (end[1] - start[1]) * share
