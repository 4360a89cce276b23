"""Pac-Man on any maze as a Gymnasium environment. It runs on the simulator, so it needs no model."""

import math
from pathlib import Path
from typing import Any

import gymnasium
import numpy as np
from gymnasium.spaces import Box, Discrete
from numpy.typing import NDArray

from solvers.errors import InputError
from solvers.gym.environment import Info, as_world
from solvers.problem import Problem
from solvers.rng import make_rng
from solvers.worlds import World
from solvers.worlds.description import Rule
from solvers.worlds.ghost_games import playable_maze, with_rules
from solvers.worlds.pacman.maze import ACTION_NAMES, CAPSULE, MAX_GHOSTS, PELLET, SCARED_MOVES, STOP
from solvers.worlds.pacman.rules import new_game, play_turn
from solvers.worlds.pacman.state import Game
from solvers.worlds.pacman.view import GameView

Planes = NDArray[np.uint8]

PLANES = {
    "walls": 1,
    "pellets": 1,
    "capsules": 1,
    "pacman": 1,
    "ghosts": MAX_GHOSTS,  # how many are not scared
    "scared": SCARED_MOVES,  # the moves that a scared ghost has left. Between two cells, it is on both
    "heading": len(ACTION_NAMES),  # a ghost's, as 1 + the action's number
}
"""The planes of an observation, each with its largest value."""

_MAX_STEPS = Rule("Step cap", "", low=1, high=1e12, whole=True)


class PacmanEnv(gymnasium.Env[Planes, int]):
    """An observation is indexed by plane, row and column. A reward is what the turn adds to the score."""

    metadata = {"render_modes": ["ansi"], "render_fps": 8}  # noqa: RUF012

    def __init__(
        self,
        world: Problem | World | str | Path = "maze-small",
        *,
        max_steps: int = 10_000,
        render_mode: str | None = None,
        **rules: object,
    ) -> None:
        """`world` may be a built-in name or a path. `rules` change it: `ghosts="directional"`."""
        world = as_world(world)
        if render_mode not in (None, "ansi"):
            raise InputError(f"render_mode is None or 'ansi', not {render_mode!r}.")
        self.render_mode, self.max_steps = render_mode, int(_MAX_STEPS.read("max_steps", max_steps))
        self._maze = playable_maze(with_rules(world, rules))
        self._game: Game | None = None
        self._rng = make_rng(0)
        self.game = GameView(self._maze, new_game(self._maze))  # as a student's file sees it
        self.action_names = ACTION_NAMES[:STOP] if self._maze.chase else ACTION_NAMES
        highest = np.multiply.outer(list(PLANES.values()), np.ones(self.game.shape)).astype(np.uint8)
        self.observation_space = Box(np.zeros_like(highest), highest, dtype=np.uint8)
        self.action_space: Discrete[Any] = Discrete(len(self.action_names))

    def reset(self, *, seed: int | None = None, options: Info | None = None) -> tuple[Planes, Info]:
        super().reset(seed=seed)
        self._rng = self.np_random.integers(2**64, size=1, dtype=np.uint64)
        self._game = new_game(self._maze)
        self.game = GameView(self._maze, self._game)
        return self._observation(), self._info()

    def step(self, action: int) -> tuple[Planes, float, bool, bool, Info]:
        """A move into a wall acts as Stop."""
        if self._game is None:
            raise gymnasium.error.ResetNeeded("Call reset() before step().")
        if not self.action_space.contains(action):
            raise InputError(f"An action is a whole number below {len(self.action_names)}, not {action!r}.")
        reward = 0.0 if self.game.over else play_turn(self._maze, self._game, int(action), self._rng)
        game = self.game = GameView(self._maze, self._game)
        truncated = not game.over and game.turns >= self.max_steps
        return self._observation(), reward, game.over, truncated, self._info()

    def render(self) -> Any:
        """In the symbols of a .lay file, with g for a scared ghost."""
        if not self.render_mode:
            return None
        walls, pellets, capsules, pacman, ghosts, scared, _ = self._observation() > 0
        symbols = np.select([ghosts, pacman, scared, capsules, pellets, walls], list("GPgo.%"), " ")
        return "\n".join(map("".join, symbols))

    def _observation(self) -> Planes:
        game, planes = self.game, np.zeros((len(PLANES), *self.game.shape), np.uint8)
        walls, pellets, capsules, pacman, ghosts, scared, heading = planes
        walls[:], pellets[:], capsules[:] = game.walls, game.food == PELLET, game.food == CAPSULE
        pacman[game.pacman] = 1
        for ghost in game.ghosts:
            for cell in {ghost.cell, tuple(map(math.ceil, ghost.position))}:
                ghosts[cell] += not ghost.scared
                scared[cell] = max(scared[cell], ghost.scared)
                heading[cell] = 1 + ACTION_NAMES.index(ghost.heading)
        return planes

    def _info(self) -> Info:
        mask = np.array([name in self.game.legal_moves for name in self.action_names], np.int8)
        return {"action_mask": mask, "score": self.game.score, "won": self.game.won}
