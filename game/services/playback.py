"""Play, pause, step and speed, for anything that runs along a line of ticks."""

import operator
from collections.abc import Callable, Mapping
from math import inf
from typing import Protocol

from solvers.runs.units import NEVER, Unit

SPEEDS = (0.5, 1, 2, 3, 4, 6, 10, 20, 50, 100, 300, 1_000, 10_000, 100_000, inf)
"""Steps a second. The last is as fast as the frames allow."""

_BRISK_SPEED = 20  # steps a second
_LONGEST_STEP = 0.35  # seconds that a single step takes to play out


class Seekable(Protocol):
    """What the transport drives. `solvers.runs.timeline.Timeline` is one, and documents the members."""

    @property
    def units(self) -> Mapping[Unit, str]: ...
    @property
    def begin(self) -> int: ...
    @property
    def end(self) -> int: ...
    @property
    def done(self) -> bool: ...
    @property
    def busy(self) -> bool: ...
    @property
    def progress(self) -> float: ...
    @property
    def rewinds_slowly(self) -> bool: ...
    def count(self, unit: Unit) -> int: ...
    def aim(self, count: int, unit: Unit = Unit.TICK) -> None: ...
    def halt(self) -> None: ...
    def work(self, seconds: float) -> None: ...
    def restart(self) -> None: ...


class Playback:
    def __init__(
        self, seekable: Seekable, unit: Unit = Unit.TICK, speed: float = 4, playing: bool = False
    ) -> None:
        self.seekable = seekable
        self.unit = unit if unit in seekable.units else next(iter(seekable.units))
        self.speed = speed
        self.before_restart: Callable[[Callable[[], None]], None] = operator.call  # a scene may ask first
        self.playing = playing  # stays on at the end of a run, so that an edit sets it moving again
        self.since_moved = inf  # seconds
        self.aftermath = 0.5  # seconds that the last step and its ending take to play out, for a film
        self.seeking_for = 0.0  # seconds spent so far on a step or seek that the user asked for
        self._owed = 0.0
        self._seeking = self._then_align = False
        self._seen_tick = self.tick

    @property
    def tick(self) -> int:
        return self.seekable.count(Unit.TICK)

    @property
    def seeking(self) -> bool:
        return self._seeking

    @property
    def moving(self) -> bool:
        return self.playing and not self.seekable.done

    def can_be_followed(self, fastest: float = 50) -> bool:
        """Whether it goes by single ticks, and no more than `fastest` of them a second."""
        return self.unit is Unit.TICK and not (self.moving and self.speed > fastest)

    @property
    def brisk(self) -> bool:
        """Whether it runs too fast for the numbers of a single step to be read."""
        return self.moving and not self.can_be_followed(_BRISK_SPEED)

    @property
    def step_seconds(self) -> float:
        """How long a step takes to play out."""
        return min(1 / self.speed, _LONGEST_STEP) if self.playing else _LONGEST_STEP

    @property
    def glide(self) -> float:
        """How far the latest step has played out, from 0 to 1: for sliding and pulsing."""
        length = self.step_seconds
        return 1.0 if self.since_moved >= length else self.since_moved / length

    def play(self) -> None:
        if self.seekable.done:
            self.restart()
        self.playing, self._owed = True, 1.0

    def pause(self) -> None:
        self.playing = self._seeking = self._then_align = False
        self.seekable.halt()

    def hold(self, seconds: float) -> None:
        """Put off the next step of a run that is playing."""
        if seconds and self.speed < inf:
            self._owed -= seconds * self.speed

    def toggle(self) -> None:
        if self.moving or self._seeking:
            self.pause()
        else:
            self.play()

    def set_speed(self, speed: float) -> None:
        self.speed = speed
        self._drop_aim()

    def set_unit(self, unit: Unit) -> None:
        self.unit = unit
        self._drop_aim()

    def go_to(self, count: int, unit: Unit = Unit.TICK) -> None:
        self.pause()
        self.seekable.aim(count, unit)
        self._seeking, self.seeking_for = True, 0.0

    def step(self) -> None:
        self.go_to(self.seekable.count(self.unit) + 1, self.unit)

    def step_back(self) -> None:
        # From the middle of a sweep or episode, back means its beginning: find it from one tick earlier.
        self.go_to(self.tick - 1)
        self._then_align = self.unit is not Unit.TICK

    def restart(self) -> None:
        self.pause()
        self.before_restart(self.seekable.restart)

    def update(self, elapsed: float, budget: float) -> None:
        """Move on by what `elapsed` seconds are worth, computing for at most about `budget` seconds."""
        seekable = self.seekable
        if self.moving and not self._seeking:
            self._owed = (
                min(self._owed + elapsed * self.speed, 1 + self.speed / 10) if self.speed < inf else NEVER
            )
            if self._owed >= 1 and not seekable.busy:
                seekable.aim(seekable.count(self.unit) + int(self._owed), self.unit)
                self._owed %= 1
        seekable.work(budget)
        if self._then_align and not seekable.busy:
            self._then_align = False
            seekable.aim(seekable.count(self.unit), self.unit)
            seekable.work(budget)
        self._seeking &= seekable.busy
        self.seeking_for = self.seeking_for + elapsed if self._seeking else 0.0
        self.since_moved = self.since_moved + elapsed if self.tick == self._seen_tick else 0.0
        self._seen_tick = self.tick

    def _drop_aim(self) -> None:
        self._owed = 0.0
        if not self._seeking:
            self.seekable.halt()
