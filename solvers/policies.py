"""Policies that people name, draw at random or paint."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np

from solvers.errors import InputError, check_name
from solvers.formats.policy import read_policy
from solvers.formats.reading import read_text
from solvers.mdp import (
    Model,
    Policy,
    pair_states,
    policy_of_choices,
    random_choices,
    state_count,
    uniform_policy,
)
from solvers.problem import FixedPolicy, Problem, checked_policy
from solvers.text.tables import typed
from solvers.worlds.ghost_games import playable_maze
from solvers.worlds.layout import Place

_UNPAINTED = -2


def saved_policies(problem: Problem) -> list[str]:
    """The names of the policies that come with a world."""
    return [*problem.world.saved_policies, *(problem.layout.policies if problem.has_model else ())]


def is_python_file(problem: Problem, source: object) -> bool:
    """Whether a policy's name is that of a student's code."""
    is_name = isinstance(source, str | Path) and source not in problem.world.saved_policies
    return is_name and str(source).lower().endswith(".py")


def find_policy(problem: Problem, source: str | Path | Policy) -> Policy:
    """From "uniform", "optimal", a saved policy's name, a file of arrows or a run, or an array by pair."""
    if not isinstance(source, str | Path):
        return checked_policy(problem.model, source)
    if source == "uniform":
        return uniform_policy(problem.model)
    if source == "optimal":
        return problem.optimum.policy
    if is_python_file(problem, source):
        raise InputError(f"{source} is code, which has no exact value. It is judged by rollouts of Pac-Man.")
    if source in problem.layout.policies:
        return problem.layout.policies[str(source)]
    saved = problem.world.saved_policies
    if source not in saved and not Path(source).is_file():
        names = ", ".join(["uniform", "optimal", *map(repr, saved_policies(problem))])
        raise InputError(f"There is no policy or file called {str(source)!r}. This world has: {names}.")
    if source not in saved and (learned := _learned_policy(problem, Path(source))) is not None:
        return learned
    text = saved[str(source)] if source in saved else read_text(source)
    try:
        return read_policy(text, problem)
    except InputError as error:
        raise InputError(f"{source}: {error}") from error


def given_policy(problem: Problem, source: str | Path | Policy | FixedPolicy) -> str | FixedPolicy:
    """The same, as a predictor's `policy` setting. Uniform and optimal are found anew in an edited world."""
    if isinstance(source, FixedPolicy) or (isinstance(source, str) and source in ("uniform", "optimal")):
        return source
    name = str(source) if isinstance(source, str | Path) else "an array"
    name = name if name in saved_policies(problem) else Path(name).name
    return FixedPolicy(name, problem, find_policy(problem, source))


def with_named_policy(problem: Problem, settings: Mapping[str, Any]) -> dict[str, Any]:
    """Settings from a lesson or the like, which may name one of the world's policies, but never a file."""
    if not isinstance(name := settings.get("policy"), str):
        return dict(settings)
    check_name(name, ["uniform", "optimal", *saved_policies(problem)], "policy")
    return {**settings, "policy": given_policy(problem, name)}


def random_policy(model: Model, seed: int) -> Policy:
    """One of the deterministic policies, each as likely as any other."""
    return policy_of_choices(model, random_choices(model, seed))


def count_policies(model: Model) -> dict[int, int]:
    """The number of deterministic policies, as {base: exponent}: {4: 13} is 4¹³."""
    states_with = np.bincount(np.diff(model.first_pair)).tolist()
    return {actions: states for actions, states in enumerate(states_with) if actions > 1 and states}


def offers_a_choice(problem: Problem) -> bool:
    """Whether it has more than one policy."""
    return len(problem.model.action) > state_count(problem.model)


def read_place(given: object, key: str) -> Place:
    if isinstance(given, str):
        return given
    if not isinstance(given, list | tuple) or len(given) != 2:
        raise InputError(f"{key} is [row, column], or the name of a graph's state, not {given!r}.")
    return typed(given[0], int, "A row"), typed(given[1], int, "A column")


def place_of(problem: Problem, state: int) -> Place:
    return problem.layout.place_of(state)


def state_at(problem: Problem, place: Place) -> int:
    """The state at a place with all else as it is at the start, or NOWHERE."""
    return problem.layout.state_at(place, int(problem.model.starts[0]), lambda: problem.optimum.values)


def painted(problem: Problem, policy: Policy, arrows: Mapping[Place, str]) -> Policy:
    """A copy that takes the named action at each of these places, in every state there that offers it."""
    model, layout = problem.model, problem.layout
    number = {name: action for action, name in enumerate(layout.action_names)}
    wanted = np.full(state_count(model), _UNPAINTED)
    placed = layout.spread(
        {place: number.get(name, _UNPAINTED) for place, name in arrows.items()}, _UNPAINTED
    )
    wanted[: len(placed)] = placed
    states = pair_states(model)
    chosen = model.action == wanted[states]
    return np.where(np.bincount(states, chosen)[states] > 0, chosen, policy)


def _learned_policy(problem: Problem, path: Path) -> Policy | None:
    """The greedy policy of a saved run, or None if the file is something else."""
    # These bring in kernels, which the window's launch must not wait for.
    from solvers.agents.approximate_q import ApproximateQ
    from solvers.agents.greedy import weights_policy
    from solvers.formats.runs.file import is_saved_run, load_run, load_weights, saved_algorithm

    if not is_saved_run(path):
        return None
    if saved_algorithm(path) != ApproximateQ.name:
        return load_run(path, problem).policy()
    playable_maze(problem.world)
    return weights_policy(problem, load_weights(path))
