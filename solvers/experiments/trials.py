"""One learner with one set of settings, made ready to be run from many seeds."""

from collections.abc import Sequence
from math import inf
from typing import NamedTuple, cast

import numpy as np

from solvers.errors import InputError, check_name
from solvers.experiments import repeating
from solvers.experiments.addresses import address_of
from solvers.experiments.lineups import RunSpec
from solvers.experiments.measures import FIRST_ACTION, LOGGED, kind_of
from solvers.experiments.repeating import GOING, Gauges, Loop, repeat
from solvers.learning import Learner
from solvers.learning.grading import grade
from solvers.learning.prediction import Predictor
from solvers.mdp import NOWHERE, Floats, Ints
from solvers.rng import Rng
from solvers.runs.clock import Records
from solvers.runs.units import NEVER

_MOST_STEPS_IN_VAIN = 30_000_000
_BYTES_A_STEP = 200  # copying so many takes about as long as a step
_STEPS_A_GRADE, _STEPS_A_GRADED_PAIR, _GRADES_A_CHANGE = 4_000, 20, 10  # other rough costs
_MOST_BYTES = 128 * 2**20  # of one learner, of which every core keeps two copies

_OF_STEPS = {
    "reward": repeating.REWARD,
    "cumulative-reward": repeating.CUMULATIVE_REWARD,
    "optimal": repeating.OPTIMAL,
    FIRST_ACTION: repeating.FIRST_ACTION,
}
_SOURCES = {**_OF_STEPS, "rms-error": repeating.RMS_ERROR, "greedy": repeating.ELSEWHERE}


class StudyDesign(NamedTuple):
    """What all the runs of a study have in common."""

    measures: tuple[str, ...]
    marks: Ints  # the steps or episodes after which they are measured
    by_steps: bool
    most_steps: float = inf  # of one run


class RepeatedRun:
    """It belongs to one thread. `changes` are the marks after which the run goes on by another spec."""

    def __init__(self, spec: RunSpec, changes: Sequence[tuple[int, RunSpec]], design: StudyDesign) -> None:
        self._design, self._changes = design, dict(changes)
        self._learner = cast(Learner, spec.start())
        self._gauges = _gauges(self._learner, design)
        self._loop = _loop(self._learner)

    @property
    def takes_exploring_starts(self) -> bool:
        return self._learner.state.hyperparameters.exploring_starts

    def run(self, rngs: Rng, tally: Records) -> Floats:
        """By run, measure and mark. A run that diverges has NaN from then on."""
        measures, marks, *_ = self._design
        figures = np.full((len(rngs), len(measures), len(marks)), np.nan)
        if len(rngs) and (self._changes or "greedy" in measures):
            for run in range(len(rngs)):
                self._run_with_pauses(rngs[run : run + 1], tally, figures[run : run + 1])
        else:
            learner = self._learner
            repeat(self._loop, learner.env, learner.state, self._gauges, tally, rngs, figures, 0, len(marks))
        return figures

    def _run_with_pauses(self, rng: Rng, tally: Records, figures: Floats) -> None:
        """Changing the world and grading a policy are done here, between calls of the same loop."""
        measures, marks, *_ = self._design
        learner, loop, gauges, first = self._learner, self._loop, self._gauges, 0
        graded, value = np.zeros(0), 0.0
        for end, mark in enumerate(marks.tolist(), start=1):
            if not ("greedy" in measures or mark in self._changes or end == len(marks)):
                continue
            repeat(loop, learner.env, learner.state, gauges, tally, rng, figures, first, end)
            if learner.done or tally["stop"][0] != GOING:
                return
            if "greedy" in measures:
                if not np.array_equal(policy := learner.policy(), graded):
                    graded, value = policy, grade(learner.problem, policy).value
                figures[0, measures.index("greedy"), end - 1] = value
            if spec := self._changes.get(mark):
                learner, graded = learner.edited(spec.problem, spec.settings), np.zeros(0)
                loop, gauges = _loop(learner), _gauges(learner, self._design)
            first = end


def _memory(learner: Learner) -> list[repeating.Bytes]:
    """Without the log, which the loop keeps empty, and the latest steps, which are written before read."""
    kept = (each for each in learner.memory.values() if each is not learner.log)
    return [each.reshape(-1).view(np.uint8) for each in kept if each is not learner.state.recent]


