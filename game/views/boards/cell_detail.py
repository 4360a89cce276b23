"""The numbers and arrows inside a board's cells. They fade away as cells shrink."""

from dataclasses import replace

import numpy as np
from pygame import Surface

from game.ui.canvas import Canvas
from game.views.boards import tiles
from game.views.boards.cell_parts import ARROW_WEIGHTS, CellParts
from game.views.boards.heat import Heat, is_undivided, pairs_by_action
from game.views.boards.viewport import Viewport
from game.views.drawing.numbers import NumberStyle
from game.views.drawing.scales import DARK_INK, LIGHT_INK
from game.views.frame import Frame
from game.views.painter import flashing
from solvers.mdp import NOWHERE, Flags, Floats, Ints

_MOST_ARROWS = 7000
_SMALLEST_Q, _LARGEST_NUMBER = 11, 30  # points
_ROOMY = 56  # points
_FAINTEST_PROBABILITY = 0.005


class CellDetail:
    def __init__(
        self,
        canvas: Canvas,
        frame: Frame,
        viewport: Viewport,
        heat: Heat,
        layer: Ints | None,
        parts: CellParts,
    ) -> None:
        self._canvas, self._frame, self._viewport, self._heat = canvas, frame, viewport, heat
        self._states = None if layer is None else viewport.cut(layer)
        self._parts, self._size = parts, int(viewport.size)
        self._acting = self._find_acting() if viewport.tiled else np.zeros((0, 0), bool)
        self.has_arrows = (
            viewport.tiled
            and viewport.rows * viewport.columns <= _MOST_ARROWS
            and viewport.size >= canvas.px(parts.arrows_from)
        )
        numbered = self._acting if heat.scale and viewport.tiled else None
        self._numerals = self._fit(0.6, 0.27, numbered, frame.letters)
        self._action_numerals = (
            self._fit(parts.number_width, 0.17, self._acting, frame.letters) if heat.split else None
        )
        if self._action_numerals and self._action_numerals.pixels < canvas.px(_SMALLEST_Q):
            self._action_numerals = None
        self.numbered = self._numerals is not None
        self.actions_numbered = self._action_numerals is not None

    def draw_partings(self) -> None:
        if self._heat.split:
            image = self._parts.partings(self._size, self._canvas.colours)
            self._canvas.surface.fblits([(image, at) for at in self._viewport.corners(self._acting)])

    def draw(self, pictured: Flags) -> None:
        """`pictured` cells have their number lower down, under the picture."""
        if self._states is None:
            return
        if self.has_arrows:
            self._draw_arrows(self._states, pictured)
        if self._frame.blank:
            return
        heat = self._heat
        if self._numerals is not None:
            whole = heat.known[..., 0] & ~self._acting if heat.split else heat.known
            values, levels = (
                (heat.values[..., 0], heat.levels[..., 0]) if heat.split else (heat.values, heat.levels)
            )
            lowered = pictured.copy()
            if (agent := self._frame.agent) is not None:
                lowered |= self._states == (
                    agent.state if agent.to is None or agent.progress < 0.5 else agent.to
                )
            # A terminal has no arrows beside its number, and so the whole width.
            for cells, numerals in (
                (self._acting, self._numerals),
                (~self._acting, self._end_numerals(whole)),
            ):
                self._write(numerals, whole & cells & ~lowered, values, levels, (0.5, 0.5))
                self._write(numerals, whole & cells & lowered, values, levels, (0.5, 0.72))
        if self._action_numerals is not None:
            tried = self._acting & self._touched()
            across, down = self._parts.number_offset
            for action, (dy, dx) in enumerate(self._parts.moves):
                chosen, at = heat.known[..., action] & tried, (0.5 + across * dx, 0.5 + down * dy)
                self._write(
                    self._action_numerals, chosen, heat.values[..., action], heat.levels[..., action], at
                )

    def _fit(
        self, width: float, height: float, cells: Flags | None, letters: int | None = None
    ) -> NumberStyle | None:
        """The style for the numbers of some cells, each in these shares of its cell."""
        heat, theme = self._heat, self._canvas.theme
        if heat.scale is None or cells is None or self._size < theme.px(24):
            return None
        tallest = min(height * self._size, theme.px(_LARGEST_NUMBER))
        values, small = heat.values[cells][heat.known[cells]], heat.scale.kind == "amount"
        return NumberStyle.fitting(
            values, self._frame.digits, width * self._size, tallest, theme, keep_small=small, letters=letters
        )

    def _end_numerals(self, known: Flags) -> NumberStyle:
        assert self._numerals is not None
        numerals = (
            self._fit(0.74, self._numerals.pixels / self._size, known & ~self._acting) or self._numerals
        )
        return replace(numerals, signed=not numerals.keep_small)

    def _find_acting(self) -> Flags:
        if self._states is None or self._frame.problem is None:
            return np.ones((self._viewport.rows, self._viewport.columns), bool)
        ends = is_undivided(self._frame.problem.model, self._states, len(self._parts.moves))
        acting = (self._states != NOWHERE) & ~ends
        hidden = self._frame.hidden
        return np.asarray(acting & ~np.isin(self._states, hidden) if len(hidden) else acting)

    def _touched(self) -> Flags:
        """Where a learner has changed any Q. Other cells stay bare, so that the board visibly fills in."""
        heat, untouched = self._heat, self._frame.untouched
        if untouched is None or not heat.split:
            return np.ones((self._viewport.rows, self._viewport.columns), bool)
        return np.asarray((heat.known & (heat.values != untouched)).any(axis=2))

    def _write(
        self, numerals: NumberStyle, chosen: Flags, values: Floats, levels: Ints, at: tuple[float, float]
    ) -> None:
        if not chosen.any():
            return
        inks = (LIGHT_INK, DARK_INK)
        bright = self._heat.ramp.bright[levels[chosen]].tolist()
        images = [numerals.image(v, inks[b]) for v, b in zip(values[chosen].tolist(), bright, strict=True)]
        middles = self._viewport.corners(chosen, (round(at[0] * self._size), round(at[1] * self._size)))
        self._canvas.surface.fblits(
            [
                (each, (x - each.width // 2, y - each.height // 2))
                for each, (x, y) in zip(images, middles, strict=True)
            ]
        )

    def _draw_arrows(self, states: Ints, pictured: Flags) -> None:
        frame, surface = self._frame, self._canvas.surface
        if frame.problem is None or (frame.policy is None and frame.pair is None):
            return
        pairs = pairs_by_action(frame.problem.model, states, len(self._parts.moves))
        offered = (pairs != NOWHERE) & self._acting[..., None]
        shifts = 1 << 2 * np.arange(len(self._parts.moves))
        at_edge = pictured | (self.numbered and not self._heat.split)
        inks = (LIGHT_INK, DARK_INK, self._canvas.colours.accent)

        def image(code: int) -> Surface:
            if self._action_numerals:  # there is no room for arrows between the numbers
                return self._parts.outlines(self._size, code >> 3, inks[code & 3])
            return self._parts.arrows(self._size, code >> 3, bool(code & 4), inks[code & 3])

        if frame.policy is not None:
            probabilities = frame.policy[pairs] * (offered & self._touched()[..., None])
            weights = (
                (probabilities > _FAINTEST_PROBABILITY).astype(np.int64)
                + (probabilities > 0.2)
                + (probabilities > 0.45)
            )
            if self._size < self._canvas.px(_ROOMY) or self._heat.split:
                weights[(weights > 0).all(axis=2)] = 1  # a tie of everything says little, so it is kept quiet
            ink = self._heat.bright().astype(np.int64)
            if len(frame.flipped) and flashing(frame.time):
                flipped = np.isin(states, frame.flipped)
                ink[flipped] = 2
                backing = tiles.flash(self._size, self._canvas.colours.accent)
                surface.fblits(
                    [(backing, at) for at in self._viewport.corners(flipped & (states != NOWHERE))]
                )
            codes = weights @ shifts
            self._viewport.stamp(surface, codes > 0, codes << 3 | at_edge << 2 | ink, image)
        if frame.pair is not None:
            codes = ((pairs == frame.pair) & offered) @ shifts * ARROW_WEIGHTS
            self._viewport.stamp(
                surface, codes > 0, codes << 3 | (at_edge | (frame.policy is not None)) << 2 | 2, image
            )
