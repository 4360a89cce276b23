"""What a mountain car tells and does."""

from dataclasses import dataclass, field
from types import MappingProxyType
from typing import TYPE_CHECKING

import numpy as np

from solvers.worlds.description import Rule, Rules, rule, steps
from solvers.worlds.mountain_car.hill import ACTION_NAMES, GOAL, LEFT_WALL, MAX_SPEED
from solvers.worlds.textbook.world import RulesWorld

if TYPE_CHECKING:  # these import kernels
    from solvers.worlds.mountain_car.environment import CarEnvironment
    from solvers.worlds.mountain_car.tiles import TileCoding

_ENGINE = Rule(
    "Engine", "The speed that a step of throttle adds, in thousandths", low=0, stops=steps(0.5, 3, 0.1)
)
_GRAVITY = Rule(
    "Gravity", "The speed that the steepest slope takes, in thousandths", low=0, stops=steps(0, 5, 0.1)
)


@dataclass(frozen=True)
class CarRules(Rules):
    engine: float = rule(1.0, _ENGINE)
    gravity: float = rule(2.5, _GRAVITY)


@dataclass(frozen=True, eq=False, kw_only=True)
class MountainCar(RulesWorld):
    """The engine is too weak to climb the hill, so the car must first back away from its goal."""

    kind = "mountain-car"
    own_learners = ("sarsa", "expected-sarsa", "q-learning")
    # As in example 10.1. Every true value is below 0, so weights that start at 0 make it explore.
    usual_settings = MappingProxyType({"alpha": 0.5, "epsilon": 0.0})

    title: str = "Mountain car"
    rules: CarRules = field(default_factory=CarRules)

    @property
    def action_names(self) -> tuple[str, ...]:
        return ACTION_NAMES

    def environment(self) -> "CarEnvironment":
        from solvers.worlds.mountain_car.environment import KEPT_STATES, CarEnvironment

        ring = np.zeros(KEPT_STATES), np.zeros(KEPT_STATES), np.zeros(1, np.int64)
        return CarEnvironment(*ring, self.rules.engine / 1000, self.rules.gravity / 1000, self.gamma)

    def features(self, env: "CarEnvironment") -> "TileCoding":
        from solvers.worlds.mountain_car.tiles import TileCoding

        return TileCoding(env)

    def kept_states(self, env: "CarEnvironment") -> int:
        return len(env.position)

    def is_sound(self, env: "CarEnvironment") -> bool:
        on_the_road = (env.position >= LEFT_WALL) & (env.position <= GOAL)
        return bool((on_the_road & (np.abs(env.velocity) <= MAX_SPEED)).all())

    def why_no_model(self) -> str:
        return (
            f"“{self.title}” has no model, because its states cannot be listed: position and velocity are "
            "continuous. Planning, exact values and tables of Q all need one. "
            f"These learn it with tile coding: {', '.join(self.own_learners)}."
        )

    @property
    def kernel_stages(self) -> tuple[str, ...]:
        return (self.kind,)

    @property
    def size(self) -> str:
        return "in 2 dimensions"

    @property
    def kind_and_size(self) -> str:
        return "continuous"
