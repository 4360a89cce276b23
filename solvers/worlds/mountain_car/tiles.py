"""Tile coding of the car's position and velocity (Sutton and Barto, section 9.5.4)."""

from typing import NamedTuple

from solvers.jit import method
from solvers.worlds.mountain_car.environment import ACTIONS, GOAL, LEFT_WALL, MAX_SPEED, CarEnvironment

TILINGS = 8
TILES = 8  # across the range of each dimension
_SIDE = TILES + 1  # a shifted tiling needs one more


class TileCoding(NamedTuple):
    """Each action has its own tiles. In each tiling, the one that holds the state is 1, and the rest 0."""

    car: CarEnvironment
    size: int = ACTIONS * TILINGS * _SIDE * _SIDE
    active: int = TILINGS
    squared_length: float = float(TILINGS)

    @method
    def entry(self, pair: int, index: int) -> tuple[int, float]:
        state, action = divmod(pair, ACTIONS)
        x = TILES * (self.car.position[state] - LEFT_WALL) / (GOAL - LEFT_WALL)
        y = TILES * (self.car.velocity[state] + MAX_SPEED) / (2 * MAX_SPEED)
        # Tilings are shifted by (1, 3) eighths of a tile: equal shifts would generalize along the diagonal.
        column, row = int(x + index / TILINGS), int(y + 3 * index % TILINGS / TILINGS)
        return ((action * TILINGS + index) * _SIDE + row) * _SIDE + column, 1.0
