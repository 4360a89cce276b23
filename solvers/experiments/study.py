"""Learners run over many seeds, on all cores. Kernels release the GIL, so threads are enough."""

import os
from collections.abc import Callable, Iterator, Sequence
from itertools import product
from threading import Lock, Thread
from typing import NamedTuple

import numpy as np

from solvers.errors import InputError
from solvers.experiments.lineups import RunSpec
from solvers.learning.grading import grade
from solvers.mdp import Floats, Ints
from solvers.runs.clock import Records
from solvers.runs.run import Run
from solvers.worlds.description import Rule

SEEDS = Rule("Seeds", "How many runs of each learner", low=2, high=10_000, whole=True)
EPISODES = Rule("Episodes", "The length of each run", low=1, high=1e9, whole=True)

LOGGED = ("won", "score", "return", "steps")
"""Of an episode: whether it was won, its score, its discounted return and its length. A learner logs some."""

MEASURES = (*LOGGED, "greedy")
"""The last is the exact start value of the greedy policy."""

CONFIDENCE = 0.95

_MARKS = 50


class Band(NamedTuple):
    """By mark: the mean over the seeds whose figure is finite, and its confidence interval."""

    mean: Floats
    low: Floats
    high: Floats
    counted: Ints


def shared_measures(algorithms: Sequence[type[Run]]) -> tuple[str, ...]:
    """Those by which all these learners can be judged. Where none keeps a table, no policy is graded."""
    logged = tuple(name for name in LOGGED if all(name in each.figures for each in algorithms))
    return logged if "won" in logged else (*logged, "greedy")


def _filled_log(run: Run) -> Records:
    return run.log[: run.clock["log_row"][0] + 1]


class Study:
    """Call `run`, from a worker if need be. Any thread may read the results so far, or cancel."""

    def __init__(self, specs: Sequence[RunSpec], seeds: object, episodes: object) -> None:
        for spec in specs:
            if not spec.learns:
                raise InputError(
                    f"{spec.algorithm.name} is a planner, and a study over seeds takes learners only."
                )
            if spec.problem.may_start_on_terminal:
                raise InputError("The start is a terminal, so there is nothing to learn.")
        self.specs, self.measures = specs, shared_measures([spec.algorithm for spec in specs])
        self.seeds, self.episodes = int(SEEDS.read("seeds", seeds)), int(EPISODES.read("episodes", episodes))
        # The episodes after which the runs are measured. Only those that begin at the start count.
        self.marks: Ints = np.unique(
            np.ceil(np.linspace(0, self.episodes, _MARKS + 1)[1:].round(6)).astype(np.int64)
        )
        self.cancelled = False
        self._results = np.full((len(specs), len(self.measures), self.seeds, len(self.marks)), np.nan)
        self._finished = np.zeros((len(specs), self.seeds), bool)
        self._diverged = np.zeros_like(self._finished)
        self._marks_passed = 0
        self._lock = Lock()
        self._widths: Floats = np.full(self.seeds + 1, np.nan)  # of an interval in standard errors, by count
        self._bands: dict[tuple[int, str], tuple[int, Band]] = {}

    @property
    def progress(self) -> float:
        return self._marks_passed / (self._finished.size * len(self.marks))

    def seeds_done(self, index: int) -> int:
        return int(self._finished[index].sum())

    def divergences(self) -> list[str]:
        """A sentence for each learner whose weights diverged. Such a seed has no figures from then on."""
        return [
            f"With {spec.label}, the weights diverged in {count:,} of {self.seeds_done(index):,} seeds, "
            "which are left out from then on."
            for index, spec in enumerate(self.specs)
            if (count := int(self._diverged[index].sum()))
        ]

    def cancel(self) -> None:
        """Stop soon, keeping the seeds that are complete."""
        self.cancelled = True

    def run(self, watch: Callable[[float], object] = lambda _: None, workers: int | None = None) -> None:
        """Return when done or cancelled, telling `watch` the progress. Any `workers` give the same result."""
        from scipy.special import stdtrit

        self._widths[:] = stdtrit(np.arange(self.seeds + 1) - 1, (1 + CONFIDENCE) / 2)
        tasks = product(range(self.seeds), range(len(self.specs)))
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

    def band(self, index: int, measure: str) -> Band:
        """Student's t interval. Where half the seeds or more are not finite, nor is the mean."""
        finished = self._finished[index].copy()
        done = int(finished.sum())
        if (known := self._bands.get((index, measure))) and known[0] == done:
            return known[1]
        figures = self._results[index, self.measures.index(measure), finished]
        finite = np.isfinite(figures)
        counted = finite.sum(axis=0)
        with np.errstate(invalid="ignore", divide="ignore"):
            most = (2 * counted > done) | self._diverged[index].any()
            mean = np.where(most, figures.sum(axis=0, where=finite) / counted, figures.sum(axis=0) / done)
            variance = ((figures - mean) ** 2).sum(axis=0, where=finite) / (counted - 1)
            margin = self._widths[counted] * np.sqrt(variance / counted)
            band = Band(mean, mean - margin, mean + margin, counted)
        self._bands[index, measure] = (done, band)
        return band

    def rows(self) -> Iterator[Sequence[object]]:
        yield "algorithm", "measure", "episode", "mean", "low", "high", "seeds"
        for (index, spec), measure in product(enumerate(self.specs), self.measures):
            for figures in zip(
                *(each.tolist() for each in (self.marks, *self.band(index, measure))), strict=True
            ):
                if figures[-1] or not self._diverged[index].any():
                    yield spec.label, measure, *figures

    def _run_seed(self, seed: int, index: int) -> None:
        spec = self.specs[index]
        run = spec.start(
            seed=spec.settings.seed + seed, episodes=spec.settings.named()["episodes"] or self.episodes
        )
        columns = [run.figures.index(name) for name in self.measures if name in LOGGED]
        previous_mark, previous_totals = 0, np.zeros(len(columns))
        graded, greedy_value = np.zeros(0), 0.0
        for place, mark in enumerate(self.marks.tolist()):
            while missing := mark - int(_filled_log(run)["rounds"].sum()):  # exploring starts are not logged
                for _ in run.slices(run.round + missing):
                    if self.cancelled:
                        return
                if run.done:  # a learner stops only if it diverges
                    self._diverged[index, seed] = self._finished[index, seed] = True
                    with self._lock:
                        self._marks_passed += len(self.marks) - place
                    return
            totals = _filled_log(run)["sums"][:, columns].sum(axis=0)
            means = (totals - previous_totals) / (mark - previous_mark)
            if "greedy" in self.measures:
                if not np.array_equal(policy := run.policy(), graded):
                    graded, greedy_value = policy, grade(spec.problem, policy).value
                means = np.append(means, greedy_value)
            self._results[index, :, seed, place] = means
            previous_mark, previous_totals = mark, totals
            with self._lock:
                self._marks_passed += 1
        self._finished[index, seed] = True
