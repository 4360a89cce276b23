"""Anti-aliased text and shapes on a surface. Positions are in pixels; sizes and radii in points.

On an `svg.Drawing` the same calls write vector shapes, and so do the surface's own `fill` and `blit`.
Whatever else touches pixels, such as `pygame.draw`, must first ask for `Canvas.drawing`.
"""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property, lru_cache
from typing import Literal, NamedTuple

import pygame
from pygame import Rect, Surface

from game.ui import svg
from game.ui.theme import BODY, PRINT, Colour, Face, Theme, font
from game.ui.typeset import shorten, text_image, text_shapes, text_width, wrap

Point = tuple[float, float]

Notation = Literal["prose", "formula", "verbatim"]
"""How text is read for the glossary: in a formula single letters are symbols, and verbatim nothing is."""

_OVERSAMPLE = 4
_SMALL_BOX = 25_000  # pixels. Up to this, one kept image is quicker than four corners and the fills between


class DrawnText(NamedTuple):
    text: str
    rect: Rect
    face: Face
    pixels: int
    notation: Notation


class Canvas:
    def __init__(self, surface: Surface, theme: Theme) -> None:
        self.surface = surface
        self.drawing = surface if isinstance(surface, svg.Drawing) else None
        self.theme = theme
        self.colours = theme.colours
        self.px = theme.px
        self.mouse = (-1, -1)
        self.pointed_text: DrawnText | None = None  # the last line that was drawn under the mouse
        self.subjects: list[object] = []  # the worlds and charts drawn so far, which can be printed alone
        self.has_repainted = False  # whether a picture that is held over frames has had its turn in this one
        self._notation: Notation = "prose"

    @cached_property
    def on_paper(self) -> bool:
        return self.colours == PRINT

    @contextmanager
    def notation(self, notation: Notation) -> Iterator[None]:
        before, self._notation = self._notation, notation
        try:
            yield
        finally:
            self._notation = before

    @contextmanager
    def clipped(self, rect: Rect) -> Iterator[None]:
        before = self.surface.get_clip()
        self.surface.set_clip(rect.clip(before))
        try:
            yield
        finally:
            self.surface.set_clip(before)

    def text(
        self,
        text: str,
        at: Point,
        anchor: str = "midleft",
        *,
        size: float | tuple[float, ...] = BODY,
        face: Face = "text",
        colour: Colour | None = None,
        width: int | None = None,
    ) -> Rect:
        """Draw one line with its `anchor` (a Rect attribute) at a point, cut with … to fit `width`.

        Of several sizes, it takes the first that fits, or else the last.
        """
        if isinstance(size, tuple):
            fitting = (each for each in size if width is None or self.measure(text, each, face) <= width)
            size = next(fitting, size[-1])
        pixels = self.px(size)
        shown = text if width is None else shorten(text, face, pixels, width)
        image = text_image(shown, face, pixels, colour or self.colours.text)
        rect = image.get_rect(**{anchor: (round(at[0]), round(at[1]))})
        if self.drawing:
            self.drawing.add(
                text_shapes(shown, rect, face, pixels, colour or self.colours.text, anchor), rect
            )
        elif self.surface.blit(image, rect).collidepoint(self.mouse):
            self.pointed_text = DrawnText(shown, rect, face, pixels, self._notation)
        return rect

    def measure(self, text: str, size: float = BODY, face: Face = "text") -> int:
        return text_width(text, face, self.px(size))

    def line_height(self, size: float = BODY) -> int:
        return round(font("text", self.px(size)).get_height() * 1.08)

    def paragraph_height(self, text: str, width: int, size: float = BODY) -> int:
        return len(wrap(text, "text", self.px(size), width)) * self.line_height(size)

    def paragraph(
        self,
        text: str,
        rect: Rect,
        *,
        size: float = BODY,
        face: Face = "text",
        colour: Colour | None = None,
        centred: bool = False,
        middle: bool = False,
    ) -> None:
        """Draw wrapped text from the top of `rect`, or about its `middle`. What does not fit ends in …."""
        pitch = self.line_height(size)
        lines = wrap(text, face, self.px(size), rect.width)
        room = max(1, rect.height // pitch)
        if len(lines) > room:
            lines = (*lines[: room - 1], " ".join(lines[room - 1 : room + 1]) + " …")
        x, anchor = (rect.centerx, "midtop") if centred else (rect.left, "topleft")
        top = rect.centery - len(lines) * pitch // 2 if middle else rect.top
        for index, line in enumerate(lines):
            at = (x, top + index * pitch)
            self.text(line, at, anchor, size=size, face=face, colour=colour, width=rect.width)

    def box(self, rect: Rect, colour: Colour, radius: float = 8, outline: float = 0) -> None:
        """A rounded rectangle, filled or outlined."""
        if rect.width <= 0 or rect.height <= 0:
            return
        line = max(1, self.px(outline)) if outline else 0
        r = min(max(self.px(radius), line), rect.width // 2, rect.height // 2)
        if self.drawing:
            self.drawing.add(svg.box(rect, colour, r, line), rect, colour)
        elif rect.width * rect.height <= _SMALL_BOX:
            self.surface.blit(_box_image(rect.size, colour, r, line), rect)
        else:
            _paint_box(self.surface, rect, colour, r, line)

    def panel(self, rect: Rect, padding: float = 14) -> Rect:
        """Draw a card, and return the room inside it."""
        self.box(rect, self.colours.panel, 14)
        return rect.inflate(-2 * self.px(padding), -2 * self.px(padding))

    def disc(self, centre: Point, radius: float, colour: Colour, outline: float = 0) -> None:
        r = max(1, self.px(radius))
        line = max(1, self.px(outline)) if outline else 0
        if self.drawing:
            self.drawing.add_around(svg.disc(centre, r, colour, line), [centre], r)
        else:
            self.surface.blit(_disc(r, colour, line), (round(centre[0]) - r, round(centre[1]) - r))

    def lines(self, points: Sequence[Point], colour: Colour, width: float = 2) -> None:
        thickness = max(1, self.px(width))
        if self.drawing and len(points) > 1:
            self.drawing.add_around(svg.lines(points, colour, thickness), points, thickness)
            return
        for index in range(1, len(points)):
            pygame.draw.aaline(self.surface, colour, points[index - 1], points[index], thickness)

    def rough_lines(self, points: Sequence[Point], colour: Colour, width: float) -> None:
        """Quicker than `lines`, and not smoothed."""
        if self.drawing:
            self.lines(points, colour, width)
        else:
            pygame.draw.lines(self.surface, colour, False, points, max(1, self.px(width)))

    def polygon(self, points: Sequence[Point], colour: Colour) -> None:
        if self.drawing:
            self.drawing.add_around(svg.polygon(points, colour), points, 0)
            return
        pygame.draw.polygon(self.surface, colour, points)
        pygame.draw.aalines(self.surface, colour, True, points)

    def wash(self, rect: Rect, points: Sequence[Point], colour: Colour, alpha: int) -> None:
        """A translucent polygon inside `rect`, whose top left corner is (0, 0) for the points."""
        if self.drawing:
            shape = svg.polygon(points, (*colour, alpha))
            self.drawing.add(svg.transformed(shape, f"translate({rect.x} {rect.y})"), rect)
            return
        sheet = Surface(rect.size, pygame.SRCALPHA)
        covered = pygame.draw.polygon(sheet, (*colour, alpha), points)
        self.surface.blit(sheet, covered.move(rect.topleft), covered)

    def veil(self, rect: Rect, colour: Colour, opacity: float) -> None:
        """Tint what is already drawn."""
        self.surface.blit(_sheet(rect.size, colour, round(255 * opacity)), rect)


def _paint_box(surface: Surface, rect: Rect, colour: Colour, radius: int, line: int) -> None:
    disc = _disc(radius, colour, line)
    for x, from_x in ((rect.left, 0), (rect.right - radius, radius)):
        for y, from_y in ((rect.top, 0), (rect.bottom - radius, radius)):
            surface.blit(disc, (x, y), (from_x, from_y, radius, radius))
    across, down = rect.inflate(-2 * radius, 0), rect.inflate(0, -2 * radius)
    edge = line or radius
    strips = [
        Rect(across.left, rect.top, across.width, edge),
        Rect(across.left, rect.bottom - edge, across.width, edge),
    ]
    if line:
        strips += [Rect(x, down.top, line, down.height) for x in (rect.left, rect.right - line)]
    else:
        strips.append(down)
    for strip in strips:
        surface.fill(colour, strip.clip(surface.get_clip()))


@lru_cache(maxsize=256)
def _box_image(size: tuple[int, int], colour: Colour, radius: int, line: int) -> Surface:
    image = Surface(size, pygame.SRCALPHA)
    _paint_box(image, image.get_rect(), colour, radius, line)
    return image


@lru_cache(maxsize=512)
def _disc(radius: int, colour: Colour, line: int) -> Surface:
    big = radius * _OVERSAMPLE
    image = Surface((2 * big, 2 * big), pygame.SRCALPHA)
    image.fill((*colour, 0))
    pygame.draw.circle(image, colour, (big, big), big, line * _OVERSAMPLE)
    return pygame.transform.smoothscale(image, (2 * radius, 2 * radius))


@lru_cache(maxsize=4)
def _sheet(size: tuple[int, int], colour: Colour, alpha: int) -> Surface:
    image = Surface((max(size[0], 0), max(size[1], 0)), pygame.SRCALPHA)
    image.fill((*colour, alpha))
    return svg.with_shapes(image, lambda: svg.box(Rect((0, 0), size), (*colour, alpha)))
