"""The car rental's policy map beside its values (the book's figure 4.2), and the cars at its two sites."""

import math
from itertools import product

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from pygame import Rect

from game.ui.canvas import Canvas
from game.ui.figures import narrow
from game.ui.layout import Space, columns, rows
from game.ui.theme import BODY, HEADING, SMALL, Colour, mix
from game.views.drawing import art
from game.views.drawing.curves import stamp, xy
from game.views.drawing.numbers import numeral
from game.views.drawing.scales import BLANK, DARK_INK, LIGHT_INK, luminance, packed
from game.views.figures.tables import SEVERAL, Cells, TablePainter, draw_table_axes
from solvers.mdp import Floats, Ints
from solvers.text.words import counted
from solvers.worlds.textbook import CarRental

_VALUE_PITCH = 56  # points between the numbers, where cells are too small for all
_REGION_LABEL = 21  # points


class RentalPainter(TablePainter[CarRental]):
    def draw_figure(self, canvas: Canvas, rect: Rect) -> None:
        has_policy = self.frame.policy is not None
        count = 1 + (has_policy and self.values is not None)
        places = (columns if rect.width > rect.height else rows)(canvas, rect, count, 12)
        table = self.world.table
        if self.values is not None:
            title = "" if self.shows_amounts else "Value" if self.frame.q is None else "Value: the best Q"
            self._draw_values(canvas, draw_table_axes(canvas, places[-1], table, title), self.values)
        if has_policy or self.values is None:
            self._draw_policy(canvas, draw_table_axes(canvas, places[0], table, "Cars moved, site 1 to 2"))

    def _draw_values(self, canvas: Canvas, cells: Cells, values: Floats) -> None:
        self.add(canvas, cells)
        shown = values[cells.states.ravel()]
        if self.draw_numbers(canvas, cells, shown, (0, 1), 0.5):
            return
        paints, levels = self.paints(canvas), self.levels(shown)
        stride = math.ceil(canvas.px(_VALUE_PITCH) / min(cells.size))
        on_lattice = ((np.indices(cells.states.shape) - len(cells.states) // 2) % stride == 0).all(axis=0)
        centres = cells.centres
        for cell in np.flatnonzero(on_lattice.ravel() & (levels != BLANK)).tolist():
            image = numeral(narrow(shown[cell]), canvas.px(SMALL), paints.ink(levels[cell]), 255)
            place = image.get_rect(center=xy(centres[cell])).clamp(cells.rect)
            if self.frame.untouched is not None:  # it spills onto cells that may be blank
                canvas.box(place.inflate(canvas.px(2), -canvas.px(3)), paints.colours[levels[cell]], 3)
            canvas.surface.blit(image, place)

    def _draw_policy(self, canvas: Canvas, cells: Cells) -> None:
        colours, moves, states = canvas.colours, self.world.moves, cells.states.ravel()
        self.add(canvas, cells)
        if self.frame.policy is None:
            cells.fill(canvas, np.full(len(states), packed(colours.raised), np.uint32))
            return
        actions, several = self.choices()
        shades = [
            mix(colours.raised, colours.blue if move > 0 else colours.bad, 0.2 + 0.8 * abs(move) / moves[-1])
            if move
            else colours.raised
            for move in moves
        ] + [colours.raised]
        inks: list[Colour] = [
            colours.muted if shade == colours.raised else DARK_INK if luminance(shade) > 0.2 else LIGHT_INK
            for shade in shades
        ]
        signs = [*(str(move).replace("-", "−") for move in moves), SEVERAL]
        regions = np.where(several, len(moves), actions)
        chosen = regions[states].tolist()
        cells.fill(canvas, np.array([packed(shade) for shade in shades], np.uint32)[regions[states]])
        if self.frame.untouched is None:  # a learner's patchwork would be all lines
            cells.fence(canvas, regions, colours.panel, 1)
        pixels = int(min(cells.size[0] * 0.76, cells.size[1] * 0.85, canvas.px(22)))
        texts, cell_inks = [signs[each] for each in chosen], [inks[each] for each in chosen]
        if not self.draw_signs(canvas, cells, texts, cell_inks, pixels, 0.5):
            _label_regions(canvas, cells, regions[cells.states], signs, shades, inks)

    def draw_scene(self, canvas: Canvas, rect: Rect, state: int | None) -> None:
        cars = self.world.rules.cars
        counts = (math.ceil(0.7 * cars), cars // 3) if state is None else divmod(state, cars + 1)
        strip = rect.height < canvas.px(80)
        for site, count, colour, place in zip(
            ("First", "Second"), counts, (art.SKY, art.YELLOW), columns(canvas, rect, 2, 12), strict=True
        ):
            space = Space(canvas, place, gap=2)
            if state is not None:
                line, words = space.top(20 if strip else 40), f"{site} site: {counted(count, 'car')}"
                canvas.text(words, line.center, "center", size=BODY if strip else HEADING, face="bold")
            _draw_lot(canvas, space.rest, cars, count, colour)
        self.places[:] = complex(rect.centerx, rect.top + canvas.px(60))


def _label_regions(
    canvas: Canvas, cells: Cells, regions: Ints, signs: list[str], shades: list[Colour], inks: list[Colour]
) -> None:
    """One large sign for each region, as deep inside it as the signs of the smaller regions allow."""
    points = min(_REGION_LABEL, min(cells.rect.size) / canvas.theme.scale / 8)
    centres = cells.centres
    taken: list[Rect] = []
    present, areas = np.unique(regions, return_counts=True)
    for region in present[areas.argsort(kind="stable")].tolist():
        inside = regions == region
        depth = sliding_window_view(np.pad(inside, 2), (5, 5)).sum(axis=(2, 3))[inside]
        places = centres[inside.ravel()]
        label = Rect(0, 0, canvas.measure(signs[region], points, "mono") + canvas.px(5), canvas.px(points))
        deepest_first = places[np.lexsort((abs(places - places.mean()), -depth))].tolist()
        # Side by side, a 2 and a 1 would read as 21, so signs keep well apart where they can.
        for gap, place in product((canvas.px(28), 0), deepest_first):
            label = label.move_to(center=xy(place)).clamp(cells.rect)
            if label.inflate(gap, gap // 4).collidelist(taken) < 0:
                taken.append(label)
                canvas.box(label, shades[region], 5)
                canvas.text(
                    signs[region], label.center, "center", size=points, face="mono", colour=inks[region]
                )
                break


def _draw_lot(canvas: Canvas, rect: Rect, bays: int, parked: int, colour: Colour) -> None:
    def pitch_with(across: int) -> int:
        return min(rect.width // across, rect.height // math.ceil(bays / across), canvas.px(90))

    across = max(range(1, bays + 1), key=pitch_with)
    pitch = max(pitch_with(across), 2)
    left = rect.centerx - across * pitch // 2
    top = rect.centery - math.ceil(bays / across) * pitch // 2
    for index in range(bays):
        bay = Rect(left + index % across * pitch, top + index // across * pitch, pitch, pitch)
        canvas.box(bay.inflate(-2, -2), canvas.colours.raised, 4)
        if index < parked:
            stamp(canvas, art.car(pitch, -90, colour), complex(*bay.center))
