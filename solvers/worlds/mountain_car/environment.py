"""The physics of the mountain car."""

import math
from typing import NamedTuple

from solvers.environments.environment import StepResult
from solvers.jit import kernel, method
from solvers.mdp import Floats
from solvers.rng import Rng, uniform

ACTIONS = 3  # reverse, coast and forward
LEFT_WALL, GOAL, MAX_SPEED = -1.2, 0.5, 0.07


@kernel
def drive(position: float, velocity: float, throttle: int) -> tuple[float, float]:
    """The next position and velocity. The throttle is −1, 0 or 1, and the left wall stops the car dead."""
    velocity += 0.001 * throttle - 0.0025 * math.cos(3 * position)
    velocity = min(max(velocity, -MAX_SPEED), MAX_SPEED)
    position = min(max(position + velocity, LEFT_WALL), GOAL)
    return position, 0.0 if position == LEFT_WALL else velocity


class CarEnvironment(NamedTuple):
    """A state is 0 or 1, an index into the arrays. A step writes S′ beside S, so an update can read both."""

    position: Floats
    velocity: Floats
    gamma: float

    @method
    def reset(self, rng: Rng) -> int:
        self.position[0], self.velocity[0] = -0.6 + 0.2 * uniform(rng), 0.0
        return 0

    @method
    def reset_anywhere(self, rng: Rng) -> int:
        self.position[0] = LEFT_WALL + (GOAL - LEFT_WALL) * uniform(rng)
        self.velocity[0] = MAX_SPEED * (2 * uniform(rng) - 1)
        return 0

    @method
    def pairs(self, state: int) -> tuple[int, int]:
        return ACTIONS * state, ACTIONS * (state + 1)

    @method
    def action(self, pair: int) -> int:
        return pair % ACTIONS

    @method
    def step(self, pair: int, rng: Rng) -> StepResult:
        now, action = divmod(pair, ACTIONS)
        after = 1 - now
        self.position[after], self.velocity[after] = drive(self.position[now], self.velocity[now], action - 1)
        return StepResult(-1.0, after, 0)

    @method
    def is_terminal(self, state: int) -> bool:
        return bool(self.position[state] >= GOAL)

    @method
    def terminal_value(self, state: int) -> float:
        return 0.0
