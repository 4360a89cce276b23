"""Learners run from many seeds, on all cores. Kernels release the GIL, so threads are enough.

The runs are cut into batches, whose sums are added in a fixed order. Neither depends on the number of
cores, so the result does not either, to the last bit.
"""

import os
from collections.abc import Callable, Iterator, Sequence
from itertools import compress, pairwise, product
from threading import Lock, Thread
from typing import NamedTuple

import numpy as np

from solvers.errors import InputError
from solvers.experiments.experiment import LENGTHS, RUNS
from solvers.experiments.lineups import RunSpec
from solvers.experiments.measures import LOGGED
from solvers.experiments.repeating import CANCELLED, GOING, NEVER_ENDS, TALLY, add_up
from solvers.experiments.trials import RepeatedRun, StudyDesign
from solvers.learning.prediction import Predictor
from solvers.mdp import Floats, Ints
from solvers.rng import Rng, make_rng
from solvers.runs.clock import Records
from solvers.runs.run import Run
from solvers.worlds import World
from solvers.worlds.description import Rule

SEEDS = Rule("Seeds", "How many runs of each learner", low=2, high=10_000, whole=True)
EPISODES = LENGTHS["episodes"]

CONFIDENCE = 0.95

_BATCHES = 48  # in all: enough to share among many cores, and few enough that calling them costs little
_MOST_FIGURES = 2**18  # in a batch

Watch = Callable[[float], object]
"""Called now and then with the share of the work that is done."""

Changes = Sequence[tuple[int, RunSpec]]
"""After so many steps or episodes, the spec by which a run goes on."""


class Band(NamedTuple):
    """By mark: the mean over the seeds whose figure is finite, and its confidence interval."""

    mean: Floats
    low: Floats
    high: Floats
    counted: Ints


class _Totals(NamedTuple):
    """Of some runs of one spec."""

    runs: int
    diverged: int
    sums: Floats  # by row of `add_up`, measure and mark

    def plus(self, other: "_Totals") -> "_Totals":
        return _Totals(self.runs + other.runs, self.diverged + other.diverged, self.sums + other.sums)


def shared_measures(algorithms: Sequence[type[Run]], *, has_model: bool = True) -> tuple[str, ...]:
    """Those by which all these learners can be judged. A policy is graded only in a table with a model."""
    logged = tuple(name for name in LOGGED if all(name in each.figures for each in algorithms))
    if all(issubclass(each, Predictor) for each in algorithms):
        return ("rms-error", *logged)
    return logged if "won" in logged or not has_model else (*logged, "greedy")


def even_marks(length: int, points: int) -> Ints:
    return np.unique(np.ceil(np.linspace(0, length, points + 1)[1:].round(6)).astype(np.int64))


def study_of_episodes(specs: Sequence[RunSpec], seeds: object, episodes: object) -> "Study":
    """Any learners side by side, by all the measures that they share, at 50 points."""
    for spec in specs:
        if not spec.learns:
            raise InputError(
                f"{spec.algorithm.name} is a planner, and a study over seeds takes learners only."
            )
    length, has_model = int(EPISODES.read("episodes", episodes)), specs[0].problem.has_model
    measures = shared_measures([spec.algorithm for spec in specs], has_model=has_model)
    specs = [spec.lasting(length) for spec in specs]
    return Study(specs, int(SEEDS.read("seeds", seeds)), StudyDesign(measures, even_marks(length, 50), False))


def study_stage(algorithm: str, world: World) -> str:
    """The stage of `solvers.warmup` that compiles the loop for a learner on this kind of world."""
    return f"study.{algorithm}.{world.kind}"


def too_long(spec: RunSpec, steps: int, *, never_ends: bool) -> InputError:
    if never_ends:
        return InputError(
            f"With {spec.label}, no episode ended in {steps:,} steps, so the experiment was stopped. "
            "Check that the world can be finished, or count steps in place of episodes."
        )
    return InputError(
        f"With {spec.label}, a run took {steps:,} steps, more than its share, so the experiment was stopped. "
        "Use fewer runs or episodes, or a lower max_steps."
    )


