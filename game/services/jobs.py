"""Long calls, made in threads so that frames keep coming. Kernels release the GIL."""

from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from threading import Event, Thread
from typing import Any, TypeVar

from solvers.errors import InputError

Result = TypeVar("Result")

_WORTH_WAITING, _LONGEST_GIVING_WAY = 0.008, 0.05  # seconds


@dataclass
class _Job:
    work: Callable[[], Any]
    done: Callable[[Any], object]
    refused: Callable[[InputError], object] | None
    thread: Thread | None = None
    result: Any = None
    error: Exception | None = None
    cancelled: bool = False

    def start(self) -> None:
        # A daemon, so that closing the window never waits for it.
        self.thread = Thread(target=self._run, daemon=True)
        self.thread.start()

    def finished(self, within: float | None = 0.0) -> bool:
        assert self.thread is not None
        self.thread.join(within)
        return not self.thread.is_alive()

    def deliver(self) -> None:
        if self.cancelled:
            return
        if isinstance(self.error, InputError) and self.refused:
            self.refused(self.error)
        elif self.error:
            raise self.error
        else:
            self.done(self.result)

    def _run(self) -> None:
        try:
            self.result = self.work()
        except Exception as error:
            self.error = error


class Jobs:
    """Each slot runs one job at a time. Of those that arrive meanwhile, only the newest is kept."""

    def __init__(self) -> None:
        self._running: dict[Hashable, _Job] = {}
        self._waiting: dict[Hashable, _Job] = {}
        self._between_frames = Event()
        self._between_frames.set()

    @contextmanager
    def making_frame(self) -> Iterator[None]:
        self._between_frames.clear()
        try:
            yield
        finally:
            self._between_frames.set()

    def give_way(self) -> None:
        """Wait for the frame to be made. A job calls it between pieces of Python, which hold the GIL."""
        self._between_frames.wait(_LONGEST_GIVING_WAY)

    def start(
        self,
        slot: Hashable,
        work: Callable[[], Result],
        done: Callable[[Result], object],
        refused: Callable[[InputError], object] | None = None,
    ) -> None:
        """`done` gets the result, and `refused` an InputError, on the main thread."""
        job = _Job(work, done, refused)
        if slot in self._running:
            self._waiting[slot] = job
        else:
            self._running[slot] = job
            job.start()

    def busy(self, slot: Hashable) -> bool:
        return slot in self._running

    @property
    def any_busy(self) -> bool:
        return bool(self._running)

    def cancel(self, slot: Hashable) -> None:
        """Ignore the slot's results. A call already under way runs to its end unseen."""
        self._waiting.pop(slot, None)
        if job := self._running.pop(slot, None):
            job.cancelled = True

    def collect(self, slot: Hashable, within: float | None = 0.0) -> None:
        """Deliver the slot's result if it is ready within this many seconds."""
        job = self._running.get(slot)
        if job and within != 0:
            self._between_frames.set()  # the frame is waiting, so there is nothing to give way to
        if job and job.finished(within):
            del self._running[slot]
            if following := self._waiting.pop(slot, None):
                self._running[slot] = following
                following.start()
            job.deliver()

    def hurry(self, slot: Hashable) -> None:
        """Wait a moment for the slot, so that a small world's result appears in the very next frame."""
        self.collect(slot, within=_WORTH_WAITING)

    def finish(self, slot: Hashable) -> None:
        """Wait for all the slot's work, however long it takes."""
        while self.busy(slot):
            self.collect(slot, within=None)

    def collect_all(self) -> None:
        for slot in list(self._running):
            self.collect(slot)

    def settle(self) -> None:
        """Wait for the jobs now running."""
        for slot in list(self._running):
            self.collect(slot, within=None)
