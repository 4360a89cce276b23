"""Whole games of Pac-Man on the simulator, which needs no model. Anything that chooses moves can play."""

import math
import os
import time
from collections.abc import Callable, Generator
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import closing
from threading import Event
from typing import NamedTuple, Protocol

import numpy as np

from solvers.jit import Kernel, kernel, method
from solvers.rng import Rng, below
from solvers.runs.clock import Records
from solvers.simulation.rollouts import Rollouts
from solvers.worlds.pacman.maze import Maze
from solvers.worlds.pacman.rules import (
    final_reward,
    final_value,
    legal_actions,
    new_game,
    play_turn,
    start_game,
)
from solvers.worlds.pacman.state import PLAYING, STATUS, TURNS, WON, Game, score, set_member, set_size

RESULT = np.dtype(
    [("status", np.int64), ("turns", np.int64), ("score", np.float64), ("discounted", np.float64)]
)

_BATCH = 10_000
_SLICE_SECONDS = 0.05


class Player(Protocol):
    """A NamedTuple whose `choose` is compiled with `solvers.jit.method`, or any plain object."""

    def choose(self, game: Game, rng: Rng) -> int:
        """A legal action. It leaves the game as it is, and must not depend on earlier games."""


class UniformPlayer(NamedTuple):
    maze: Maze

    @method
    def choose(self, game: Game, rng: Rng) -> int:
        actions = legal_actions(self.maze, game)
        return set_member(actions, below(rng, set_size(actions)))


def play_games(
    maze: Maze,
    make_player: Callable[[], Player],
    count: int,
    *,
    max_steps: int = 10_000,
    seed: int = 0,
    gamma: float = 1.0,
    progress: Callable[[float], object] = lambda share: None,
) -> Rollouts:
    """A compiled player is made once for each core, and a plain one once. The seed alone fixes the games."""
    players = [make_player()]
    if _is_compiled(players[0]):
        players += [make_player() for _ in range(min(os.cpu_count() or 1, count) - 1)]
    finished, won, best, total, discounted = 0, 0, -math.inf, 0.0, 0.0
    for first in range(0, count, _BATCH):
        results = np.zeros(min(_BATCH, count - first), RESULT)
        rngs = np.random.SeedSequence((seed, first)).generate_state(2 * len(results), np.uint64)
        batch = _Batch(maze, results, rngs.astype(np.uint64).reshape(-1, 2, 1), max_steps, gamma)
        with closing(batch.play_with(players)) as playing:
            for played in playing:
                progress((first + played) / count)
        finished += int(np.count_nonzero(results["status"] != PLAYING))
        won += int(np.count_nonzero(results["status"] == WON))
        best = max(best, float(results["score"].max()))
        total += float(results["score"].sum())
        discounted += float(results["discounted"].sum())
    return Rollouts(count, finished, best, total / count, discounted / count, won)


@kernel
def _play(
    maze: Maze, player: Player, game: Game, results: Records, rngs: Rng, max_steps: int, gamma: float
) -> None:
    """Each game has one generator for the player and one for the ghosts."""
    for index in range(len(results)):
        start_game(maze, game, maze.start)
        discounted, discount = 0.0, 1.0
        while game[STATUS] == PLAYING and game[TURNS] < max_steps:
            reward = play_turn(maze, game, player.choose(game, rngs[index, 0]), rngs[index, 1])
            discounted += discount * (reward - final_reward(maze, game))
            discount *= gamma
        result = results[index]
        result["score"], result["discounted"] = (
            score(game),
            discounted + discount * final_value(maze, game, gamma),
        )
        result["status"], result["turns"] = game[STATUS], game[TURNS]


class _Batch(NamedTuple):
    maze: Maze
    results: Records
    rngs: Rng
    max_steps: int
    gamma: float

    def play_with(self, players: list[Player]) -> Generator[int, None, None]:
        """Each player takes a share, on a thread of its own. Yields how many games are done, now and then."""
        stop, count = Event(), len(self.results)
        with ThreadPoolExecutor(len(players)) as pool:
            ends = [count * part // len(players) for part in range(len(players) + 1)]
            work = [
                pool.submit(self._play, *part, stop) for part in zip(players, ends, ends[1:], strict=False)
            ]
            try:
                while wait(work, _SLICE_SECONDS).not_done:
                    yield int(np.count_nonzero(self.results["turns"]))
            finally:
                stop.set()
        for each in work:
            each.result()

    def _play(self, player: Player, first: int, end: int, stop: Event) -> None:
        """In slices short enough that Ctrl-C is heard."""
        play = _play if _is_compiled(player) else vars(_play)["__wrapped__"]
        game, size = new_game(self.maze), 1
        while first < end and not stop.is_set():
            games, began = slice(first, min(first + size, end)), time.perf_counter()
            play(self.maze, player, game, self.results[games], self.rngs[games], self.max_steps, self.gamma)
            first, size = games.stop, size * 2 if time.perf_counter() - began < _SLICE_SECONDS else size


def _is_compiled(player: Player) -> bool:
    return isinstance(getattr(type(player), "choose", None), Kernel)
