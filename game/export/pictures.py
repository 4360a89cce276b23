"""A picture of the window or its board, at any size, by the same code that draws the screen."""

from dataclasses import replace
from io import BytesIO
from pathlib import Path
from typing import TYPE_CHECKING

import pygame
from pygame import Surface

from game import chrome
from game.ui.frame import Ui
from game.ui.input import Input
from game.ui.theme import Theme
from solvers.errors import InputError
from solvers.formats.saving import write_atomically

if TYPE_CHECKING:
    from game.app import App

Size = tuple[int, int]

SMALLEST_SIDE, LARGEST_SIDE = 240, 8192
_BOARD_POINTS = (820, 570)  # the board's size in a 1280 × 720 window


def check_size(size: Size) -> None:
    if min(size) < SMALLEST_SIDE or max(size) > LARGEST_SIDE:
        raise InputError(
            f"Each side must be from {SMALLEST_SIDE} to {LARGEST_SIDE} pixels, not {size[0]}x{size[1]}."
        )


def picture(app: "App", size: Size, *, board_only: bool = False) -> Surface:
    check_size(size)
    if not (board_only and (scene := app.shown_scene) and scene.board_rect):
        return _draw(app, size, app.theme_for(size))
    # The margins around the board do not depend on the window's size: measure them, then add them.
    theme = replace(app.theme_for(size), scale=min(size[0] / _BOARD_POINTS[0], size[1] / _BOARD_POINTS[1]))
    trial = _draw(app, (theme.px(1280), theme.px(720)), theme, bare=True)
    width, height = (size[axis] + trial.size[axis] - scene.board_rect.size[axis] for axis in (0, 1))
    return _draw(app, (width, height), theme, bare=True).subsurface(scene.board_rect)


def _draw(app: "App", size: Size, theme: Theme, bare: bool = False) -> Surface:
    surface = Surface(size)
    untouched = Input(scrolled=dict(app.input.scrolled), extents=dict(app.input.extents))
    chrome.draw(Ui(surface, theme, untouched, app.prompt, app.time, bare), app, notices=False)
    return surface


def save_png(image: Surface, path: Path) -> None:
    data = BytesIO()
    pygame.image.save(image, data, "png")
    write_atomically(path, data.getvalue())
