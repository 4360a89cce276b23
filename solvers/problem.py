"""A world made ready for algorithms: an environment, and where it offers them, a model and its optimum."""

from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from solvers.errors import InputError
from solvers.mdp import EXIT, NOWHERE, Ints, Model, Policy, pair_states, pairs_of, state_count, uniform_policy
from solvers.worlds import World
from solvers.worlds.description import Rule
from solvers.worlds.layout import Layout

if TYPE_CHECKING:  # these import kernels, which building a grid does without
    from solvers.environments.environment import Environment
    from solvers.environments.features import Features
    from solvers.exact import Solution

MAX_STEPS = Rule("Step cap", "Cuts an episode short", low=1, high=1e7, whole=True)


class Problem:
    """`model`, `layout` and `optimum` raise InputError unless it `has_model`."""

    def __init__(self, world: World, compiled: tuple[Model, Layout] | None) -> None:
        self.world = world
        self.has_model = compiled is not None
        self._compiled = compiled
        self._optimum: Solution | None = None

    @cached_property
    def model(self) -> Model:
        return self._model_and_layout()[0]

    @cached_property
    def layout(self) -> Layout:
        return self._model_and_layout()[1]

    def _model_and_layout(self) -> tuple[Model, Layout]:
        if self._compiled is None:
            raise InputError(self.world.why_no_model())
        return self._compiled

    @property
    def optimum(self) -> "Solution":
        """The exact answer, found on first use. A window asks for it from a worker."""
        if self._optimum is None:
            from solvers.exact import solve_exactly

            self._optimum = solve_exactly(self.model)
        return self._optimum

    def environment(self) -> "Environment":
        """A new one for each run, since it may hold the present state."""
        from solvers.environments.tabular import ModelEnvironment

        return ModelEnvironment.of(self.model) if self.has_model else self.world.environment()

    def features(self, env: "Environment") -> "Features | None":
        """The world's own features of that environment. None where a table is the default."""
        return None if self.has_model else self.world.features(env)

    @property
    def action_names(self) -> tuple[str, ...]:
        return self.layout.action_names if self.has_model else self.world.action_names

    def actions_in(self, state: int) -> list[int]:
        """Those on offer. Without a model, that is all of them."""
        if not self.has_model:
            return list(range(len(self.action_names)))
        return [int(each) for each in self.model.action[pairs_of(self.model, state)] if each != EXIT]

    @property
    def model_bytes(self) -> int:
        parts = self.model if self.has_model else ()
        return sum(part.nbytes for part in parts if isinstance(part, np.ndarray))

    @property
    def notes(self) -> tuple[str, ...]:
        return self.world.notes + (self.layout.notes if self.has_model else ())

    @property
    def endless(self) -> bool:
        """Whether it is known to have no terminal."""
        return self.has_model and not self.model.terminal.any()

    @property
    def may_start_on_terminal(self) -> bool:
        return self.has_model and bool(self.model.terminal[self.model.starts].any())

    def step_cap(self, given: object) -> int:
        """The cap on an episode or rollout: the one given, once checked, or else the default."""
        return self.default_max_steps if given is None else int(MAX_STEPS.read("max-steps", given))

    @property
    def default_max_steps(self) -> int:
        return self.world.default_max_steps(self.endless)


def build(world: World) -> Problem:
    """Compile a world. Raises InputError, with the cause, if it is not a well-posed problem."""
    problem = Problem(world, world.compile())
    if world.gamma == 1 and (world.terminals_repeat or problem.endless):
        why = world.why_endless
        raise InputError(f"This world never ends ({why}), so rewards add up without limit: use γ below 1.")
    return problem


class Match(NamedTuple):
    """For each state and pair of an edited problem, its counterpart before the edit, or NOWHERE."""

    states: Ints
    pairs: Ints


def match(old: Problem, new: Problem) -> Match:
    """Pair up two problems by position, so that values can flow on across an edit."""
    if not (old.has_model and new.has_model):
        counts = (state_count(new.model), len(new.model.action)) if new.has_model else (0, 0)
        return Match(*(np.full(count, NOWHERE) for count in counts))
    states = _find(new.layout.keys(), old.layout.keys())
    old_number = {name: number for number, name in enumerate(old.layout.action_names)}
    unknown = len(old_number)
    # The last entry serves EXIT, which is −1.
    old_action = np.array([*(old_number.get(name, unknown) for name in new.layout.action_names), EXIT])
    width = unknown + 2
    wanted = states[pair_states(new.model)].astype(np.int64) * width + old_action[new.model.action]
    pairs = _find(wanted, pair_states(old.model).astype(np.int64) * width + old.model.action)
    return Match(states, pairs)


def checked_policy(model: Model, policy: Policy) -> Policy:
    policy = np.ascontiguousarray(policy, np.float64)
    if policy.shape != model.action.shape:
        raise InputError(f"This world's policies have {len(model.action):,} entries, not {policy.shape}.")
    if not ((policy >= 0).all() and np.allclose(np.bincount(pair_states(model), policy), 1)):
        raise InputError("In each state, a policy's probabilities must be at least 0 and add up to 1.")
    return policy


def carried(policy: Policy, old: Problem, new: Problem) -> Policy:
    """The same choices in an edited world. Where there were none, every action is as likely."""
    if old is new:
        return policy
    same, states = match(old, new).pairs, pair_states(new.model)
    kept = np.where(same == NOWHERE, 0.0, policy[same])
    totals = np.bincount(states, kept)[states]
    return np.asarray(np.divide(kept, totals, out=uniform_policy(new.model), where=totals > 0))


@dataclass(frozen=True, eq=False)
class FixedPolicy:
    """A policy from a file, a painting or an array, with the problem whose pairs it is numbered by."""

    name: str
    problem: Problem
    probabilities: Policy

    def carried_to(self, problem: Problem) -> Policy:
        return carried(self.probabilities, self.problem, problem)


def _find(wanted: Ints, keys: Ints) -> Ints:
    if np.array_equal(wanted, keys):
        return np.arange(len(keys))
    order = np.argsort(keys, kind="stable")
    found = order[np.searchsorted(keys[order], wanted).clip(max=len(keys) - 1)]
    return np.where(keys[found] == wanted, found, NOWHERE)
