"""What a racetrack tells and does."""

from collections.abc import Mapping
from typing import Any, Self

import numpy as np

from solvers.mdp import Model
from solvers.text.symbols import write_symbols
from solvers.text.tables import TomlTable
from solvers.worlds.board import read_map
from solvers.worlds.layout import Layout
from solvers.worlds.racetrack.description import FINISH, ROAD, START, WALL, TrackDescription

_MEANINGS = {"#": WALL, ".": ROAD, "S": START, "F": FINISH}


class TrackWorld(TrackDescription):
    kind = noun = "track"
    background = wall = WALL  # a track is cut out of wall
    ground = ROAD

    @classmethod
    def from_table(cls, table: TomlTable, map_line: int) -> Self:
        return cls(cells=read_map(table, _MEANINGS, map_line).translate(_MEANINGS).astype(np.int8))

    def to_table(self) -> dict[str, Any]:
        return {"map": write_symbols(self.cells, self.symbols)}

    def compile(self) -> tuple[Model, Layout]:
        from solvers.worlds.racetrack.model import build_track  # imports kernels

        return build_track(self)

    @property
    def kernel_stages(self) -> tuple[str, ...]:
        return "exact", "track"

    @property
    def symbols(self) -> Mapping[int, str]:
        return {code: symbol for symbol, code in _MEANINGS.items()}

    def default_max_steps(self, endless: bool) -> int:
        return 100_000
