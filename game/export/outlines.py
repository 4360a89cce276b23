"""Replaces an SVG's lettering with outlines, so that it looks the same where our fonts are missing."""

import re
from functools import cache
from html import unescape
from pathlib import Path

from fontTools.pens.svgPathPen import SVGPathPen
from fontTools.ttLib import TTFont

from game.ui.alphabets import alphabet_of
from game.ui.svg import FAMILIES, WEIGHTS, number
from game.ui.theme import FONT_FILES, Face
from game.ui.typeset import text_width
from solvers.folders import ASSETS

_TEXT = re.compile(r"<text ([^>]*)>([^<]*)</text>")
_ATTRIBUTE = re.compile(r'([\w-]+)="([^"]*)"')
_FACES = {(FAMILIES[face], str(WEIGHTS[face])): face for face in FAMILIES}
_ANCHORS = {"start": 0.0, "middle": 0.5, "end": 1.0}


def with_outlined_text(svg: str) -> str:
    """The text itself stays, unseen, so that it can still be searched for and copied."""
    glyphs: dict[tuple[Face, str], str] = {}  # their ids

    def outlined(element: re.Match[str]) -> str:
        given, words = dict(_ATTRIBUTE.findall(element[1])), unescape(element[2])
        if any(alphabet and alphabet.shaping for alphabet in map(alphabet_of, words)):
            return element[0]  # letter by letter it would be unjoined or backwards, so the viewer sets it
        face, pixels = _FACES[given["font-family"], given["font-weight"]], int(given["font-size"])
        advances, width = [_glyph(face, letter)[1] for letter in words], text_width(words, face, pixels)
        left = float(given["x"]) - _ANCHORS[given["text-anchor"]] * width
        stretch = width / pixels / (sum(advances) or 1)  # in place of kerning
        letters, x = [], 0.0
        for letter, advance in zip(words, advances, strict=True):
            name = glyphs.setdefault((face, letter), f"glyph{len(glyphs)}")
            letters.append(f'<use xlink:href="#{name}" x="{x:.3f}"/>')
            x += advance * stretch
        return (
            f'<g transform="translate({number(left)} {given["y"]}) scale({pixels})" fill="{given["fill"]}">'
            f'{"".join(letters)}</g><text {element[1]} fill-opacity="0">{element[2]}</text>'
        )

    svg = _TEXT.sub(outlined, svg)
    definitions = "".join(f'\n<path id="{name}" {_glyph(*key)[0]}/>' for key, name in glyphs.items())
    return svg.replace("<defs>", f"<defs>{definitions}", 1)


@cache
def _glyph(face: Face, letter: str) -> tuple[str, float]:
    """The attributes of a letter's path, one em tall, and how far it moves the pen."""
    files = [ASSETS / "fonts" / FONT_FILES[face], ASSETS / "fonts" / FONT_FILES["text"]]
    if alphabet := alphabet_of(letter):
        files.append(alphabet.font_file)
    font = next((each for each in map(_font, files) if ord(letter) in each.getBestCmap()), _font(files[0]))
    shapes, em = font.getGlyphSet(), font["head"].unitsPerEm
    glyph, pen = shapes[font.getBestCmap().get(ord(letter), ".notdef")], SVGPathPen(shapes, number)
    glyph.draw(pen)
    return f'd="{pen.getCommands()}" transform="scale({1 / em:g} {-1 / em:g})"', glyph.width / em


@cache
def _font(path: Path) -> TTFont:
    return TTFont(path)
