"""Large numbers side by side, each under its label."""

from collections.abc import Sequence

from pygame import Rect

from game.ui.canvas import Canvas
from game.ui.layout import columns
from game.ui.theme import HEADING, SMALL, Colour


def draw_scores(canvas: Canvas, rect: Rect, scores: Sequence[tuple[str, str, Colour]]) -> list[Rect]:
    """Each score is a label, a number and its colour. Returns where each is."""
    places = columns(canvas, rect, len(scores), gap=4)
    for (label, number, ink), place in zip(scores, places, strict=True):
        canvas.text(label, place.midtop, "midtop", size=SMALL, colour=canvas.colours.muted, width=place.width)
        sizes = (24, HEADING, SMALL)
        canvas.text(
            number, place.midbottom, "midbottom", size=sizes, face="mono", colour=ink, width=place.width
        )
    return places
