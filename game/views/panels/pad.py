"""The nine accelerations, laid out as they point."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
from pygame import Rect

from game.ui.canvas import Canvas
from game.ui.layout import columns, rows
from game.ui.theme import Colour, mix
from game.views.drawing.curves import direction, draw_curve, xy
from solvers.worlds.racetrack import ACCELERATIONS


class Pad(NamedTuple):
    labels: Mapping[int, str]  # by action; those that are missing are forbidden
    chosen: int | None = None
    colour: Colour | None = None  # of the chosen one
    greedy: int | None = None  # outlined


def pad_keys(canvas: Canvas, rect: Rect) -> list[Rect]:
    """Where each action's key is drawn."""
    return [key for line in rows(canvas, rect, 3, 3) for key in columns(canvas, line, 3, 3)]


def draw_pad(canvas: Canvas, rect: Rect, pad: Pad) -> None:
    colours = canvas.colours
    for action, key in enumerate(pad_keys(canvas, rect)):
        label, ink = pad.labels.get(action), colours.text
        if label is None:
            ink = mix(colours.muted, colours.panel, 0.7)
            canvas.box(key, colours.raised, 7, outline=1)
        elif action == pad.chosen:
            ink = colours.on_accent
            canvas.box(key, pad.colour or colours.accent, 7)
        else:
            canvas.box(key, colours.raised, 7)
        if action == pad.greedy:
            canvas.box(key, colours.accent, 7, outline=2)
        centre = complex(key.centerx, key.top + key.height * (0.32 if label else 0.5))
        down, right = ACCELERATIONS[action]
        if down or right:
            reach = direction(complex(right, down)) * canvas.px(8)
            draw_curve(canvas, centre + np.linspace(-1, 1, 2) * reach, ink, 2, 8)
        else:
            canvas.disc(xy(centre), 3, ink)
        if label:
            at = (key.centerx, key.top + key.height * 0.76)
            canvas.text(label, at, "center", size=13, face="mono", colour=ink, width=key.width)
