"""The heatmap of a board: one colour a cell, or one for each of its actions."""

import math
from functools import lru_cache, partial
from typing import NamedTuple

import numpy as np
from pygame import Rect, Surface

from game.ui import svg
from game.ui.canvas import Canvas
from game.views.boards import tiles
from game.views.boards.cell_parts import CellParts
from game.views.boards.viewport import Viewport
from game.views.drawing.latest import Latest
from game.views.drawing.scales import (
    BLANK,
    DARK_INK,
    LIGHT_INK,
    ColourScale,
    Easing,
    Pixels,
    Ramp,
    packed,
    ramp,
)
from game.views.drawing.sprite_canvas import blank_image, image_of, pixels_of
from game.views.drawing.tracing import outline, unpacked
from game.views.frame import Frame
from solvers.mdp import NOWHERE, Flags, Floats, Ints, Model

_MOST_SAMPLES = 70_000
_SPLIT_FROM = 12  # pixels a cell from which Q is drawn by action


class Heat(NamedTuple):
    """What was painted, by row and column of the viewport, and with `split` by action too."""

    values: Floats
    known: Flags
    levels: Ints
    scale: ColourScale | None
    ramp: Ramp
    split: bool

    def bright(self) -> Flags:
        """By cell, whether it takes dark ink."""
        return (
            self.ramp.bright[self.levels].mean(axis=2) > 0.5 if self.split else self.ramp.bright[self.levels]
        )


def is_undivided(model: Model, states: Ints, actions: int) -> Flags:
    """Which of some states have none of the actions that a cell is divided into: terminals and exits."""
    return np.asarray(model.terminal[states] | (model.action[model.first_pair[:-1][states]] >= actions))


def pairs_by_action(model: Model, states: Ints, actions: int) -> Ints:
    """For each of some states (or NOWHERE) and each action, the pair, or NOWHERE."""
    flat = states.ravel()
    first = model.first_pair[flat].astype(np.intp)
    bare = (flat == NOWHERE) | is_undivided(model, flat, actions)
    counts = np.where(bare, 0, model.first_pair[flat + 1] - first)
    offered = np.arange(actions) < counts[:, None]
    pairs = np.where(offered, first[:, None] + np.arange(actions), NOWHERE)
    if counts[counts > 0].min(initial=actions) < actions:
        owners, listed = np.nonzero(offered)[0], pairs[offered]
        pairs = np.full_like(pairs, NOWHERE)
        pairs[owners, model.action[listed]] = listed
    return pairs.reshape(*states.shape, actions)