def _loop(learner: Learner) -> Loop:
    call, memory = learner.loop(), _memory(learner)
    return Loop(address_of(call), call.args, tuple(memory), np.concatenate(memory))


def step_limits(learner: Learner, allowance: float) -> tuple[int, int]:
    """The most steps of a run that may cost `allowance` plain ones, and the most with no episode ending."""
    if allowance == inf:
        return NEVER, NEVER
    effort = 1 + getattr(learner.settings, "planning_steps", 0)
    in_vain = NEVER if learner.problem.endless else _MOST_STEPS_IN_VAIN // effort
    return int(allowance // effort), in_vain


def check_learner(learner: Learner, design: StudyDesign, changes: int) -> None:
    """Refuse one that cannot be measured so, or that is sure to take more than its share of time."""
    gauges, problem, length = _gauges(learner, design), learner.problem, int(design.marks[-1])
    if (size := sum(map(len, _memory(learner)))) > _MOST_BYTES:
        raise InputError(
            f"{learner.name} would keep {size >> 20:,} MB for each run; the limit is {_MOST_BYTES >> 20} MB. "
            "Lower max_steps, or use a smaller world."
        )
    steps = length * (
        learner.state.hyperparameters.max_steps if problem.endless and not design.by_steps else 1
    )
    steps += size // _BYTES_A_STEP + len(design.marks) * len(gauges.judged) // 10
    pauses = changes * _GRADES_A_CHANGE + len(design.marks) * ("greedy" in design.measures)
    steps += pauses * (_STEPS_A_GRADE + len(learner.state.counts) * _STEPS_A_GRADED_PAIR)
    if steps > gauges.most_steps:
        raise InputError(
            f"This experiment is too large: each run of {learner.name}, with its measures, is the work of "
            f"{steps:,} steps, and may take {gauges.most_steps:,}. Use fewer runs, points or settings."
        )


def _gauges(learner: Learner, design: StudyDesign) -> Gauges:
    problem, measures, nothing = learner.problem, design.measures, np.zeros(0)
    best, means, estimates, exact = np.zeros(0, np.bool_), nothing, nothing, nothing
    judged: Ints = np.zeros(0, np.int64)
    if "optimal" in measures:
        means = getattr(learner.env, "means", nothing)
        best = np.zeros(len(means), np.bool_) if len(means) else np.array(problem.optimum.best)
    if "rms-error" in measures:
        if not isinstance(learner, Predictor):
            raise InputError(f"rms-error judges a learner of V, such as td-0, and {learner.name} is not one.")
        estimates, exact, judged = learner.v.entries, np.array(learner.given.exact), learner.given.judged
    return Gauges(
        design.marks,
        design.by_steps,
        np.array([_source(learner, name, design.by_steps) for name in measures], np.int64),
        any(kind_of(name) in _OF_STEPS for name in measures),
        _wanted_action(learner, measures),
        best,
        means,
        estimates,
        exact,
        judged,
        *step_limits(learner, design.most_steps),
    )


def _source(learner: Learner, measure: str, by_steps: bool) -> int:
    if by_steps and kind_of(measure) in (*LOGGED, "greedy", FIRST_ACTION):
        raise InputError(f"{measure} is measured by episode: give episodes in place of steps.")
    if measure in LOGGED and measure in learner.figures:
        return learner.figures.index(measure)
    if kind_of(measure) not in _SOURCES:
        raise InputError(f"{learner.name} cannot be measured by {measure}.")
    if measure == "greedy" and not learner.problem.has_model:
        raise InputError(learner.problem.world.why_no_model())
    return _SOURCES[kind_of(measure)]


def _wanted_action(learner: Learner, measures: Sequence[str]) -> int:
    wanted = [name.partition(":")[2] for name in measures if kind_of(name) == FIRST_ACTION]
    if len(wanted) > 1:
        raise InputError(f"An experiment can count one {FIRST_ACTION}, not {len(wanted)}.")
    for action in wanted:
        check_name(action, names := learner.problem.action_names, "action")
        return names.index(action)
    return NOWHERE
