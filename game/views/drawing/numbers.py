"""Numbers on a board: as large as the cells allow, with fewer decimals before they get smaller."""

import math
from dataclasses import dataclass

import numpy as np
from pygame import Surface

from game.ui.figures import figure
from game.ui.theme import Colour, Theme, font
from game.ui.typeset import lettering
from game.views.drawing.sprite_cache import sprite
from solvers.mdp import Floats

_LETTER = 0.6  # the width of a fixed-width letter, in ems
_GONE, _CLEAR = 8.8, 11.0  # the sizes in points between which numbers fade in
_COMFORTABLE = 12.5  # below this, decimals are dropped
_FEWEST_LETTERS = 4
TABLE_LETTERS = 5  # of a number in a Q-table, and on the board beside it


@dataclass(frozen=True)
class NumberStyle:
    """One style for all the numbers of a board."""

    pixels: int
    letters: int
    digits: int
    opacity: int
    keep_small: bool  # write 3e−5 rather than 0.00
    signed: bool = False

    @classmethod
    def fitting(
        cls,
        values: Floats,
        digits: int,
        width: float,
        tallest: float,
        theme: Theme,
        *,
        keep_small: bool = False,
        letters: int | None = None,
    ) -> "NumberStyle | None":
        """The style in which these values fit `width` pixels, or None if they would be too small to read.

        Given `letters`, it writes each number just as any other style of that many letters does.
        """
        if letters is None:
            finite = values[np.isfinite(values)]
            if (finite == finite.round()).all():
                digits = 0
            ends = finite.min(initial=0), finite.max(initial=0)
            needed = max(
                5 if keep_small and digits else 1, *(len(figure(float(end), digits)) for end in ends)
            )
            comfortable = int(width / (_LETTER * theme.px(_COMFORTABLE)))
            letters = min(needed, max(_FEWEST_LETTERS + keep_small, comfortable))
        pixels = min(width / (_LETTER * letters), tallest)
        opacity = min(1.0, (pixels / theme.scale - _GONE) / (_CLEAR - _GONE))
        return cls(int(pixels), letters, digits, round(255 * opacity), keep_small) if opacity > 0.2 else None

    def text(self, value: float) -> str:
        if value != value:
            return "∞−∞"
        if self.keep_small and 0 < abs(value) < 10.0**-self.digits:
            if abs(value) >= 1e-3 and len(text := figure(value, 3)) <= self.letters:
                return text
            return _scientific(value) if abs(value) >= 1e-9 else "≈0"
        text = fitted(value, self.digits, self.letters)
        return f"+{text}" if self.signed and 0 < value < np.inf else text

    def image(self, value: float, ink: Colour) -> Surface:
        return numeral(self.text(value), self.pixels, ink, self.opacity)


def fitted(value: float, digits: int, letters: int) -> str:
    """A number in so many letters. Its leading zero goes before any decimal, and it never turns into 0."""
    for decimals in range(digits, -1, -1):
        text = figure(value, decimals)
        if len(text) > letters and text.lstrip("−").startswith("0."):
            text = text.replace("0.", ".")
        if len(text) <= letters or not math.isfinite(value):
            lost = decimals < digits and round(value, digits) and not round(value, decimals)
            return "≈0" if lost else text
    return _scientific(value)


def _scientific(value: float) -> str:
    mantissa, exponent = f"{value:.0e}".split("e")
    return f"{mantissa}e{int(exponent)}".replace("-", "−")


@sprite
def numeral(text: str, pixels: int, ink: Colour, opacity: int) -> Surface:
    image = font("mono", pixels).render(text, True, ink)
    image.set_alpha(opacity)
    return lettering(image, text, "mono", pixels, ink)
