"""Load a world, solve it, evaluate a policy, train a learner or step a run. The commands stand on this."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import closing
from dataclasses import replace
from functools import cache, partial
from pathlib import Path
from typing import Any, NamedTuple, cast

from solvers import exact
from solvers.agents.greedy import greedy_player
from solvers.agents.lookahead import Lookahead
from solvers.algorithms import ALGORITHMS, ALL_LEARNERS, SETTINGS, read_settings, unused_settings
from solvers.catalogue import load_world
from solvers.errors import InputError, check_name
from solvers.experiments.experiment import Experiment
from solvers.experiments.figure import Figure
from solvers.experiments.files import find_experiment
from solvers.formats.arrays import Arrays
from solvers.formats.runs.file import is_saved_run, load_weights
from solvers.learning import MODEL_LEARNERS, PREDICTORS, Learner
from solvers.mdp import Flags, Policy
from solvers.planning import OPTIMISERS, PLANNERS
from solvers.planning.settings import PlannerSettings
from solvers.policies import find_policy, given_policy, is_python_file
from solvers.problem import Problem, build
from solvers.results import Answer, Training
from solvers.runs.run import Run
from solvers.runs.settings import SEED
from solvers.runs.stopwatch import Stopwatch
from solvers.simulation.games import Player, UniformPlayer, play_games
from solvers.simulation.rollouts import Rollouts, roll_out
from solvers.teaching.homework.worksheet import Worksheets, make_worksheets
from solvers.teaching.playing.player import StudentPlayer
from solvers.teaching.replay import GivenStep, Replay, replay_through
from solvers.worlds.description import Rule
from solvers.worlds.ghost_games import playable_maze

AUTO = "auto"
SOLVERS = (AUTO, *OPTIMISERS)
ROLLOUTS = Rule("Rollouts", "How many episodes to simulate", low=1, high=1e12, whole=True)

Progress = Callable[[float | None], object]
"""Called now and then with the share of the work that is done, or None if that is not known."""


def _unwatched(share: float | None) -> None:
    """The progress of a call that nobody watches."""


def load(
    source: str | Path | Arrays, *, gamma: float | None = None, legend: str | None = None, **rules: Any
) -> Problem:
    """A built-in world, a file or (P, R), compiled. Keywords change its rules: `load("cliff", slip=0.1)`."""
    return build(load_world(source, gamma=gamma, rules=rules, legend=legend))


def start(problem: Problem, algorithm: str, **settings: Any) -> Run:
    """A planner or learner at its first tick, ready for `run.step`. Keywords are its settings."""
    check_name(algorithm, ALGORITHMS, "algorithm")
    if algorithm in PREDICTORS and "policy" in settings:
        settings["policy"] = given_policy(problem, settings["policy"])
        return ALGORITHMS[algorithm](problem, **read_settings(settings))
    return ALGORITHMS[algorithm](problem, **_read(problem, settings))


def solve(
    problem: Problem, algorithm: str = AUTO, *, progress: Progress = _unwatched, **settings: Any
) -> Answer:
    """The optimal values to within `tolerance`, or with `sweeps`, the values after that many."""
    check_name(algorithm, SOLVERS, "planner")
    settings = _read(problem, settings)
    if algorithm != AUTO or settings.get("sweeps") is not None:
        return _plan(problem, "value-iteration" if algorithm == AUTO else algorithm, settings, progress)
    tolerance = PlannerSettings.pick(settings).tolerance
    with Stopwatch() as watch:
        stages = exact.solve_in_stages(problem.model, tolerance)
        first = next(stages)

    def actions() -> tuple[Flags, Policy]:
        *_, last = first, *stages
        return last.best, last.policy

    return Answer(problem, AUTO, first.values, actions, watch.seconds, first.notes)


def evaluate(problem: Problem, policy: str | Path | Policy, *, sweeps: int | None = None) -> Answer:
    """A policy's exact values, or its values after so many sweeps of iterative evaluation.

    The policy is "uniform", "optimal", the name of one saved in the world, a file, or an array by pair.
    """
    model, policy = problem.model, find_policy(problem, policy)
    if sweeps is not None:
        return _plan(problem, "policy-evaluation", {"policy": policy, "sweeps": sweeps}, _unwatched)
    with Stopwatch() as watch:
        values = exact.evaluate(model, policy)
    notes = tuple(exact.why_not_finite(model, values, policy).values())
    return Answer(problem, "exact evaluation", values, lambda: (policy > 0, policy), watch.seconds, notes)


def simulate(
    problem: Problem,
    policy: str | Path | Policy | Callable[[], Player],
    count: int,
    *,
    seed: int = 0,
    max_steps: int | None = None,
    progress: Progress = _unwatched,
) -> Rollouts:
    """Follow a policy from the start `count` times.

    In Pac-Man, it may be a function that makes a Player, or a .py file, which is run as by `play_file`.
    """
    count, seed = int(ROLLOUTS.read("rollouts", count)), int(SEED.read("seed", seed))
    cap, world = problem.step_cap(max_steps), problem.world
    if callable(policy):
        return play_games(
            playable_maze(world),
            policy,
            count,
            max_steps=cap,
            seed=seed,
            gamma=world.gamma,
            progress=progress,
        )
    if is_python_file(problem, policy):
        return play_file(problem, str(policy), count, seed=seed, max_steps=cap, progress=progress).rollouts
    if make_player := find_player(problem, policy):
        return simulate(problem, make_player, count, seed=seed, max_steps=cap, progress=progress)
    policy = find_policy(problem, policy)
    return roll_out(problem.model, policy, count, cap, seed, progress, problem.layout.won())


class PlayedFile(NamedTuple):
    rollouts: Rollouts
    weights: dict[str, float] | None  # learned for a file of features, by name


def play_file(
    problem: Problem,
    path: str | Path,
    count: int,
    *,
    seed: int = 0,
    max_steps: int | None = None,
    progress: Progress = _unwatched,
) -> PlayedFile:
    """RUN a Python file with an agent or with features, in a child process, and let it play Pac-Man."""
    count, seed = int(ROLLOUTS.read("rollouts", count)), int(SEED.read("seed", seed))
    cap, maze = problem.step_cap(max_steps), playable_maze(problem.world)
    with closing(StudentPlayer(Path(path), maze, seed=seed)) as player:
        player.start(progress)
        rollouts = simulate(problem, lambda: player, count, seed=seed, max_steps=cap, progress=progress)
        return PlayedFile(rollouts, player.weights)


def find_player(problem: Problem, policy: str | Path | Policy) -> Callable[[], Player] | None:
    """What makes the player of this name, who plays on the simulator. None for a policy over a model."""
    world = problem.world
    if not isinstance(policy, str | Path) or policy in world.saved_policies:
        return None
    if world.own_learners and not problem.has_model:
        raise InputError(world.why_no_model())
    if policy == "lookahead":
        playable_maze(world)
        trained = cache(partial(Lookahead, world))  # only once it is asked to play
        return lambda: trained().player()
    if policy == "uniform" and not problem.has_model:
        return partial(UniformPlayer, playable_maze(world))
    if not problem.has_model and is_saved_run(Path(policy)):
        return partial(greedy_player, playable_maze(world), load_weights(policy))
    return None


def train(
    problem: Problem, algorithm: str, episodes: int, *, progress: Progress = _unwatched, **settings: Any
) -> Training:
    """Run a learner for so many episodes."""
    check_name(algorithm, ALL_LEARNERS, "learner")
    training = resume(start(problem, algorithm, episodes=episodes, **settings), episodes, progress=progress)
    return replace(training, unused=unused_settings(ALL_LEARNERS[algorithm], settings))


def resume(run: Run, episodes: int, *, progress: Progress = _unwatched) -> Training:
    """Run a learner for so many more episodes. After Ctrl-C the run is whole, and can go on."""
    if not isinstance(run, Learner):
        raise InputError(f"{run.name} is a planner. Only a learner is trained: {', '.join(ALL_LEARNERS)}.")
    first, count = run.round, int(SETTINGS["episodes"].read("episodes", episodes))
    run.extend_schedule(count)
    with Stopwatch() as watch:
        for _ in run.slices(first + count):
            progress((run.round - first) / count)
    return Training(run, watch.seconds)


def replay(problem: Problem, algorithm: str, experiences: Iterable[GivenStep], **settings: Any) -> Replay:
    """Let a learner learn from given steps (s, a, r, s′), by the textbook's rule unless `textbook=False`."""
    check_name(algorithm, MODEL_LEARNERS, "learner with a table")
    settings = {"textbook": True} | settings
    return replay_through(
        problem, lambda copy: cast(Learner, start(copy, algorithm, **settings)), experiences
    )


