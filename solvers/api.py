"""Load a world, solve it, evaluate a policy, train a learner or step a run. The commands stand on this."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from solvers import analysis
from solvers.catalogue import load_world
from solvers.errors import InputError, check_name
from solvers.formats.arrays import Arrays
from solvers.learning import LEARNERS
from solvers.mdp import Flags, Policy
from solvers.planning import OPTIMISERS, PLANNERS
from solvers.policies import find_policy
from solvers.problem import Problem, build
from solvers.results import Answer, Training
from solvers.runs.run import Run
from solvers.runs.settings import Settings
from solvers.runs.stopwatch import Stopwatch
from solvers.runs.units import Unit
from solvers.simulation.rollouts import Rollouts, roll_out
from solvers.worlds.description import Rule

__all__ = ["InputError", "Unit", "evaluate", "load", "resume", "simulate", "solve", "start", "train"]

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
    """A planner or learner at its first tick, ready for `run.step`. Keywords are fields of `Settings`."""
    algorithms = PLANNERS | LEARNERS
    check_name(algorithm, algorithms, "algorithm")
    if "policy" in settings:
        settings["policy"] = find_policy(problem, settings["policy"])
    return Run(algorithms[algorithm], problem, _settings(settings))


def solve(
    problem: Problem, algorithm: str = AUTO, *, progress: Progress = _unwatched, **settings: Any
) -> Answer:
    """The optimal values to within `tolerance`, or with `sweeps`, the values after that many."""
    check_name(algorithm, SOLVERS, "planner")
    chosen = _settings(settings)
    if algorithm != AUTO:
        return _plan(problem, algorithm, chosen, progress)
    if chosen.sweeps is not None:
        return _plan(problem, "value-iteration", chosen, progress)
    with Stopwatch() as watch:
        stages = analysis.solve_in_stages(problem.model, chosen.tolerance)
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
        return _plan(problem, "policy-evaluation", Settings(policy=policy, sweeps=sweeps), _unwatched)
    with Stopwatch() as watch:
        values = analysis.evaluate(model, policy)
    notes = tuple(analysis.why_not_finite(model, values, policy).values())
    return Answer(problem, "exact evaluation", values, lambda: (policy > 0, policy), watch.seconds, notes)


def simulate(
    problem: Problem,
    policy: str | Path | Policy,
    count: int,
    *,
    seed: int = 0,
    max_steps: int | None = None,
    progress: Progress = _unwatched,
) -> Rollouts:
    """Follow a policy from the start `count` times."""
    checked = Settings(seed=seed, max_steps=max_steps)
    count, cap = int(ROLLOUTS.read("rollouts", count)), checked.max_steps or problem.default_max_steps
    return roll_out(problem.model, find_policy(problem, policy), count, cap, checked.seed, progress)


def train(
    problem: Problem, algorithm: str, episodes: int, *, progress: Progress = _unwatched, **settings: Any
) -> Training:
    """Run a learner for so many episodes."""
    check_name(algorithm, LEARNERS, "learner")
    return resume(start(problem, algorithm, episodes=episodes, **settings), episodes, progress=progress)


def resume(run: Run, episodes: int, *, progress: Progress = _unwatched) -> Training:
    """Run a learner for so many more episodes. After Ctrl-C the run is whole, and can go on."""
    check_name(run.algorithm.name, LEARNERS, "learner")
    first, count = run.round, int(Settings.catalogue()["episodes"].read("episodes", episodes))
    with Stopwatch() as watch:
        for _ in run.slices(first + count):
            progress((run.round - first) / count)
    return Training(run, watch.seconds)


def _plan(problem: Problem, name: str, settings: Settings, progress: Progress) -> Answer:
    planner = PLANNERS[name]
    with Stopwatch() as watch:
        run = Run(planner, problem, settings)
        for _ in run.slices():
            progress(run.round / settings.sweeps if settings.sweeps else None)
    values = run.values()
    why = analysis.why_not_finite(problem.model, values, settings.policy if planner.evaluates else None)
    notes = (*planner.notes(run), *why.values())

    def actions() -> tuple[Flags, Policy]:
        return planner.best_actions(run), run.policy()

    return Answer(problem, name, values, actions, watch.seconds, notes, run, planner.converged(run))


def _settings(given: dict[str, Any]) -> Settings:
    for name in given:
        check_name(name, [*Settings.catalogue(), "policy"], "setting")
    return Settings(**given)
