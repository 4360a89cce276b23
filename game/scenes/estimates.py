"""What the learner believes, in the forms that the views need."""

from functools import partial
from typing import NamedTuple

from game.services.jobs import Jobs
from solvers.learning.grading import wrong_states
from solvers.learning.greedy import best_values, greedy_policy
from solvers.mdp import Floats, Ints, Policy
from solvers.problem import Problem
from solvers.runs.run import Run

_PAIRS_A_FRAME = 30_000
_SECONDS_BETWEEN = 0.12


class Reading(NamedTuple):
    problem: Problem
    q: Floats
    values: Floats
    policy: Policy | None
    wrong: Ints | None


def _read(run: Run, arrows: bool, marks: bool) -> Reading:
    problem, q = run.problem, run.action_values()
    policy = greedy_policy(problem.model, q) if arrows or marks else None
    wrong = wrong_states(problem, policy) if marks and policy is not None else None
    return Reading(problem, q, best_values(problem.model, q), policy if arrows else None, wrong)


class Estimates:
    """A small world is read on the spot. A large one is read in a worker, so the picture lags a little.

    The worker reads tables that may be changing. That does for a picture, and the last is of the run at rest.
    """

    def __init__(self, jobs: Jobs, run: Run) -> None:
        self.reading = _read(run, arrows=False, marks=False)
        self._jobs = jobs
        self._read_for: object = None
        self._age = 0.0

    def update(self, run: Run, elapsed: float, revision: int, *, arrows: bool, marks: bool) -> None:
        self._age += elapsed
        subject = (run, run.tick, revision, arrows, marks)
        if subject == self._read_for:
            return
        if len(self.reading.q) <= _PAIRS_A_FRAME or run.problem is not self.reading.problem:
            self._jobs.cancel(self)
            self.reading = _read(run, arrows, marks)
        elif self._jobs.busy(self) or (elapsed and self._age < _SECONDS_BETWEEN):
            return
        else:
            self._jobs.start(self, partial(_read, run, arrows, marks), partial(setattr, self, "reading"))
        self._read_for, self._age = subject, 0.0
