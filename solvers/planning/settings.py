"""The settings that every planner has."""

from dataclasses import dataclass, field

from solvers.mdp import Floats
from solvers.runs.settings import LARGEST_COUNT, Settings
from solvers.worlds.description import Rule, rule


@dataclass(frozen=True, eq=False, kw_only=True)
class PlannerSettings(Settings):
    tolerance: float = rule(1e-6, Rule("Tolerance", "The largest error left in any value", low=0, high=1e9))
    sweeps: int | None = rule(
        None, Rule("Sweeps", "Stop after this many plain sweeps", low=0, high=LARGEST_COUNT, whole=True)
    )
    # The exact values, for the screen alone: given them, a planner logs its true error and policy changes.
    reference: Floats | None = field(default=None, repr=False)
