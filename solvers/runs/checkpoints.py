"""Copies of a run's memory, thinned out to stay under a cap."""

from bisect import insort
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from solvers.runs.run import Run
from solvers.runs.units import Unit

MOST_CHECKPOINTS = 200
_WORTH_A_SPARE = 1_000_000  # bytes
_WORKER = ThreadPoolExecutor(1)


def size_of(arrays: Any) -> int:
    return sum(each.nbytes for each in arrays if isinstance(each, np.ndarray))


@dataclass(eq=False)
class Checkpoint:
    segment: int
    counts: dict[Unit, int]
    arrays: list[NDArray[Any]]

    @classmethod
    def of(cls, run: Run, segment: int, spare: "Checkpoint | None" = None) -> "Checkpoint":
        """Copy a run's memory, into a spare's arrays if it can: page faults cost more than the copy."""
        memory = run.memory.values()
        if spare and [each.shape for each in spare.arrays] == [each.shape for each in memory]:
            arrays = spare.arrays
            _copy(memory, arrays)
        else:
            arrays = [each.copy() for each in memory]
        return cls(segment, {unit: run.count(unit) for unit in Unit}, arrays)

    @property
    def place(self) -> tuple[int, int]:
        return self.counts[Unit.TICK], self.segment

    def restore(self, run: Run) -> None:
        _copy(self.arrays, run.memory.values())


def _copy(sources: Any, targets: Any) -> None:
    for source, target in zip(sources, targets, strict=True):
        np.copyto(target, source)


class Checkpoints:
    def __init__(self, cap: int) -> None:
        self.cap = cap
        self._kept: list[Checkpoint] = []
        self._bytes = 0
        self._spare: Future[Checkpoint] | None = None
        self._spare_bytes = 0

    @property
    def nbytes(self) -> int:
        return self._bytes + self._spare_bytes

    def expect(self, run: Run) -> None:
        """Have a worker take the page faults of the next copy, which would otherwise cost a frame."""
        if (
            self._spare is None
            and _WORTH_A_SPARE <= (size := size_of(run.memory.values())) <= self.cap - self._bytes
        ):
            self._spare, self._spare_bytes = _WORKER.submit(Checkpoint.of, run, 0), size

    def add(self, run: Run, segment: int) -> None:
        size = size_of(run.memory.values())
        if size > self.cap or any(each.place == (run.tick, segment) for each in self._kept):
            return
        spare = self._spare.result() if self._spare else None
        self._spare, self._spare_bytes = None, 0
        while self._kept and (self._bytes + size > self.cap or len(self._kept) >= MOST_CHECKPOINTS):
            spare = self._kept.pop(self._least_missed(run.tick))
            self._bytes -= size_of(spare.arrays)
        insort(self._kept, Checkpoint.of(run, segment, spare), key=lambda each: each.place)
        self._bytes += size

    def latest_before(self, count: int, unit: Unit) -> Checkpoint | None:
        """The last one from which running on meets the first tick at which `unit` stands at `count`."""
        last = count if unit is Unit.TICK else count - 1
        return next((each for each in reversed(self._kept) if each.counts[unit] <= last), None)

    def drop_after(self, tick: int, segment: int) -> None:
        self._kept = [each for each in self._kept if each.place <= (tick, segment)]
        self._bytes = sum(size_of(each.arrays) for each in self._kept)

    def _least_missed(self, new_tick: int) -> int:
        """The checkpoint whose loss leaves the shortest stretch to replay."""
        ticks = [0, *(each.counts[Unit.TICK] for each in self._kept)]
        ticks.append(max(ticks[-1], new_tick))
        return min(range(len(self._kept)), key=lambda index: ticks[index + 2] - ticks[index])