class Heatmap:
    def __init__(self, parts: CellParts) -> None:
        self._parts = parts
        self._easing = Easing()
        self._fitted = Latest[tuple[ColourScale, Floats]]()
        self._picture = Latest[Surface]()
        self._image: Surface | None = None  # the latest picture, which the next is drawn over
        self._sampled: tuple[Ints, Viewport, Ints] | None = None

    def paint(self, canvas: Canvas, frame: Frame, viewport: Viewport, layer: Ints | None) -> Heat:
        stride = (
            1 if viewport.tiled else math.ceil(math.sqrt(viewport.rows * viewport.columns / _MOST_SAMPLES))
        )
        split = frame.q is not None and layer is not None and viewport.size >= _SPLIT_FROM
        if frame.cell_values is not None:
            values, split = viewport.cut(frame.cell_values)[::stride, ::stride], False
            known = ~np.isnan(values)
        elif layer is not None and (frame.values is not None or frame.q is not None):
            values, known = _read(frame, self._sample(layer, viewport, stride), split, len(self._parts.moves))
        else:
            blank = ramp("value", canvas.colours)
            canvas.surface.fill(blank.colours[BLANK], viewport.area)
            shape = (viewport.rows, viewport.columns) if viewport.tiled else (1, 1)
            return Heat(np.zeros(shape), np.zeros(shape, bool), np.full(shape, BLANK), None, blank, False)
        coloured = known if frame.untouched is None else known & (values != frame.untouched)

        def fit() -> tuple[ColourScale, Floats]:
            scale = frame.scale or ColourScale.of_values(values[coloured])
            return scale, scale.levels(values)

        scale, target = self._fitted.get(fit, frame.scale, values, coloured)
        levels = self._easing.toward(target, frame.time, (viewport.top, viewport.left, scale.kind))
        levels[~coloured] = BLANK
        heat = Heat(values, known, levels, scale, ramp(scale.kind, canvas.colours), split)
        colours = heat.ramp.pixels.take(levels)
        if canvas.drawing and viewport.tiled:
            self._paint_shapes(canvas.drawing, viewport, colours)
        elif split:
            image = self._picture.get(partial(self._render_parts, viewport, colours), viewport, colours)
            x, y, size = *viewport.origin, int(viewport.size)
            canvas.surface.blit(image, (x + viewport.left * size, y + viewport.top * size))
        else:
            if not viewport.tiled:
                _speckle(colours, known & ~np.isfinite(values))
            render = partial(self._render_cells, viewport, colours, stride)
            canvas.surface.blit(self._picture.get(render, viewport, colours), viewport.area)
        if viewport.tiled:
            _hatch(canvas.surface, viewport, heat)
        return heat

    def _paint_shapes(self, drawing: svg.Drawing, viewport: Viewport, colours: Pixels) -> None:
        size, cells = int(viewport.size), np.ones(colours.shape[:2], bool)
        corners = viewport.corners(cells)
        if colours.ndim == 2:
            drawing.blit(image_of(colours, (viewport.columns * size, viewport.rows * size)), corners[0])
            return
        for (x, y), parts in zip(corners, colours[cells].tolist(), strict=True):
            shapes = "".join(
                f'<path d="{path}" {svg.paint(unpacked(colour))}/>'
                for path, colour in zip(_part_outlines(size, self._parts), parts, strict=True)
            )
            drawing.add(svg.transformed(shapes, f"translate({x} {y})"), Rect(x, y, size, size))

    def _render_cells(self, viewport: Viewport, colours: Pixels, stride: int) -> Surface:
        rows, columns = viewport.pixel_cells()
        self._image = blank_image(viewport.area.size, opaque=True, spare=self._image)
        lines = colours.take(columns // stride, axis=1)
        lines.take(rows // stride, axis=0, out=pixels_of(self._image), mode="clip")
        return self._image

    def _render_parts(self, viewport: Viewport, colours: Pixels) -> Surface:
        size, (rows, columns, _) = int(viewport.size), colours.shape
        self._image = blank_image((columns * size, rows * size), opaque=True, spare=self._image)
        parts, shape = _part_of_each_pixel(size, columns, self._parts), (rows, size, columns * size)
        colours.reshape(rows, -1).take(parts, axis=1, out=pixels_of(self._image).reshape(shape), mode="clip")
        return self._image

    def _sample(self, layer: Ints, viewport: Viewport, stride: int) -> Ints:
        """The states in sight. Where cells are too many, each block has one, so that no corridor is lost."""
        if stride == 1:
            return viewport.cut(layer)
        if self._sampled is None or self._sampled[0] is not layer or self._sampled[1] != viewport:
            blocks = viewport.cut(layer)
            for _ in range(2):
                merged = blocks[::stride].copy()
                for offset in range(1, stride):
                    part = blocks[offset::stride]
                    np.maximum(merged[: len(part)], part, out=merged[: len(part)])
                blocks = merged.T
            self._sampled = (layer, viewport, np.ascontiguousarray(blocks))
        return self._sampled[2]


def _read(frame: Frame, states: Ints, split: bool, actions: int) -> tuple[Floats, Flags]:
    """The numbers to show for these states, and where there is one."""
    assert frame.problem is not None
    model, known = frame.problem.model, states != NOWHERE
    if len(frame.hidden):
        known &= ~np.isin(states, frame.hidden)
    if frame.values is not None and not split:
        return frame.values.take(states), known
    assert frame.q is not None
    pairs = pairs_by_action(model, states, actions)
    ends = is_undivided(model, states, actions)  # these are one colour all over
    terminal_values = (
        frame.q[model.first_pair[states.clip(0)]] if frame.values is None else frame.values[states]
    )
    values = np.where(ends[..., None], terminal_values[..., None], frame.q[pairs])
    offered = ((pairs != NOWHERE) | ends[..., None]) & known[..., None]
    return (values, offered) if split else (np.where(offered, values, -np.inf).max(axis=2), known)


@lru_cache(maxsize=3)
def _part_of_each_pixel(size: int, columns: int, parts: CellParts) -> Ints:
    """For each pixel of a row of cells, the (column, action) whose colour it takes."""
    y, x = np.indices((size, size)) + 0.5
    firsts = np.repeat(np.arange(columns) * len(parts.moves), size)
    return np.asarray(np.tile(parts.action_at(x, y, size), columns) + firsts)


@lru_cache(maxsize=3)
def _part_outlines(size: int, parts: CellParts) -> list[str]:
    actions = _part_of_each_pixel(size, 1, parts)
    return [outline((actions == action) * 1.0, bleed=0.5) for action in range(len(parts.moves))]


def _speckle(colours: Pixels, endless: Flags) -> None:
    """Stripe the cells with no finite value, where they are too small for hatching."""
    if endless.any():
        stripes = np.add.outer(np.arange(colours.shape[0]), np.arange(colours.shape[1])) % 4 == 0
        colours[endless & stripes] = packed(DARK_INK)


def _hatch(surface: Surface, viewport: Viewport, heat: Heat) -> None:
    values = np.where(heat.known, heat.values, -np.inf).max(axis=2) if heat.split else heat.values
    endless = ~np.isfinite(values) & (heat.known.any(axis=2) if heat.split else heat.known)
    if endless.any():
        codes = 2 * ((values > 0).astype(int) - (values < 0)) + heat.bright()
        size, inks = int(viewport.size), (LIGHT_INK, DARK_INK)
        viewport.stamp(surface, endless, codes, lambda code: tiles.hatching(size, code >> 1, inks[code & 1]))
