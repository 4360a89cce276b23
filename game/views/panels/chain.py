"""A Markov chain's transition matrix, with the present distribution as a bar beside each row."""

from collections.abc import Sequence

from pygame import Rect

from game.ui.canvas import Canvas
from game.ui.figures import brief, figure
from game.ui.theme import BODY, SMALL
from game.views.drawing.scales import ramp
from game.views.drawing.sprite_canvas import image_of
from game.views.panels.matrix import probability_levels
from solvers.mdp import Floats
from solvers.text.decimals import half_up

_ROW, _COLUMN = 36, 52  # the most that a cell takes, in points
_LEAST_ROW, _LEAST_COLUMN = 13, 27  # and the least in which its number is written
_BARS = 160


def draw_chain(
    canvas: Canvas, rect: Rect, names: Sequence[str], matrix: Floats, now: Floats, limit: Floats
) -> list[Rect]:
    """Returns each state's row. A tick on each bar marks `limit`."""
    count, heading, gap = len(names), canvas.line_height(SMALL) + canvas.px(2), canvas.px(6)
    row = min(canvas.px(_ROW), (rect.height - heading) / count)
    named = row >= canvas.px(_LEAST_ROW)
    size = min(BODY, row / canvas.theme.scale * 0.72)
    margin = min(max(canvas.measure(name, size) for name in names), rect.width // 5) + gap if named else 0
    column = min(canvas.px(_COLUMN), (rect.width - margin - canvas.px(_BARS)) / count)
    grid = Rect(rect.left + margin, rect.top + heading, column * count, row * count)
    if min(grid.size) < 1:
        return []
    rows = [Rect(rect.left, grid.top + round(i * row), rect.width, max(1, round(row))) for i in range(count)]
    for name, line in zip(names, rows, strict=True) if named else ():
        canvas.text(name, (grid.left - gap, line.centery), "midright", size=size, width=margin - gap)
    if named and column >= canvas.px(_LEAST_COLUMN):
        _draw_cells(canvas, grid, names, matrix, min(size, column / canvas.theme.scale / 2.7))
    else:
        canvas.text(
            "from ↓  to →",
            (grid.left, grid.top - gap // 2),
            "bottomleft",
            size=SMALL,
            colour=canvas.colours.muted,
        )
        heat = ramp("amount", canvas.colours).pixels[probability_levels(matrix)]
        canvas.surface.blit(image_of(heat, grid.size), grid)
    bars = Rect(grid.right + 2 * gap, grid.top, rect.right - grid.right - 2 * gap, grid.height)
    _draw_bars(canvas, bars, rows, now, limit, size if named else 0)
    return rows


def _draw_cells(canvas: Canvas, grid: Rect, names: Sequence[str], matrix: Floats, size: float) -> None:
    colours, levels = ramp("amount", canvas.colours), probability_levels(matrix)
    width, height = grid.width / len(names), grid.height / len(names)
    for to, name in enumerate(names):
        top = (grid.left + (to + 0.5) * width, grid.top - canvas.px(3))
        canvas.text(
            name, top, "midbottom", size=min(size, SMALL), colour=canvas.colours.muted, width=int(width)
        )
        for state in range(len(names)):
            cell = Rect(grid.left + to * width, grid.top + state * height, width, height).inflate(-2, -2)
            level = int(levels[state, to])
            canvas.box(cell, colours.colours[level], 4)
            text, ink = brief(round(half_up(matrix[state, to]), 2)), colours.ink(level)
            if text == "0":
                text, ink = ("≈0", ink) if matrix[state, to] else (text, canvas.colours.muted)
            canvas.text(text, cell.center, "center", size=size, face="mono", colour=ink)


def _draw_bars(canvas: Canvas, rect: Rect, rows: list[Rect], now: Floats, limit: Floats, size: float) -> None:
    """Each state's bar, then its two shares in columns of their own. With no `size`, the bars alone."""
    colours, base, gap = canvas.colours, rect.top - canvas.px(3), canvas.px(8)
    heading = canvas.text("long run", (rect.right, base), "bottomright", size=SMALL, colour=colours.accent)
    now_right = heading.left - gap
    canvas.text("now", (now_right, base), "bottomright", size=SMALL, colour=colours.violet)
    length = now_right - canvas.measure("0.000", size, "mono") - gap - rect.left if size else rect.width
    for line, share, final in zip(rows, now.tolist(), limit.tolist(), strict=True):
        bar = Rect(rect.left, line.top + line.height // 4, length, max(1, line.height // 2))
        canvas.box(bar, colours.raised, 3)
        canvas.box(Rect(bar.topleft, (round(share * length), bar.height)), colours.violet, 3)
        tick = Rect(0, 0, canvas.px(2), max(1, line.height * 3 // 4))
        canvas.surface.fill(colours.accent, tick.move_to(center=(bar.left + final * length, bar.centery)))
        if size:
            for number, right, ink in (
                (share, now_right, colours.violet),
                (final, rect.right, colours.accent),
            ):
                canvas.text(
                    figure(number, 3), (right, line.centery), "midright", size=size, face="mono", colour=ink
                )
