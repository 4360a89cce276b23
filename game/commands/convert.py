"""`convert`: write a world in another format."""

import sys
from argparse import ArgumentParser, Namespace

from game.commands.options import add_world_options, read_world
from game.commands.output import Report
from solvers.catalogue import save_world
from solvers.formats.writing import losses


def add_arguments(parser: ArgumentParser) -> None:
    add_world_options(parser)
    parser.add_argument(
        "out",
        metavar="OUT",
        help="its ending names the format: .toml holds everything; the plain ones are "
        ".csv, .txt, .tsv, .npy, .lay, .lake, .map and .track",
    )
    parser.add_argument("--dry-run", action="store_true", help="only say what the format cannot hold")


def run(arguments: Namespace) -> Report:
    world = read_world(arguments)
    lost = losses(world, arguments.out)
    warning = f"{arguments.out} cannot hold: {'; '.join(lost)}. A .toml file holds everything."
    if lost:
        print(warning, file=sys.stderr)
    if not arguments.dry_run:
        save_world(world, arguments.out)
    return Report(
        data=lambda: {"out": arguments.out, "written": not arguments.dry_run, "lost": lost},
        text=lambda console: ["Nothing was written." if arguments.dry_run else f"Wrote {arguments.out}."],
        notes=world.notes + (warning,) * bool(lost and arguments.json),
    )
