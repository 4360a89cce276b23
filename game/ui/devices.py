"""What a real window does for input methods and for the wheel."""

import math

import pygame
from pygame import Event, Rect

_KEY_REPEAT = (350, 60)  # milliseconds until the first repeat, and between repeats
_GLIDE_SECONDS = 0.04
_LEAST_TURN = 0.02
_WHEEL_BUTTONS = (pygame.BUTTON_WHEELUP, pygame.BUTTON_WHEELDOWN)


class TextInput:
    """Keeps text input off except while text is typed, since an input method would swallow the shortcuts."""

    def __init__(self) -> None:
        self._caret: Rect | None = None
        self.apply()

    def follow(self, caret: Rect | None) -> None:
        """`caret` is where text is typed, if anywhere. An input method lists its candidates beside it."""
        before, self._caret = self._caret, caret
        if (caret is None) != (before is None):
            self.apply()
        elif caret and caret != before:
            pygame.key.set_text_input_rect(caret)

    def apply(self) -> None:
        """Needed again when the window gains the focus: without it, SDL leaves the input method as it is."""
        pygame.key.set_repeat(*_KEY_REPEAT)  # pygame_gui sets its own
        if self._caret is None:
            pygame.key.stop_text_input()
        else:
            pygame.key.start_text_input()
            pygame.key.set_text_input_rect(self._caret)


class Wheel:
    """Spreads each notch over a few frames, so that zooming and scrolling glide.

    A trackpad's fractions cannot be used: pygame drops every event until they add up to a notch, and the
    `precise_y` of that event is only the last of them.
    """

    def __init__(self) -> None:
        self._left = 0.0

    @property
    def gliding(self) -> bool:
        return self._left != 0

    def smoothed(self, events: list[Event], elapsed: float) -> list[Event]:
        """A frame's events, with at most one small turn in place of the wheel's own."""
        kept = []
        for event in events:
            if event.type == pygame.MOUSEWHEEL:
                self._left += event.y
            elif getattr(event, "button", None) not in _WHEEL_BUTTONS:  # each click would take a frame
                kept.append(event)
        if self.gliding:
            left = self._left * math.exp(-elapsed / _GLIDE_SECONDS)
            left = left if abs(left) > _LEAST_TURN else 0.0
            kept.append(Event(pygame.MOUSEWHEEL, x=0, y=self._left - left))
            self._left = left
        return kept
