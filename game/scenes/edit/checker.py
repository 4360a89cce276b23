"""Keeps the optimal values and the list of problems up to date while a world is edited."""

from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from game.services.session import kernels_for
from game.views.boards.hatch import Hatch
from solvers.editing.flaws import Flaw, Outcome, find_flaws, try_building
from solvers.problem import Problem
from solvers.worlds import GraphWorld, World

if TYPE_CHECKING:
    from game.app import App

_SOLVED_MID_STROKE = 256 * 256  # cells; a larger map waits for the stroke to end, so the brush stays smooth


def _examine(world: World, outcome: Outcome | None) -> list[Flaw]:
    return find_flaws(world, outcome or try_building(world))


class Checker:
    def __init__(self, app: "App") -> None:
        self._app, self._session = app, app.session
        self.live = True  # whether the world is solved after each edit
        self.flaws: list[Flaw] | None = None  # None until the first check ends
        self.flawed: World | None = None  # the world that they were found in
        self.hatch: Hatch | None = None
        self.has_relief = False  # on a blank map all values are the same, and would only hide the drawing
        self._asked: World | None = None
        self._solved: Problem | None = None

    @property
    def problem(self) -> Problem | None:
        """The latest solved problem, if it is near enough to the world to be shown on it."""
        problem, world = self._session.problem, self._session.world
        if problem is None or not self.live or self._session.fault:
            return None
        if isinstance(world, GraphWorld) or isinstance(problem.world, GraphWorld):
            return problem if getattr(world, "states", 0) == getattr(problem.world, "states", 1) else None
        return problem if problem.world.cells.shape == world.cells.shape else None

    def update(self) -> None:
        self._follow_edits()
        if (problem := self._session.problem) and problem is not self._solved:
            self._solved, values = problem, problem.optimum.values
            self.has_relief = isinstance(problem.world, GraphWorld) or not np.isclose(
                values.min(), values.max()
            )

    def _follow_edits(self) -> None:
        session, world = self._session, self._session.world
        if (
            self._app.input.pointer
            and not isinstance(world, GraphWorld)
            and world.cells.size > _SOLVED_MID_STROKE
        ):
            return
        if self.live:
            session.solve()
        waits = session.solving if self.live else not self._app.kernels.ready(kernels_for(world))
        if self._asked is not world and not waits:
            self._asked = world
            outcome = (session.fault or session.problem) if self.live else None
            self._app.jobs.start(self, partial(_examine, world, outcome), partial(self._accept, world))

    def _accept(self, world: World, flaws: list[Flaw]) -> None:
        self.flaws, self.flawed = flaws, world
        marks = [flaw.cells for flaw in flaws if flaw.cells is not None]
        self.hatch = Hatch(np.logical_or.reduce(marks)) if marks else None
