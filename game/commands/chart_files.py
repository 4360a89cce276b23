"""The options with which `compare` and `experiment` write their curves and their chart."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from game.commands.options import add_force, check_output, check_table_output
from game.commands.window import import_pygame
from game.export.sizes import check_picture_size, read_size
from solvers.errors import InputError
from solvers.formats.pdf import check_pdf_support


def add_output_options(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("--csv", metavar="FILE", type=Path, help="write the curves")
    add("--picture", metavar="FILE", type=Path, help="draw the chart, as .png, .svg or .pdf")
    add("--figure", action="store_true", help="draw a .png as an .svg or .pdf is: alone on white, for print")
    add("--size", default="1280x720", metavar="WxH", help="of the picture (default 1280x720)")
    add("--light", action="store_true", help="draw in the light theme")
    add_force(parser)


def wants_figure(arguments: Namespace) -> bool:
    return bool(arguments.picture and (arguments.figure or arguments.picture.suffix.lower() != ".png"))


def check_outputs(arguments: Namespace) -> None:
    """Refuse before the work, not after it."""
    for path in filter(None, (arguments.csv, arguments.picture)):
        check_output(path, arguments)
    if arguments.csv:
        check_table_output(arguments.csv, arguments)
    if arguments.picture:
        if (ending := arguments.picture.suffix.lower()) not in (".png", ".svg", ".pdf"):
            raise InputError(f"--picture must end in .png, .svg or .pdf, not {arguments.picture.name!r}.")
        if ending != ".png":
            check_table_output(arguments.picture, arguments)
        if ending == ".pdf":
            check_pdf_support()
        import_pygame()
        check_picture_size(read_size(arguments.size))
