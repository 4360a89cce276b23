"""What the board's colours stand for."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from game.scenes.plan.reading import Reading
from game.services.cache import BackgroundCache
from game.services.jobs import Jobs
from game.views.drawing.scales import ColourScale
from solvers.exact import expected_visits, why_not_finite
from solvers.mdp import Flags, Floats, Ints, state_count
from solvers.planning.readings import following
from solvers.problem import Problem

LAYERS = {"values": "Values", "q": "Q", "change": "Change", "error": "Error", "visits": "Visits"}
TIPS = {
    "values": "V(s), as the planner has it now",
    "q": "Q(s, a): one part of a cell for each action",
    "change": "How far each state's last backup moved its value",
    "error": "How far each value is from the exact one",
    "visits": "Expected visits from the start, discounted, when following the policy",
}


class Shading(NamedTuple):
    values: Floats
    q: Floats | None = None
    scale: ColourScale | None = None


class PlanLayers:
    # From the first `follow` on:
    shading: Shading
    has_arrows: bool  # whether they can be had within a frame
    earlier: dict[str, Floats]  # the values after the first few sweeps
    policy_changes: Ints  # the states whose arrows have just changed
    # These suit the exact answer, so that they stay the same from the first sweep to the last:
    scale: ColourScale
    digits: int
    notes: tuple[str, ...]  # why some values are not finite

    def __init__(self, jobs: Jobs) -> None:
        self.name = "values"
        self._moment: tuple[Reading, str] | None = None
        self._answer: Floats | None = None
        self._arrows: Callable[[], Flags | Floats]
        self._visits = BackgroundCache[Floats](jobs, done=lambda _: setattr(self, "_moment", None))

    @property
    def arrows(self) -> Flags | Floats:
        """Worked out on first use, since a board that is zoomed far out draws none."""
        return self._arrows()

    @property
    def needs(self) -> tuple[str, ...]:
        """What the chosen layer asks of a reading. Until that is there, the values stand in."""
        return {"values": (), "visits": ("arrows",)}.get(self.name, (self.name,))

    def follow(self, reading: Reading) -> None:
        run, self.earlier = reading.run, reading.earlier
        if self._answer is not run.settings.reference:
            self._answer, model, answer = run.settings.reference, run.problem.model, run.state.reference
            self.scale = ColourScale.of_answer(answer, model.reward)
            self.digits = 3 if np.abs(self.scale.knots).max() < 2 else 2
            self.notes = tuple(
                why_not_finite(model, answer, run.policy() if run.evaluates else None).values()
            )
        self.has_arrows, name = reading.has("arrows"), self.name if reading.has(*self.needs) else "values"
        if self._moment != (reading, name):
            self._moment = (reading, name)
            self._arrows, self.policy_changes = reading.arrows, reading.policy_changes
            self.shading = self._shade(reading, name)

    def _shade(self, reading: Reading, name: str) -> Shading:
        run = reading.run
        if name in ("values", "q"):
            return Shading(run.values(), reading.action_values() if name == "q" else None, self.scale)
        if name == "visits":
            amounts = self._latest_visits(run.problem)
        else:
            amounts = reading.errors() if name == "error" else reading.changes()
        # The scale stops shrinking at the last decimal shown, so that a settled board goes dark.
        return Shading(amounts, scale=ColourScale.of_amounts(amounts, least=10.0**-self.digits))

    def _latest_visits(self, problem: Problem) -> Floats:
        """The latest that are known, while a worker finds those of the present arrows."""
        model, arrows = problem.model, self.arrows.copy()
        visits = self._visits.update(
            arrows.tobytes(), lambda: expected_visits(model, following(model, arrows)), subject=problem
        )
        return np.zeros(state_count(model)) if visits is None else visits
