"""Presents a graph world."""

from collections.abc import Sequence

from game.views.graphs.painter import GraphPainter
from game.views.presenters.base import Presenter
from solvers.worlds import GraphWorld

_PLACES = "asdfghj"  # of the keys for a state's actions, in order


class GraphPresenter(Presenter[GraphWorld]):
    painter = GraphPainter
    editor = "graph"
    shows_chain = shows_matrix = True

    @property
    def suits_q_table(self) -> bool:
        return True

    @property
    def kind_and_size(self) -> str:
        return f"Graph · {self.world.size}"

    @property
    def summary(self) -> str:
        return f"{self.world.size} · reward on the transition"

    def steering_keys(self, actions: Sequence[int]) -> dict[int, str]:
        return dict.fromkeys(actions, "") | {
            action: f"@{place}" for action, place in zip(actions, _PLACES, strict=False)
        }