class Study:
    """Call `run`, from a worker if need be. Any thread may read the results so far, or cancel.

    Run i of a spec has the spec's seed + i. If `pooled`, each run gives one figure: its mean over the marks.
    """

    def __init__(
        self,
        specs: Sequence[RunSpec],
        seeds: int,
        design: StudyDesign,
        changes: Sequence[Changes] = (),
        *,
        pooled: bool = False,
    ) -> None:
        later = [spec for own in changes for _, spec in own]
        if any(spec.problem.may_start_on_terminal for spec in (*specs, *later)):
            raise InputError("The start is a terminal, so there is nothing to learn.")
        self.specs, self.seeds = specs, int(RUNS.read("runs", seeds))
        self.measures, self.marks, self.length = design.measures, design.marks, int(design.marks[-1])
        self.cancelled = False
        self.revision = 0  # rises whenever there are new results
        self._design, self._changes, self._pooled = design, changes or [()] * len(specs), pooled
        shape = (4, len(self.measures), 1 if pooled else len(self.marks))
        self._totals = [_Totals(0, 0, np.zeros(shape))] * len(specs)
        self._early: dict[tuple[int, int], _Totals] = {}  # batches that wait for one before them
        self._rngs: dict[tuple[int, int], Rng] = {}
        self._bands: dict[tuple[int, str], tuple[int, Band]] = {}  # with the runs that each is of
        self._tallies: list[Records] = []
        self._takes_exploring_starts = [False] * len(specs)  # known once a spec has been started
        self._lock = Lock()

    @property
    def progress(self) -> float:
        passed = sum(int(tally["marks_passed"][0]) for tally in self._tallies)
        done = sum(each.runs for each in self._totals)
        return max(passed / len(self.marks), done) / (self.seeds * len(self.specs))

    def seeds_done(self, index: int) -> int:
        return self._totals[index].runs

    def divergences(self) -> list[str]:
        """A sentence for each learner whose weights diverged. Such a seed has no figures from then on."""
        return [
            f"With {spec.label}, the weights diverged in {totals.diverged:,} of {totals.runs:,} seeds, "
            "which are left out from then on."
            for spec, totals in zip(self.specs, self._totals, strict=True)
            if totals.diverged
        ]

    def exploring_starts(self) -> list[str]:
        """A sentence that names the learners whose exploring starts are counted against them, if any."""
        names = [spec.label for spec in compress(self.specs, self._takes_exploring_starts)]
        whose = "" if len(names) == len(self.specs) else f" for {' and '.join(dict.fromkeys(names))}"
        return [f"Half of the work{whose} is exploring starts."] if names else []

    def share_cut(self) -> float:
        """Of all episodes so far, those that the step cap ended."""
        cut, episodes = (
            sum(int(each[name][0]) for each in self._tallies) for name in ("all_cut", "all_episodes")
        )
        return cut / max(episodes, 1)

    def cancel(self) -> None:
        """Stop soon, keeping the seeds that are complete."""
        self.cancelled = True
        for tally in self._tallies:
            tally["stop"] = CANCELLED

    def prepare(self) -> None:
        """Compile or load the kernels, which takes a while once. `run` would do it too."""
        for index in {spec.algorithm: index for index, spec in enumerate(self.specs)}.values():
            self._sum(self._trial(index).run(np.zeros(0, np.uint64), np.zeros(1, TALLY)))

    def run(self, watch: Watch = lambda _: None, workers: int | None = None) -> None:
        """Return when done or cancelled. Any number of `workers` gives the same result."""
        batches, errors = product(self._batches(), range(len(self.specs))), []

        def work(tally: Records) -> None:
            trials: dict[int, RepeatedRun] = {}
            try:
                while not self.cancelled:
                    with self._lock:
                        batch = next(batches, None)
                    if batch is None:
                        return
                    runs, index = batch
                    if len(trials) > _BATCHES // 4:  # so many specs seldom meet the same thread again
                        trials.clear()
                    trials[index] = trials.get(index) or self._trial(index)
                    self._run_batch(trials[index], index, runs, tally)
            except Exception as error:
                errors.append(error)
                self.cancel()

        self._tallies = [np.zeros(1, TALLY) for _ in range(workers or os.cpu_count() or 1)]
        # Daemons, so that closing the window never waits for them.
        threads = [Thread(target=work, args=(tally,), daemon=True) for tally in self._tallies]
        try:
            for thread in threads:
                thread.start()
            for thread in threads:
                while thread.is_alive():
                    thread.join(0.05)
                    watch(self.progress)
        except BaseException:  # such as Ctrl-C
            self.cancel()
            raise
        if errors:
            raise errors[0]

    def band(self, index: int, measure: str) -> Band:
        """Student's t interval. Where half the seeds or more are not finite, nor is the mean."""
        from scipy.special import stdtrit  # slow to import, and only a study needs it

        runs, diverged, sums = self._totals[index]
        if (known := self._bands.get((index, measure))) and known[0] == runs:
            return known[1]
        counted, total, squares, not_finite = sums[:, self.measures.index(measure)]
        counts, places = np.unique(counted, return_inverse=True)
        with np.errstate(invalid="ignore", divide="ignore", over="ignore"):
            mean = np.where((2 * counted > runs) | (diverged > 0), total / counted, not_finite / runs)
            variance = np.maximum(squares - total * mean, 0) / (counted - 1)
            margin = stdtrit(counts - 1, (1 + CONFIDENCE) / 2)[places] * np.sqrt(variance / counted)
            band = Band(mean, mean - margin, mean + margin, counted.astype(np.int64))
        self._bands[index, measure] = runs, band
        return band

    def rows(self) -> Iterator[Sequence[object]]:
        yield "algorithm", "measure", "episode", "mean", "low", "high", "seeds"
        for (index, spec), measure in product(enumerate(self.specs), self.measures):
            for figures in zip(
                *(each.tolist() for each in (self.marks, *self.band(index, measure))), strict=True
            ):
                if figures[-1] or not self._totals[index].diverged:
                    yield spec.label, measure, *figures

    def _batches(self) -> list[range]:
        fitting = _MOST_FIGURES // (len(self.measures) * len(self.marks))
        size = max(min(self.seeds * len(self.specs) // _BATCHES, fitting), 1)
        return [range(*ends) for ends in pairwise([*range(0, self.seeds, size), self.seeds])]

    def _trial(self, index: int) -> RepeatedRun:
        trial = RepeatedRun(self.specs[index], self._changes[index], self._design)
        self._takes_exploring_starts[index] = trial.takes_exploring_starts
        return trial

    def _run_batch(self, trial: RepeatedRun, index: int, runs: range, tally: Records) -> None:
        spec = self.specs[index]
        if (key := (spec.settings.seed, runs.start)) not in self._rngs:
            self._rngs[key] = np.concatenate([make_rng(spec.settings.seed + run) for run in runs])
        before = int(tally["diverged"][0])
        figures, passed = trial.run(self._rngs[key], tally), tally[0]
        if self.cancelled:
            return
        if passed["stop"] != GOING:
            raise too_long(spec, int(passed["steps_read"]), never_ends=passed["stop"] == NEVER_ENDS)
        diverged = int(passed["diverged"]) - before
        with np.errstate(invalid="ignore", over="ignore"):
            sums = self._sum(figures.mean(axis=2, keepdims=True) if self._pooled else figures)
            with self._lock:
                self._early[index, runs.start] = _Totals(len(runs), diverged, sums)
                while following := self._early.pop((index, self._totals[index].runs), None):
                    self._totals[index] = self._totals[index].plus(following)
                    self.revision += 1

    def _sum(self, figures: Floats) -> Floats:
        sums = np.zeros((4, figures.shape[1] * figures.shape[2]))
        add_up(figures.reshape(len(figures), sums.shape[1]), sums)
        return sums.reshape(4, *figures.shape[1:])
