"""Worlds that are drawn on a map of cells."""

from abc import abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, ClassVar, Self

import numpy as np
from numpy.typing import NDArray

from solvers.errors import check_size
from solvers.text.lines import lines_of
from solvers.text.symbols import SymbolGrid, read_symbols, take_rows
from solvers.text.tables import TomlTable
from solvers.worlds.description import Cell
from solvers.worlds.world import World


@dataclass(frozen=True, eq=False, kw_only=True)
class BoardWorld(World):
    background: ClassVar[int]  # the cell that an eraser leaves
    wall: ClassVar[int]
    ground: ClassVar[int]  # the plainest cell that can be stood on
    arrows: ClassVar[Mapping[str, str]] = {}  # by action, where actions can be written as arrows

    cells: NDArray[Any]  # each kind numbers its cells in its own way

    def __post_init__(self) -> None:
        super().__post_init__()
        check_size(*self.shape)

    @property
    def shape(self) -> tuple[int, int]:
        rows, columns = self.cells.shape
        return rows, columns

    @property
    def size(self) -> str:
        return "{} × {}".format(*self.shape)

    @property
    @abstractmethod
    def symbols(self) -> Mapping[int, str]:
        """The character that each kind of cell is written as."""

    def holds(self, cell: Cell) -> bool:
        return 0 <= cell[0] < self.shape[0] and 0 <= cell[1] < self.shape[1]

    def same_map(self, other: World) -> bool:
        return isinstance(other, type(self)) and np.array_equal(self.cells, other.cells)

    def protected_cells(self, kind: int) -> Sequence[Cell]:
        """The cells that painting with this kind leaves alone."""
        return ()

    def relocated(self, follow: Callable[[Cell], Cell]) -> Self:
        """A copy in which whatever points at a cell points at `follow(cell)`."""
        return self

    def reframed(self, cells: NDArray[Any], offset: Cell) -> Self:
        """A copy on a map of another size, in which the old top left corner is at `offset`."""
        return replace(self, cells=cells)


def read_map(table: TomlTable, known: Mapping[str, int], map_line: int) -> SymbolGrid:
    return read_symbols(take_rows(lines_of(table.need("map", str), map_line)), known, split=str.strip)
