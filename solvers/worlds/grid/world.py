"""What a grid world tells and does."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any, ClassVar, Self

from numpy.typing import NDArray

from solvers.errors import InputError
from solvers.mdp import Model
from solvers.text.tables import TomlTable
from solvers.worlds.compass import ACTIONS, ARROWS
from solvers.worlds.description import Cell
from solvers.worlds.grid.as_chase import chase_maze
from solvers.worlds.grid.description import EMPTY, WALL, GridDescription
from solvers.worlds.grid.model import build_grid
from solvers.worlds.grid.table import read_fields, write_entries
from solvers.worlds.layout import Layout
from solvers.worlds.pacman.chase_size import chase_states_in_words, why_chase_is_too_large
from solvers.worlds.pacman.maze import Maze, check_maze_size, why_too_large_to_play
from solvers.worlds.pacman.size import WITHOUT_A_MODEL

if TYPE_CHECKING:  # it imports kernels, which reading a map does without
    from solvers.worlds.pacman.environment import MazeEnvironment

_CS188_SETTINGS = {"alpha": 0.5, "epsilon": 0.3, "initial_q": 0.0}


class GridWorld(GridDescription):
    kind = "grid"
    keeps_policies = True
    background = ground = EMPTY
    wall = WALL
    arrows: ClassVar = dict(zip(ACTIONS, ARROWS, strict=True))

    @classmethod
    def from_table(cls, table: TomlTable, map_line: int) -> Self:
        return cls(**read_fields(table, map_line))

    def to_table(self) -> dict[str, Any]:
        return write_entries(self)

    def compile(self) -> tuple[Model, Layout] | None:
        if self.rules.mode != "chase":
            return build_grid(self)
        if why_not := why_chase_is_too_large(maze := chase_maze(self)):
            if why_too_large_to_play(self.cells):
                raise InputError(why_not)
            return None
        from solvers.worlds.pacman.chase import build_chase  # imports kernels

        return build_chase(maze, self.gamma)

    def maze(self) -> Maze:
        """Its chase, ready to play. Raises InputError, with the cause, if it cannot be played."""
        check_maze_size(self.cells)
        return chase_maze(self)

    def environment(self) -> "MazeEnvironment":
        from solvers.worlds.pacman.environment import maze_environment

        return maze_environment(self.maze(), self.gamma)

    def states_in_words(self) -> str:
        """How many states its chase has, told without a model."""
        return chase_states_in_words(chase_maze(self))

    def why_no_model(self) -> str:
        return f"{why_chase_is_too_large(chase_maze(self))} {WITHOUT_A_MODEL}"

    @property
    def kernel_stages(self) -> tuple[str, ...]:
        return ("exact", "chase") if self.rules.mode == "chase" else ("exact",)

    @property
    def rule_summary(self) -> tuple[str, ...]:
        exits = ("exit action",) * (self.rules.terminal == "exit")
        return f"slip {self.rules.slip:g}", f"reward on {self.rules.reward_on}", *exits

    @property
    def usual_settings(self) -> Mapping[str, float]:
        return _CS188_SETTINGS if self.rules.terminal == "exit" else {}

    @property
    def terminals_repeat(self) -> bool:
        return self.rules.terminal == "repeat"

    @property
    def saved_policies(self) -> Mapping[str, str]:
        return self.policies

    def protected_cells(self, kind: int) -> Sequence[Cell]:
        return [start] if (start := self.marked_start()) and self.blocks_start(kind) else []

    def relocated(self, follow: Callable[[Cell], Cell]) -> Self:
        tiles = tuple(replace(tile, jump=follow(tile.jump)) if tile.jump else tile for tile in self.tiles)
        return replace(self, tiles=tiles, start=self.start and follow(self.start))

    def reframed(self, cells: NDArray[Any], offset: Cell) -> Self:
        down, right = offset
        pushes = dict(enumerate(self.wind, right))
        wind = tuple(pushes.get(column, 0) for column in range(cells.shape[1]))
        resized = replace(self, cells=cells, wind=wind if any(wind) else (), policies={})
        resized = resized.relocated(lambda cell: (cell[0] + down, cell[1] + right))
        return replace(resized, start=resized.marked_start())
