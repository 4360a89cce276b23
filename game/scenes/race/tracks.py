"""Choosing a track: the built-in ones, and the generator."""

import re
from dataclasses import dataclass, replace
from functools import cache, lru_cache, partial
from typing import TYPE_CHECKING

from pygame import Rect, Surface

from game.chrome import summary
from game.documents.new_dialog import COLUMNS, ROWS, SEED
from game.ui.controls import MenuItem, button, card
from game.ui.dialogs import Dialog
from game.ui.frame import Ui
from game.ui.layout import Space, centred, columns
from game.ui.sliders import slider, steps
from game.ui.theme import SMALL, TITLE, Theme
from game.views.world_view import thumbnail
from solvers.catalogue import builtin_names, load_world
from solvers.worlds import TrackWorld, World
from solvers.worlds.generators import SMALLEST_SIDE, generate_track

if TYPE_CHECKING:
    from game.app import App

_SIDES = (*steps(10, 100, 5), *steps(110, 300, 10))
_SLIDERS = {
    "rows": (ROWS._replace(low=SMALLEST_SIDE), _SIDES),
    "columns": (COLUMNS._replace(low=SMALLEST_SIDE), _SIDES),
    "seed": (SEED, steps(0, 100, 1)),
}


@dataclass(frozen=True)
class Blueprint:
    rows: int = 100
    columns: int = 100
    seed: int = 2  # 1 is the built-in wide track

    @classmethod
    def after(cls, world: World) -> "Blueprint":
        """After a generated track comes the next seed at the same size."""
        if isinstance(world, TrackWorld) and (generated := re.fullmatch(r"Track (\d{1,8})", world.title)):
            rows, columns = (max(side, SMALLEST_SIDE) for side in world.cells.shape)
            return cls(rows, columns, int(generated[1]) + 1)
        return cls()


@lru_cache(maxsize=2)
def _generated(blueprint: Blueprint) -> TrackWorld:
    return generate_track(blueprint.rows, blueprint.columns, blueprint.seed)


@cache
def _builtin_tracks() -> list[World]:
    return [load_world(name) for name in builtin_names() if name.startswith("track-")]


@lru_cache(maxsize=8)
def _picture(source: int | Blueprint, size: tuple[int, int], theme: Theme) -> Surface:
    return thumbnail(_track(source), size, theme)


def _track(source: int | Blueprint) -> World:
    return _generated(source) if isinstance(source, Blueprint) else _builtin_tracks()[source]


def _open(app: "App", source: int | Blueprint) -> None:
    """A generated track keeps the rules in force, so that they can be tried on one track after another."""
    world, before = _track(source), app.session.world
    if isinstance(source, Blueprint) and isinstance(before, TrackWorld):
        world = replace(_generated(source), rules=before.rules, gamma=before.gamma)
    app.documents.begin(world, "race")


def new_track(app: "App") -> None:
    _open(app, Blueprint.after(app.session.world))


def track_menu(app: "App") -> list[MenuItem]:
    return [
        *(MenuItem(world.title, partial(_open, app, index)) for index, world in enumerate(_builtin_tracks())),
        MenuItem("Generate, by size and seed…", lambda: app.show(Generator(app))),
        MenuItem("Open a file…", app.documents.ask_to_open, "ctrl+o"),
    ]


class Generator(Dialog):
    size = (560, 520)

    def __init__(self, app: "App") -> None:
        super().__init__("Generate a track")
        self._app, self._blueprint = app, Blueprint.after(app.session.world)

    def fill(self, ui: Ui, rect: Rect) -> None:
        space = Space(ui, rect)
        for name, (about, stops) in _SLIDERS.items():
            slider(ui, space.top(), about, getattr(self._blueprint, name), stops, partial(self._change, name))
        button(ui, space.bottom(36), "Race on it", self._accept, primary=True, key="return")
        ui.surface.blit(_picture(self._blueprint, space.rest.size, ui.theme), space.rest)

    def _change(self, name: str, value: float) -> None:
        self._blueprint = replace(self._blueprint, **{name: int(value)})

    def _accept(self) -> None:
        self.close(partial(_open, self._app, self._blueprint))


def draw_choice(ui: Ui, rect: Rect, app: "App") -> None:
    """What Race shows in a world that is not a track."""
    space = Space(ui, centred(ui, rect, 1020, 430), gap=12)
    ui.text("Pick a track", space.top(40).center, "center", size=TITLE, face="bold")
    words = f"Race needs a racetrack, and “{app.session.world.title}” is not one."
    ui.text(words, space.top(24).center, "center", colour=ui.colours.muted, width=space.rest.width)
    sources: list[int | Blueprint] = [*range(len(_builtin_tracks())), Blueprint()]
    for place, source in zip(columns(ui, space.rest, len(sources), 12), sources, strict=True):
        world = _track(source)
        title = "A generated track" if isinstance(source, Blueprint) else world.title
        inside = Space(ui, card(ui, place, title, partial(_open, app, source), tip=world.about), gap=4)
        ui.text(summary(world), inside.bottom(20).midleft, size=SMALL, colour=ui.colours.muted)
        ui.text(title, inside.bottom(24).midleft, face="bold", width=inside.rest.width)
        ui.surface.blit(_picture(source, inside.rest.size, ui.theme), inside.rest)
