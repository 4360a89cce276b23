"""Any world as a Gymnasium environment."""

from functools import cached_property
from pathlib import Path
from typing import Any

import gymnasium
import numpy as np
from gymnasium.spaces import Discrete
from numpy.typing import NDArray

from solvers.catalogue import load_world
from solvers.errors import InputError
from solvers.jit import kernel
from solvers.mdp import NOWHERE, Model, state_count
from solvers.operators import arrive, draw_outcome, draw_reward, pair_span
from solvers.outcomes import Outcome, listed_outcomes, step_reward
from solvers.problem import Problem, build
from solvers.rng import Rng, make_rng
from solvers.worlds import World
from solvers.worlds.ghost_games import is_ghost_game, with_rules

Info = dict[str, Any]


def as_world(source: Problem | World | str | Path) -> World:
    if isinstance(source, str | Path):
        return load_world(source)
    return source.world if isinstance(source, Problem) else source


class WorldEnv(gymnasium.Env[int, int]):
    """An observation is a state's number, so it indexes `problem.optimum.values`.

    The expected return from a state, discounted by the world's γ, is the planners' value of it.
    """

    metadata = {"render_modes": ["ansi"], "render_fps": 4}  # noqa: RUF012

    def __init__(
        self,
        world: Problem | World | str | Path,
        *,
        max_steps: int | None = None,
        render_mode: str | None = None,
        **rules: object,
    ) -> None:
        """`world` may be a built-in name or a path. `rules` change it: `slip=0`, `gamma=0.95`."""
        world = as_world(world)
        self.problem = build(with_rules(world, rules))
        if is_ghost_game(self.problem.world) and not self.problem.has_model:
            raise InputError(f"“{world.title}” has too many states to number. Use BellmanArcadePacman-v0.")
        model = self.problem.model
        if model.terminal[model.starts].any():
            raise InputError("The start is a terminal, so an episode would have no steps. Move the start.")
        if render_mode not in (None, "ansi"):
            raise InputError(f"render_mode is None or 'ansi', not {render_mode!r}.")
        self.render_mode = render_mode
        self.max_steps = self.problem.step_cap(max_steps)
        self.action_names = self.problem.layout.action_names
        self._state_count = state_count(model) - (model.restart != NOWHERE)
        self.observation_space: Discrete[Any] = Discrete(self._state_count)
        self.action_space: Discrete[Any] = Discrete(len(self.action_names))
        self._state, self._steps, self._rng = NOWHERE, 0, make_rng(0)

    def reset(self, *, seed: int | None = None, options: Info | None = None) -> tuple[int, Info]:
        super().reset(seed=seed)
        self._rng = self.np_random.integers(2**64, size=1, dtype=np.uint64)
        self._state, self._steps = int(self.np_random.choice(self.problem.model.starts)), 0
        return self._state, {"action_mask": self.action_mask(self._state)}

    def step(self, action: int) -> tuple[int, float, bool, bool, Info]:
        if self._state == NOWHERE:
            raise gymnasium.error.ResetNeeded("Call reset() before step().")
        if not self.action_space.contains(action):
            raise InputError(f"An action is a whole number below {len(self.action_names)}, not {action!r}.")
        model, reward, taken = self.problem.model, 0.0, int(action)
        if not model.terminal[self._state]:
            self._state, reward, taken = _step(model, self._state, taken, self._rng)
        self._steps += 1
        terminated = bool(model.terminal[self._state])
        truncated = not terminated and self._steps >= self.max_steps
        info = {"action_mask": self.action_mask(self._state), "action": taken}
        return self._state, reward, terminated, truncated, info

    def render(self) -> Any:
        return self.problem.layout.describe(self._state) if self.render_mode else None

    def action_mask(self, state: int) -> NDArray[np.int8]:
        """1 for each action that a state offers, as `action_space.sample` takes it. A terminal has none."""
        model = self.problem.model
        mask = np.zeros(len(self.action_names), np.int8)
        if not model.terminal[state]:
            mask[model.action[model.first_pair[state] : model.first_pair[state + 1]]] = 1
        return mask

    @cached_property
    def P(self) -> dict[int, dict[int, list[Outcome]]]:
        """`P[state][action]` lists (probability, next, reward, terminated), as Gymnasium's toy worlds do."""
        model = self.problem.model
        return {
            state: {
                action: [(1.0, state, 0.0, True)]
                if model.terminal[state]
                else listed_outcomes(model, _pair_for(model, state, action))
                for action in range(len(self.action_names))
            }
            for state in range(self._state_count)
        }

    @property
    def initial_state_distrib(self) -> NDArray[np.float64]:
        starts = self.problem.model.starts
        return np.bincount(starts, minlength=self._state_count) / len(starts)


@kernel
def _pair_for(model: Model, state: int, action: int) -> int:
    """Gymnasium lets an agent pick any action anywhere. One that a state lacks stands for the first it has.

    That adds no new option, so the optimum stays the same. Standing still, or a fine, would change it.
    """
    first, end = pair_span(model, state)
    for pair in range(first, end):
        if model.action[pair] == action:
            return pair
    return first


@kernel
def _step(model: Model, state: int, action: int, rng: Rng) -> tuple[int, float, int]:
    pair = _pair_for(model, state, action)
    outcome = draw_outcome(model, pair, rng)
    reward = step_reward(model, outcome, draw_reward(model, outcome, rng))
    return arrive(model, outcome, rng), reward, model.action[pair]
