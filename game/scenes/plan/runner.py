"""Runs a large world's planner in a worker, since a single tick of it can take many frames.

The end of a sweep looks at every action, an exact step solves a linear system, and a restart or an edit
searches the whole model. A small world's planner runs on the spot.
"""

from collections.abc import Callable, Mapping
from functools import partial

from game.scenes.plan.reading import Reading
from game.services.jobs import Jobs
from game.views.presenters import presenter_for
from solvers.planning import Planner
from solvers.problem import Problem
from solvers.runs.earlier import EarlierValues
from solvers.runs.settings import Settings
from solvers.runs.timeline import Timeline
from solvers.runs.units import Unit

_MOST_OUTCOMES_ON_THE_SPOT = 100_000
_HANDOVER = 0.001  # seconds for the worker to start, and to take a reading


def is_large(problem: Problem) -> bool:
    return len(problem.model.successor) > _MOST_OUTCOMES_ON_THE_SPOT


class Runner:
    """A `Seekable` in front of a timeline, which only one thread has at a time.

    While the worker has it, orders wait their turn, and questions are answered from the last `reading`.
    """

    def __init__(self, timeline: Timeline[Planner], jobs: Jobs) -> None:
        self._timeline, self._jobs = timeline, jobs
        # What the next frame is likely to ask of a reading, for the worker to prepare:
        self.needs: tuple[str, ...] = ()
        self.explained: int | None = None  # a state
        self.editing = False  # whether an edit has been ordered that the reading does not show yet
        self._changes: list[Callable[[], None]] = []  # edits and restarts, in order
        self._course: Callable[[], None] | None = None  # the last aim or halt since those
        self._last_edit: tuple[Problem, Settings] = timeline.run.problem, timeline.run.settings
        self._earlier = EarlierValues()
        self._moment: object = None
        self._progress = 1.0
        self._reading = self._read()

    @property
    def timeline(self) -> Timeline[Planner]:
        """Waits for the worker, and carries out all orders. It is the caller's until the next `work`."""
        self._jobs.finish(self)
        self._obey()
        return self._timeline

    @property
    def reading(self) -> Reading:
        if not self._away and self._moment != self._present():
            self._reading = self._read()
        return self._reading

    @property
    def units(self) -> Mapping[Unit, str]:
        return self._timeline.units

    @property
    def begin(self) -> int:
        return self._timeline.begin

    @property
    def end(self) -> int:
        return self._timeline.end

    @property
    def done(self) -> bool:
        return self._run.done and not (self._away or self._changes)

    @property
    def busy(self) -> bool:
        return bool(self._away or self._changes or self._course or self._timeline.busy)

    @property
    def progress(self) -> float:
        return self._progress

    @property
    def rewinds_slowly(self) -> bool:
        return self._timeline.rewinds_slowly

    def count(self, unit: Unit) -> int:
        return self._run.count(unit)

    def aim(self, count: int, unit: Unit = Unit.TICK) -> None:
        self._course = partial(self._timeline.aim, count, unit)
        self._obey_if_small()

    def halt(self) -> None:
        self._course = self._timeline.halt if self.busy else None
        self._obey_if_small()

    def restart(self) -> None:
        self._changes.append(self._timeline.restart)
        self._course = None
        self._obey_if_small()

    def edit(self, problem: Problem, settings: Settings, gesture: object) -> None:
        self._changes.append(partial(self._timeline.edit, problem, settings, gesture))
        self._course, self.editing, self._last_edit = None, True, (problem, settings)
        if not (self._away or is_large(problem) or is_large(self._timeline.run.problem)):
            self._obey()

    def change_settings(self, changes: Mapping[str, object], gesture: object) -> None:
        run = self.reading.run
        problem, settings = self._last_edit if self.editing else (run.problem, run.settings)
        self.edit(problem, settings.changed(**changes), gesture)

    def work(self, seconds: float) -> None:
        """The frame waits for the worker that long, since side by side each would wait for the GIL."""
        if self._on_the_spot:
            self.timeline.work(seconds)
            self._progress = self._timeline.progress
            return
        if not self._away and (not self.reading.has(*self.needs) or self.busy):
            self._jobs.start(self, partial(self._work_away, self._take_orders(), seconds), self._take_back)
        self._jobs.collect(self, within=seconds + _HANDOVER)

    @property
    def _away(self) -> bool:
        return self._jobs.busy(self)

    @property
    def _run(self) -> Planner:
        return self._reading.run if self._away else self._timeline.run

    @property
    def _on_the_spot(self) -> bool:
        return not (self._away or self.editing or is_large(self._timeline.run.problem))

    def _obey_if_small(self) -> None:
        if self._on_the_spot:
            self._obey()

    def _obey(self) -> None:
        self.editing = False
        for order in self._take_orders():
            order()

    def _take_orders(self) -> list[Callable[[], None]]:
        orders = [*self._changes, self._course] if self._course else self._changes
        self._changes, self._course = [], None
        return orders

    def _work_away(self, orders: list[Callable[[], None]], seconds: float) -> Reading:
        """The worker's turn with the timeline."""
        for order in orders:
            order()
        self._timeline.work(seconds)
        reading, state = self._read(), self.explained
        reading.prepare(*self.needs)
        if state is not None and reading.run.problem is self._reading.run.problem:
            reading.explain(state)
        return reading

    def _take_back(self, reading: Reading) -> None:
        self._reading, self._progress = reading, self._timeline.progress
        self.editing &= bool(self._changes)

    def _present(self) -> object:
        timeline = self._timeline
        return timeline.run, timeline.tick, timeline.end, timeline.revision

    def _read(self) -> Reading:
        timeline, self._moment = self._timeline, self._present()
        sweeps = presenter_for(timeline.run.problem.world).earlier_sweeps
        return Reading(timeline, self._earlier.of(timeline, sweeps))
