"""Colour scales. Orange against teal stays distinct under the common kinds of colour blindness."""

import math
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from game.ui.theme import DARK, PRINT, Colour, Palette
from solvers.mdp import Flags, Floats, Ints

Kind = Literal["value", "amount"]
Pixels = NDArray[np.uint32]
"""Colours packed as 0xAARRGGBB."""

LEVELS = 255  # odd, so that zero has a level of its own
BLANK = LEVELS  # the level of a cell that has no value

DARK_INK, LIGHT_INK = DARK.background, (255, 255, 255)

_STOPS: dict[tuple[Kind, bool], tuple[Colour, ...]] = {
    ("value", True): (
        (255, 146, 76), (204, 88, 72), (116, 54, 88), (41, 45, 78),
        (28, 98, 128), (30, 166, 166), (84, 230, 200),
    ),
    ("value", False): (
        (196, 72, 16), (238, 134, 66), (250, 200, 160), (232, 235, 245),
        (166, 224, 218), (62, 182, 172), (0, 118, 114),
    ),
    ("amount", True): ((41, 45, 78), (72, 62, 164), (146, 92, 214), (226, 146, 226), (255, 222, 238)),
    ("amount", False): ((232, 235, 245), (200, 190, 246), (160, 126, 226), (116, 62, 186), (62, 20, 118)),
}  # fmt: skip
_PRINTED_STOPS: dict[Kind, tuple[Colour, ...]] = {  # pale enough for black numbers throughout
    "value": ((240, 146, 80), (250, 206, 170), (255, 255, 255), (178, 226, 220), (84, 188, 178)),
    "amount": ((255, 255, 255), (216, 204, 246), (178, 150, 230)),
}

_SAMPLE = 2048  # values enough to find where the bulk lies
_MOST_STRETCH = 10  # how far the bulk's share of the colours may exceed its share of the range
_DARK_INK_FROM = 0.26  # luminance; the contrast ratios cross at 0.18, but on mid tones white reads better
_DECADES = 8
_NEGLIGIBLE = 1e-100  # between knots much closer than this, the slope would overflow


