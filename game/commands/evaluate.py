"""`evaluate`: what a policy is worth, exactly and by rollouts."""

from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from typing import Any

from rich.console import Console, RenderableType

from game.commands.options import add_settings, add_world_options, given_settings, read_world
from game.commands.output import Report, json_number, progress_bar, stopping_at_once
from game.commands.tables import (
    figures,
    heading,
    json_values,
    number,
    picture,
    rollout_figures,
    rollout_notes,
)
from solvers import api
from solvers.algorithms import read_settings
from solvers.errors import InputError
from solvers.policies import is_python_file
from solvers.problem import build

_ROLLOUT_SETTINGS = ("seed", "max_steps")


def add_arguments(parser: ArgumentParser) -> None:
    add_world_options(parser)
    parser.add_argument(
        "--policy",
        required=True,
        help="uniform, optimal, lookahead, a policy saved in the world, a file of <^>v, a saved run, "
        "or your own Pac-Man in FILE.py, which is RUN (see the starter command)",
    )
    parser.add_argument("--rollouts", metavar="N", help="also follow the policy this many times")
    add_settings(parser, (*_ROLLOUT_SETTINGS, "sweeps"))


def run(arguments: Namespace) -> Report:
    answer = rollouts = weights = None
    count = None if arguments.rollouts == "0" else arguments.rollouts
    settings = given_settings(arguments, _ROLLOUT_SETTINGS)
    read_settings(settings)  # bad values are refused at once, with rollouts or without
    with stopping_at_once(), progress_bar("Evaluating") as progress:
        problem = build(read_world(arguments))
        is_code = is_python_file(problem, arguments.policy)
        player = None if is_code else api.find_player(problem, arguments.policy)
        if is_code or player:
            if count is None or arguments.sweeps is not None:
                raise InputError(
                    f"{arguments.policy} has no exact value here, so it is judged by playing. "
                    "Give --rollouts, such as --rollouts 100, and no --sweeps."
                )
            if player:
                rollouts = api.simulate(problem, player, count, progress=progress, **settings)
            else:
                rollouts, weights = api.play_file(
                    problem, arguments.policy, count, progress=progress, **settings
                )
        else:
            answer = api.evaluate(problem, arguments.policy, sweeps=arguments.sweeps)
            if count is not None:
                rollouts = api.simulate(problem, answer.policy, count, progress=progress, **settings)

    def data() -> dict[str, Any]:
        return {
            "start_value": answer and json_number(answer.start_value),
            "weights": weights,
            "rollouts": rollouts._asdict() if rollouts else None,
            **(json_values(answer) if answer else {"values": None}),
        }

    def text(console: Console) -> Iterator[RenderableType]:
        yield heading(problem)
        lines = {"Policy": arguments.policy}
        if answer:
            yield from picture(answer, console)
            lines["Start value"] = number(answer.start_value)
        lines |= {f"Weight of {name}": number(weight) for name, weight in (weights or {}).items()}
        yield figures(lines | rollout_figures(rollouts))

    return Report(data, text, (*problem.notes, *(answer.notes if answer else ()), *rollout_notes(rollouts)))
