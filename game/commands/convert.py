"""`convert`: write a world in another format."""

import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path

from game.commands.options import add_world_options, needs_force, protect_input, read_world
from game.commands.output import Report
from solvers.catalogue import save_world
from solvers.formats.writing import losses, world_bytes
from solvers.worlds import World


def add_arguments(parser: ArgumentParser) -> None:
    add_world_options(parser)
    parser.add_argument(
        "out",
        metavar="OUT",
        help="its ending names the format: .toml holds everything; the plain ones are "
        ".csv, .txt, .tsv, .npy, .npz, .lay, .lake, .map and .track",
    )
    parser.add_argument("--dry-run", action="store_true", help="only say what the format cannot hold")
    parser.add_argument("--force", action="store_true", help="replace OUT if it exists")


def run(arguments: Namespace) -> Report:
    world = read_world(arguments)
    lost = losses(world, arguments.out)
    if not (arguments.force or arguments.dry_run):
        protect_input(Path(arguments.out), arguments)
        _check_nothing_is_replaced(world, Path(arguments.out))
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


def _check_nothing_is_replaced(world: World, out: Path) -> None:
    size = out.stat().st_size if out.is_file() else 0
    if size and (size != len(new := world_bytes(world, out.suffix)) or out.read_bytes() != new):
        raise needs_force(f"{out} already exists.")
