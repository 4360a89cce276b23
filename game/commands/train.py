"""`train`: run a learner, and hold its greedy policy against the optimum."""

from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

from rich.console import Console, RenderableType

from game.commands.options import add_settings, add_world_options, check_output, given_settings, read_world
from game.commands.output import Report, json_number, progress_bar, stopping_at_once
from game.commands.tables import figures, heading, number, picture
from solvers import api
from solvers.errors import InputError
from solvers.learning import LEARNERS
from solvers.learning.saved_run import is_saved_run, load_run, save_run
from solvers.problem import Problem, build
from solvers.results import Answer
from solvers.runs.run import Run
from solvers.runs.settings import Settings

_AT_THE_START = ("seed", "initial_q")
_PLANNERS_OWN = ("tolerance", "sweeps", "evaluation_sweeps")
_SETTINGS = [name for name in Settings.catalogue() if name not in (*_PLANNERS_OWN, "episodes")]


def add_arguments(parser: ArgumentParser) -> None:
    add_world_options(parser)
    parser.add_argument("--algorithm", metavar="A", choices=LEARNERS, help=", ".join(LEARNERS))
    parser.add_argument("--episodes", metavar="N", required=True, help="how many episodes to train for")
    add_settings(parser, _SETTINGS)
    parser.add_argument("--save", metavar="FILE", type=Path, help="save the run at the end, or on Ctrl-C")
    parser.add_argument("--resume", metavar="FILE", type=Path, help="go on from a saved run")


def run(arguments: Namespace) -> Report:
    if arguments.algorithm is None and arguments.resume is None:
        raise InputError(f"Choose an --algorithm: {', '.join(LEARNERS)}.")
    if path := arguments.save:
        check_output(path, arguments)
        if path.exists() and path.stat().st_size and not is_saved_run(path):
            raise InputError(f"{path} exists and is not a saved run. Save under another name.")
    with progress_bar("Training") as progress:
        with stopping_at_once():
            problem = build(read_world(arguments))
            learner = _set_out(problem, arguments)
        try:
            training = api.resume(learner, arguments.episodes, progress=progress)
        except KeyboardInterrupt:
            _save(learner, arguments.save)
            raise
        _save(learner, arguments.save)
        with stopping_at_once():
            worth = {
                name: getattr(training, name) for name in ("policy_value", "optimal_value", "learned_value")
            }

    def data() -> dict[str, Any]:
        return {
            "algorithm": learner.algorithm.name,
            **{name: json_number(value) for name, value in worth.items()},
            "episodes": learner.round,
            "steps": training.steps,
            "seconds": training.seconds,
        }

    def text(console: Console) -> Iterator[RenderableType]:
        yield heading(problem)
        policy = training.policy
        yield from picture(Answer(problem, "", learner.values(), policy > 0, policy, 0, ()), console)
        work = f"{learner.round:,} episodes, {training.steps:,} steps, {training.seconds:.3f} s"
        yield figures(
            {
                "Its own estimate": number(worth["learned_value"]),
                "Its greedy policy": number(worth["policy_value"]),
                "The optimum": number(worth["optimal_value"]),
                "Algorithm": f"{learner.algorithm.name}, {work}",
            }
        )

    return Report(data, text, problem.notes + training.notes)


def _set_out(problem: Problem, arguments: Namespace) -> Run:
    given = given_settings(arguments, _SETTINGS)
    if arguments.resume is None:
        return api.start(problem, arguments.algorithm, episodes=arguments.episodes, **given)
    saved = load_run(arguments.resume, problem)
    if arguments.algorithm not in (None, saved.algorithm.name):
        raise InputError(f"{arguments.resume} is a run of {saved.algorithm.name}, not {arguments.algorithm}.")
    settings = replace(saved.settings, **given)
    changed = [name for name in given if getattr(settings, name) != getattr(saved.settings, name)]
    for name in set(changed) & set(_AT_THE_START):
        raise InputError(
            f"--{name.replace('_', '-')} applies when a run starts, so --resume cannot change it."
        )
    return saved.edited(problem, settings) if changed else saved


def _save(learner: Run, path: Path | None) -> None:
    if path is not None:
        save_run(learner, path)
