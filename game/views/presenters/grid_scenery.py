"""The floor, pictures, reward tags, wind and jumps of a grid world."""

from dataclasses import dataclass

import numpy as np
import pygame
from pygame import Surface

from game.ui.canvas import Canvas
from game.ui.figures import brief
from game.ui.theme import Colour
from game.views.boards import tiles
from game.views.boards.scenery import PICTURE_LIFT, Scenery
from game.views.drawing import art
from game.views.drawing.curves import bow, draw_curve, trimmed
from solvers.mdp import Flags, Ints
from solvers.worlds import GridWorld, grid
from solvers.worlds.description import Cell

_TAGS_FROM = 44  # points a cell from which tiles are tagged with their rewards
_LANDMARKS = 24  # the most tiles that keep a picture when cells are tiny


@dataclass(frozen=True, kw_only=True)
class GridScenery(Scenery):
    world: GridWorld
    numbered: bool  # pictures move up, to leave room for a value
    ends_tagged: bool  # whether terminals are tagged with their rewards
    gone: frozenset[Cell]  # cells whose pictures have been picked up

    def ground(self, code: int, size: int) -> Surface:
        return tiles.floor(size, self.theme.colours)

    def flat_colours(self) -> dict[int, Colour]:
        palette, rewards = self.theme.colours, self.world.tile_rewards()
        return {
            code: palette.bad if rewards[code] < 0 and code != grid.GOAL else palette.good
            for code, tile in enumerate(self.world.tiles)
            if art.picture_of(tile)
        }

    def picture_names(self) -> list[str]:
        """By cell code; "" for no picture."""
        return [art.picture_of(tile) or "" for tile in self.world.tiles]

    def pictured(self) -> Flags:
        viewport = self.viewport
        shown: Flags = np.array([name != "" for name in self.picture_names()]).take(
            viewport.cut(self.world.cells)
        )
        for row, column in self.gone:
            if 0 <= row - viewport.top < viewport.rows and 0 <= column - viewport.left < viewport.columns:
                shown[row - viewport.top, column - viewport.left] = False
        return shown

    def furnish(self, canvas: Canvas) -> None:
        viewport, size = self.viewport, int(self.viewport.size)
        cells = viewport.cut(self.world.cells)
        if viewport.tiled and any(self.world.wind):
            wind = np.broadcast_to(
                np.array(self.world.wind)[viewport.left : viewport.left + viewport.columns], cells.shape
            )
            blown = (wind != 0) & (cells != grid.WALL)
            viewport.stamp(canvas.surface, blown, wind, lambda push: tiles.gusts(size, push))

        shown = self.pictured()
        few = np.count_nonzero(shown) <= _LANDMARKS
        if not (viewport.tiled or few):
            return
        self._draw_jumps(canvas, shown)
        side = round(viewport.size * (0.52 if self.numbered else 0.7 if size > 24 else 0.9))
        side = max(side, canvas.px(12)) if few and not viewport.tiled else side
        shift = (
            (size - side) // 2,
            round(size * (0.5 - PICTURE_LIFT) - side / 2) if self.numbered else (size - side) // 2,
        )
        names = self.picture_names()
        chasm = np.array([name == "cliff" for name in names])[cells] & viewport.tiled
        viewport.stamp(canvas.surface, chasm, cells, lambda _: tiles.chasm(size, canvas.colours))
        viewport.stamp(
            canvas.surface, shown & ~chasm, cells, lambda kind: art.picture(names[kind], side), shift
        )
        if size >= canvas.px(_TAGS_FROM):
            self._tag_rewards(canvas, shown, cells)

    def _tag_rewards(self, canvas: Canvas, shown: Flags, cells: Ints) -> None:
        size, rewards = int(self.viewport.size), self.world.tile_rewards()
        points = min(max(size * 0.16 / canvas.theme.scale, 12), 18)
        for kind, (x, y) in zip(cells[shown].tolist(), self.viewport.corners(shown), strict=True):
            if rewards[kind] not in (0, self.world.rules.step_reward) and (
                self.ends_tagged or not self.world.tiles[kind].terminal
            ):
                text = brief(rewards[kind], signed=True)
                tag = pygame.Rect(
                    0, 0, canvas.measure(text, points, "mono") + canvas.px(6), canvas.px(points * 1.2)
                )
                tag.topright = (x + size - round(size * 0.04), y + round(size * 0.04))
                if self.world.tiles[kind].restart:
                    tag.center = (x + size // 2, y + round(size * 0.76))
                canvas.box(tag, canvas.colours.panel, 5)
                colour = canvas.colours.good if rewards[kind] > 0 else canvas.colours.bad
                canvas.text(text, tag.center, "center", size=points, face="mono", colour=colour)

    def _draw_jumps(self, canvas: Canvas, shown: Flags) -> None:
        viewport = self.viewport

        def centre(row: int, column: int) -> complex:
            return complex(*viewport.origin) + complex(column + 0.5, row + 0.5) * viewport.size

        for kind, tile in enumerate(self.world.tiles):
            if tile.jump is None:
                continue
            for row, column in np.argwhere(shown & (viewport.cut(self.world.cells) == kind))[
                :_LANDMARKS
            ].tolist():
                start, end = centre(row + viewport.top, column + viewport.left), centre(*tile.jump)
                # Swinging out by half a cell keeps the arrow off the numbers between.
                path = bow(start, end, -0.75 * viewport.size / max(abs(end - start), 1))
                points = viewport.size / canvas.theme.scale
                path = trimmed(path, 0.52 * viewport.size, 0.36 * viewport.size)
                draw_curve(canvas, path, canvas.colours.violet, min(3, points / 16), min(13, points / 3))
