"""What a mountain car tells and does."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Self

import numpy as np

from solvers.text.tables import TomlTable
from solvers.worlds.world import World

if TYPE_CHECKING:  # these import numba
    from solvers.worlds.mountain_car.environment import CarEnvironment
    from solvers.worlds.mountain_car.tiles import TileCoding


@dataclass(frozen=True, eq=False, kw_only=True)
class MountainCar(World):
    """The engine is too weak to climb the hill, so the car must first back away from its goal."""

    kind = "mountain-car"

    title: str = "Mountain car"
    gamma: float = 1.0

    @classmethod
    def from_table(cls, table: TomlTable, map_line: int) -> Self:
        return cls()

    def to_table(self) -> dict[str, Any]:
        return {}

    def environment(self) -> "CarEnvironment":
        from solvers.worlds.mountain_car.environment import CarEnvironment

        return CarEnvironment(np.zeros(2), np.zeros(2), self.gamma)

    def features(self, env: "CarEnvironment") -> "TileCoding":
        from solvers.worlds.mountain_car.tiles import TileCoding

        return TileCoding(env)

    @property
    def kernel_stages(self) -> tuple[str, ...]:
        return ()

    @property
    def size(self) -> str:
        return "in 2 dimensions"
