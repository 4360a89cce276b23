"""A world together with its model, its layout and its exact solution."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from solvers.errors import InputError
from solvers.mdp import EXIT, NOWHERE, Ints, Model, pair_states
from solvers.worlds import GraphWorld, GridWorld, TrackWorld, World
from solvers.worlds.description import Rule
from solvers.worlds.graph.model import build_graph
from solvers.worlds.grid.model import build_grid
from solvers.worlds.layout import Layout

if TYPE_CHECKING:
    from solvers.exact import Solution

MAX_STEPS = Rule("Step cap", "Cuts an episode short", low=1, high=1e7, whole=True)


@dataclass(eq=False)
class Problem:
    world: World
    model: Model
    layout: Layout
    _optimum: "Solution | None" = None

    @property
    def optimum(self) -> "Solution":
        """The exact answer, found on first use. A window asks for it from a worker."""
        if self._optimum is None:
            from solvers.exact import solve_exactly

            self._optimum = solve_exactly(self.model)
        return self._optimum

    @property
    def notes(self) -> tuple[str, ...]:
        return self.world.notes + self.layout.notes

    @property
    def endless(self) -> bool:
        return not self.model.terminal.any()

    def step_cap(self, given: object) -> int:
        """The cap on an episode or rollout: the one given, once checked, or else the default."""
        return self.default_max_steps if given is None else int(MAX_STEPS.read("max-steps", given))

    @property
    def default_max_steps(self) -> int:
        if isinstance(self.world, TrackWorld):
            return 100_000
        return 1_000 if self.endless else 10_000


def build(world: World) -> Problem:
    """Compile a world. Raises InputError, with the cause, if it is not a well-posed problem."""
    problem = Problem(world, *_compile(world))
    if isinstance(world, TrackWorld) and problem.endless:
        hint = " Try directions=any." if world.rules.directions == "up-right" else ""
        raise InputError(
            f"This track cannot be finished: no finish cell can be reached from the start line.{hint}"
        )
    repeats = isinstance(world, GridWorld) and world.rules.terminal == "repeat"
    if world.gamma == 1 and (repeats or problem.endless):
        why = "its terminals pay on every step for ever" if repeats else "it has no terminal"
        raise InputError(f"This world never ends ({why}), so rewards add up without limit: use γ below 1.")
    return problem


def _compile(world: World) -> tuple[Model, Layout]:
    if isinstance(world, GraphWorld):
        return build_graph(world)
    if isinstance(world, TrackWorld):
        from solvers.worlds.racetrack.model import build_track  # imports numba, which grids can do without

        return build_track(world)
    if world.rules.mode == "chase":
        from solvers.worlds.chase.model import build_chase  # likewise

        return build_chase(world)
    return build_grid(world)


class Match(NamedTuple):
    """For each state and pair of an edited problem, its counterpart before the edit, or NOWHERE."""

    states: Ints
    pairs: Ints


def match(old: Problem, new: Problem) -> Match:
    """Pair up two problems by position, so that values can flow on across an edit."""
    states = _find(new.layout.keys(), old.layout.keys())
    old_number = {name: number for number, name in enumerate(old.layout.action_names)}
    unknown = len(old_number)
    # The last entry serves EXIT, which is −1.
    old_action = np.array([*(old_number.get(name, unknown) for name in new.layout.action_names), EXIT])
    width = unknown + 2
    wanted = states[pair_states(new.model)].astype(np.int64) * width + old_action[new.model.action]
    pairs = _find(wanted, pair_states(old.model).astype(np.int64) * width + old.model.action)
    return Match(states, pairs)


def _find(wanted: Ints, keys: Ints) -> Ints:
    if np.array_equal(wanted, keys):
        return np.arange(len(keys))
    order = np.argsort(keys, kind="stable")
    found = order[np.searchsorted(keys[order], wanted).clip(max=len(keys) - 1)]
    return np.where(keys[found] == wanted, found, NOWHERE)
