"""With no command: open the window."""

import sys
from argparse import ArgumentParser, Namespace
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from game.commands.importing import not_collecting
from game.commands.options import add_world_options, read_world
from game.export.sizes import read_size
from game.scenes import SCENES
from solvers.errors import InputError
from solvers.formats.ambiguity import Ambiguous
from solvers.formats.graph_table import UnbalancedGraph

if TYPE_CHECKING:
    from game.app import App
    from solvers.worlds import World


def add_arguments(parser: ArgumentParser) -> None:
    add_world_options(parser, required=False)
    parser.add_argument("--scene", choices=SCENES, help="the scene to open on")
    parser.add_argument("--size", metavar="WxH", help="the window's size, such as 1280x720")


def import_pygame() -> None:
    """Import pygame, and make sure that it is the community edition."""
    import pygame

    if not getattr(pygame, "IS_CE", False):
        pip = f'"{sys.executable}" -m pip'
        raise InputError(
            "Classic pygame has replaced pygame-ce, which this program needs. To cure it, run:\n"
            f"  {pip} uninstall -y pygame pygame-ce\n  {pip} install pygame-ce"
        )


def run(arguments: Namespace) -> None:
    changed = arguments.gamma or arguments.rules or arguments.legend
    if arguments.world is None and changed:
        raise InputError("--gamma, --set and --legend change a world: name one first.")
    size = None if arguments.size is None else read_size(arguments.size)
    with not_collecting():
        import_pygame()
        from game.app import holds_no_world
        from game.lessons.campaign import find_level
        from game.window import Window

    other_file = arguments.world and holds_no_world(Path(arguments.world))
    world, level = None, find_level(arguments.world)
    if level and (changed or arguments.scene):
        raise InputError(f"{arguments.world} is a level, which has its own rules and scene.")
    if other_file and changed:
        raise InputError(f"--gamma, --set and --legend change a world, and {arguments.world} is not one.")
    if arguments.world is not None and not (other_file or level):
        with suppress(Ambiguous, UnbalancedGraph):  # the window can settle these
            world = read_world(arguments)

    def load(legend: str | None) -> "World":
        return world or read_world(Namespace(**vars(arguments) | {"legend": legend or arguments.legend}))

    def opening(app: "App") -> None:
        if level:
            app.lessons.begin(level.chapter, level.step)
        elif other_file:
            app.open_file(Path(arguments.world))
        elif arguments.world is not None:
            app.documents.open(arguments.world, arguments.scene, load)
        elif arguments.scene == "race":
            app.documents.open("track-small", "race")
        elif arguments.scene:
            app.context.switch(arguments.scene)

    Window(size).run(opening)
