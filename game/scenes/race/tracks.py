"""Choosing a track: the built-in ones, and the generator."""

import re
from dataclasses import replace
from functools import cache, lru_cache, partial
from typing import TYPE_CHECKING

from pygame import Rect, Surface

from game.chrome import summary
from game.documents.new_dialog import Kind, WorldMaker
from game.ui.controls import MenuItem, card
from game.ui.frame import Ui
from game.ui.layout import Space, centred, columns
from game.ui.theme import SMALL, TITLE, Theme
from game.views.world_view import thumbnail
from solvers.catalogue import builtin_names, load_world
from solvers.worlds import TrackWorld, World
from solvers.worlds.generators import SMALLEST_SIDE, generate_track

if TYPE_CHECKING:
    from game.app import App


_FIRST_GENERATED = (100, 100, 2)  # rows, columns and seed; seed 1 is the built-in wide track


@cache
def _builtin_tracks() -> list[World]:
    return [load_world(name) for name in builtin_names() if name.startswith("track-")]


@cache
def _offered() -> dict[str, World]:
    generated = generate_track(*_FIRST_GENERATED)
    return {world.title: world for world in _builtin_tracks()} | {"A generated track": generated}


@lru_cache(maxsize=8)
def _picture(title: str, size: tuple[int, int], theme: Theme) -> Surface:
    return thumbnail(_offered()[title], size, theme)


def _next_numbers(world: World) -> tuple[int, int, int]:
    """After a generated track comes the next seed at the same size."""
    if isinstance(world, TrackWorld) and (generated := re.fullmatch(r"Track (\d{1,8})", world.title)):
        rows, columns = (max(side, SMALLEST_SIDE) for side in world.cells.shape)
        return rows, columns, int(generated[1]) + 1
    return _FIRST_GENERATED


def _open(app: "App", track: World) -> None:
    app.documents.begin(track, "race")


def _open_generated(app: "App", track: World) -> None:
    """It keeps the rules in force, so that they can be tried on one track after another."""
    before = app.session.world
    assert isinstance(track, TrackWorld) and isinstance(before, TrackWorld)
    _open(app, replace(track, rules=before.rules, gamma=before.gamma))


def new_track(app: "App") -> None:
    _open_generated(app, generate_track(*_next_numbers(app.session.world)))


def _ask_to_generate(app: "App") -> None:
    kind = Kind(generate_track, _next_numbers(app.session.world))
    app.show(WorldMaker("Generate a track", app.jobs, kind, "Race on it", partial(_open_generated, app)))


def track_menu(app: "App") -> list[MenuItem]:
    return [
        *(MenuItem(world.title, partial(_open, app, world)) for world in _builtin_tracks()),
        MenuItem("Generate, by size and seed…", partial(_ask_to_generate, app)),
        MenuItem("Open a file…", app.documents.ask_to_open, "ctrl+o"),
    ]


def draw_choice(ui: Ui, rect: Rect, app: "App") -> None:
    """What Race shows in a world that is not a track."""
    space = Space(ui, centred(ui, rect, 1020, 430), gap=12)
    ui.text("Pick a track", space.top(40).center, "center", size=TITLE, face="bold")
    words = f"Race needs a racetrack, and “{app.session.world.title}” is not one."
    ui.text(words, space.top(24).center, "center", colour=ui.colours.muted, width=space.rest.width)
    offered = _offered()
    for place, (title, world) in zip(columns(ui, space.rest, len(offered), 12), offered.items(), strict=True):
        inside = Space(ui, card(ui, place, title, partial(_open, app, world), tip=world.about), gap=4)
        ui.text(summary(world), inside.bottom(20).midleft, size=SMALL, colour=ui.colours.muted)
        ui.text(title, inside.bottom(24).midleft, face="bold", width=inside.rest.width)
        ui.surface.blit(_picture(title, inside.rest.size, ui.theme), inside.rest)
