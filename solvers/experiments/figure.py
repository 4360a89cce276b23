"""An experiment being run, and the curves and pictures that come of it."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import partial
from typing import NamedTuple, cast

import numpy as np

from solvers.errors import InputError
from solvers.experiments.conditions import Conditions
from solvers.experiments.experiment import MOST_STEPS, Experiment
from solvers.experiments.lineups import RunSpec
from solvers.experiments.measures import OF_PLANNERS, OF_SNAPSHOTS, describe
from solvers.experiments.snapshots import Cancelled, SingleRun, Snapshot
from solvers.experiments.study import Band, Study, Watch, even_marks
from solvers.experiments.trials import StudyDesign, check_learner
from solvers.learning import Learner
from solvers.mdp import Floats, Ints
from solvers.planning.policy_iteration import likeliest_pairs
from solvers.problem import Problem
from solvers.runs.run import Curves
from solvers.runs.units import NEVER, Unit
from solvers.worlds import World

_MOST_SNAPSHOTS = 12
_CUT_WORTH_A_NOTE = 0.01


class Curve(NamedTuple):
    label: str
    measure: str
    x: Floats | Ints
    y: Floats | Ints  # NaN where no run has got that far
    low: Floats | None = None  # with `high`, the 95% confidence interval of a mean
    high: Floats | None = None
    runs: Ints | None = None  # how many each mean is of


class Figure:
    """Making one checks the experiment and builds its worlds. Then call `run`, from a worker if need be.

    Any thread may read the results so far, or cancel.
    """

    def __init__(
        self, experiment: Experiment, world: World | None = None, built: Sequence[Problem] = ()
    ) -> None:
        """`world` stands in for the experiment's own, and problems already `built` are used again."""
        self.experiment = experiment
        self.conditions = Conditions(experiment, world or experiment.load_world(), built)
        self.sliders = [self.conditions.slider(each) for each in experiment.sliders]
        self.snapshots: list[Snapshot] = []
        self.finished = self.cancelled = False
        self.seconds = 0.0  # for whoever times it
        self._logs: list[Curves] = []  # of planners
        self._specs = [curve[0].spec for curve in self.conditions.by_curve]
        self._check()
        self.study = self._study() if self.conditions.learns and experiment.averaged_measures else None

    @property
    def revision(self) -> int:
        """Rises whenever there is more to show."""
        return len(self.snapshots) + len(self._logs) + (self.study.revision if self.study else 0)

    @property
    def progress(self) -> float | None:
        return self.study.progress if self.study else None

    @property
    def runs_done(self) -> int:
        """Of the curve that is furthest behind."""
        return min(map(self.study.seeds_done, range(len(self.study.specs)))) if self.study else 0

    def cancel(self) -> None:
        self.cancelled = True
        if self.study:
            self.study.cancel()

    def run(self, watch: Watch = lambda _: None, workers: int | None = None) -> None:
        """Return when done or cancelled. Raises InputError if a run takes more than its share of steps."""
        with suppress(Cancelled):
            for spec in self._specs:
                self._run_once(spec, partial(self._check_in, watch))
        if self.study:
            self.study.prepare()
            self.study.run(watch, workers)
            self.curves()  # the study keeps its bands, which a frame then need not wait for
        self.finished = not self.cancelled

    def curves(self, measure: str | None = None) -> list[Curve]:
        """Those of one measure, or else of each in turn. A picture gives its numbers by state."""
        if measure is None:
            return [curve for each in self.experiment.measures for curve in self.curves(each)]
        if measure in OF_SNAPSHOTS:
            return [_by_state(each, measure) for each in self.snapshots]
        if not self.study:
            logs = zip(self.conditions.labels, self._logs, strict=False)
            return [Curve(label, measure, log.ticks, log.means[measure]) for label, log in logs]
        against, curves = self.experiment.against, []
        x, width = (np.array(against[1]), len(against[1])) if against else (self.study.marks, 1)
        for index, label in enumerate(self.conditions.labels):
            bands = (self.study.band(index * width + place, measure) for place in range(width))
            curves.append(Curve(label, measure, x, *Band(*map(np.concatenate, zip(*bands, strict=True)))))
        return curves

    def axis_names(self, measure: str) -> tuple[str, str]:
        experiment, y = self.experiment, describe(measure).axis
        if measure in OF_SNAPSHOTS:
            return experiment.x_label, y
        if experiment.against:
            x = self.conditions.about(experiment.against[0]).label
            return x, f"{y}, averaged over the first {experiment.length:,} {experiment.unit}"
        by_rounds = self.study and experiment.unit == "episodes"
        return f"{self._specs[0].algorithm.units[Unit.ROUND if by_rounds else Unit.TICK]}s", y

    def notes(self) -> list[str]:
        """What a reader of the curves should know."""
        if not self.study:
            return []
        notes, cut = [*self.study.divergences(), *self.study.exploring_starts()], self.study.share_cut()
        if cut >= _CUT_WORTH_A_NOTE and not self._specs[0].problem.endless:
            notes.append(f"The step cap cut {cut:.0%} of the episodes short.")
        return notes

    def rows(self) -> Iterator[Sequence[object]]:
        yield "algorithm", "measure", "x", "y", "low", "high", "runs"
        for label, measure, x, *others in self.curves():
            blank, columns = [""] * len(x), (x, *others)
            for row in zip(*(blank if each is None else each.tolist() for each in columns), strict=True):
                yield label, measure, *("" if each != each else each for each in row)

    def _check(self) -> None:
        experiment, learns = self.experiment, self.conditions.learns
        if learns and experiment.length is None:
            raise InputError("Learners need to know how long a run is: give episodes or steps.")
        if not learns and (experiment.length or experiment.against or experiment.changes):
            raise InputError(
                "Planners run to their end, so they take no episodes, steps, against or [[change]]."
            )
        for measure in () if learns else experiment.averaged_measures:
            if measure not in OF_PLANNERS:
                raise InputError(f"A planner is measured by error or by snapshots, not by {measure}.")
        if experiment.snapshots and experiment.unit == "steps":
            raise InputError("Snapshots are taken by episode: give episodes in place of steps.")
        if experiment.snapshots and not self._specs[0].problem.has_model:
            raise InputError(self._specs[0].problem.world.why_no_model())
        if (count := len(experiment.snapshots) * len(self._specs)) > _MOST_SNAPSHOTS:
            raise InputError(f"This makes {count} snapshots, and a figure holds {_MOST_SNAPSHOTS}.")

    def _study(self) -> Study:
        experiment, length = self.experiment, cast(int, self.experiment.length)
        conditions = [each for curve in self.conditions.by_curve for each in curve]
        pauses = np.array([each.after for each in experiment.changes if each.after < length], np.int64)
        marks = np.union1d(even_marks(length, min(experiment.points, length)), pauses)
        allowance = MOST_STEPS / (len(conditions) * experiment.runs)
        design = StudyDesign(experiment.averaged_measures, marks, experiment.unit == "steps", allowance)
        specs, changes = zip(*conditions, strict=True)
        for spec, own in conditions:
            check_learner(cast(Learner, spec.start()), design, len(own))
        return Study(specs, experiment.runs, design, changes, pooled=bool(experiment.against))

    def _run_once(self, spec: RunSpec, check: partial[None]) -> None:
        """For snapshots, and for a planner's error."""
        experiment, allowance = self.experiment, MOST_STEPS / len(self._specs)
        logs_error = not self.conditions.learns and bool(experiment.averaged_measures)
        if not (experiment.snapshots or logs_error):
            return
        single = SingleRun(spec, allowance, check)
        for snapshot in single.snapshots(experiment.snapshots, experiment.length):
            if snapshot.exact and spec is not self._specs[-1] and len(self.conditions.problems) == 1:
                continue  # once is enough
            alone = len(self._specs) == 1 or (snapshot.exact and len(self.conditions.problems) == 1)
            self.snapshots.append(
                snapshot if alone else snapshot._replace(label=f"{spec.label}, {snapshot.label}")
            )
        if logs_error:
            single.go_to(NEVER)
            self._logs.append(single.run.curves())

    def _check_in(self, watch: Watch) -> None:
        watch(0.0)
        if self.cancelled:
            raise Cancelled


def _by_state(snapshot: Snapshot, measure: str) -> Curve:
    """A policy's number is the index of its action in the world's list: of several, the first."""
    model = snapshot.problem.model
    states = np.flatnonzero(~model.terminal & (np.arange(len(model.terminal)) != model.restart))
    if measure != "policy-pictures":
        return Curve(snapshot.label, measure, states, snapshot.values[states])
    pairs = likeliest_pairs(model, snapshot.policy.astype(np.float64))
    return Curve(snapshot.label, measure, states, model.action[pairs[states]])
