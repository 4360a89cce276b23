"""Turns text into cached images, and fits it to a width."""

import re
from bisect import bisect_right
from functools import lru_cache, partial

import pygame
from pygame import Rect, Surface

from game.ui import svg
from game.ui.alphabets import runs_of, shaping_font
from game.ui.scripts import LEVEL, LOWERED, RAISED, pieces
from game.ui.theme import Colour, Face, font

_NOT_IN_MONO = re.compile("([ⁿₙᵗ])")
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f\ud800-\udfff]")
_LONGEST_LINE = 400
_SCRIPT_SIZE, _RISE = 0.72, {LOWERED: -0.2, LEVEL: 0.0, RAISED: 0.36}  # of the size of the text


def _runs(text: str, face: Face, pixels: int) -> list[tuple[pygame.Font, str, int]]:
    """The text, split by the font that has its letters, each part with its height above the baseline.

    SDL has no fallback from one font to another, and does not order text that runs from right to left.
    """
    runs = []
    for letters, level in pieces(text):
        size, rise = _size_and_rise(pixels, level)
        for part, alphabet, right_to_left in runs_of(_UNPRINTABLE.sub(" ", letters)):
            if alphabet or right_to_left:
                runs.append((shaping_font(alphabet, face, size, right_to_left), part, rise))
            elif face == "mono":
                cut = enumerate(_NOT_IN_MONO.split(part))
                runs += [(font("text" if i % 2 else face, size), each, rise) for i, each in cut]
            else:
                runs.append((font(face, size), part, rise))
    return [run for run in runs if run[1]]


def full_width(text: str, face: Face, pixels: int) -> int:
    """Of a line of any length. `text_width` is cached, and stops where a line is cut off."""
    return sum(typeface.size(part)[0] for typeface, part, _ in _runs(text, face, pixels))


@lru_cache(maxsize=8192)
def text_width(text: str, face: Face, pixels: int) -> int:
    return full_width(text[:_LONGEST_LINE], face, pixels)


@lru_cache(maxsize=4096)
def text_image(text: str, face: Face, pixels: int, colour: Colour) -> Surface:
    return lettering(rendered(text[:_LONGEST_LINE], face, pixels, colour), text, face, pixels, colour)


def lettering(image: Surface, text: str, face: Face, pixels: int, colour: Colour) -> Surface:
    """Note what an image says, so that in a vector drawing it is text."""
    return svg.with_shapes(image, partial(text_shapes, text, image.get_rect(), face, pixels, colour))


def text_shapes(
    text: str, rect: Rect, face: Face, pixels: int, colour: Colour, anchor: str = "center"
) -> str:
    """A line that fills `rect`, as SVG. Each subscript or superscript is an element of its own."""
    shapes, left = [], rect.left
    for letters, level in pieces(text[:_LONGEST_LINE]):
        size, rise = _size_and_rise(pixels, level)
        width, baseline = text_width(letters, face, size), rect.top + font(face, pixels).get_ascent() - rise
        shapes.append(svg.text(letters, (left, left + width), baseline, face, size, colour, anchor))
        left += width
    return "".join(shapes)


def _size_and_rise(pixels: int, level: int) -> tuple[int, int]:
    return pixels if level == LEVEL else round(pixels * _SCRIPT_SIZE), round(pixels * _RISE[level])


def rendered(text: str, face: Face, pixels: int, colour: Colour) -> Surface:
    main = font(face, pixels)
    runs = [run for run in _runs(text, face, pixels) if run[0].size(run[1])[0]]
    if len(runs) == 1 and runs[0][0] is main:
        return main.render(runs[0][1], True, colour)
    image = Surface((full_width(text, face, pixels), main.get_height()), pygame.SRCALPHA)
    x = 0
    for typeface, part, rise in runs:
        piece = typeface.render(part, True, colour)
        image.blit(piece, (x, main.get_ascent() - typeface.get_ascent() - rise))
        x += piece.get_width()
    return image


def _fitting(text: str, face: Face, pixels: int, width: int) -> int:
    """How many leading characters fit."""
    lengths = range(1, min(len(text), _LONGEST_LINE) + 1)
    return bisect_right(lengths, width, key=lambda length: text_width(text[:length], face, pixels))


@lru_cache(maxsize=1024)
def shorten(text: str, face: Face, pixels: int, width: int) -> str:
    if text_width(text, face, pixels) <= width:
        return text
    return text[: _fitting(text, face, pixels, width - text_width("…", face, pixels))].rstrip() + "…"


@lru_cache(maxsize=512)
def wrap(text: str, face: Face, pixels: int, width: int) -> tuple[str, ...]:
    lines = []
    for rest in text.split("\n"):
        while len(rest) > 1 and text_width(rest, face, pixels) > width:
            fits = max(1, _fitting(rest, face, pixels, width))
            space = rest.rfind(" ", 1, fits + 1)
            cut = space if space > 0 else fits
            lines.append(rest[:cut])
            rest = rest[cut:].lstrip(" ")
        lines.append(rest)
    return tuple(lines)