def worksheet(
    problem: Problem,
    out: str | Path,
    *,
    students: int | Sequence[str] | None = None,
    roster: str | Path | None = None,
    ask: str | Sequence[str] = (),
    seed: int = 0,
    progress: Progress = _unwatched,
) -> Worksheets:
    """Write homework and its key to a folder. `students` is a count or names, and `roster` a file."""
    seed = int(SEED.read("seed", seed))
    return make_worksheets(problem.world, Path(out), students, roster, ask, seed, progress)


def experiment(
    source: str | Path | Experiment,
    *,
    runs: int | None = None,
    seed: int | None = None,
    sliders: Mapping[str, object] | None = None,
    workers: int | None = None,
    progress: Progress = _unwatched,
) -> Figure:
    """Run an experiment, by name or from a file. Any number of `workers` gives the same result."""
    found = source if isinstance(source, Experiment) else find_experiment(source)
    given = {name: value for name, value in {"runs": runs, "seed": seed}.items() if value is not None}
    with Stopwatch() as watch:
        figure = Figure(found.slid({**(sliders or {}), **given}))
        figure.run(progress, workers)
    figure.seconds = watch.seconds
    return figure


def _plan(problem: Problem, name: str, settings: dict[str, Any], progress: Progress) -> Answer:
    with Stopwatch() as watch:
        run = PLANNERS[name](problem, **settings)
        for _ in run.slices():
            progress(run.round / run.settings.sweeps if run.settings.sweeps else None)
    values = run.values()
    why = exact.why_not_finite(problem.model, values, run.policy() if run.evaluates else None)
    notes = (*run.notes(), *why.values())

    def actions() -> tuple[Flags, Policy]:
        return run.best_actions(), run.policy()

    return Answer(problem, name, values, actions, watch.seconds, notes, run, run.converged())


def _read(problem: Problem, given: dict[str, Any]) -> dict[str, Any]:
    """Checked settings. `policy` and `features` may be arrays, so the algorithm checks those itself."""
    arrays = {name: given[name] for name in ("policy", "features") if name in given}
    if "policy" in arrays:
        arrays["policy"] = find_policy(problem, arrays["policy"])
    return read_settings({name: value for name, value in given.items() if name not in arrays}) | arrays
