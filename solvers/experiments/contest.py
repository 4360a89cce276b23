"""Several runs kept level: at any moment each has made the same number of backups or steps."""

from bisect import bisect_right
from collections.abc import Iterator, Mapping, Sequence
from math import inf
from time import perf_counter
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from solvers.experiments.lineups import RunSpec
from solvers.learning import Learner
from solvers.mdp import Floats, Ints, Model, outcomes_of, pairs_of, start_value, state_count
from solvers.runs.run import Run
from solvers.runs.timeline import HISTORY_BYTES, Timeline
from solvers.runs.units import NEVER, Unit

_LONGEST_ROUTE = 150
_SAMPLE_GROWTH = 24  # each sample is taken about 1/24 further on than the last
_ROUND_WITHOUT_A_MODEL = 400  # ticks
_LEAST_SLICE = 64  # ticks: in shorter ones, a slow machine would spend all its time on the calls


def greedy_route(model: Model, q: Floats) -> list[int]:
    """The way from the first start by each best action's likeliest outcome, until it ends or loops."""
    route = {int(model.starts[0]): None}
    state = next(iter(route))
    while not model.terminal[state] and len(route) < _LONGEST_ROUTE:
        pairs = pairs_of(model, state)
        outcomes = outcomes_of(model, max(pairs, key=q.__getitem__))
        state = int(model.successor[max(outcomes, key=model.probability.__getitem__)])
        if state in route or state == model.restart:
            break
        route[state] = None
    return list(route)


def _start_estimate(run: Run) -> float:
    return run.start_estimate() if isinstance(run, Learner) else start_value(run.problem.model, run.values())


class Period(NamedTuple):
    """The part of a contest from one edit to the next."""

    begins: int  # a tick of the contest
    run_ticks: list[int]  # each run's own tick then, which is less if it was done and has waited
    optima: list[float]  # each run's optimal value of the start, or NaN without a model


