"""Lets a window that has nothing to do stop drawing.

Once it has been left alone for a while, what moves only for show stands still. If the picture then stays the
same, frames come further and further apart. They never stop, so no scene has to say when it needs the next.
"""

from typing import cast

from pygame import Surface

_LIVELY_SECONDS = 3.0  # after the last event or change
_LONGEST_NAP = 2.0  # seconds


class Idling:
    def __init__(self) -> None:
        self._quiet_for = 0.0
        self._picture: bytearray | None = None

    @property
    def still(self) -> bool:
        """Whether it is time for pulsing and chomping to stop."""
        return self._quiet_for > _LIVELY_SECONDS

    @property
    def nap(self) -> float:
        """The seconds that the next frame can wait, unless an event comes."""
        return min(max(self._quiet_for - _LIVELY_SECONDS, 0.0) / 2, _LONGEST_NAP) if self._picture else 0.0

    def wake(self) -> None:
        self._quiet_for, self._picture = 0.0, None

    def let_pass(self, elapsed: float) -> None:
        self._quiet_for += elapsed

    def notice(self, surface: Surface) -> None:
        """Look at a frame in which nothing moves for show."""
        pixels = cast(bytes, surface.get_buffer())  # its type is known as a buffer only from Python 3.12
        if self._picture is None:
            self._picture = bytearray(pixels)
        elif self._picture != pixels:
            self.wake()
