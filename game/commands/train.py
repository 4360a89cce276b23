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
from solvers.agents.approximate_q import ApproximateQ
from solvers.algorithms import ALL_LEARNERS, SETTINGS, read_settings, unused_settings
from solvers.errors import InputError
from solvers.formats.exported import holds_data
from solvers.formats.runs.file import OtherWorldError, is_saved_run, load_run, save_run, saved_algorithm
from solvers.learning import Learner
from solvers.learning.settings import STARTING_SETTINGS
from solvers.policies import given_policy
from solvers.problem import Problem, build
from solvers.results import Answer, Training
from solvers.simulation.experience import greedy_rollouts
from solvers.simulation.rollouts import Rollouts

_SETTINGS = [
    name
    for name in SETTINGS
    if name not in ("episodes", "weights_at")
    and any(name in each.catalogue() for each in ALL_LEARNERS.values())
]
_WORTH = {
    "learned_value": "Its own estimate",
    "policy_value": "Its greedy policy",
    "optimal_value": "The optimum",
}
_GRADED = {"Q": "Its greedy policy", "π": "Its policy", "V": "The given policy"}


def add_arguments(parser: ArgumentParser) -> None:
    add_world_options(parser)
    parser.add_argument("--algorithm", metavar="A", choices=ALL_LEARNERS, help=", ".join(ALL_LEARNERS))
    parser.add_argument("--episodes", metavar="N", required=True, help="how many episodes to train for")
    add_settings(parser, _SETTINGS)
    parser.add_argument("--rollouts", metavar="N", help="then follow its greedy policy this many times")
    parser.add_argument("--save", metavar="FILE", type=Path, help="save the run at the end, or when stopped")
    parser.add_argument("--resume", metavar="FILE", type=Path, help="go on from a saved run")
    add_force(parser)


def run(arguments: Namespace) -> Report:
    if arguments.algorithm is None and arguments.resume is None:
        raise InputError(f"Choose an --algorithm: {', '.join(ALL_LEARNERS)}.")
    if arguments.save:
        check_output(arguments.save, arguments)
    count = (
        None if arguments.rollouts in (None, "0") else int(api.ROLLOUTS.read("rollouts", arguments.rollouts))
    )
    with progress_bar("Training") as progress:
        with stopping_at_once():
            problem = build(read_world(arguments))
            learner = _make_learner(problem, arguments)
            if arguments.save and arguments.save != arguments.resume and not arguments.force:
                _check_nothing_is_lost(arguments.save, problem)
        training = _train(learner, arguments, progress)
        with stopping_at_once():
            worth = {name: getattr(training, name) for name in _WORTH}
            rollouts = None if count is None else _roll_out(training, count, progress)
    weights = learner.weights if isinstance(learner, ApproximateQ) else None

    unused = unused_settings(type(learner), given_settings(arguments, _SETTINGS))

    def data() -> dict[str, Any]:
        return {
            "algorithm": learner.name,
            **{name: None if value is None else json_number(value) for name, value in worth.items()},
            "aids": [aid.label for aid in learner.aids()],
            "episodes": learner.round,
            "steps": training.steps,
            "seconds": training.seconds,
            "weights": weights,
            "rollouts": rollouts._asdict() if rollouts else None,
            **_prediction(training),
        }

    def text(console: Console) -> Iterator[RenderableType]:
        yield heading(problem)
        if weights:
            yield figures({f"Weight of {name}": number(weight) for name, weight in weights.items()})
        elif not problem.has_model:
            yield figures({"Return of recent episodes": number(learner.recent_mean("return"))})
        else:
            policy = training.policy
            yield from picture(
                Answer(problem, "", learner.values(), lambda: (policy > 0, policy), 0, ()), console
            )
        labels = _WORTH | {"policy_value": _GRADED[learner.table]}
        work = f"{learner.round:,} episodes, {training.steps:,} steps, {training.seconds:.3f} s"
        yield figures(
            {
                **{label: number(worth[name]) for name, label in labels.items() if worth[name] is not None},
                **({} if training.rms_error is None else {"RMS error": number(training.rms_error)}),
                **rollout_figures(rollouts),
                "Algorithm": f"{learner.name}, {work}",
                "Aids": ", ".join(aid.label for aid in learner.aids()) or "none",
            }
        )

    return Report(data, text, problem.notes + training.notes + unused + rollout_notes(rollouts))


def _prediction(training: Training) -> dict[str, Any]:
    """A predictor's values and the exact ones, laid out as `evaluate` does. Null for other learners."""
    if training.exact_values is None or training.rms_error is None:
        return dict.fromkeys(("policy", "estimates", "exact_values", "rms_error"))
    problem, policy = training.run.problem, training.policy
    exact = Answer(problem, "", training.exact_values, lambda: (policy > 0, policy), 0, ())
    listed = json_values(exact)
    return {
        "policy": training.run.settings.named()["policy"],
        "estimates": json_values(exact, training.estimates)["values"],
        "exact_values": listed.pop("values"),
        "rms_error": json_number(training.rms_error),
        **listed,
    }


def _roll_out(training: Training, count: int, progress: api.Progress) -> Rollouts:
    learner, settings = training.run, training.run.settings
    if not (learner.problem.has_model or isinstance(learner, ApproximateQ)):
        return greedy_rollouts(learner, count, progress)
    policy = learner.player if isinstance(learner, ApproximateQ) else training.policy
    return api.simulate(
        learner.problem, policy, count, seed=settings.seed, max_steps=settings.max_steps, progress=progress
    )


def _make_learner(problem: Problem, arguments: Namespace) -> Learner:
    given = read_settings(given_settings(arguments, _SETTINGS))
    if arguments.resume is None:
        if "policy" in given:
            given["policy"] = given_policy(problem, given["policy"])
        return ALL_LEARNERS[arguments.algorithm](problem, episodes=arguments.episodes, **given)
    try:
        saved = load_run(arguments.resume, problem)
    except OtherWorldError:
        if saved_algorithm(arguments.resume) != ApproximateQ.name:
            raise
        saved = load_run(arguments.resume)  # its weights carry to this maze
    if arguments.algorithm not in (None, saved.name):
        raise InputError(f"{arguments.resume} is a run of {saved.name}, not {arguments.algorithm}.")
    if given.pop("policy", None) and "policy" in saved.catalogue():
        raise InputError("A resumed run keeps the policy that it was saved with, so leave out --policy.")
    settings = saved.settings.changed(**given)
    changed = [name for name, value in settings.named().items() if value != saved.settings.named()[name]]
    for name in set(changed) & set(STARTING_SETTINGS) - {"textbook"}:
        raise InputError(
            f"--{name.replace('_', '-')} applies when a run starts, so --resume cannot change it."
        )
    return saved.edited(problem, settings) if changed or saved.problem is not problem else saved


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
