"""What a bandit tells and does."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Self

import numpy as np

from solvers.mdp import Floats, Model
from solvers.text.tables import TomlTable, blaming, typed
from solvers.worlds.description import Rule, Rules, rule, steps
from solvers.worlds.graph import GraphWorld, Transition
from solvers.worlds.layout import Layout
from solvers.worlds.world import World

if TYPE_CHECKING:  # it imports kernels
    from solvers.worlds.bandit.environment import BanditEnvironment

_ARMS = Rule("Arms", "How many actions there are", low=2, high=50, whole=True, stops=steps(2, 20, 1))
_MEAN = Rule(
    "Mean of the arms", "Each true mean is drawn from a Gaussian around this", stops=steps(-5, 5, 0.5)
)
_DEVIATION = Rule("Reward noise", "The standard deviation of a reward", low=0, stops=steps(0, 5, 0.1))
_ARMS_SEED = Rule(
    "Set of arms", "The seed that draws the true means", low=0, whole=True, stops=steps(0, 50, 1)
)
_NEW_ARMS = Rule("New arms each run", "The testbed: every run draws true means of its own", switch=True)


@dataclass(frozen=True)
class BanditRules(Rules):
    deviation: float = rule(1.0, _DEVIATION)


@dataclass(frozen=True)
class TestbedRules(BanditRules):
    """For true means that are drawn, as in section 2.3."""

    arms: int = rule(10, _ARMS)
    mean: float = rule(0.0, _MEAN)
    arms_seed: int = rule(0, _ARMS_SEED)
    new_arms: bool = rule(False, _NEW_ARMS)


@dataclass(frozen=True, eq=False, kw_only=True)
class Bandit(World):
    """An episode is one pull. The true means are `given`, with `BanditRules`, or drawn by `TestbedRules`."""

    kind = noun = "bandit"
    own_learners = ("epsilon-greedy", "optimistic", "ucb", "gradient-bandit")

    title: str = "Bandit"
    gamma: float = 1.0
    rules: BanditRules = field(default_factory=TestbedRules)
    given: tuple[float, ...] = ()

    @classmethod
    def from_table(cls, table: TomlTable, map_line: int) -> Self:
        if (listed := table.optional("means", list)) is None:
            return cls()
        with blaming("means"):
            _ARMS.read("The number of means", len(listed))
            given = tuple(float(_MEAN.read("A mean", typed(each, float, "A mean"))) for each in listed)
        return cls(given=given, rules=BanditRules())

    def to_table(self) -> dict[str, Any]:
        return {"means": list(self.given)}

    @property
    def testbed(self) -> TestbedRules | None:
        return self.rules if isinstance(self.rules, TestbedRules) else None

    @property
    def means(self) -> Floats:
        """q*(a), unless each run draws its own."""
        if (rules := self.testbed) is None:
            return np.array(self.given)
        rng = np.random.RandomState(rules.arms_seed)  # whose numbers numpy promises never to change
        return rng.normal(rules.mean, 1.0, rules.arms).round(2)

    @property
    def varies_by_run(self) -> bool:
        return self.testbed is not None and self.testbed.new_arms

    @property
    def action_names(self) -> tuple[str, ...]:
        return tuple(f"arm {number}" for number in range(1, len(self.means) + 1))

    def compile(self) -> tuple[Model, Layout] | None:
        if self.varies_by_run:
            return None
        pulls = tuple(
            Transition("choosing", name, "paid", 1.0, mean, self.rules.deviation)
            for name, mean in zip(self.action_names, self.means.tolist(), strict=True)
        )
        return GraphWorld(states=("choosing", "paid"), transitions=pulls, gamma=self.gamma).compile()

    def why_no_model(self) -> str:
        return (
            f"“{self.title}” draws new arms for each run, so it has no one model and no exact values. "
            f"Set new_arms=false, or learn it with {', '.join(self.own_learners)}."
        )

    def environment(self) -> "BanditEnvironment":
        from solvers.worlds.bandit.environment import BanditEnvironment

        settled, centre = (
            np.array([not self.varies_by_run]),
            self.testbed.mean if self.testbed else float(np.mean(self.given)),
        )
        return BanditEnvironment(self.means, settled, centre, self.rules.deviation, self.gamma)

    def rerolled(self) -> Self | None:
        if (rules := self.testbed) is None:
            return None
        return self.with_rules({"arms_seed": (rules.arms_seed + 1) % _ARMS_SEED.high})

    @property
    def kernel_stages(self) -> tuple[str, ...]:
        return ("exact", self.kind)

    @property
    def size(self) -> str:
        return f"{self.testbed.arms if self.testbed else len(self.given)} arms"

    @property
    def kind_and_size(self) -> str:
        return f"bandit of {self.size}"
