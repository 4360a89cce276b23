"""`train`: run a learner, and hold its greedy policy against the optimum."""

from argparse import ArgumentParser, Namespace
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

from rich.console import Console, RenderableType

from game.commands.options import (
    add_force,
    add_settings,
    add_world_options,
    check_output,
    given_settings,
    needs_force,
    read_world,
)
from game.commands.output import Report, json_number, progress_bar, stopping_at_once, stopping_later
from game.commands.tables import figures, heading, number, picture
from solvers import api
from solvers.algorithms import SETTINGS, read_settings, unused_settings
from solvers.errors import InputError
from solvers.formats.exported import holds_data
from solvers.formats.runs.file import is_saved_run, load_run, save_run
from solvers.learning import LEARNERS, Learner
from solvers.learning.settings import STARTING_SETTINGS
from solvers.problem import Problem, build
from solvers.results import Answer, Training

_SETTINGS = [
    name
    for name in SETTINGS
    if name != "episodes" and any(name in each.catalogue() for each in LEARNERS.values())
]


def add_arguments(parser: ArgumentParser) -> None:
    add_world_options(parser)
    parser.add_argument("--algorithm", metavar="A", choices=LEARNERS, help=", ".join(LEARNERS))
    parser.add_argument("--episodes", metavar="N", required=True, help="how many episodes to train for")
    add_settings(parser, _SETTINGS)
    parser.add_argument("--save", metavar="FILE", type=Path, help="save the run at the end, or when stopped")
    parser.add_argument("--resume", metavar="FILE", type=Path, help="go on from a saved run")
    add_force(parser)


def run(arguments: Namespace) -> Report:
    if arguments.algorithm is None and arguments.resume is None:
        raise InputError(f"Choose an --algorithm: {', '.join(LEARNERS)}.")
    if arguments.save:
        check_output(arguments.save, arguments)
    with progress_bar("Training") as progress:
        with stopping_at_once():
            problem = build(read_world(arguments))
            learner = _set_out(problem, arguments)
            if arguments.save and arguments.save != arguments.resume and not arguments.force:
                _check_nothing_is_lost(arguments.save, problem)
        training = _train(learner, arguments, progress)
        with stopping_at_once():
            worth = {
                name: getattr(training, name) for name in ("policy_value", "optimal_value", "learned_value")
            }

    unused = unused_settings(type(learner), given_settings(arguments, _SETTINGS))

    def data() -> dict[str, Any]:
        return {
            "algorithm": learner.name,
            **{name: json_number(value) for name, value in worth.items()},
            "aids": [aid.label for aid in learner.aids()],
            "episodes": learner.round,
            "steps": training.steps,
            "seconds": training.seconds,
        }

    def text(console: Console) -> Iterator[RenderableType]:
        yield heading(problem)
        policy = training.policy
        yield from picture(
            Answer(problem, "", learner.values(), lambda: (policy > 0, policy), 0, ()), console
        )
        work = f"{learner.round:,} episodes, {training.steps:,} steps, {training.seconds:.3f} s"
        yield figures(
            {
                "Its own estimate": number(worth["learned_value"]),
                "Its greedy policy": number(worth["policy_value"]),
                "The optimum": number(worth["optimal_value"]),
                "Algorithm": f"{learner.name}, {work}",
                "Aids": ", ".join(aid.label for aid in learner.aids()) or "none",
            }
        )

    return Report(data, text, problem.notes + training.notes + unused)


def _set_out(problem: Problem, arguments: Namespace) -> Learner:
    given = read_settings(given_settings(arguments, _SETTINGS))
    if arguments.resume is None:
        return LEARNERS[arguments.algorithm](problem, episodes=arguments.episodes, **given)
    saved = load_run(arguments.resume, problem)
    if arguments.algorithm not in (None, saved.name):
        raise InputError(f"{arguments.resume} is a run of {saved.name}, not {arguments.algorithm}.")
    settings = saved.settings.changed(**given)
    changed = [name for name, value in settings.named().items() if value != getattr(saved.settings, name)]
    for name in set(changed) & set(STARTING_SETTINGS) - {"textbook"}:
        raise InputError(
            f"--{name.replace('_', '-')} applies when a run starts, so --resume cannot change it."
        )
    return saved.edited(problem, settings) if changed else saved


def _check_nothing_is_lost(path: Path, problem: Problem) -> None:
    """Only an earlier run on the same world may be replaced."""
    if not holds_data(path):
        return
    if not is_saved_run(path):
        raise needs_force(f"{path} exists and is not a saved run.")
    try:
        load_run(path, problem)
    except InputError as error:
        raise needs_force(str(error)) from error


def _train(learner: Learner, arguments: Namespace, progress: Callable[[float | None], None]) -> Training:
    """Train to the end or until told to stop, and save in either case."""
    training = None
    with stopping_later() as signals:

        def watch(share: float | None) -> None:
            if signals:
                raise KeyboardInterrupt
            progress(share)

        with suppress(KeyboardInterrupt):
            training = api.resume(learner, arguments.episodes, progress=watch)
        if arguments.save:
            save_run(learner, arguments.save)
    if training is None:
        raise KeyboardInterrupt
    return training