@dataclass(frozen=True)
class ColourScale:
    """Maps `knots` to `places` along a ramp (0 to 1), linearly in between. Values beyond are clamped."""

    knots: tuple[float, ...]
    places: tuple[float, ...]
    kind: Kind = "value"

    @classmethod
    def of_values(cls, values: ArrayLike) -> "ColourScale":
        """Orange below zero and teal above. The bulk keeps its contrast when a few values dwarf it."""
        finite = _finite(values)
        sample = finite[:: len(finite) // _SAMPLE + 1]
        low, high = float(finite.min(initial=0)), float(finite.max(initial=0))
        # A side whose values are all slight beside the other's stays pale.
        below = _half_scale(-sample[sample < 0], -low, high)
        above = _half_scale(sample[sample > 0], high, -low)
        pairs = [(-knot, 0.5 - share / 2) for knot, share in reversed(below)]
        pairs += [(0.0, 0.5), *((knot, 0.5 + share / 2) for knot, share in above)]
        knots, places = zip(*pairs, strict=True)
        return cls(knots, places)

    @classmethod
    def of_answer(cls, values: Floats, rewards: Floats) -> "ColourScale":
        """One scale for a whole run, fitted to its final values, with room for losses on the way."""
        gains_only = _finite(values).min(initial=0) >= 0
        return cls.of_values(np.append(values, rewards.min(initial=0)) if gains_only else values)

    @classmethod
    def of_amounts(cls, amounts: ArrayLike, *, log: bool = False, least: float = 0.0) -> "ColourScale":
        """From nothing to the most, or to `least` if that is more: for visits, changes and errors."""
        finite = _finite(amounts)
        most = float(finite.max(initial=least))
        most = most if most >= _NEGLIGIBLE else 1.0
        if log:
            smallest = float(finite[finite > 0].min(initial=most))
            decades = min(max(math.ceil(math.log10(most) - math.log10(smallest)), 1), _DECADES)
            knots = (0.0, *np.geomspace(most / 10**decades, most, 2 * decades + 1).tolist())
            return cls(knots, tuple(np.linspace(0, 1, len(knots)).tolist()), "amount")
        sample = finite[:: len(finite) // _SAMPLE + 1]
        knots, places = zip((0.0, 0.0), *_half_scale(sample[sample > 0], most, 0), strict=True)
        return cls(knots, places, "amount")

    def one_way(self) -> "ColourScale":
        """Darker is always further from one end, for a scale that runs both ways from zero."""
        low, high = self.places[0], self.places[-1]
        if self.kind != "value" or not low < 0.5 < high:
            return self
        return ColourScale(self.knots, tuple(0.5 + (each - low) / (high - low) / 2 for each in self.places))

    def levels(self, values: Floats) -> Floats:
        """Each value's place among the ramp's levels. An undefined value takes zero's."""
        places = np.array(self.places) * (LEVELS - 1)
        return np.asarray(np.interp(np.where(np.isnan(values), 0.0, values), self.knots, places))

    def colour(self, value: float, palette: Palette) -> Colour:
        return ramp(self.kind, palette).colours[round(float(self.levels(np.array(value))))]


def _finite(values: ArrayLike) -> Floats:
    flat = np.asarray(values, np.float64).ravel()
    is_finite = np.isfinite(flat)
    return flat if is_finite.all() else flat[is_finite]


def _half_scale(sizes: Floats, largest: float, rival: float) -> list[tuple[float, float]]:
    """Knots above zero, each with its share of the colours."""
    if largest < _NEGLIGIBLE:
        return []
    ordered = np.sort(sizes) if len(sizes) else np.array([largest])
    bulk = ordered[[int(0.1 * (len(ordered) - 1)), int(0.8 * (len(ordered) - 1))]]
    knots = np.array([*bulk, largest]).clip(_NEGLIGIBLE)
    linear = np.diff(knots, prepend=0) / largest
    shares = np.minimum(0.35 * linear + 0.65 * np.array([0.12, 0.68, 0.2]), _MOST_STRETCH * linear)
    reach = min(1.0, math.sqrt(2 * largest / rival)) if rival > 0 else 1.0
    return list(
        dict(zip(knots.tolist(), (reach * shares.cumsum() / shares.sum()).tolist(), strict=True)).items()
    )


class Ramp(NamedTuple):
    """The colour of each level of a scale, BLANK included."""

    colours: tuple[Colour, ...]
    pixels: Pixels
    bright: Flags  # whether dark ink reads better on it than light

    def ink(self, level: int) -> Colour:
        return DARK_INK if self.bright[level] else LIGHT_INK


@lru_cache(maxsize=8)
def ramp(kind: Kind, palette: Palette) -> Ramp:
    stops = np.array(_PRINTED_STOPS[kind] if palette == PRINT else _STOPS[kind, is_dark(palette)])
    along = np.linspace(0, len(stops) - 1, LEVELS)
    table = np.stack([np.interp(along, np.arange(len(stops)), channel) for channel in stops.T], axis=1)
    colours = (
        *((red, green, blue) for red, green, blue in table.round().astype(int).tolist()),
        palette.panel if palette == PRINT else palette.raised,
    )
    pixels = np.array([packed(colour) for colour in colours], np.uint32)
    return Ramp(colours, pixels, np.array([luminance(colour) > _DARK_INK_FROM for colour in colours]))


def luminance(colour: Colour) -> float:
    return float(np.dot((np.array(colour) / 255) ** 2.2, (0.2126, 0.7152, 0.0722)))


def is_dark(palette: Palette) -> bool:
    return sum(palette.panel) < sum(palette.text)


def packed(colour: Colour, alpha: int = 0xFF) -> int:
    return alpha << 24 | colour[0] << 16 | colour[1] << 8 | colour[2]


class Easing:
    """Lets colour levels glide to their targets. It jumps when what is shown changes, and in a still."""

    _SECONDS = 0.07

    def __init__(self) -> None:
        self._shown: Floats = np.zeros(0)
        self._subject: object = None
        self._time: float | None = None

    def toward(self, target: Floats, time: float | None, subject: object) -> Ints:
        same = subject == self._subject and target.shape == self._shown.shape
        if same and time is not None and self._time is not None and time > self._time:
            target = target + (self._shown - target) * math.exp((self._time - time) / self._SECONDS)
        self._shown, self._subject, self._time = target, subject, time
        return (target + 0.5).astype(np.uint8)
