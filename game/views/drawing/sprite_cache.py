"""One store for all drawn sprites, bounded in bytes: at 4K a single sprite can take a megabyte."""

from collections import OrderedDict
from collections.abc import Callable, Hashable
from functools import wraps
from typing import TypeVarTuple

from pygame import Surface

MOST_BYTES = 64 << 20
_OVERHEAD = 512  # of a surface and its key

Arguments = TypeVarTuple("Arguments")


class SpriteCache:
    def __init__(self, most_bytes: int) -> None:
        self._most_bytes = most_bytes
        self._sprites: OrderedDict[Hashable, Surface] = OrderedDict()
        self.bytes = 0

    def __call__(self, make: Callable[[*Arguments], Surface]) -> Callable[[*Arguments], Surface]:
        @wraps(make)
        def cached(*arguments: *Arguments) -> Surface:
            key = (make, arguments)
            if (found := self._sprites.get(key)) is not None:
                self._sprites.move_to_end(key)
                return found
            made = self._sprites[key] = make(*arguments)
            self.bytes += _weight(made)
            while self.bytes > self._most_bytes:
                self.bytes -= _weight(self._sprites.popitem(last=False)[1])
            return made

        return cached


def _weight(image: Surface) -> int:
    return 4 * image.width * image.height + _OVERHEAD


sprite = SpriteCache(MOST_BYTES)
