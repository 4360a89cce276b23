"""Tables of states with labelled axes, as in the book's figures 4.2 and 5.2."""

from collections.abc import Iterable, Sequence
from itertools import compress
from typing import NamedTuple

import numpy as np
import pygame
from pygame import Rect, Surface

from game.ui import svg
from game.ui.canvas import Canvas, Point
from game.ui.svg import shapes_of, transformed, with_shapes
from game.ui.theme import BODY, SMALL, Colour
from game.ui.typeset import text_image
from game.views.drawing.curves import Path, xy
from game.views.drawing.numbers import NumberStyle, numeral
from game.views.drawing.scales import BLANK, Pixels, packed
from game.views.drawing.sprite_cache import sprite
from game.views.drawing.sprite_canvas import blank_image, in_format_of, pixels_of
from game.views.drawing.tracing import unpacked
from game.views.figures.painter import Area, FigurePainter, WorldT
from game.views.painter import flashing
from solvers.mdp import Floats, Ints
from solvers.worlds.layout import StateTable

SEVERAL = "·"  # in place of an action, where the policy may take more than one
_TICK = 12  # points
_LEAST_WITH_NAMES, _MOST_STRETCH = 170, 1.5


class Cells(NamedTuple):
    """A table as it lies on the screen, with its first row at the bottom."""

    states: Ints  # by row from the top, and column
    rect: Rect
    size: tuple[int, int]

    @property
    def centres(self) -> Path:
        row, column = np.indices(self.states.shape).reshape(2, -1) + 0.5
        return np.asarray(complex(*self.rect.topleft) + column * self.size[0] + 1j * row * self.size[1])

    def corners(self) -> list[tuple[int, int]]:
        """The top left pixel of each cell, in reading order."""
        rect, (width, height) = self.rect, self.size
        return [
            (x, y) for y in range(rect.top, rect.bottom, height) for x in range(rect.left, rect.right, width)
        ]

    def fill(self, canvas: Canvas, colours: Pixels, part: tuple[float, float] = (0, 1)) -> None:
        """Colour each cell, between two shares of its height."""
        (width, height), surface = self.size, canvas.surface
        gap, (top, bottom) = int(min(self.size) >= canvas.px(22)), (round(height * each) for each in part)
        first = Rect(
            self.rect.left, self.rect.top + top, width - gap, bottom - top - gap * (bottom == height)
        )
        if canvas.drawing or canvas.on_paper:
            for colour, (x, y) in zip(colours.tolist(), self.corners(), strict=True):
                surface.fill(unpacked(colour), surface.get_clip().clip((x, y + top), first.size))
                if canvas.on_paper:  # where a cell may be as white as the gap
                    canvas.box(Rect(x, y, width + 1, height + 1), canvas.colours.line, 0, outline=0.5)
            return
        # Straight into the pixels, a row of cells at a time: hundreds of fills would take the whole frame.
        lines = in_format_of(surface, colours).reshape(self.states.shape).repeat(width, axis=1)
        if gap:
            lines[:, width - 1 :: width] = in_format_of(
                surface, np.array([packed(canvas.colours.panel)], np.uint32)
            )
        pixels = pixels_of(surface)
        for row, line in enumerate(lines):
            if seen := surface.get_clip().clip(first.x, first.y + row * height, len(line), first.height):
                pixels[seen.top : seen.bottom, seen.left : seen.right] = line[seen.left - first.x :][
                    : seen.width
                ]

    def write(self, canvas: Canvas, images: Iterable[Surface | None], down: float = 0.5) -> None:
        """Put an image on each cell, at a share of its height."""
        right, below = self.size[0] // 2, int(down * self.size[1])
        canvas.surface.fblits(
            [
                (image, image.get_rect(center=(x + right, y + below)).clamp(self.rect))
                for image, (x, y) in zip(images, self.corners(), strict=True)
                if image
            ]
        )

    def fence(self, canvas: Canvas, regions: Ints, colour: Colour, points: float) -> None:
        """Draw a line between neighbours whose entries in `regions`, which is by state, differ."""
        (width, height), line, grid = self.size, max(1, canvas.px(points)), regions[self.states]
        left, top = self.rect.left - (line + 1) // 2, self.rect.top - (line + 1) // 2
        for axis, size in ((0, (width + line, line)), (1, (line, height + line))):
            patch, places = _patch(size, colour), np.argwhere(np.diff(grid, axis=axis)).tolist()
            canvas.surface.fblits(
                [
                    (patch, (left + (column + axis) * width, top + (row + 1 - axis) * height))
                    for row, column in places
                ]
            )


@sprite
def _patch(size: tuple[int, int], colour: Colour) -> Surface:
    """A rectangle of one colour. Hundreds of small ones are far quicker to blit than to fill."""
    image = blank_image(size)
    image.fill(colour)
    return with_shapes(image, lambda: svg.box(Rect((0, 0), size), colour))


