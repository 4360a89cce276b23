"""`worksheet`: a different homework sheet for each student, and its key."""

from argparse import ArgumentParser, Namespace

from game.commands.options import add_world_options, read_world
from game.commands.output import Report, progress_bar
from solvers import api
from solvers.problem import build
from solvers.teaching.homework.kinds import KINDS, USUAL_STUDENTS
from solvers.text.words import counted


def add_arguments(parser: ArgumentParser) -> None:
    add_world_options(parser)
    parser.add_argument(
        "--out", metavar="FOLDER", required=True, help="gets sheets.pdf, key.pdf, key.csv and worlds/"
    )
    who = parser.add_mutually_exclusive_group()
    who.add_argument("--students", metavar="N", help=f"how many numbered sheets (default {USUAL_STUDENTS})")
    who.add_argument("--roster", metavar="FILE", help="the students' names, as lines of text, CSV or .xlsx")
    parser.add_argument(
        "--ask",
        metavar="KINDS",
        default="",
        help=f"any of {','.join(KINDS)} (default: the usual ones that suit the world)",
    )
    parser.add_argument("--seed", metavar="S", default=0, help="another seed gives everyone a new problem")


def run(arguments: Namespace) -> Report:
    problem = build(read_world(arguments))
    options = {name: getattr(arguments, name) for name in ("students", "roster", "ask", "seed")}
    with progress_bar("Making sheets") as progress:
        made = api.worksheet(problem, arguments.out, progress=progress, **options)
    count = len(made.variants)
    return Report(
        data=lambda: {"out": arguments.out, "kinds": made.kinds, "variants": made.variants},
        text=lambda console: [
            f"Wrote {counted(count, 'sheet')} to {made.folder}: see sheets.pdf and key.pdf.",
            f"Questions: {', '.join(made.kinds)}.",
        ],
        notes=(*problem.notes, *made.notes),
    )
