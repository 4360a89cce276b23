"""`solve`: the optimal values and actions."""

from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from typing import Any

from rich.console import Console, RenderableType

from game.commands.options import add_settings, add_world_options, given_settings, read_world
from game.commands.output import Report, json_number, progress_bar, stopping_at_once
from game.commands.tables import figures, heading, json_values, number, picture
from solvers import api
from solvers.problem import build

_SETTINGS = ("sweeps", "tolerance", "seed", "evaluation_sweeps")


def add_arguments(parser: ArgumentParser) -> None:
    add_world_options(parser)
    parser.add_argument("--algorithm", metavar="A", default=api.AUTO, help=", ".join(api.SOLVERS))
    add_settings(parser, _SETTINGS)


def run(arguments: Namespace) -> Report:
    with stopping_at_once(), progress_bar("Solving") as progress:
        problem = build(read_world(arguments))
        answer = api.solve(
            problem, arguments.algorithm, progress=progress, **given_settings(arguments, _SETTINGS)
        )
    work = {} if answer.run is None else {"sweeps": answer.run.round, "backups": answer.run.tick}

    def data() -> dict[str, Any]:
        return {
            "algorithm": answer.algorithm,
            "start_value": json_number(answer.start_value),
            "seconds": answer.seconds,
            "converged": answer.converged,
            **work,
            **json_values(answer),
            "best_actions": answer.action_table(),
        }

    def text(console: Console) -> Iterator[RenderableType]:
        yield heading(problem)
        yield from picture(answer, console)
        done = "".join(f", {count:,} {name}" for name, count in work.items())
        done += "" if answer.converged else ", not converged"
        yield figures(
            {
                "Start value": number(answer.start_value),
                "Algorithm": f"{answer.algorithm}{done}, {answer.seconds:.3f} s",
            }
        )

    return Report(data, text, problem.notes + answer.notes)
