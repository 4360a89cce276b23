"""`starter`: write a Python file that plays Pac-Man, for a student to improve."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from game.commands.output import Report
from solvers.teaching.checking.starter import write_starter
from solvers.teaching.playing.starters import STARTERS, check_python_name


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "kind", choices=STARTERS, help="an agent chooses the moves; features get their weights by learning"
    )
    parser.add_argument("file", metavar="FILE.py", type=Path, help="the file to write; never overwritten")


def run(arguments: Namespace) -> Report:
    path = arguments.file
    check_python_name(path)
    write_starter(path, STARTERS[arguments.kind])
    told = f"Wrote {path}. Try it with: bellman-arcade evaluate maze-small --policy {path} --rollouts 100"
    return Report(lambda: {"starter": str(path)}, lambda console: [told])
