"""How a cell is shared out among its actions, and the arrows that mark them."""

import math
from abc import ABC, abstractmethod

import numpy as np
from pygame import RLEACCEL, Surface

from game.ui.svg import stacked
from game.ui.theme import Colour, Palette
from game.views.boards import tiles
from game.views.drawing.sprite_cache import sprite
from game.views.drawing.sprite_canvas import SpriteCanvas, rounded
from solvers.mdp import Floats, Ints
from solvers.worlds.grid import MOVES
from solvers.worlds.racetrack import ACCELERATIONS

Move = tuple[int, int]  # (down, right)

ARROW_WEIGHTS = 3  # an arrow code holds two bits an action: 0 for no arrow, up to this for a certain one

_HEADS = {"edge": (0.955, 0.105, 0.085), "spoke": (0.87, 0.2, 0.13), "dial": (0.93, 0.2, 0.075)}
"""How far out an arrowhead's tip is, its length and half its width."""


_OUTLINE_ALPHAS, _OUTLINE_WIDTHS = (70, 200, 255), (0.014, 0.02, 0.028)  # by weight


class CellParts(ABC):
    moves: tuple[Move, ...]  # by action: where its part lies from the middle
    number_width: float  # of a cell, for each part's number
    number_offset: tuple[float, float]  # of a cell, across and down from the middle
    arrows_from = 0  # points a cell
    arrow_style: str  # of several arrows from the middle

    @abstractmethod
    def action_at(self, x: Floats, y: Floats, size: float) -> Ints:
        """The action whose part holds each point of a cell `size` wide."""

    @abstractmethod
    def partings(self, size: int, palette: Palette) -> Surface: ...

    @abstractmethod
    def _outline(self, size: int, move: Move, weight: int, ink: Colour, alone: bool) -> Surface: ...

    @sprite
    def arrows(self, size: int, code: int, at_edge: bool, ink: Colour) -> Surface:
        """All of a cell's arrows: at its edges, leaving room for a number, or from its middle."""
        weights = self._weights(code)
        style = "edge" if at_edge else "alone" if len(weights) == 1 else self.arrow_style
        marks = [self._mark(size, move, weight, style, ink) for move, weight in weights.items()]
        return _overlaid(size, marks)

    @sprite
    def outlines(self, size: int, code: int, ink: Colour) -> Surface:
        """Marks on the parts that would have arrows, where numbers leave no room for those."""
        weights = self._weights(code)
        marks = [self._outline(size, *each, ink, len(weights) == 1) for each in weights.items()]
        return _overlaid(size, marks)

    def _mark(self, size: int, move: Move, weight: int, style: str, ink: Colour) -> Surface:
        return _arrow(size, move, weight, style, ink)

    def _weights(self, code: int) -> dict[Move, int]:
        weights = {move: code >> 2 * action & ARROW_WEIGHTS for action, move in enumerate(self.moves)}
        return {move: weight for move, weight in weights.items() if weight}


class _Triangles(CellParts):
    """Four actions, each a triangle along one side of the cell."""

    moves: tuple[Move, ...] = MOVES
    number_width, number_offset = 0.37, (0.265, 0.35)
    arrow_style = "spoke"

    def action_at(self, x: Floats, y: Floats, size: float) -> Ints:
        return np.asarray(np.argmin([x, y, size - x, size - y], axis=0))

    def partings(self, size: int, palette: Palette) -> Surface:
        return tiles.diagonals(size, palette)

    @sprite
    def _outline(self, size: int, move: Move, weight: int, ink: Colour, alone: bool) -> Surface:
        canvas = SpriteCanvas(size, ink, turn=math.atan2(*move))
        shade, width = (*ink, _OUTLINE_ALPHAS[weight - 1]), _OUTLINE_WIDTHS[weight - 1]
        # A frame round the triangle would point the opposite way, and a straight bar would pass for a wall.
        canvas.stroke([(0.905, 0.22), (0.972, 0.5), (0.905, 0.78)], shade, width)
        if alone:  # several would make a blot
            canvas.polygon([(0.46, 0.435), (0.55, 0.5), (0.46, 0.565)], shade)
        return canvas.finish()


