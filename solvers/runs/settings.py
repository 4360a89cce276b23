"""Everything that tunes an algorithm. Each one reads the settings that concern it."""

from dataclasses import dataclass, field, fields

from solvers.mdp import Floats, Policy
from solvers.worlds.description import Rule, rule

_LARGE = 1e15


@dataclass(frozen=True, eq=False)
class Settings:
    """None leaves the choice to the algorithm."""

    seed: int = rule(0, Rule("Seed", "Fixes every random draw", low=0, high=_LARGE, whole=True))
    tolerance: float = rule(1e-6, Rule("Tolerance", "The largest error left in any value", low=0, high=1e9))
    policy: Policy | None = field(default=None, repr=False)  # the one to evaluate, for the current model
    # The exact values that a planner is heading for. Given them, it logs its true error and policy changes.
    reference: Floats | None = field(default=None, repr=False)
    sweeps: int | None = rule(
        None, Rule("Sweeps", "Stop after this many plain sweeps", low=0, high=_LARGE, whole=True)
    )
    evaluation_sweeps: int = rule(
        5,
        Rule(
            "Evaluation sweeps", "Sweeps of evaluation after each improvement", low=1, high=1000, whole=True
        ),
    )

    episodes: int | None = rule(
        None, Rule("Episodes", "The length that α and ε decay over", low=1, high=_LARGE, whole=True)
    )
    max_steps: int | None = rule(None, Rule("Step cap", "Cuts an episode short", low=1, high=1e7, whole=True))
    epsilon: float = rule(0.1, Rule("Explore ε", "The chance of a random action", low=0, high=1))
    final_epsilon: float | None = rule(None, Rule("Final ε", "Where ε ends, if it decays", low=0, high=1))
    alpha: float | None = rule(None, Rule("Step size α", "Constant if given, else falling", low=0, high=1))
    final_alpha: float | None = rule(None, Rule("Final α", "Where α ends, if it decays", low=0, high=1))
    trace_decay: float = rule(0.9, Rule("Trace decay λ", "How far back a surprise reaches", low=0, high=1))
    planning_steps: int = rule(
        10, Rule("Planning steps", "Imagined steps after each real one", low=0, high=1000, whole=True)
    )
    step_floor: float = rule(0.0, Rule("Step floor", "The least step of a Monte Carlo update", low=0, high=1))
    initial_q: float | None = rule(None, Rule("Initial Q", "What untried actions are believed to be worth"))

    def __post_init__(self) -> None:
        for name, about in self.catalogue().items():
            # Where the default is a number, None is refused like any other thing that is not one.
            if (value := getattr(self, name)) is not None or getattr(Settings, name) is not None:
                object.__setattr__(self, name, about.read(name.replace("_", "-"), value))

    @classmethod
    def catalogue(cls) -> dict[str, Rule]:
        return {each.name: each.metadata["rule"] for each in fields(cls) if "rule" in each.metadata}
