"""A transition matrix with a row and a column picked out, and the same row drawn on the board."""

from collections.abc import Callable
from itertools import product

import numpy as np
from pygame import Rect

from game.ui.canvas import Canvas, Point
from game.ui.figures import probability_text
from game.ui.theme import BODY, HEADING, Colour, mix
from game.views.drawing.curves import bow, draw_curve, trimmed, xy
from game.views.drawing.scales import LEVELS, packed, ramp
from game.views.drawing.sprite_canvas import image_of
from game.views.painter import pill
from game.views.world_view import WorldView
from solvers.exact.transitions import MatrixRow, Overview
from solvers.mdp import Floats, Ints
from solvers.text.decimals import half_up

MOST_LINES = 120  # so that each entry can still be seen

_LARGEST_CELL, _LEAST_NUMBERED_CELL = 76, 18  # points
_LEAST_NUMBERED_STATE = 22  # points
_MOST_ARROWS = 12


def probability_levels(probabilities: Floats) -> Ints:
    """Their places on a ramp of colours. The root keeps small ones visible."""
    return np.asarray((np.sqrt(probabilities.clip(0, 1)) * (LEVELS - 1)).round().astype(np.intp))


class MatrixPicture:
    """Laid out afresh for each frame. `label` names a state."""

    def __init__(self, canvas: Canvas, rect: Rect, matrix: Overview, label: Callable[[int], str]) -> None:
        self._canvas, self._matrix, self._label = canvas, matrix, label
        self._lines = len(matrix.entries)
        names = [label(matrix.state_of(line)) for line in range(self._lines)]
        self._label_width = max(canvas.measure(name, BODY, "bold") for name in names)
        self._margin = min(max(self._label_width + canvas.px(8), canvas.px(40)), rect.width // 4)
        heading = canvas.px(42)
        room = min(rect.width - self._margin, rect.height - heading)
        self._cell = max(min(room // self._lines, canvas.px(_LARGEST_CELL)), 1)
        side = self._cell * self._lines
        whole = Rect(0, 0, side + self._margin, side + heading).move_to(center=rect.center)
        self.grid = Rect(0, 0, side, side).move_to(bottomright=whole.bottomright)

    def lines_at(self, pixel: Point) -> tuple[int, int] | None:
        """The row and column under a pixel."""
        if not self.grid.collidepoint(pixel):
            return None
        return int(pixel[1] - self.grid.top) // self._cell, int(pixel[0] - self.grid.left) // self._cell

    def cell_rect(self, row: int, column: int) -> Rect:
        cell = self._cell
        return Rect(self.grid.left + column * cell, self.grid.top + row * cell, cell, cell)

    def draw(self, state: int, to: int | None) -> None:
        """Pick out the row of `state`, and the column of `to`."""
        canvas, colours, matrix = self._canvas, self._canvas.colours, self._matrix
        row, column = matrix.line_of(state), None if to is None else matrix.line_of(to)
        self._draw_entries(row)
        self._draw_labels(state, to)
        reach = canvas.px(2)
        if column is not None:
            strip = self.cell_rect(0, column).move_to(height=self.grid.height)
            canvas.box(strip.inflate(reach, reach), colours.blue, 4, outline=2)
        strip = self.cell_rect(row, 0).move_to(width=self.grid.width)
        canvas.box(strip.inflate(2 * reach, 2 * reach), colours.accent, 4, outline=2.5)

    def _draw_entries(self, picked: int) -> None:
        canvas, entries, cell = self._canvas, self._matrix.entries, self._cell
        colours, heat = canvas.colours, ramp("amount", canvas.colours)
        # Even the least likely entry must stand out from an impossible one.
        levels = LEVELS // 4 + probability_levels(entries) * 3 // 4 - 1
        pixels = np.where(entries > 0, heat.pixels[levels], packed(mix(colours.panel, colours.raised, 0.6)))
        canvas.surface.blit(image_of(pixels, self.grid.size), self.grid)
        for line in range(1, self._lines) if cell >= canvas.px(7) else ():
            corner = self.cell_rect(line, line)
            canvas.surface.fill(colours.panel, (self.grid.left, corner.top, self.grid.width, 1))
            canvas.surface.fill(colours.panel, (corner.left, self.grid.top, 1, self.grid.height))
        if cell < canvas.px(_LEAST_NUMBERED_CELL):
            return
        points = min(cell / canvas.theme.scale * 0.62, 22)
        sizes = (points, points * 0.8)
        for row, column in product(range(self._lines), repeat=2):
            at = self.cell_rect(row, column).center
            if entry := float(entries[row, column]):
                text, ink = _two_places(entry), heat.ink(int(levels[row, column]))
                canvas.text(text, at, "center", size=sizes, face="bold", colour=ink, width=cell + 2)
            elif row == picked:
                canvas.text("0", at, "center", size=sizes[1], colour=colours.muted)

    def _draw_labels(self, state: int, to: int | None) -> None:
        canvas, colours, grid, gap = self._canvas, self._canvas.colours, self.grid, self._canvas.px(5)
        canvas.text("to s′ →", (grid.centerx, grid.top - canvas.px(22)), "midbottom", colour=colours.blue)
        canvas.text(
            "from s ↓",
            (grid.left - self._margin, grid.top - canvas.px(22)),
            "bottomleft",
            colour=colours.accent,
        )
        size = min(max(self._cell / canvas.theme.scale * 0.56, 12), 16)
        named = self._cell >= canvas.px(_LEAST_NUMBERED_CELL)
        widest = self._cell if named else self._label_width + gap
        for line, text, ink in self._labels(state, colours.accent, canvas.px(size) * 1.2):
            at = (grid.left - gap, self.cell_rect(line, 0).centery)
            canvas.text(text, at, "midright", size=size, face="bold", colour=ink, width=self._margin - gap)
        for line, text, ink in self._labels(to, colours.blue, widest):
            at = (self.cell_rect(0, line).centerx, grid.top - canvas.px(3))
            canvas.text(text, at, "midbottom", size=(size, 12), face="bold", colour=ink, width=widest)

    def _labels(self, picked: int | None, ink: Colour, pixels: float) -> list[tuple[int, str, Colour]]:
        """As many as have `pixels` each, and always the picked state's."""
        matrix, need = self._matrix, int(-(-pixels // self._cell))
        every = next((each for each in (1, 2, 5, 10, 20) if each >= need), 40)
        own = None if picked is None else matrix.line_of(picked)
        labels = [
            (line, self._label(matrix.state_of(line)), self._canvas.colours.muted)
            for line in range(0, self._lines, every)
            if own is None or abs(line - own) >= need
        ]
        return labels if picked is None or own is None else [*labels, (own, self._label(picked), ink)]


def _two_places(probability: float) -> str:
    return probability_text(round(half_up(probability), 2)) if probability >= 0.005 else "≈0"


def draw_state_numbers(canvas: Canvas, view: WorldView, shape: tuple[int, ...], picked: int) -> None:
    """Number each cell in its corner, where there is room."""
    cell = view.cell_size
    if cell < canvas.px(_LEAST_NUMBERED_STATE):
        return
    points, seen = min(max(cell / canvas.theme.scale * 0.27, 12), 22), view.camera.rect
    (left, top), (right, bottom) = map(view.camera.to_world, (seen.topleft, seen.bottomright))
    rows = range(max(int(top), 0), min(int(bottom) + 1, shape[0]))
    for place in product(rows, range(max(int(left), 0), min(int(right) + 1, shape[1]))):
        if (state := view.state_at(view.cell_centre(place))) is None:
            continue
        text, colours = str(state), canvas.colours
        tag = Rect(0, 0, canvas.measure(text, points, "bold") + canvas.px(5), canvas.px(points * 1.1))
        if tag.width <= cell:
            tag.topleft = view.cell_rect(place).move(cell * 0.04, cell * 0.04).topleft
            fill, ink = (
                (colours.accent, colours.on_accent) if state == picked else (colours.panel, colours.text)
            )
            canvas.box(tag, fill, 5)
            canvas.text(text, tag.center, "center", size=points, face="bold", colour=ink)


def draw_row_on_board(canvas: Canvas, view: WorldView, state: int, row: MatrixRow) -> None:
    """An arrow to each of the likeliest successors' cells, with the probability of getting there."""
    cell, start = view.cell_size, complex(*view.centre_of(state))
    shares: dict[complex, float] = {}
    for index in np.argsort(-row.probabilities)[:200].tolist():
        end = complex(*view.centre_of(int(row.states[index])))
        shares[end] = shares.get(end, 0) + float(row.probabilities[index])
    likeliest = sorted(shares, key=lambda end: -shares[end])[:_MOST_ARROWS]
    for end in likeliest:
        if end != start:
            path = trimmed(bow(start, end, 0), 0.14 * cell, 0.3 * cell)
            draw_curve(canvas, path, canvas.colours.blue, 2 + 3 * shares[end], 9 + 6 * shares[end])
    points = min(max(cell / canvas.theme.scale * 0.26, 12), HEADING)
    for end in likeliest if cell >= canvas.px(_LEAST_NUMBERED_STATE * 1.5) else ():
        at = xy(end + 0.24j * cell)
        pill(canvas, _two_places(shares[end]), at, points, canvas.colours.blue, canvas.colours.panel)
