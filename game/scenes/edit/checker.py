"""Keeps the optimal values and the list of flaws up to date while a world is edited."""

from functools import partial
from math import prod
from typing import NamedTuple

import numpy as np

from game.services.cache import BackgroundCache
from game.services.jobs import Jobs
from game.services.kernels import Kernels
from game.services.session import Session
from game.views.boards.hatch import Hatch
from solvers.editing.flaws import Flaw, Outcome, find_flaws
from solvers.problem import Problem
from solvers.worlds import World

_SOLVED_MID_STROKE = 256 * 256  # cells; a larger map waits for the stroke to end, so the brush stays smooth


class Findings(NamedTuple):
    world: World
    flaws: list[Flaw]
    hatch: Hatch | None  # over the cells that they concern


def _examine(world: World, outcome: Outcome | None) -> Findings:
    flaws = find_flaws(world, outcome)
    marks = [flaw.cells for flaw in flaws if flaw.cells is not None]
    return Findings(world, flaws, Hatch(np.logical_or.reduce(marks)) if marks else None)


class Checker:
    def __init__(self, session: Session, jobs: Jobs, kernels: Kernels) -> None:
        self._session, self._kernels = session, kernels
        self.live = True  # whether the world is solved after each edit
        self.values_differ = False  # on a blank map they do not, and would only hide the drawing
        self._findings: BackgroundCache[Findings] = BackgroundCache(jobs)
        self._solved: Problem | None = None

    @property
    def solves(self) -> bool:
        return self.live and self._session.world.quick_to_solve

    @property
    def problem(self) -> Problem | None:
        """The latest solved problem, if it is near enough to the world to be shown on it."""
        problem = self._session.problem
        if problem is None or not problem.has_model or not self.solves or self._session.fault:
            return None
        if self._session.world.map_tells_flaws:  # its states hold the food, so an old model draws an old map
            return problem if problem.world is self._session.world else None
        return problem if problem.world.same_places(self._session.world) else None

    @property
    def flaws(self) -> list[Flaw] | None:
        """None until the first check ends."""
        return found.flaws if (found := self._findings.latest) else None

    @property
    def flawed_states(self) -> list[int]:
        found = self._findings.latest
        flaws = found.flaws if found and found.world == self._session.world else []
        return [state for flaw in flaws for state in flaw.states]

    @property
    def hatch(self) -> Hatch | None:
        found = self._findings.latest
        return found.hatch if found and found.world.shape == self._session.world.shape else None

    def update(self, mid_stroke: bool) -> None:
        world = self._session.world
        if world.map_tells_flaws:
            self._findings.update(world, partial(_examine, world, None))
            if self.solves and not mid_stroke:
                self._session.solve()
        elif not mid_stroke or prod(world.shape) <= _SOLVED_MID_STROKE:
            self._follow_edits()
        if (problem := self.problem) and problem is not self._solved:
            self._solved, values = problem, problem.optimum.values
            self.values_differ = not problem.world.shape or not np.isclose(values.min(), values.max())

    def _follow_edits(self) -> None:
        session, world = self._session, self._session.world
        if self.live:
            session.solve()
        waits = session.solving if self.live else not self._kernels.ready(world.kernel_stages)
        if not waits:
            outcome = (session.fault or session.problem) if self.live else None
            self._findings.update(world, partial(_examine, world, outcome))
