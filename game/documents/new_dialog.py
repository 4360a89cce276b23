"""Starting a new world: blank, or from a seeded generator."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from pygame import Rect

from game.jobs import Jobs
from game.ui.controls import button
from game.ui.dialogs import Dialog
from game.ui.frame import Ui
from game.ui.layout import Space, columns
from game.ui.sliders import slider, steps
from game.ui.theme import SMALL
from game.views.frame import Frame
from game.views.world_view import WorldView
from solvers.editing.board import blank_grid, blank_track
from solvers.editing.graph import blank_graph
from solvers.errors import MAX_SIDE
from solvers.worlds import World
from solvers.worlds.description import Rule
from solvers.worlds.generators import SMALLEST_SIDE, generate_cave, generate_maze, generate_track

SIDE_STOPS = (*steps(1, 32, 1), *steps(36, 64, 4), 80, 100, 128, 160, 200, 256, 384, 512, 768, 1024)
ROWS = Rule("Rows", "The height of the map", low=1, high=MAX_SIDE, whole=True)
COLUMNS = ROWS._replace(label="Columns", meaning="The width of the map")
SEED = Rule("Seed", "The same seed gives the same map", low=0, whole=True)


class Kind(NamedTuple):
    make: Callable[..., World]
    size: tuple[int, ...]
    seeded: bool = False


_KINDS = {
    "Grid": Kind(blank_grid, (6, 8)),
    "Track": Kind(blank_track, (24, 32)),
    "Graph": Kind(blank_graph, ()),
    "Maze": Kind(generate_maze, (15, 21), seeded=True),
    "Cave": Kind(generate_cave, (32, 48), seeded=True),
    "Racetrack": Kind(generate_track, (100, 100), seeded=True),
}


class NewDialog(Dialog):
    size = (900, 480)
    holds_time = True

    def __init__(self, jobs: Jobs, accept: Callable[[World], object]) -> None:
        super().__init__("A new world")
        self._jobs, self._accept = jobs, accept
        self._view = WorldView()
        self._world: World | None = None
        self._choose("Grid")

    def _choose(self, name: str) -> None:
        self._name, kind = name, _KINDS[name]
        self._numbers = [*kind.size, *[1] * kind.seeded]  # rows, columns and seed, as far as it has them
        self._make()

    def _set(self, index: int, value: float) -> None:
        self._numbers[index] = int(value)
        self._make()

    def _make(self) -> None:
        self._jobs.start(
            self, partial(_KINDS[self._name].make, *self._numbers), partial(setattr, self, "_world")
        )

    def _create(self) -> None:
        self._jobs.finish(self)
        if self._world:
            self.close(partial(self._accept, self._world))

    def fill(self, ui: Ui, rect: Rect) -> None:
        space = Space(ui, rect, gap=20)
        side = Space(ui, space.left(380), gap=8)
        if self._world:
            self._view.draw(ui, space.rest, Frame(world=self._world))
        self.answers(ui, side.bottom(38), {"Create": self._create, "Cancel": self.cancel})
        for heading, seeded in (("From nothing", False), ("Generated", True)):
            ui.text(heading, side.top(18).midleft, size=SMALL, colour=ui.colours.muted)
            names = [name for name, kind in _KINDS.items() if kind.seeded == seeded]
            for place, name in zip(columns(ui, side.top(40), len(names)), names, strict=True):
                button(ui, place, name, partial(self._choose, name), selected=name == self._name)
        side.top(4)
        least = SMALLEST_SIDE if _KINDS[self._name].seeded else 1
        sides = [stop for stop in SIDE_STOPS if stop >= least]
        controls = (
            (ROWS._replace(low=least), sides),
            (COLUMNS._replace(low=least), sides),
            (SEED, steps(0, 99, 1)),
        )
        for index, (value, (about, stops)) in enumerate(zip(self._numbers, controls, strict=False)):
            slider(ui, side.top(), about, value, stops, partial(self._set, index))
