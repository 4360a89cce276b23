"""The writing systems that our own fonts lack: which font has each, and in which order a line is read."""

import re
from functools import cache, lru_cache
from itertools import groupby
from pathlib import Path
from typing import NamedTuple
from unicodedata import bidirectional

import pygame

from game.ui.theme import FONT_FILES, Face
from solvers.folders import ASSETS, noto_fonts_folder


class Alphabet(NamedTuple):
    letters: str  # as ranges of a regular expression
    font_name: str
    shaping: str = ""  # its ISO 15924 code, if its letters join, stack or run from right to left

    @property
    def font_file(self) -> Path:
        own = ASSETS / "fonts" / self.font_name
        return own if own.exists() else noto_fonts_folder() / self.font_name


_ALPHABETS = (
    Alphabet("\u1100-\u11ff\u3130-\u318f\uac00-\ud7ff", "NotoSansKR-Regular.ttf"),
    Alphabet("\u2e80-\u9fff\uf900-\ufaff\uff00-\uffef∇", "NotoSansSC-Regular.otf"),  # with Japanese
    Alphabet("\u10a0-\u10ff\u1c90-\u1cbf", "NotoSansGeorgian-Regular.ttf"),
    Alphabet("\u0590-\u05ff\ufb1d-\ufb4f", "NotoSansHebrew-Regular.ttf", "Hebr"),
    Alphabet("\u0600-\u06ff\u0750-\u077f\ufb50-\ufdff\ufe70-\ufefc", "NotoSansArabic-Regular.ttf", "Arab"),
    Alphabet("\u0900-\u097f", "NotoSans-Regular.ttf", "Deva"),
    Alphabet("\u0e00-\u0e7f", "NotoSansThai-Regular.ttf", "Thai"),
)
_FIRST_LETTER = "\u0590"  # of any of them
_DIRECTIONS = {"L": "L", "R": "R", "AL": "R", "EN": "1", "AN": "1", "CS": ".", "ET": "%", "NSM": "'"}


class TextRun(NamedTuple):
    letters: str
    alphabet: Alphabet | None = None  # None for one that our own fonts have
    right_to_left: bool = False


@cache
def alphabet_of(letter: str) -> Alphabet | None:
    if letter < _FIRST_LETTER:
        return None
    return next((each for each in _ALPHABETS if re.match(f"[{each.letters}]", letter)), None)


def runs_of(text: str) -> list[TextRun]:
    """A line, cut wherever its font or direction changes. The runs are in order from the left."""
    if text.isascii() or not any(map(alphabet_of, text)):
        return [TextRun(text)]
    marked = zip(text, map(alphabet_of, text), _levels(text), strict=True)
    runs = [
        (level, TextRun("".join(each[0] for each in group), alphabet, level == 1))
        for (alphabet, level), group in groupby(marked, lambda each: each[1:])
    ]
    for lowest in (2, 1):
        runs = _reversed_from(lowest, runs)
    return [run for _, run in runs]


def _reversed_from(level: int, runs: list[tuple[int, TextRun]]) -> list[tuple[int, TextRun]]:
    """Reverse each stretch of runs that are at this level or above."""
    stretches = groupby(runs, lambda each: each[0] >= level)
    return [each for is_above, stretch in stretches for each in [*stretch][:: -1 if is_above else 1]]


def _levels(text: str) -> list[int]:
    """0 for left to right, 1 for right to left, and 2 for left to right within that.

    This is the Unicode bidirectional algorithm, without its control characters and its pairing of brackets.
    """
    kinds = "".join(_DIRECTIONS.get(bidirectional(letter), " ") for letter in text)
    if "R" not in kinds:
        return [0] * len(text)

    def fill(pattern: str, kind: str) -> str:
        return re.sub(pattern, lambda found: kind * len(found[0]), kinds)

    backwards = re.match("[^L]*R", kinds) is not None  # the first letter decides for the line
    kinds = fill("R'+", "R")  # accents
    kinds = fill(r"%*1+(\.1+)*%*", "1")
    kinds = re.sub("(^|L)[^R]*" if not backwards else "L[^R]*", lambda run: run[0].replace("1", "L"), kinds)
    kinds = fill("L[^R1]*L", "L")
    kinds = fill("[^L1]+", "R") if backwards else fill("(?<=[R1])[^LR1]+(?=[R1])", "R")
    return [1 if kind == "R" else 2 if kind == "1" or backwards else 0 for kind in kinds]


@lru_cache(maxsize=64)
def shaping_font(alphabet: Alphabet | None, face: Face, pixels: int, right_to_left: bool) -> pygame.Font:
    """With no alphabet it is the face's own font, for the signs between words that run from right to left."""
    font = pygame.Font(
        alphabet.font_file if alphabet else ASSETS / "fonts" / FONT_FILES[face], max(pixels, 1)
    )
    if alphabet and alphabet.shaping:
        font.set_script(alphabet.shaping)
    if right_to_left:
        font.set_direction(pygame.DIRECTION_RTL)
    return font
