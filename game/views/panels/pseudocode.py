"""An algorithm's pseudocode, with the current line marked."""

from collections.abc import Sequence

from pygame import Rect

from game.ui.canvas import Canvas
from game.ui.theme import BODY, SMALL

_PITCH, _MARGIN = 28, 24


def draw_pseudocode(canvas: Canvas, rect: Rect, lines: Sequence[str], current: int | None) -> None:
    """Draw from the top of `rect`, closing up if it is short."""
    colours = canvas.colours
    pitch = min(canvas.px(_PITCH), rect.height // max(len(lines), 1))
    room = rect.width - canvas.px(_MARGIN)
    fits = pitch >= canvas.px(20) and all(canvas.measure(line, BODY, "mono") <= room for line in lines)
    for index, line in enumerate(lines):
        row = Rect(rect.left, rect.top + index * pitch, rect.width, pitch)
        if index == current:
            canvas.box(row.inflate(canvas.px(8), 0), colours.raised, 7)
            x, y, side = row.left + canvas.px(5), row.centery, canvas.px(5)
            canvas.polygon([(x, y - side), (x + 1.7 * side, y), (x, y + side)], colours.accent)
        ink = colours.accent if index == current else colours.text
        at = (row.right - room, row.centery)
        canvas.text(line, at, size=BODY if fits else SMALL, face="mono", colour=ink, width=room)
