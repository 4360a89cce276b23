"""The four kinds of cell of a racetrack."""

from functools import lru_cache
from typing import ClassVar

import numpy as np
import pygame
from pygame import Rect, Surface

from game.scenes.edit.palette import Ink, TilePalette
from game.ui.frame import Ui
from game.ui.layout import Space, write
from game.ui.theme import Theme
from game.views.world_view import thumbnail
from solvers.worlds import TrackWorld
from solvers.worlds.racetrack import FINISH, ROAD, START, WALL


@lru_cache(maxsize=16)
def _picture(ink: Ink, pixels: int, theme: Theme) -> Surface:
    return thumbnail(TrackWorld(cells=np.full((1, 1), ink, np.int8)), (pixels, pixels), theme)


class TrackPalette(TilePalette[TrackWorld]):
    brush_sizes: ClassVar[dict[Ink, int]] = {ROAD: 3}

    def inks(self) -> dict[Ink, str]:
        return {ROAD: "road", WALL: "wall", START: "start", FINISH: "finish"}

    def draw_picture(self, ui: Ui, rect: Rect, ink: Ink) -> None:
        ui.surface.blit(_picture(ink, rect.width, ui.theme), rect)
        pygame.draw.rect(ui.surface, ui.colours.muted, rect, 1)

    def draw(self, ui: Ui, space: Space) -> None:
        self.draw_swatches(ui, space)
        advice = "A car sets off from a random start cell, and finishes when it crosses a finish cell."
        write(ui, space, advice, colour=ui.colours.muted)
