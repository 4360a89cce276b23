"""`compare`: race planners to the end, or study learners over many seeds."""

from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from math import isnan
from typing import Any

from rich.console import Console, RenderableType
from rich.table import Table
from rich.text import Text

from game.commands.chart_files import add_output_options, check_outputs, wants_figure
from game.commands.options import (
    add_world_options,
    read_world,
)
from game.commands.output import Report, json_number, progress_bar, stopping_at_once
from game.commands.tables import heading, number
from game.export.sizes import read_size
from solvers.algorithms import unused_settings
from solvers.errors import InputError
from solvers.experiments.conditions import entrants_of
from solvers.experiments.contest import Contest
from solvers.experiments.files import races
from solvers.experiments.lineups import ALGORITHMS, Entrant, make_specs
from solvers.experiments.measures import LOGGED
from solvers.experiments.study import Study, shared_measures, study_of_episodes
from solvers.formats.spreadsheet import write_csv
from solvers.problem import build
from solvers.runs.units import NEVER

_PLANNERS_MEASURES = ("error", "estimate")


def add_arguments(parser: ArgumentParser) -> None:
    add_world_options(parser)
    add = parser.add_argument
    who = parser.add_mutually_exclusive_group(required=True)
    who.add_argument("--race", choices=races(), help="a ready-made race")
    who.add_argument(
        "--run",
        action="append",
        metavar="A[:SETTING=X,…]",
        help="an algorithm, such as sarsa:alpha=0.5 or approximate-q:features=classic; give 2 to 4",
    )
    add("--seeds", metavar="N", default=30, help="runs of each learner (default 30)")
    add("--episodes", metavar="N", help="the length of each run (default 500, or the race's own)")
    add(
        "--chart",
        choices=(*LOGGED, "greedy", "rms-error", *_PLANNERS_MEASURES),
        help="what the picture shows",
    )
    add_output_options(parser)


def run(arguments: Namespace) -> Report:
    race = races().get(arguments.race)
    entrants = entrants_of(race) if race else [Entrant.from_text(text) for text in arguments.run]
    learners = [ALGORITHMS[entrant.algorithm] for entrant in entrants if entrant.learns]
    measures = shared_measures(learners) if learners else _PLANNERS_MEASURES
    measure = arguments.chart or (race.measures[0] if race else measures[0])
    if measure not in measures:
        raise InputError(f"For these algorithms --chart is {' or '.join(measures)}, not {measure}.")
    check_outputs(arguments)
    with progress_bar("Comparing") as show, stopping_at_once():
        problem = build(read_world(arguments))
        specs = make_specs(entrants, problem)
        if measure == "greedy" and not problem.has_model:
            raise InputError(problem.world.why_no_model())
        result: Study | Contest
        if learners:
            result = study_of_episodes(
                specs, arguments.seeds, arguments.episodes or (race and race.length) or 500
            )
            result.run(watch=show)
        else:
            result = Contest(specs)
            result.seek(NEVER)
    if arguments.csv:
        write_csv(arguments.csv, result.rows())
    if wants_figure(arguments):
        from game.export.comparison import comparison_figure
        from game.export.paper import figure_saver

        figure_saver(comparison_figure(result, measure), arguments.picture)()
    elif arguments.picture:
        from game.export.comparison import comparison_picture
        from game.export.pictures import save_png

        image = comparison_picture(result, measure, read_size(arguments.size), light=arguments.light)
        save_png(image, arguments.picture)
    standings = [_standing(result, index) for index in range(len(specs))]

    def data() -> dict[str, Any]:
        return {
            "results": [
                {
                    "label": spec.label,
                    "run": entrant.text(),
                    **{name: None if x is None else json_number(x) for name, x in row.items()},
                }
                for spec, entrant, row in zip(specs, entrants, standings, strict=True)
            ]
        }

    def text(console: Console) -> Iterator[RenderableType]:
        yield heading(problem)
        table = Table("", box=None)
        for name in standings[0]:
            table.add_column(name.replace("_", " "), justify="right")
        for spec, row in zip(specs, standings, strict=True):
            table.add_row(Text(spec.label), *(_written(name, x) for name, x in row.items()))
        yield table
        if isinstance(result, Study):
            first = int(result.marks[-2]) + 1 if len(result.marks) > 1 else 1
            yield f"Means over {result.seeds:,} seeds, for episodes {first:,} to {result.length:,}."
        yield from (f"Wrote {path}" for path in (arguments.csv, arguments.picture) if path)

    unused = (
        note
        for spec, entrant in zip(specs, entrants, strict=True)
        for note in unused_settings(spec.algorithm, entrant.changed(gamma=None).settings)
    )
    of_study = (*result.divergences(), *result.exploring_starts()) if isinstance(result, Study) else ()
    return Report(data, text, (*problem.notes, *dict.fromkeys(unused), *of_study))


def _written(name: str, figure: float | None) -> str:
    if figure is None:
        return "–"
    return f"{figure:.1%}" if name == "won" else f"{figure:,}" if isinstance(figure, int) else number(figure)


def _standing(result: Study | Contest, index: int) -> dict[str, float | None]:
    """None stands for an optimum that is not known, or for a mean that no seed lasted for."""
    spec = result.specs[index]
    optimum = spec.optimal_start_value if spec.problem.has_model else None
    if isinstance(result, Contest):
        return {
            "backups": result.timelines[index].tick,
            "start_value": result.start_values[-1][index],
            "optimal_value": optimum,
        }
    means = {measure: float(result.band(index, measure).mean[-1]) for measure in result.measures}
    if "greedy" not in means:
        return {name: None if isnan(mean) else mean for name, mean in means.items()} | {
            "optimal_value": optimum
        }
    endless = result.seeds - int(result.band(index, "greedy").counted[-1])
    return {**means, "greedy_not_finite": endless, "optimal_value": optimum}