def draw_table_axes(canvas: Canvas, rect: Rect, table: StateTable, title: str) -> Cells:
    """Draw a title and the axes in the middle of `rect`, and return the cells between them."""
    muted, (rows, columns) = canvas.colours.muted, table.states.shape
    name = canvas.px(18) * (min(rect.size) >= canvas.px(_LEAST_WITH_NAMES))
    left, top, bottom = name + canvas.px(24 if name else 20), canvas.px(25), name + canvas.px(17)
    width, height = max((rect.width - left) // columns, 1), max((rect.height - top - bottom) // rows, 1)
    width, height = min(width, int(height * _MOST_STRETCH)), min(height, int(width * _MOST_STRETCH))
    inner = Rect(0, 0, width * columns, height * rows)
    inner.center = (rect.centerx + left // 2, rect.centery + (top - bottom) // 2)
    at: Point = (inner.centerx, inner.top - 0.56 * top)
    canvas.text(title, at, "center", size=(BODY, SMALL, _TICK), face="bold", width=inner.width + left)
    for row in range(0, rows, _stride(height, canvas.px(_TICK + 8))):
        at = (inner.left - canvas.px(4), inner.bottom - (row + 0.5) * height)
        canvas.text(table.rows[row], at, "midright", size=_TICK + 1, face="mono", colour=muted)
    for column in range(0, columns, _stride(width, canvas.px(_TICK + 8))):
        at = (inner.left + (column + 0.5) * width, inner.bottom)
        canvas.text(table.columns[column], at, "midtop", size=_TICK + 1, face="mono", colour=muted)
    if name:
        at = (inner.centerx, inner.bottom + bottom)
        canvas.text(table.column_axis, at, "midbottom", size=SMALL, colour=muted, width=inner.width + left)
        image = _upright(table.row_axis, canvas.px(SMALL), muted)
        canvas.surface.blit(image, image.get_rect(midleft=(inner.left - left, inner.centery)))
    return Cells(table.states[::-1], inner, (width, height))


def _stride(pitch: int, needed: int) -> int:
    return next((stride for stride in (1, 2, 5) if stride * pitch >= needed * stride**0.5), 10)


@sprite
def _upright(text: str, pixels: int, colour: Colour) -> Surface:
    level = text_image(text, "text", pixels, colour)
    turn = f"translate(0 {level.width}) rotate(-90)"
    return with_shapes(pygame.transform.rotate(level, 90), lambda: transformed(shapes_of(level), turn))


class TablePainter(FigurePainter[WorldT]):
    """The agent is an outline, since a sprite would hide a cell's number."""

    _WIDEST = 28  # points: scenes tell the path that led to a state only to a board of small cells

    def add(self, canvas: Canvas, cells: Cells) -> None:
        self.areas.append(Area(cells.states.ravel(), cells.centres, complex(*cells.size)))
        self.places[cells.states.ravel()] = cells.centres
        self.width = min(*cells.size, canvas.px(self._WIDEST))

    def draw_numbers(
        self, canvas: Canvas, cells: Cells, values: Floats, part: tuple[float, float], down: float
    ) -> bool:
        """Colour a part of each cell, and write its value at a share of its height, if the numbers fit."""
        paints, levels = self.paints(canvas), self.levels(values)
        cells.fill(canvas, paints.pixels[levels], part)
        share = 0.88 if np.nanmax(np.abs(values), initial=0) < 10 else 0.76  # long numbers need wider gaps
        width, tallest = cells.size[0] * share, min(cells.size[1] * 0.46, canvas.px(20))
        style = NumberStyle.fitting(values, min(self.frame.digits, 2), width, tallest, canvas.theme)
        if style is None or style.opacity < 160:
            return False

        def image(value: float, level: int) -> Surface | None:
            if level == BLANK:
                return None
            text = style.text(value)
            if text.startswith(("0.", "−0.")):  # so that neighbours do not run together
                text = text.replace("0.", ".")
            return numeral(text, style.pixels, paints.ink(level), 255)

        cells.write(canvas, map(image, values.tolist(), levels.tolist()), down)
        return True

    def draw_signs(
        self,
        canvas: Canvas,
        cells: Cells,
        signs: Sequence[str],
        inks: Sequence[Colour],
        pixels: int,
        down: float,
    ) -> bool:
        """Write each cell's action if it fits, and flash a corner of those that have just changed."""
        if fits := pixels >= canvas.px(8.5):
            marks = list(zip(signs, inks, strict=True))
            images = {(sign, ink): numeral(sign, pixels, ink, 255) for sign, ink in set(marks)}
            cells.write(canvas, [images[mark] for mark in marks], down)
        if len(self.frame.flipped) and flashing(self.frame.time):
            side = max(min(cells.size) // 5, 2)
            patch = _patch((side, side), canvas.colours.accent)
            flipped = np.isin(cells.states.ravel(), self.frame.flipped)
            canvas.surface.fblits([(patch, corner) for corner in compress(cells.corners(), flipped)])
        return fits

    def _ring(self, canvas: Canvas, centre: complex, colour: Colour, width: float, swell: float = 0) -> None:
        """Outline the state at `centre` in every table that has it."""
        state = self.state_at(xy(centre))
        for states, centres, size in self.areas:
            for at in centres[states == state].tolist():
                box = Rect((0, 0), xy(size)).inflate(canvas.px(width + swell), canvas.px(width + swell))
                canvas.box(box.move_to(center=xy(at)), colour, 3, outline=max(width, 2))

    def _draw_agents(self, canvas: Canvas, share: float, lift: float = 0) -> None:
        if self.frame.crowd is not None:
            self._draw_crowd(canvas, self.frame.crowd, at_top=False)
        if (agent := self.frame.agent) is not None:
            state = agent.to if agent.to is not None and agent.progress > 0.5 else agent.state
            self._ring(canvas, self.centre(state), canvas.colours.accent, 3, 2)
