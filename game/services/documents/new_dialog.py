"""Starting a new world: blank, or from a seeded generator."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from pygame import Rect

from game.services.jobs import Jobs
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
_SEED = Rule("Seed", "The same seed gives the same map", low=0, whole=True)


class Kind(NamedTuple):
    make: Callable[..., World]
    numbers: tuple[int, ...]  # rows, columns and seed, as far as it takes them

    @property
    def seeded(self) -> bool:
        return len(self.numbers) == 3


_KINDS = {
    "Grid": Kind(blank_grid, (6, 8)),
    "Track": Kind(blank_track, (24, 32)),
    "Graph": Kind(blank_graph, ()),
    "Maze": Kind(generate_maze, (15, 21, 1)),
    "Cave": Kind(generate_cave, (32, 48, 1)),
    "Racetrack": Kind(generate_track, (100, 100, 1)),
}


class WorldMaker(Dialog):
    """Sliders for a maker's numbers, beside a picture of the world that a worker makes from them."""

    size = (900, 480)
    holds_time = True

    def __init__(
        self, title: str, jobs: Jobs, kind: Kind, verb: str, accept: Callable[[World], object]
    ) -> None:
        super().__init__(title)
        self._jobs, self._verb, self._accept = jobs, verb, accept
        self._view = WorldView()
        self._world: World | None = None
        self._choose(kind)

    def _choose(self, kind: Kind) -> None:
        self._kind, self._numbers = kind, list(kind.numbers)
        self._make()

    def _set(self, index: int, value: float) -> None:
        self._numbers[index] = int(value)
        self._make()

    def _make(self) -> None:
        self._jobs.start(self, partial(self._kind.make, *self._numbers), partial(setattr, self, "_world"))

    def _create(self) -> None:
        self._jobs.finish(self)
        if self._world:
            self.close(partial(self._accept, self._world))

    def fill(self, ui: Ui, rect: Rect) -> None:
        space = Space(ui, rect, gap=20)
        side = Space(ui, space.left(380), gap=8)
        if self._world:
            self._view.draw(ui, space.rest, Frame(world=self._world, grid_lines=True))
        self.answers(ui, side.bottom(38), {self._verb: self._create, "Cancel": self.cancel})
        self._draw_controls(ui, side)

    def _draw_controls(self, ui: Ui, side: Space) -> None:
        least = SMALLEST_SIDE if self._kind.seeded else 1
        sides = [stop for stop in SIDE_STOPS if stop >= least]
        controls = (
            (ROWS._replace(low=least), sides),
            (COLUMNS._replace(low=least), sides),
            (_SEED, steps(0, 99, 1)),
        )
        for index, (value, (about, stops)) in enumerate(zip(self._numbers, controls, strict=False)):
            slider(ui, side.top(), about, value, stops, partial(self._set, index))


class NewDialog(WorldMaker):
    def __init__(self, jobs: Jobs, accept: Callable[[World], object]) -> None:
        super().__init__("A new world", jobs, _KINDS["Grid"], "Create", accept)

    def _draw_controls(self, ui: Ui, side: Space) -> None:
        for heading, seeded in (("From nothing", False), ("Generated", True)):
            ui.text(heading, side.top(18).midleft, size=SMALL, colour=ui.colours.muted)
            kinds = {name: kind for name, kind in _KINDS.items() if kind.seeded == seeded}
            for place, (name, kind) in zip(columns(ui, side.top(40), len(kinds)), kinds.items(), strict=True):
                button(ui, place, name, partial(self._choose, kind), selected=kind is self._kind)
        side.top(4)
        super()._draw_controls(ui, side)
