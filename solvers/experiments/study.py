"""Learners run over many seeds, on all cores. Kernels release the GIL, so threads are enough."""

import os
from collections.abc import Callable, Iterator, Sequence
from itertools import product
from threading import Lock, Thread
from typing import NamedTuple

import numpy as np

from solvers.errors import InputError
from solvers.experiments.lineups import Lane
from solvers.learning import Learner
from solvers.learning.grading import grade
from solvers.mdp import Floats, Ints
from solvers.worlds.description import Rule

SEEDS = Rule("Seeds", "How many runs of each learner", low=2, high=10_000, whole=True)
EPISODES = Rule("Episodes", "The length of each run", low=1, high=1e9, whole=True)

MEASURES = ("return", "steps", "greedy")
"""An episode's discounted return and its length, and the exact start value of the greedy policy."""

CONFIDENCE = 0.95

_MARKS = 50


class Band(NamedTuple):
    """By mark: the mean over the seeds whose figure is finite, and its confidence interval."""

    mean: Floats
    low: Floats
    high: Floats
    counted: Ints


class Study:
    """Call `run`, from a worker if need be. Any thread may read the results so far, or cancel."""

    def __init__(self, lanes: Sequence[Lane], seeds: object, episodes: object) -> None:
        for lane in lanes:
            if not issubclass(lane.algorithm, Learner):
                raise InputError(
                    f"{lane.algorithm.name} is a planner, and a study over seeds takes learners only."
                )
            if lane.problem.model.terminal[lane.problem.model.starts].any():
                raise InputError("The start is a terminal, so there is nothing to learn.")
        self.lanes = lanes
        self.seeds, self.episodes = int(SEEDS.read("seeds", seeds)), int(EPISODES.read("episodes", episodes))
        # The episodes after which the runs are measured.
        self.marks: Ints = np.unique(
            np.ceil(np.linspace(0, self.episodes, _MARKS + 1)[1:].round(6)).astype(np.int64)
        )
        self.cancelled = False
        self._results = np.zeros((len(lanes), len(MEASURES), self.seeds, len(self.marks)))
        self._finished = np.zeros((len(lanes), self.seeds), bool)
        self._marks_passed = 0
        self._lock = Lock()
        self._widths: Floats = np.full(self.seeds + 1, np.nan)  # of an interval in standard errors, by count
        self._bands: dict[tuple[int, str], tuple[int, Band]] = {}

    @property
    def progress(self) -> float:
        return self._marks_passed / (self._finished.size * len(self.marks))

    def seeds_done(self, lane: int) -> int:
        return int(self._finished[lane].sum())

    def cancel(self) -> None:
        """Stop soon, keeping the seeds that are complete."""
        self.cancelled = True

    def run(self, watch: Callable[[float], object] = lambda _: None, workers: int | None = None) -> None:
        """Return when done or cancelled, telling `watch` the progress. Any `workers` give the same result."""
        from scipy.special import stdtrit

        self._widths[:] = stdtrit(np.arange(self.seeds + 1) - 1, (1 + CONFIDENCE) / 2)
        tasks = product(range(self.seeds), range(len(self.lanes)))
        errors: list[Exception] = []

        def work() -> None:
            try:
                while not self.cancelled:
                    with self._lock:
                        task = next(tasks, None)
                    if task is None:
                        return
                    self._run_seed(*task)
            except Exception as error:
                errors.append(error)
                self.cancel()

        # Daemons, so that closing the window never waits for them.
        threads = [Thread(target=work, daemon=True) for _ in range(workers or os.cpu_count() or 1)]
        for thread in threads:
            thread.start()
        for thread in threads:
            while thread.is_alive():
                thread.join(0.05)
                watch(self.progress)
        if errors:
            raise errors[0]

    def band(self, lane: int, measure: str) -> Band:
        """Student's t interval. Where half the seeds or more are not finite, nor is the mean."""
        finished = self._finished[lane].copy()
        done = int(finished.sum())
        if (known := self._bands.get((lane, measure))) and known[0] == done:
            return known[1]
        figures = self._results[lane, MEASURES.index(measure), finished]
        finite = np.isfinite(figures)
        counted = finite.sum(axis=0)
        with np.errstate(invalid="ignore", divide="ignore"):
            most = 2 * counted > done
            mean = np.where(most, figures.sum(axis=0, where=finite) / counted, figures.sum(axis=0) / done)
            variance = ((figures - mean) ** 2).sum(axis=0, where=finite) / (counted - 1)
            margin = self._widths[counted] * np.sqrt(variance / counted)
            band = Band(mean, mean - margin, mean + margin, counted)
        self._bands[lane, measure] = (done, band)
        return band

    def rows(self) -> Iterator[Sequence[object]]:
        yield "algorithm", "measure", "episode", "mean", "low", "high", "seeds"
        for (index, lane), measure in product(enumerate(self.lanes), MEASURES):
            for figures in zip(
                *(each.tolist() for each in (self.marks, *self.band(index, measure))), strict=True
            ):
                yield lane.label, measure, *figures

    def _run_seed(self, seed: int, index: int) -> None:
        lane = self.lanes[index]
        run = lane.start(
            seed=lane.settings.seed + seed, episodes=lane.settings.named()["episodes"] or self.episodes
        )
        columns = [run.figures.index(name) for name in MEASURES[:2]]
        logged_before, totals_before, means = 0, np.zeros(2), np.zeros(2)
        graded, worth = np.zeros(0), 0.0
        for place, mark in enumerate(self.marks.tolist()):
            for _ in run.slices(mark):
                if self.cancelled:
                    return
            log = run.log[: run.clock["log_row"][0] + 1]
            logged, totals = log["rounds"].sum(), log["sums"][:, columns].sum(axis=0)
            if logged > logged_before:  # else all since the last mark had exploring starts
                means = (totals - totals_before) / (logged - logged_before)
            if not np.array_equal(policy := run.policy(), graded):
                graded, worth = policy, grade(lane.problem, policy).value
            self._results[index, :, seed, place] = (*means, worth)
            logged_before, totals_before = logged, totals
            with self._lock:
                self._marks_passed += 1
        self._finished[index, seed] = True
