"""A Pac-Man maze with Berkeley's rules, as a kind of world."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any, ClassVar, Self

import numpy as np
from numpy.typing import NDArray

from solvers.errors import MAX_STATES, InputError
from solvers.mdp import Model
from solvers.text.symbols import SymbolGrid, write_symbols
from solvers.text.tables import TomlTable
from solvers.worlds.board import BoardWorld, read_map
from solvers.worlds.compass import ARROWS
from solvers.worlds.description import Cell, Rule, Rules, rule
from solvers.worlds.layout import Layout
from solvers.worlds.pacman.maze import (
    ACTION_NAMES,
    CAPSULE,
    EMPTY,
    GHOST,
    PELLET,
    WALL,
    Maze,
    check_maze_size,
    ghost_cells,
    make_maze,
)
from solvers.worlds.pacman.size import WITHOUT_A_MODEL, in_words, may_fit, state_bound

if TYPE_CHECKING:  # it imports kernels, which reading a map does without
    from solvers.worlds.pacman.environment import MazeEnvironment

SYMBOLS = {EMPTY: "-", PELLET: ".", GHOST: "G", WALL: "#", CAPSULE: "o"}
START_SYMBOL = "P"
GHOST_NUMBERS = "1234"

_QUICK_STATES = 100_000  # so many are listed and solved in a fraction of a second


@dataclass(frozen=True)
class MazeRules(Rules):
    ghosts: str = rule(
        "random",
        Rule(
            "Ghosts", "Random ghosts wander; directional ones mostly head for you", ("random", "directional")
        ),
    )


@dataclass(frozen=True, eq=False, kw_only=True)
class MazeWorld(BoardWorld):
    kind, noun, common_noun = "maze", "Pac-Man", "maze"
    main_rules = ("gamma", "ghosts")
    background, ground, wall = EMPTY, EMPTY, WALL
    arrows: ClassVar = dict(zip(ACTION_NAMES, f"{ARROWS}=", strict=True))

    cells: NDArray[np.uint8]
    start: Cell | None = None  # None: the first empty cell
    ghost_numbers: Mapping[Cell, int] = field(
        default_factory=dict
    )  # a ghost is 1 unless listed; low moves first
    gamma: float = 1.0
    rules: MazeRules = field(default_factory=MazeRules)

    @classmethod
    def from_symbols(cls, grid: SymbolGrid, symbols: Mapping[int, str]) -> Self:
        """From a map that is written with these symbols, P, and the ghosts' numbers."""
        numbers = {
            (row, column): int(number)
            for number in GHOST_NUMBERS[1:]
            for row, column in np.argwhere(grid.where([number])).tolist()
        }
        return cls(
            cells=grid.translate(meanings(symbols)).astype(np.uint8),
            start=grid.only_cell([START_SYMBOL], "start"),
            ghost_numbers=numbers,
        )

    def written(self, symbols: Mapping[int, str]) -> str:
        """The map that `from_symbols` reads."""
        cells = self.cells.astype(np.int16)
        for cell, number in self.ghost_numbers.items():
            if self.holds(cell) and cells[cell] == GHOST:
                cells[cell] = -number
        if start := self.start_cell():
            cells[start] = -1
        return write_symbols(
            cells, {**symbols, **{-int(each): each for each in GHOST_NUMBERS}, -1: START_SYMBOL}
        )

    @classmethod
    def from_table(cls, table: TomlTable, map_line: int) -> Self:
        return cls.from_symbols(read_map(table, meanings(SYMBOLS), map_line), SYMBOLS)

    def to_table(self) -> dict[str, Any]:
        return {"map": self.written(SYMBOLS)}

    def maze(self) -> Maze:
        """Ready to play. Raises InputError, with the cause, if it cannot be played."""
        if (start := self.start_cell()) is None:
            raise InputError("The maze has no empty cell for Pac-Man to start on.")
        cells = self.cells.copy()
        cells[start] = EMPTY  # whatever was pasted over him
        check_maze_size(cells)
        if not (cells == PELLET).any():
            raise InputError("The maze has no pellet, so it cannot be won. Add one, or set mode=static.")
        return make_maze(cells, start, self.rules.ghosts, self.ghost_homes())

    def ghost_homes(self) -> list[Cell]:
        """Where the ghosts start, in the order in which they move."""
        start = self.start_cell()
        homes = [cell for cell in ghost_cells(self.cells) if cell != start]
        return sorted(homes, key=lambda cell: self.ghost_numbers.get(cell, 1))

    def compile(self) -> tuple[Model, Layout] | None:
        if not may_fit(maze := self.maze()):
            return None
        from solvers.worlds.pacman.reachable import build_reachable  # imports kernels

        return build_reachable(maze, self.gamma)

    def environment(self) -> "MazeEnvironment":
        from solvers.worlds.pacman.environment import maze_environment

        return maze_environment(self.maze(), self.gamma)

    def states_in_words(self) -> str:
        """A bound that needs no model, such as "up to 3.1 × 10^38"."""
        return f"up to {in_words(math.log10(self._state_bound))}"

    @cached_property
    def _state_bound(self) -> int:
        return state_bound(self.maze())

    @property
    def why_endless(self) -> str:
        return "he cannot reach every pellet, and no ghost can catch him"

    def why_no_model(self) -> str:
        return (
            f"This maze has {self.states_in_words()} states; for exact values the limit is {MAX_STATES:,}. "
            f"Remove pellets, capsules or ghosts to solve it. {WITHOUT_A_MODEL}"
        )

    @property
    def kernel_stages(self) -> tuple[str, ...]:
        return ("exact", "maze") if _is_small(self) else ()

    @cached_property
    def quick_to_solve(self) -> bool:
        if np.count_nonzero(self.cells == PELLET) > math.log2(_QUICK_STATES):
            return False
        return _is_small(self) and self._state_bound <= _QUICK_STATES

    @property
    def map_tells_flaws(self) -> bool:
        return True

    @property
    def rule_summary(self) -> tuple[str, ...]:
        return (f"{self.rules.ghosts} ghosts",)

    @property
    def symbols(self) -> Mapping[int, str]:
        return SYMBOLS

    def blocks_start(self, kind: int) -> bool:
        return kind != EMPTY

    def marked_start(self) -> Cell | None:
        """The marked start, if it is on the map."""
        return self.start if self.start and self.holds(self.start) else None

    def start_cell(self) -> Cell | None:
        """The marked start, else the first empty cell, if there is one."""
        row, column = divmod(int(np.argmax(self.cells == EMPTY)), self.shape[1])
        return self.marked_start() or ((row, column) if self.cells[row, column] == EMPTY else None)

    def protected_cells(self, kind: int) -> Sequence[Cell]:
        return [start] if (start := self.marked_start()) and self.blocks_start(kind) else []

    def relocated(self, follow: Callable[[Cell], Cell]) -> Self:
        numbers = {follow(cell): number for cell, number in self.ghost_numbers.items()}
        return replace(self, start=self.start and follow(self.start), ghost_numbers=numbers)

    def reframed(self, cells: NDArray[Any], offset: Cell) -> Self:
        resized = replace(self, cells=cells).relocated(
            lambda cell: (cell[0] + offset[0], cell[1] + offset[1])
        )
        return replace(resized, start=resized.marked_start())


def meanings(symbols: Mapping[int, str]) -> dict[str, int]:
    """The cell that each character of a map stands for."""
    written = {symbol: code for code, symbol in symbols.items()}
    return written | {START_SYMBOL: EMPTY} | dict.fromkeys(GHOST_NUMBERS, GHOST)


def _is_small(world: MazeWorld) -> bool:
    try:
        return may_fit(world.maze())
    except InputError:
        return False
