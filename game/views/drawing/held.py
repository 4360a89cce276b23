"""Reuses a drawn picture for a few frames, leaving their time to a run that goes too fast to read anyway."""

from collections.abc import Callable
from typing import NamedTuple

from pygame import Rect, Surface

from game.ui.canvas import DrawnText
from game.ui.frame import Ui

_SLOW_FRAME = 1 / 30  # seconds


class _Held(NamedTuple):
    setting: object
    image: Surface
    pointed_text: DrawnText | None


class HeldPicture:
    """Those on one screen take turns to be painted again, so that no frame pays for two."""

    def __init__(self, frames: int) -> None:
        self._frames = frames
        self._age, self._painted_at = 0, 0.0
        self._held: _Held | None = None

    def draw(self, ui: Ui, rect: Rect, paint: Callable[[], object], *, hold: bool) -> None:
        """`paint` draws inside `rect` and declares no controls."""
        if ui.drawing:
            paint()
            return
        rect = rect.clip(ui.surface.get_clip())
        pointed_at = rect.collidepoint(ui.mouse)
        setting, self._age = (tuple(rect), ui.theme, pointed_at and ui.mouse), self._age + 1
        recent = abs(ui.time - self._painted_at) < self._frames * _SLOW_FRAME
        due = not recent or (self._age >= self._frames and not ui.has_repainted)
        if hold and self._held and self._held.setting == setting and not due:
            ui.surface.blit(self._held.image, rect)
            ui.pointed_text = self._held.pointed_text if pointed_at else ui.pointed_text
            return
        paint()
        self._age, self._painted_at, self._held = 0, ui.time, None
        if hold and rect:
            self._held = _Held(setting, ui.surface.subsurface(rect).copy(), ui.pointed_text)
            ui.has_repainted = True
