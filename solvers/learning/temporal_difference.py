"""What the learners that update after every step share: their step size and where Q starts."""

from typing import ClassVar

import numpy as np

from solvers.environments.features import feature_matrix
from solvers.learning.learner import EXPLORING_STARTS, Aid, Learner, in_use
from solvers.learning.schedules import TD_PATIENCE
from solvers.learning.settings import (
    ALPHA,
    FeatureSettings,
    StepSizeSettings,
    luck_misleads,
    needs_optimism,
    optimistic_q,
)
from solvers.learning.state import Hyperparameters
from solvers.learning.value_functions import Linear, Table

_POWER = 0.73  # with less, luck misleads it; with more, it is slow to add up many small gains
_FALLING_ALPHA = Aid(
    f"α = {TD_PATIENCE:g}/(n+{2 * TD_PATIENCE:g})",
    "Each action's step size falls with n, its own number of updates: quick at first, then steady",
)
_POLYNOMIAL_ALPHA = Aid(
    f"α = 1/(n+1)^{_POWER}",
    "Each action's step size soon falls with n, its own number of updates, or lucky tries would mislead it",
)
_OPTIMISM = Aid("optimistic Q", "Untried actions look better than any known, so each of them is tried")


class TemporalDifference(Learner):
    bootstraps = True
    sliders: ClassVar[tuple[str, ...]] = ("epsilon", "alpha")
    # Whether one poor try can wipe out a route's optimistic Q, before the rest of that route is known.
    loses_optimism: ClassVar[bool] = False

    settings: StepSizeSettings

    def default_initial_q(self) -> float:
        """0, or optimistic (Sutton and Barto, section 2.6)."""
        return optimistic_q(self.problem) if self._needs_optimism else 0.0

    @property
    def _needs_optimism(self) -> bool:
        return not self.settings.textbook and needs_optimism(self.problem)

    def hyperparameters(self) -> Hyperparameters:
        settings, alpha = self.settings, self.settings.alpha
        if alpha is None:
            usual = self.problem.world.usual_settings.get("alpha", ALPHA)
            alpha = usual if isinstance(self.q, Table) else usual / self.q.features.squared_length
        left_to_us = settings.alpha is None and settings.final_alpha is None and self._alpha_may_fall
        # Where nothing ends, an episode roams far by itself, and short ones would only cut the work.
        starts_help = self.loses_optimism and self._needs_optimism and not self.problem.endless
        return (
            super()
            .hyperparameters()
            ._replace(
                alpha=alpha,
                final_alpha=alpha if settings.final_alpha is None else settings.final_alpha,
                alpha_by_count=left_to_us and isinstance(self.q, Table),
                exploring_starts=left_to_us and starts_help,
                alpha_power=_POWER if self.needs_small_steps() else 0.0,
            )
        )

    def needs_small_steps(self) -> bool:
        return luck_misleads(self.problem)

    @property
    def _alpha_may_fall(self) -> bool:
        """By each entry's count. Neither the textbook nor a world's own α does."""
        return not self.settings.textbook and "alpha" not in self.problem.world.usual_settings

    def present_value(self, name: str) -> tuple[float, bool]:
        if name == "alpha" and self.state.hyperparameters.alpha_by_count:
            return float(self.state.update["alpha"][0]) or 0.5, True
        return super().present_value(name)

    def falling(self, name: str) -> dict[str, float | None]:
        by_count = name == "alpha" and self._alpha_may_fall
        return {"alpha": None, "final_alpha": None} if by_count else super().falling(name)

    def aids(self) -> list[Aid]:
        optimistic = self.settings.initial_q is None and self.initial_q > 0
        given = self.state.hyperparameters
        falling = _POLYNOMIAL_ALPHA if given.alpha_power else _FALLING_ALPHA
        return in_use(
            {falling: given.alpha_by_count, _OPTIMISM: optimistic, EXPLORING_STARTS: given.exploring_starts}
        )

    @property
    def has_aids(self) -> bool:
        return isinstance(self.q, Table)


class SemiGradient(TemporalDifference):
    """A learner that needs no table: given features, or the world's own, it learns their weights."""

    settings: FeatureSettings

    def value_function(self) -> Table | Linear:
        features = self.problem.features(self.env)
        if self.settings.features is not None:
            features = feature_matrix(self.settings.features, len(self.problem.model.action))
        if features is None:
            return super().value_function()
        self.initial_q = 0.0
        return Linear(np.zeros(features.size), features)
