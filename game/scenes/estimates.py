"""Keeps a learner's estimated values up to date for the screen."""

from functools import partial

from game.services.cache import BackgroundCache
from game.services.jobs import Jobs
from solvers.learning.estimated_values import EstimatedValues
from solvers.runs.run import Run

_PAIRS_A_FRAME = 30_000
_SECONDS_BETWEEN = 0.12


class Estimates:
    """A small world is read on the spot. A large one is read in a worker, so the picture lags a little.

    The worker reads tables that may be changing. That does for a picture, and the last is of the run at rest.
    """

    def __init__(self, jobs: Jobs, run: Run) -> None:
        self.reading = EstimatedValues.of(run)
        self._cache = BackgroundCache[EstimatedValues](jobs, interval=_SECONDS_BETWEEN)

    def update(self, run: Run, elapsed: float, revision: int, *, arrows: bool, marks: bool) -> None:
        key, read = (run, run.tick, revision, arrows, marks), partial(EstimatedValues.of, run, arrows, marks)
        now = len(self.reading.q) <= _PAIRS_A_FRAME or run.problem is not self.reading.problem
        self.reading = (
            self._cache.update(key, read, subject=run.problem, now=now, elapsed=elapsed) or self.reading
        )