class _TrianglesAndStop(_Triangles):
    """The four triangles, and a diamond in the middle for staying put."""

    moves = (*MOVES, (0, 0))
    number_width, number_offset = 0.29, (0.325, 0.36)

    def action_at(self, x: Floats, y: Floats, size: float) -> Ints:
        in_the_middle = np.abs(x / size - 0.5) + np.abs(y / size - 0.5) < 0.2
        return np.where(in_the_middle, len(MOVES), super().action_at(x, y, size))

    def partings(self, size: int, palette: Palette) -> Surface:
        return tiles.diagonals_and_diamond(size, palette)

    def _mark(self, size: int, move: Move, weight: int, style: str, ink: Colour) -> Surface:
        if move != (0, 0):
            return super()._mark(size, move, weight, style, ink)
        canvas, half = SpriteCanvas(size, ink), 0.03 + 0.012 * weight
        x, y = (0.84, 0.16) if style == "edge" else (0.5, 0.5)
        canvas.polygon(
            rounded(x - half, y - half, x + half, y + half, 0.005), ink
        )  # a dot would pass for a pellet
        return canvas.finish()

    def _outline(self, size: int, move: Move, weight: int, ink: Colour, alone: bool) -> Surface:
        if move != (0, 0):
            return super()._outline(size, move, weight, ink, False)
        canvas = SpriteCanvas(size, ink)
        diamond = [(0.3, 0.5), (0.5, 0.3), (0.7, 0.5), (0.5, 0.7), (0.3, 0.5)]
        canvas.stroke(diamond, (*ink, _OUTLINE_ALPHAS[weight - 1]), _OUTLINE_WIDTHS[weight - 1])
        return canvas.finish()


class _Squares(CellParts):
    """Nine actions, in three rows of three squares."""

    moves = ACCELERATIONS
    number_width, number_offset = 0.3, (1 / 3, 1 / 3)
    arrows_from = 22
    arrow_style = "dial"

    def action_at(self, x: Floats, y: Floats, size: float) -> Ints:
        return np.asarray(3 * y // size * 3 + 3 * x // size, np.intp)

    def partings(self, size: int, palette: Palette) -> Surface:
        return tiles.floor(size, palette)

    @sprite
    def _outline(self, size: int, move: Move, weight: int, ink: Colour, alone: bool) -> Surface:
        canvas = SpriteCanvas(size, ink)
        x, y = 0.5 + move[1] / 3, 0.5 + move[0] / 3
        corners = rounded(x - 0.15, y - 0.15, x + 0.15, y + 0.15, 0.04)
        canvas.stroke(
            [*corners, corners[0]], (*ink, _OUTLINE_ALPHAS[weight - 1]), _OUTLINE_WIDTHS[weight - 1]
        )
        return canvas.finish()


TRIANGLES, TRIANGLES_AND_STOP, SQUARES = _Triangles(), _TrianglesAndStop(), _Squares()


def _overlaid(size: int, marks: list[Surface]) -> Surface:
    image = stacked((size, size), [(each, (0, 0)) for each in marks])
    image.set_alpha(255, RLEACCEL)  # it is mostly clear, and a blit then skips those pixels
    return image


@sprite
def _arrow(size: int, move: Move, weight: int, style: str, ink: Colour) -> Surface:
    canvas = SpriteCanvas(size, ink, turn=math.atan2(*move))
    scale = (0.55, 0.78, 1.0)[weight - 1]
    paint = (*ink, 170 if style == "spoke" else 235)
    if move == (0, 0):
        canvas.disc(
            (0.5, 0.76 if style == "edge" else 0.5), (0.05 if style == "edge" else 0.08) * scale, paint
        )
    elif style == "alone":
        canvas.polygon([(0.76, 0.5), (0.29, 0.27), (0.39, 0.5), (0.29, 0.73)], paint)
    else:
        tip, length, half = _HEADS[style]
        base = tip - length * scale
        canvas.polygon([(tip, 0.5), (base, 0.5 - half * scale), (base, 0.5 + half * scale)], paint)
    return canvas.finish()
