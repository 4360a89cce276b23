"""A Gymnasium environment that lists its transitions, as a graph world."""

import difflib
from collections.abc import Iterator, Mapping
from contextlib import closing
from typing import Any, NamedTuple

import gymnasium
import numpy as np
from gymnasium.envs.toy_text import CliffWalkingEnv, FrozenLakeEnv, TaxiEnv

from solvers.errors import InputError
from solvers.worlds.graph import GraphWorld, Transition

GAMMA = 0.99  # an environment has none of its own
END = "end"

_MOST_STARTS = 100_000
_ACTION_NAMES = {
    FrozenLakeEnv: ("left", "down", "right", "up"),
    CliffWalkingEnv: ("up", "right", "down", "left"),
    TaxiEnv: ("south", "north", "east", "west", "pick up", "drop off"),
}


class _Row(NamedTuple):
    state: str
    action: str
    probability: float
    next: str
    reward: float
    terminated: bool


def world_from_id(name: str) -> GraphWorld:
    """A registered environment, such as FrozenLake-v1. With no version, the newest."""
    # Given text such as "module:Name", gymnasium.make imports that module. So it gets registered specs only.
    specs = sorted(gymnasium.registry.values(), key=lambda spec: spec.version or 0)
    known = {key.lower(): spec for spec in specs for key in (spec.id, spec.id.rpartition("-v")[0] or spec.id)}
    if name.lower() not in known:
        close = difflib.get_close_matches(name.lower(), known, n=1)
        hint = f"Did you mean gym:{known[close[0]].id}?" if close else "Try gym:FrozenLake or gym:Taxi."
        raise InputError(f"Gymnasium {gymnasium.__version__} has no environment called {name!r}. {hint}")
    spec = known[name.lower()]
    try:
        env = gymnasium.make(spec)
    except (gymnasium.error.Error, ImportError, TypeError) as error:
        raise InputError(f"Gymnasium could not make {spec.id}: {error}") from error
    with closing(env):
        return world_from_env(env)


def world_from_env(env: gymnasium.Env[Any, Any], gamma: float = GAMMA) -> GraphWorld:
    """The world in `env.unwrapped.P`. States keep their order, so an observation indexes the values."""
    core: Any = env.unwrapped
    title = env.spec.id if env.spec else type(core).__name__
    if not hasattr(core, "P"):
        raise InputError(f"{title} has no transition table (P). FrozenLake, CliffWalking and Taxi have one.")
    if getattr(core, "fickle_passenger", False):
        raise InputError(
            f"{title}'s transition table leaves out the fickle passenger, so it cannot be solved."
        )
    try:
        states = tuple(str(state) for state, _ in _entries(core.P))
        rows = [row for row in _rows(core) if row.probability != 0]
    except (TypeError, ValueError) as error:
        raise InputError(
            f"{title}'s P[state][action] must list (probability, next, reward, terminated): {error}."
        ) from error

    notes = [f"Read from the transition table of {title}, which holds no γ and no time limit."]
    starts = _starts(core, states, notes)
    # Gymnasium ends episodes on transitions, we on states. A state that episodes can also go on from stays.
    going_on = {row.next for row in rows if not row.terminated}.union(starts)
    terminals = {row.next for row in rows if row.terminated} - going_on
    transitions = tuple(
        Transition(state, action, END if terminated and to in going_on else to, probability, reward)
        for state, action, probability, to, reward, terminated in rows
        if state not in terminals
    )
    positions = _positions(core, states)
    if any(each.next == END for each in transitions) and END not in states:
        states = (*states, END)
        notes.append(f"Transitions that end an episode lead to an added last state, {END!r}.")
    return GraphWorld(
        title=title,
        gamma=gamma,
        states=states,
        transitions=transitions,
        start=starts[0],
        more_starts=starts[1:],
        positions=positions,
        notes=tuple(notes),
    )


def _entries(table: Any) -> list[tuple[Any, Any]]:
    return sorted(table.items()) if isinstance(table, Mapping) else list(enumerate(table))


def _rows(core: Any) -> Iterator[_Row]:
    names = dict(enumerate(getattr(core, "action_names", _ACTION_NAMES.get(type(core), ()))))
    for state, actions in _entries(core.P):
        for action, outcomes in _entries(actions):
            name = str(names.get(action, action))
            for probability, to, reward, terminated in outcomes:
                yield _Row(str(state), name, float(probability), str(to), float(reward), bool(terminated))


def _starts(core: Any, states: tuple[str, ...], notes: list[str]) -> tuple[str, ...]:
    """Our starts are equally likely, so a likelier one is listed more often."""
    if not hasattr(core, "initial_state_distrib"):
        notes.append("It has no initial_state_distrib, so the start is where reset(seed=0) put it.")
        return (str(core.reset(seed=0)[0]),)
    probabilities = np.asarray(core.initial_state_distrib, np.float64)
    if probabilities.shape != (len(states),) or not (
        probabilities.min() >= 0 and np.isclose(probabilities.sum(), 1)
    ):
        raise InputError("initial_state_distrib must hold one probability for each state, adding up to 1.")
    possible = np.flatnonzero(probabilities)
    shares = probabilities[possible] / probabilities.max()
    for scale in range(1, _MOST_STARTS // len(possible) + 2):
        counts = np.rint(shares * scale).astype(int)
        if np.allclose(counts, shares * scale, rtol=1e-9, atol=0):
            break
    else:
        notes.append(f"The chances of the starts are rounded to multiples of 1/{counts.sum():,}.")
    return tuple(states[state] for state in possible.repeat(counts))


def _positions(core: Any, states: tuple[str, ...]) -> dict[str, tuple[float, float]]:
    """States are drawn where they lie on the map. Taxi has one town for each passenger and destination."""
    if isinstance(core, TaxiEnv):
        return {END: (1.0, 1.0)} | {
            name: ((6 * passenger + column) / 29, (6 * destination + row) / 23)
            for name in states
            for row, column, passenger, destination in [core.decode(int(name))]
        }
    shape: Any = np.shape(core.desc) if isinstance(core, FrozenLakeEnv) else getattr(core, "shape", ())
    if len(shape) != 2 or shape[0] * shape[1] != len(states):
        return {}
    rows, columns = shape
    return {
        name: ((state % columns + 0.5) / columns, (state // columns + 0.5) / rows)
        for state, name in enumerate(states)
    }
