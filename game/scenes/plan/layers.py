"""What the board's colours stand for."""

from collections.abc import Callable
from functools import cache, partial
from typing import NamedTuple

import numpy as np

from game.services.jobs import Jobs
from game.views.drawing.scales import ColourScale
from solvers.exact import expected_visits, why_not_finite
from solvers.mdp import Flags, Floats, Ints, Model, state_count
from solvers.planning import Planner
from solvers.planning.readings import changes, errors, following, states_with_new_policy

LAYERS = {"values": "Values", "q": "Q", "change": "Change", "error": "Error", "visits": "Visits"}
TIPS = {
    "values": "V(s), as the planner has it now",
    "q": "Q(s, a): one part of a cell for each action",
    "change": "How far each state's last backup moved its value",
    "error": "How far each value is from the exact one",
    "visits": "Expected visits from the start, discounted, when following the arrows",
}


class Shading(NamedTuple):
    values: Floats
    q: Floats | None = None
    scale: ColourScale | None = None


class Outlook(NamedTuple):
    """Chosen to suit the exact answer, so that they stay the same from the first sweep to the last."""

    scale: ColourScale
    digits: int
    why_not_finite: tuple[str, ...]


def _outlook(run: Planner) -> Outlook:
    answer = run.state.reference
    scale = ColourScale.of_answer(answer, run.problem.model.reward)
    slight = np.abs(scale.knots).max() < 2
    reasons = why_not_finite(run.problem.model, answer, run.policy() if run.evaluates else None)
    return Outlook(scale, 3 if slight else 2, tuple(reasons.values()))


class Layers:
    # From the first `follow` on:
    outlook: Outlook
    shading: Shading
    flipped: Ints

    def __init__(self, jobs: Jobs) -> None:
        self.name = "values"
        self._jobs = jobs
        self._moment: tuple[Planner, int, str] | None = None
        self._answer: Floats | None = None
        self._arrows: Callable[[], Flags | Floats]
        self._visits: tuple[Model, Flags | Floats, Floats] | None = None

    @property
    def arrows(self) -> Flags | Floats:
        """Worked out on first use, since a board that is zoomed far out draws none."""
        return self._arrows()

    def follow(self, run: Planner) -> None:
        if self._answer is not run.settings.reference:
            self._answer, self.outlook = run.settings.reference, _outlook(run)
        if self._moment != (run, run.tick, self.name):
            self._moment = (run, run.tick, self.name)
            self._arrows, self.flipped = cache(run.arrows), states_with_new_policy(run)
            self.shading = self._shade(run)

    def _shade(self, run: Planner) -> Shading:
        if self.name in ("values", "q"):
            q = run.action_values() if self.name == "q" else None
            return Shading(run.values(), q, self.outlook.scale)
        if self.name == "visits":
            amounts = self._visits_for(run.problem.model, self.arrows)
        else:
            amounts = errors(run) if self.name == "error" else changes(run)
        # The scale stops shrinking at the last decimal shown, so that a settled board goes dark.
        return Shading(amounts, scale=ColourScale.of_amounts(amounts, least=10.0**-self.outlook.digits))

    def _visits_for(self, model: Model, arrows: Flags | Floats) -> Floats:
        """The latest that are known, while a worker finds those of the present arrows."""
        known = self._visits if self._visits and self._visits[0] is model else None
        if not (known and np.array_equal(known[1], arrows)) and not self._jobs.busy(self):
            arrows = arrows.copy()
            self._jobs.start(
                self,
                lambda: expected_visits(model, following(model, arrows)),
                partial(self._accept, model, arrows),
            )
        return known[2] if known else np.zeros(state_count(model))

    def _accept(self, model: Model, arrows: Flags | Floats, visits: Floats) -> None:
        self._visits, self._moment = (model, arrows, visits), None
