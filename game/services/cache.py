"""A result that is computed again in the background whenever what it depends on changes."""

from collections.abc import Callable
from functools import partial
from math import inf
from typing import Generic, TypeVar

from game.services.jobs import Jobs
from solvers.errors import InputError

Result = TypeVar("Result")

_NOTHING = object()


class BackgroundCache(Generic[Result]):
    """Call `update` on every frame. One job runs at a time, and only the newest request waits behind it.

    `done` hears of each new result, and `refused` of an InputError, on the main thread.
    """

    def __init__(
        self,
        jobs: Jobs,
        *,
        interval: float = 0.0,
        done: Callable[[Result], object] | None = None,
        refused: Callable[[InputError], object] | None = None,
    ) -> None:
        self.latest: Result | None = None  # for the present subject, but perhaps for an older key
        self._jobs, self._interval, self._done, self._refused = jobs, interval, done, refused
        self._subject: object = None
        self._wanted = self._requested = self._computed = _NOTHING  # keys
        self._since_request = inf

    @property
    def fresh(self) -> Result | None:
        """The result for the key last given to `update`, once it is there."""
        return self.latest if self._computed == self._wanted else None

    @property
    def busy(self) -> bool:
        return self._jobs.busy(self)

    def update(
        self,
        key: object,
        work: Callable[[], Result],
        *,
        subject: object = None,
        now: bool = False,
        elapsed: float = 0.0,
    ) -> Result | None:
        """Have `work` done unless it has been for an equal `key`, and return the latest result.

        A result outlives its key, until the next arrives, but is dropped when the `subject` changes.
        With `now` the work is done on the spot. While time elapses, jobs start at least `interval` apart.
        """
        self._since_request += elapsed
        self._wanted = (subject, key)
        if subject != self._subject:
            self._subject, self.latest, self._computed, self._since_request = subject, None, _NOTHING, inf
        if now and self._computed != self._wanted:
            self._jobs.cancel(self)
            self._requested, self._since_request = self._wanted, 0.0
            self._accept(subject, key, work())
        elif self._requested != self._wanted and (not elapsed or self._since_request >= self._interval):
            self._requested, self._since_request = self._wanted, 0.0
            self._jobs.start(self, work, partial(self._accept, subject, key), self._refused)
        return self.latest

    def hurry(self) -> None:
        """Wait a moment, so that a small world's result appears in the very next frame."""
        self._jobs.hurry(self)

    def finish(self) -> None:
        """Wait for all that has been requested."""
        self._jobs.finish(self)

    def _accept(self, subject: object, key: object, result: Result) -> None:
        if subject == self._subject:
            self.latest, self._computed = result, (subject, key)
            if self._done:
                self._done(result)
