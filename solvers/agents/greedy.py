"""Playing by weights alone: the move with the largest Q(s, a) = w · x(s, a)."""

from collections.abc import Mapping
from typing import NamedTuple, cast

import numpy as np

from solvers.agents.features import FEATURES, describe, maze_features
from solvers.agents.searches import Search, make_search
from solvers.jit import kernel, method
from solvers.learning.greedy import fill_terminals
from solvers.learning.value_functions import Linear, argmax
from solvers.mdp import Floats, Ints, Policy, max_by_state, pair_states, state_count
from solvers.problem import Problem
from solvers.rng import Rng
from solvers.worlds.pacman.environment import PAIRS_PER_STATE
from solvers.worlds.pacman.layout import GameLayout
from solvers.worlds.pacman.maze import Maze
from solvers.worlds.pacman.rules import legal_actions
from solvers.worlds.pacman.state import Game, set_member, set_size

_BATCH = 50_000  # states


class GreedyPlayer(NamedTuple):
    maze: Maze
    q: Linear
    search: Search

    @method
    def choose(self, game: Game, rng: Rng) -> int:
        """Afterwards `q.value(i)` is the Q of the game's i-th legal action."""
        legal = legal_actions(self.maze, game)
        describe(self.maze, game, self.search, self.q.features, 0)
        return set_member(legal, argmax(self.q, 0, set_size(legal), rng))


def greedy_player(maze: Maze, weights: Mapping[str, float]) -> GreedyPlayer:
    """Weights are by feature, so they play any maze. A player serves one thread."""
    by_number = np.array([weights.get(name, 0.0) for name in FEATURES], np.float64)
    return GreedyPlayer(maze, Linear(by_number, maze_features(weights, PAIRS_PER_STATE)), make_search(maze))


def tabulate_weights(problem: Problem, weights: Mapping[str, float]) -> Floats:
    """Q for every pair of a maze that has a model."""
    model, layout = problem.model, cast(GameLayout, problem.layout)
    player, table = greedy_player(layout.maze, weights), np.empty(len(model.action))
    for first in range(0, state_count(model), _BATCH):
        states = range(first, min(first + _BATCH, state_count(model)))
        _fill_table(player, layout.games(states), model.first_pair[first:], table)
    fill_terminals(model, table)
    return table


def weights_policy(problem: Problem, weights: Mapping[str, float]) -> Policy:
    """Just what a `GreedyPlayer` does, in a maze that has a model: tied actions are equally likely."""
    q, states = tabulate_weights(problem, weights), pair_states(problem.model)
    best = q == max_by_state(problem.model, q)[states]
    return np.asarray(best / np.bincount(states, best)[states])


@kernel
def _fill_table(player: GreedyPlayer, games: Game, first_pair: Ints, table: Floats) -> None:
    for state in range(len(games)):
        describe(player.maze, games[state], player.search, player.q.features, 0)
        for pair in range(first_pair[state], first_pair[state + 1]):
            table[pair] = player.q.value(np.int64(pair - first_pair[state]))  # type: ignore[arg-type]
