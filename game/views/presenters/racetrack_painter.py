"""Draws racetracks."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, cast

import numpy as np
from numpy.typing import NDArray
from pygame import Rect, Surface

from game.ui.canvas import Canvas
from game.ui.theme import Colour, mix
from game.views.boards import tiles
from game.views.boards.cell_parts import SQUARES
from game.views.boards.heat import Heat
from game.views.boards.layers import LayerCache
from game.views.boards.painter import BoardPainter
from game.views.boards.scenery import Scenery
from game.views.boards.viewport import Viewport
from game.views.drawing import art
from game.views.drawing.scales import DARK_INK
from solvers.mdp import Flags, Ints, Model
from solvers.worlds.racetrack import FINISH, START, TrackWorld

if TYPE_CHECKING:  # it imports kernels, which the gallery does without
    from solvers.worlds.racetrack.model import TrackLayout

_DARK_SQUARE = 253  # a code that no kind of cell has


@dataclass(frozen=True, kw_only=True)
class TrackScenery(Scenery):
    kerbed = True

    grid_lines: bool

    def ground(self, code: int, size: int) -> Surface:
        if code == FINISH:
            return tiles.chequers(size)
        return (tiles.start_line if code == START else tiles.road)(size, self.theme.colours)

    def flat_colours(self) -> dict[int, Colour]:
        return {START: self.theme.colours.blue, FINISH: art.WHITE, _DARK_SQUARE: DARK_INK}

    def pixel_codes(self) -> NDArray[np.uint8]:
        """The finish is chequered."""
        codes, square = super().pixel_codes(), max(2, round(self.viewport.size / 2))
        ys, xs = np.divmod(np.flatnonzero(codes == FINISH), codes.shape[1])
        odd = (ys // square + xs // square) % 2 == 1
        codes[ys[odd], xs[odd]] = _DARK_SQUARE
        return codes

    def furnish(self, canvas: Canvas) -> None:
        viewport = self.viewport
        if not (self.grid_lines and viewport.tiled):
            return
        area, (left, top), size = viewport.area, viewport.origin, int(viewport.size)
        colour = mix(canvas.colours.muted, tiles.wall_fill(canvas.colours), 0.76)
        for column in range(viewport.left, viewport.left + viewport.columns):
            canvas.surface.fill(colour, Rect(left + column * size, area.top, 1, area.height).clip(area))
        for row in range(viewport.top, viewport.top + viewport.rows):
            canvas.surface.fill(colour, Rect(area.left, top + row * size, area.width, 1).clip(area))


class TrackPainter(BoardPainter[TrackWorld]):
    parts = SQUARES
    agent_size = 1.3
    agent_has_face = False

    def _scenery(self, canvas: Canvas, viewport: Viewport, heat: Heat, *, numbered: bool) -> TrackScenery:
        return TrackScenery(
            world=self.world, viewport=viewport, theme=canvas.theme, grid_lines=self.frame.grid_lines
        )

    def _choose_layer(self, layers: LayerCache) -> Ints:
        frame = self.frame
        if frame.layer is None and frame.values is not None:
            return layers.best(frame.values, frame)
        return layers.around(frame.layer or 0)

    def _facing(self, state: int, action: int | None, *, moving: bool) -> complex | None:
        if moving or self._layers is None or state >= len(self._layers.layout.cell):
            return None
        down, right = cast("TrackLayout", self._layers.layout).velocity[state].tolist()
        return complex(right, down) or -1j

    def _travelled(self, model: Model, arrivals: Ints, distances: Ints) -> Flags:
        return ~np.isin(arrivals, model.starts)

    def _agent_image(self, pixels: int, heading: int, mouth: int) -> Surface:
        return art.car(pixels, heading, art.YELLOW)