class Contest:
    """It is driven like one `Timeline`. A run that is done waits for the others.

    Its round is as many ticks as there are states, so that it is the same work for every planner.
    """

    def __init__(self, specs: Sequence[RunSpec]) -> None:
        self.specs = specs
        self.timelines = [Timeline(spec.start(), HISTORY_BYTES // len(specs)) for spec in specs]
        self._ticks_a_second = 5_000.0
        self._reset()

    def _reset(self) -> None:
        self.begin = self.tick = self.end = 0
        self.periods = [self._new_period()]
        self._gesture: object = None
        self.sampled_ticks: list[int] = []
        self.start_values: list[list[float]] = []  # at each of those ticks, each run's own estimate
        self._goal = self._waypoint = self._next_sample = 0
        self._sample()

    def _new_period(self) -> Period:
        optima = [spec.optimal_start_value for spec in self.specs]
        return Period(self.tick, [each.tick for each in self.timelines], optima)

    @property
    def _round(self) -> int:
        problem = self.specs[0].problem
        return state_count(problem.model) if problem.has_model else _ROUND_WITHOUT_A_MODEL

    @property
    def tick_names(self) -> list[str]:
        """What the runs call a tick, each name once."""
        return list(dict.fromkeys(each.units[Unit.TICK] for each in self.timelines))

    @property
    def units(self) -> Mapping[Unit, str]:
        work = {Unit.TICK: " or ".join(self.tick_names)}
        return work if any(spec.learns for spec in self.specs) else {**work, Unit.ROUND: "sweep"}

    @property
    def done(self) -> bool:
        return all(each.done for each in self.timelines)

    @property
    def busy(self) -> bool:
        return self._goal != self.tick or any(each.busy for each in self.timelines)

    @property
    def progress(self) -> float:
        return (
            min(each.progress for each in self.timelines)
            if self._waypoint == self._goal
            else self.tick / max(self._goal, 1)
        )

    @property
    def rewinds_slowly(self) -> bool:
        return any(each.rewinds_slowly for each in self.timelines)

    def optimal_values(self) -> Floats:
        """Those of each different problem that is being run, end to end."""
        problems = dict.fromkeys(spec.problem for spec in self.specs)
        return np.concatenate([each.optimum.values for each in problems])

    def count(self, unit: Unit) -> int:
        return self.tick if unit is Unit.TICK else self.tick // self._round

    def aim(self, count: int, unit: Unit = Unit.TICK) -> None:
        self._goal = min(max(count * (1 if unit is Unit.TICK else self._round), self.begin), NEVER)
        if self._goal <= self.end:
            self._head_for(self._goal)

    def halt(self) -> None:
        """Stop at the next point where all are level."""
        self._goal = self._waypoint

    def restart(self) -> None:
        for each in self.timelines:
            each.restart()
        self._reset()

    def edit(self, specs: Sequence[RunSpec], gesture: object = None) -> None:
        """Go on with the same algorithms in a changed world or with other settings: see `Timeline.edit`."""
        self.halt()
        self._reach_waypoint(inf)
        gesture = None if self.rewinds_slowly else gesture
        if gesture is not None and gesture == self._gesture:
            self.tick = self.periods[-1].begins
        self.specs, self._gesture = specs, gesture
        for spec, timeline in zip(specs, self.timelines, strict=True):
            timeline.edit(spec.problem, spec.settings, gesture)
        if any(0 < each.begin == each.tick for each in self.timelines):  # it had no room for its history
            self.begin = self.tick
        self.end = self._goal = self._waypoint = self.tick
        self.periods = [*(period for period in self.periods if period.begins < self.tick), self._new_period()]
        kept = bisect_right(self.sampled_ticks, self.tick - 1)
        del self.sampled_ticks[kept:], self.start_values[kept:]
        self._sample()

    def contest_ticks(self, index: int, run_ticks: ArrayLike) -> Ints:
        """When a run made these ticks of its own."""
        firsts = [period.run_ticks[index] for period in self.periods]
        waited = np.subtract([period.begins for period in self.periods], firsts)
        return np.asarray(run_ticks + waited[np.searchsorted(firsts[1:], run_ticks)], np.int64)

    def finishes(self) -> list[int]:
        """The ticks at which the runs that are done got there, in order."""
        done = ((index, each.tick) for index, each in enumerate(self.timelines) if each.done)
        return sorted(int(self.contest_ticks(index, tick)) for index, tick in done)

    def work(self, seconds: float) -> None:
        """Go toward the aim for about this long, in slices short enough for all to complete."""
        deadline = perf_counter() + seconds
        while self._reach_waypoint(deadline) and self.tick != self._goal:
            started, before = perf_counter(), self.tick
            if started > deadline - seconds / 4:
                return
            allowed = max(_LEAST_SLICE, int(self._ticks_a_second * min((deadline - started) / 2, 0.05)))
            self._head_for(min(self._goal, self._next_sample, before + allowed))
            wanted = self._waypoint - before
            if not self._reach_waypoint(deadline):
                self._ticks_a_second /= 2
                return
            rate = (self.tick - before) / max(perf_counter() - started, 1e-6)
            # A slice that was cut short is mostly the cost of the calls, so it can only raise the estimate.
            self._ticks_a_second = max(rate, self._ticks_a_second if wanted < allowed else 1.0)

    def seek(self, tick: int) -> None:
        """Go there now, however long it takes."""
        self.aim(tick)
        while self.busy:
            self.work(1.0)

    def rows(self) -> Iterator[Sequence[object]]:
        """All that the runs have logged, and their estimates of the start's value, as a table."""
        yield "algorithm", "measure", "work", "value"
        for index, (spec, timeline) in enumerate(zip(self.specs, self.timelines, strict=True)):
            curves = timeline.whole_curves()
            ticks = self.contest_ticks(index, curves.ticks).tolist()
            for measure, means in curves.means.items():
                for tick, mean in zip(ticks, means.tolist(), strict=True):
                    yield spec.label, measure, tick, mean
            for tick, values in zip(self.sampled_ticks, self.start_values, strict=True):
                yield spec.label, "estimate", tick, values[index]

    def _head_for(self, tick: int) -> None:
        self._waypoint = tick
        period, *later = self._periods_from(tick)
        for index, timeline in enumerate(self.timelines):
            # A run that waited for the next edit would make it on reaching its tick, so it stops just short.
            last = later[0].run_ticks[index] - 1 if later else NEVER
            timeline.aim(min(period.run_ticks[index] + tick - period.begins, last))

    def _periods_from(self, tick: int) -> list[Period]:
        return self.periods[bisect_right(self.periods, tick, key=lambda period: period.begins) - 1 :]

    def _reach_waypoint(self, deadline: float) -> bool:
        for each in self.timelines:
            each.work(deadline - perf_counter())
        if any(each.busy for each in self.timelines):
            return False
        period = self._periods_from(self._waypoint)[0]
        made = max(each.tick - first for each, first in zip(self.timelines, period.run_ticks, strict=True))
        self.tick = self._waypoint = period.begins + made
        self.end = max(self.end, self.tick)
        if self.done:
            self._goal = self.tick
        if self.tick == self._next_sample or (self.done and self.tick > self.sampled_ticks[-1]):
            self._sample()
        return True

    def _sample(self) -> None:
        self.sampled_ticks.append(self.tick)
        self.start_values.append([_start_estimate(each.run) for each in self.timelines])
        self._next_sample = self.tick + max(self._round // 4, self.tick // _SAMPLE_GROWTH, 1)
