"""What a graph world tells and does."""

from typing import Any, Self

from solvers.mdp import Model
from solvers.text.tables import TomlTable
from solvers.worlds.graph.description import GraphDescription
from solvers.worlds.graph.model import build_graph
from solvers.worlds.graph.table import read_fields, write_entries
from solvers.worlds.layout import Layout
from solvers.worlds.world import World


class GraphWorld(GraphDescription):
    kind = "graph"

    @classmethod
    def from_table(cls, table: TomlTable, map_line: int) -> Self:
        return cls(**read_fields(table))

    def to_table(self) -> dict[str, Any]:
        return write_entries(self)

    def compile(self) -> tuple[Model, Layout]:
        return build_graph(self)

    @property
    def size(self) -> str:
        return f"{len(self.states):,} states"

    @property
    def kind_and_size(self) -> str:
        return f"graph of {len(self.states):,}"

    def same_places(self, other: World) -> bool:
        return isinstance(other, GraphWorld) and other.states == self.states
