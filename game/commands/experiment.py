"""`experiment`: run one of the book's experiments, or a file of your own."""

from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from typing import Any

from rich.console import Console, RenderableType
from rich.table import Column, Table
from rich.text import Text

from game.commands.chart_files import add_output_options, check_outputs, wants_figure
from game.commands.output import Report, json_number, progress_bar, stopping_at_once
from game.commands.tables import number
from game.export.sizes import read_size
from solvers import api
from solvers.errors import InputError, check_name
from solvers.experiments.figure import Curve, Figure
from solvers.experiments.files import find_experiment
from solvers.experiments.measures import OF_SNAPSHOTS, describe
from solvers.formats.spreadsheet import write_csv
from solvers.mdp import start_value


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("world", metavar="NAME|FILE", help="an experiment's name (see list), or a .experiment file")
    add("--runs", metavar="N", help="how many runs each curve averages (default: the experiment's own)")
    add("--seed", metavar="S", help="fixes every random draw (default: the experiment's own, or 0)")
    add(
        "--set",
        metavar="SLIDER=VALUE",
        dest="sliders",
        action="append",
        default=[],
        help="move one of its sliders, such as alpha=0.5; may be repeated",
    )
    add("--chart", metavar="MEASURE", help="what the picture shows (default: its first measure)")
    add_output_options(parser)


def run(arguments: Namespace) -> Report:
    experiment = find_experiment(arguments.world)
    check_name(measure := arguments.chart or experiment.measures[0], experiment.measures, "chart")
    for given in arguments.sliders:
        if "=" not in given:
            raise InputError(f"--set takes SLIDER=VALUE, such as alpha=0.5, not {given!r}.")
    check_outputs(arguments)
    sliders = dict(given.split("=", 1) for given in arguments.sliders)
    with progress_bar("Running") as show, stopping_at_once():
        figure = api.experiment(
            experiment, runs=arguments.runs, seed=arguments.seed, sliders=sliders, progress=show
        )
    if arguments.csv:
        write_csv(arguments.csv, figure.rows())
    if wants_figure(arguments):
        from game.export.comparison import experiment_figure
        from game.export.paper import figure_saver

        figure_saver(experiment_figure(figure, measure), arguments.picture)()
    elif arguments.picture:
        from game.export.comparison import experiment_picture
        from game.export.pictures import save_png

        save_png(
            experiment_picture(figure, measure, read_size(arguments.size), light=arguments.light),
            arguments.picture,
        )
    ran = figure.experiment

    def data() -> dict[str, Any]:
        return {
            "name": ran.name,
            "title": ran.title,
            "runs": ran.runs if figure.study else 1,
            "seed": ran.seed,
            "seconds": figure.seconds,
            "curves": [_curve_data(each) for each in figure.curves()],
        }

    def text(console: Console) -> Iterator[RenderableType]:
        yield Text(" · ".join(filter(None, (ran.title, ran.figure))), "bold")
        yield from filter(None, [ran.caption])
        yield from _tables(figure)
        runs = f"Means of {ran.runs:,} runs. " if figure.study and ran.runs > 1 else ""
        keys = ", ".join(each.key for each in ran.sliders) or "none"
        yield f"{runs}It took {figure.seconds:.2f} s. Sliders: {keys}."
        yield from (f"Wrote {path}" for path in (arguments.csv, arguments.picture) if path)

    ignored = (
        ["Nothing here is averaged over runs, so --runs has no effect."]
        if arguments.runs and not figure.study
        else []
    )
    return Report(data, text, (*figure.notes(), *ignored))


def _curve_data(curve: Curve) -> dict[str, Any]:
    columns = {"x": curve.x, "y": curve.y, "low": curve.low, "high": curve.high}
    numbers = {
        name: list(map(json_number, each.tolist())) for name, each in columns.items() if each is not None
    }
    return {"label": curve.label, "measure": curve.measure, **numbers}


def _tables(figure: Figure) -> Iterator[Table]:
    """Each curve at a few places along its x axis, and each snapshot by its start."""
    for measure in figure.experiment.averaged_measures:
        curves, (x_name, y_name) = figure.curves(measure), figure.axis_names(measure)
        table = Table(Column(Text(x_name)), title=Text(y_name), title_justify="left", box=None)
        places = (
            sorted({(len(curves[0].x) - 1) * share // 10 for share in (0, 1, 2, 5, 10)})
            if figure.study
            else []
        )
        for place in places:
            table.add_column(f"{curves[0].x[place]:,g}", justify="right")
        for label, _, x, y, *_ in curves:
            cells = [f"{y[place]:.1%}" if describe(measure).share else number(y[place]) for place in places]
            table.add_row(Text(label), *(cells or [f"{y[-1]:.2g} after {x[-1]:,}" if len(x) else "–"]))
        yield table
    if set(figure.experiment.measures) & set(OF_SNAPSHOTS):
        table = Table("", "value of the start", box=None)
        for each in figure.snapshots:
            table.add_row(Text(each.label), number(start_value(each.problem.model, each.values)))
        yield table
