"""A picture of the window or its board, at any size, by the same code that draws the screen."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from io import BytesIO
from pathlib import Path

import pygame
from pygame import Surface

from game.export.sizes import Size, check_picture_size
from game.scenes.manager import SceneManager
from game.services.context import Context
from game.ui.frame import Ui
from game.ui.input import Input
from game.ui.theme import DESIGN_SIZE, Theme
from solvers.formats.saving import write_atomically

_BOARD_POINTS = (820, 570)  # the board's size in a 1280 × 720 window


@dataclass(frozen=True)
class Screen:
    """What is in the window, to be drawn again elsewhere."""

    context: Context
    scenes: SceneManager
    draw: Callable[[Ui], object]  # everything but dialogs and notices

    def picture(self, size: Size, *, board_only: bool = False) -> Surface:
        check_picture_size(size)
        theme = self.context.preferences.theme_for(size)
        if not (board_only and (scene := self.scenes.shown) and scene.board_rect):
            return self._drawn(size, theme)
        # The margins around the board do not depend on the window's size: measure them, then add them.
        theme = replace(theme, scale=min(size[0] / _BOARD_POINTS[0], size[1] / _BOARD_POINTS[1]))
        trial = self._drawn((theme.px(DESIGN_SIZE[0]), theme.px(DESIGN_SIZE[1])), theme, bare=True)
        width, height = (size[axis] + trial.size[axis] - scene.board_rect.size[axis] for axis in (0, 1))
        return self._drawn((width, height), theme, bare=True).subsurface(scene.board_rect)

    def _drawn(self, size: Size, theme: Theme, bare: bool = False) -> Surface:
        return self.draw_on(Surface(size), theme, bare).surface

    def draw_on(self, surface: Surface, theme: Theme, bare: bool = False) -> Ui:
        real = self.context.input
        untouched = Input(scrolled=dict(real.scrolled), extents=dict(real.extents))
        ui = Ui(surface, theme, untouched, self.context.messages.prompt, self.scenes.time, bare)
        self.draw(ui)
        return ui


def save_png(image: Surface, path: Path) -> None:
    data = BytesIO()
    pygame.image.save(image, data, "png")
    write_atomically(path, data.getvalue())
