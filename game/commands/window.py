"""With no command: open the window."""

from argparse import ArgumentParser, Namespace

from game.commands.options import add_world_options, read_size, read_world
from solvers.errors import InputError

SCENES = ("edit", "play", "plan", "learn", "race", "compare")


def add_arguments(parser: ArgumentParser) -> None:
    add_world_options(parser, required=False)
    parser.add_argument("--scene", choices=SCENES, help="the scene to open on")
    parser.add_argument("--size", metavar="WxH", help="the window's size, such as 1280x720")


def run(arguments: Namespace) -> None:
    if arguments.world is None and (arguments.gamma or arguments.rules or arguments.legend):
        raise InputError("--gamma, --set and --legend change a world: name one first.")
    world = None if arguments.world is None else read_world(arguments)
    size = None if arguments.size is None else read_size(arguments.size)

    from game.app import launch

    launch(world, arguments.scene, size)
