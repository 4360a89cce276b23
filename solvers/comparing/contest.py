"""Several runs kept level: at any moment each has made the same number of backups or steps."""

from collections.abc import Iterator, Mapping, Sequence
from time import perf_counter

from solvers.comparing.lineups import Lane
from solvers.mdp import Floats, Model, outcomes_of, pairs_of, start_value, state_count
from solvers.runs.timeline import HISTORY_BYTES, Timeline
from solvers.runs.units import NEVER, Unit

_LONGEST_ROUTE = 150
_SAMPLE_GROWTH = 24  # each sample is taken about 1/24 further on than the last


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


class Contest:
    """It is driven like one `Timeline`. A run that is done waits for the others.

    Its round is as many ticks as there are states, so that it is the same work for every planner.
    """

    begin = 0

    def __init__(self, lanes: Sequence[Lane]) -> None:
        self.lanes = lanes
        self.timelines = [Timeline(lane.start(), HISTORY_BYTES // len(lanes)) for lane in lanes]
        self._states = state_count(lanes[0].problem.model)
        self._ticks_a_second = 5_000.0
        self._set_out()

    def _set_out(self) -> None:
        self.tick = self.end = 0
        self.sampled_ticks: list[int] = []
        self.start_values: list[list[float]] = []  # at each of those ticks, each run's own estimate
        self._goal = self._waypoint = self._next_sample = 0
        self._sample()

    @property
    def units(self) -> Mapping[Unit, str]:
        names = dict.fromkeys(each.units[Unit.TICK] for each in self.timelines)
        work = {Unit.TICK: " or ".join(names)}
        return {**work, Unit.ROUND: "sweep"} if list(names) == ["backup"] else work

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

    def count(self, unit: Unit) -> int:
        return self.tick if unit is Unit.TICK else self.tick // self._states

    def aim(self, count: int, unit: Unit = Unit.TICK) -> None:
        self._goal = min(max(count, 0) * (1 if unit is Unit.TICK else self._states), NEVER)
        if self._goal <= self.end:
            self._head_for(self._goal)

    def halt(self) -> None:
        """Stop at the next point where all are level."""
        self._goal = self._waypoint

    def restart(self) -> None:
        for each in self.timelines:
            each.restart()
        self._set_out()

    def work(self, seconds: float) -> None:
        """Go toward the aim for about this long, in stretches short enough for all to complete."""
        deadline = perf_counter() + seconds
        while self._reach_waypoint(deadline) and self.tick != self._goal:
            started, before = perf_counter(), self.tick
            if started > deadline - seconds / 4:
                return
            stretch = max(1, int(self._ticks_a_second * min((deadline - started) / 2, 0.05)))
            self._head_for(min(self._goal, self._next_sample, before + stretch))
            wanted = self._waypoint - before
            if not self._reach_waypoint(deadline):
                self._ticks_a_second /= 2
                return
            rate = (self.tick - before) / max(perf_counter() - started, 1e-6)
            # A stretch that was cut short is mostly the cost of the calls, so it can only raise the estimate.
            self._ticks_a_second = max(rate, self._ticks_a_second if wanted < stretch else 1.0)

    def seek(self, tick: int) -> None:
        """Go there now, however long it takes."""
        self.aim(tick)
        while self.busy:
            self.work(1.0)

    def rows(self) -> Iterator[Sequence[object]]:
        """All that the runs have logged, and their estimates of the start's value, as a table."""
        yield "algorithm", "measure", "work", "value"
        for index, (lane, timeline) in enumerate(zip(self.lanes, self.timelines, strict=True)):
            curves = timeline.whole_curves()
            for measure, means in curves.means.items():
                for tick, mean in zip(curves.ticks.tolist(), means.tolist(), strict=True):
                    yield lane.label, measure, tick, mean
            for tick, values in zip(self.sampled_ticks, self.start_values, strict=True):
                yield lane.label, "estimate", tick, values[index]

    def _head_for(self, tick: int) -> None:
        self._waypoint = tick
        for each in self.timelines:
            each.aim(tick)

    def _reach_waypoint(self, deadline: float) -> bool:
        for each in self.timelines:
            each.work(deadline - perf_counter())
        if any(each.busy for each in self.timelines):
            return False
        self.tick = self._waypoint = max(each.tick for each in self.timelines)
        self.end = max(self.end, self.tick)
        if self.done:
            self._goal = self.tick
        if self.tick == self._next_sample or (self.done and self.tick > self.sampled_ticks[-1]):
            self._sample()
        return True

    def _sample(self) -> None:
        self.sampled_ticks.append(self.tick)
        self.start_values.append(
            [start_value(each.run.problem.model, each.run.values()) for each in self.timelines]
        )
        self._next_sample = self.tick + max(self._states // 4, self.tick // _SAMPLE_GROWTH, 1)
