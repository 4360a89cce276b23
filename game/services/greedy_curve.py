"""A learner's grade along its run, worked out in the background."""

from bisect import bisect_left, bisect_right
from functools import partial
from operator import attrgetter
from time import perf_counter
from typing import Any, NamedTuple
from weakref import WeakMethod

import numpy as np

from game.services.jobs import Jobs
from solvers.learning import Learner
from solvers.learning.grading import Grade, Sample
from solvers.mdp import Floats, Policy
from solvers.runs.timeline import Timeline
from solvers.runs.units import NEVER

_WAITING_BYTES = 32_000_000  # of copied tables; past it, a sample is skipped rather than waited for
_LARGE_TABLE = 125_000  # pairs
_SECONDS_A_JOB = 0.1
_MOST_SAMPLES = 3000
_DOUBLING_BITS = 4  # 2⁴ samples each time the run doubles in length

_tick_of = attrgetter("tick")


class _Ungraded(NamedTuple):
    tick: int
    episode: int
    run: Learner  # it has moved on since: only its problem and settings are used
    learned: Floats
    on_curve: bool


class GreedyCurve:
    """Make one for each learner's timeline, and call `update` on every frame, after the playback's."""

    def __init__(self, timeline: Timeline[Any], jobs: Jobs) -> None:
        self.samples: list[Sample] = []  # in order, up to the furthest tick reached
        self._timeline, self._jobs = timeline, jobs
        self._at_rest: Sample | None = None  # where the run stopped between two samples
        self._waiting: dict[int, _Ungraded] = {}  # by tick, until graded
        self._spare: Floats | None = None
        self._history = (timeline.revision, timeline.segments[-1])
        self._tick_last_frame = timeline.tick
        # Weakly: in a cycle, a dropped timeline's large history would wait for the garbage collector.
        watch = WeakMethod(self._watch)
        timeline.watcher = lambda run: alive(run) if (alive := watch()) else NEVER

    @property
    def latest(self) -> Sample | None:
        """The newest sample that is not in the future. Soon after the run stops, it is of that very tick."""
        tick = self._timeline.tick
        if self._at_rest and self._at_rest.tick == tick:
            return self._at_rest
        index = bisect_right(self.samples, tick, key=_tick_of)
        past = [*self.samples[max(index - 1, 0) : index], self._at_rest]
        return max((each for each in past if each and each.tick <= tick), key=_tick_of, default=None)

    def update(self) -> None:
        self._forget_discarded()
        run = self._timeline.run
        resting, self._tick_last_frame = run.tick == self._tick_last_frame, run.tick
        graded = run.tick in self._waiting or (self.latest is not None and self.latest.tick == run.tick)
        if (
            resting
            and run.problem.has_model
            and not graded
            and all(each.on_curve for each in self._waiting.values())
        ):
            self._ask(run, on_curve=self._next_due(run, run.tick - 1) == run.tick)
        self._start_job()

    def _watch(self, run: Learner) -> int:
        """Called before each slice of the run. Returns the tick at which to be called again."""
        self._forget_discarded()
        if not run.problem.has_model:  # so nothing can be graded
            return NEVER
        if self._next_due(run, run.tick - 1) == run.tick and run.tick not in self._waiting:
            index = bisect_left(self.samples, run.tick, key=_tick_of)
            known = index < len(self.samples) and self.samples[index].tick == run.tick
            if not known:
                self._ask(run, on_curve=True)
        return self._next_due(run, run.tick)

    def _next_due(self, run: Learner, after: int) -> int:
        """Samples come thick at the start and after each edit, where the policy changes fastest."""
        segments = self._timeline.segments
        begins = next(each.begins for each in reversed(segments) if each.begins <= run.tick)
        since = after - begins
        closest = max(len(run.problem.model.action) // 64, 8).bit_length() - 1
        shift = max(since.bit_length() - 1 - _DOUBLING_BITS, closest)
        return begins + (((since >> shift) + 1) << shift)

    def _ask(self, run: Learner, on_curve: bool) -> None:
        if (
            len(self._waiting) * run.problem.model.reward.nbytes > _WAITING_BYTES
            or (room := self._room_for(run)) is None
        ):
            return
        episode, learned = run.round + bool(run.agent["steps"]), run.learned()
        room[: len(learned)] = learned
        self._waiting[run.tick] = _Ungraded(run.tick, episode, run, room[: len(learned)], on_curve)

    def _room_for(self, run: Learner) -> Floats | None:
        """Writing to a large new array costs a frame in page faults, so a worker has the next one ready."""
        size, slot = len(run.problem.model.action), (self, "spare")
        if size < _LARGE_TABLE:
            return np.empty(size)
        room, self._spare = self._spare, None
        if not self._jobs.busy(slot):
            self._jobs.start(slot, partial(np.ones, size), partial(setattr, self, "_spare"))
        return room if room is not None and len(room) == size else None

    def _start_job(self) -> None:
        if self._waiting and not self._jobs.busy(self):
            batch = list(reversed(self._waiting.values()))  # the newest matters most
            self._jobs.start(self, partial(_grade_some, batch, self._jobs), partial(self._accept, batch))

    def _accept(self, batch: list[_Ungraded], grades: list[Grade]) -> None:
        self._forget_discarded()
        for ungraded, result in zip(batch, grades, strict=False):
            if self._waiting.get(ungraded.tick) is ungraded:
                del self._waiting[ungraded.tick]
                sample = Sample(ungraded.tick, ungraded.episode, result)
                if ungraded.on_curve:
                    self.samples.append(sample)
                else:
                    self._at_rest = sample
        self.samples.sort(key=_tick_of)
        if len(self.samples) > _MOST_SAMPLES:
            del self.samples[1::2]
        self._start_job()

    def _forget_discarded(self) -> None:
        """After an edit, a steer in the past or a restart, all from that tick on is of another history."""
        timeline = self._timeline
        if self._history[0] != timeline.revision or self._history[1] is not timeline.segments[-1]:
            self._history, end = (timeline.revision, timeline.segments[-1]), timeline.end
            del self.samples[bisect_left(self.samples, end, key=_tick_of) :]
            self._waiting = {tick: each for tick, each in self._waiting.items() if tick < end}
            self._at_rest = None


def _grade_some(batch: list[_Ungraded], jobs: Jobs) -> list[Grade]:
    """The grades of the first few: as many as can be done without holding up the newest for long."""
    deadline = perf_counter() + _SECONDS_A_JOB
    grades: list[Grade] = []
    last: tuple[Learner, Policy] | None = None
    for ungraded in batch:
        jobs.give_way()
        run, policy = ungraded.run, ungraded.run.policy_from(ungraded.learned)
        same_policy = last is not None and last[0] is run and np.array_equal(last[1], policy)
        grades.append(grades[-1] if same_policy and grades[-1].error is None else run.grade(ungraded.learned))
        last = run, policy
        if perf_counter() > deadline:
            break
    return grades
