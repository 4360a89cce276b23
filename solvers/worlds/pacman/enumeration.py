"""Turns the rules of the ghost game into a model, by playing every turn in every way that it can go."""

from typing import NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from solvers.jit import kernel
from solvers.mdp import EXIT, NOWHERE, Flags, Ints, Model, make_model
from solvers.worlds.pacman.ghosts import ghost_moves, move_weight
from solvers.worlds.pacman.maze import ACTION_NAMES, Maze
from solvers.worlds.pacman.rules import event_reward, leaving_reward, legal_actions, move_ghost, move_pacman
from solvers.worlds.pacman.state import (
    PLAYING,
    STATUS,
    WON,
    Game,
    copy_game,
    empty_games,
    set_member,
    set_size,
)


class Numbering(Protocol):
    """Gives each state of a game a number. A NamedTuple whose methods are compiled, like an environment."""

    def known(self) -> int:
        """How many states have a number so far."""

    def number(self, maze: Maze, game: Game) -> int:
        """NOWHERE if the state is new and there is no room for it."""

    def load(self, maze: Maze, state: int, game: Game) -> None:
        """Set a game to a state."""


_FORK = np.dtype(
    [
        ("untried", np.int64),  # the set of the ghost's moves still to follow. Empty before the first, too
        ("best", np.int64),  # as in GhostMoves, like the next two
        ("weight", np.float64),
        ("best_weight", np.float64),
        ("weight_so_far", np.float64),  # ÷ total_so_far is the probability of the earlier ghosts' moves
        ("total_so_far", np.float64),
    ]
)


class _Branches(NamedTuple):
    """The path through one turn's tree. Entry g is the moment before ghost g moves."""

    games: Game
    forks: NDArray[np.void]


def enumerate_model(
    maze: Maze, numbering: Numbering, start: int, gamma: float, room: tuple[int, int], repeats: bool = False
) -> Model | None:
    """None unless there is `room` for its states and outcomes. If terminals repeat, they pay for ever."""
    states, outcomes = room
    pairs, depth = len(ACTION_NAMES) * states, len(maze.homes) + 1
    # Filled in place, since a copy of a large model would not fit in memory. Unused room is never touched.
    model = make_model(
        pairs_per_state=[],
        terminal=np.empty(states, np.bool_),
        action=np.empty(pairs, np.int32),
        reward=np.empty(pairs),
        outcomes_per_pair=[],
        successor=np.empty(outcomes, np.uint32),
        probability=np.empty(outcomes),
        payoff=np.empty(outcomes),
        effect=np.empty(outcomes, np.int8),
        starts=[start],
        gamma=gamma,
        pays_at_end=maze.pays_on_leaving,
    )._replace(first_pair=np.zeros(states + 1, np.uint32), first_outcome=np.zeros(pairs + 1, np.uint32))
    branches = _Branches(empty_games(maze, depth), np.ones(depth, _FORK))
    if not _fill(model, maze, numbering, empty_games(maze, 1)[0], branches, repeats):
        return None
    states = numbering.known()
    pairs = int(model.first_pair[states])
    outcomes = int(model.first_outcome[pairs])
    sizes = (states + 1, states, pairs, pairs, pairs + 1, outcomes, outcomes, outcomes, outcomes)
    for array, size in zip(model[: len(sizes)], sizes, strict=True):
        np.asarray(array).resize(size, refcheck=False)
    return model


def load_games(maze: Maze, numbering: Numbering, states: range) -> Game:
    games = empty_games(maze, len(states))
    _load_games(maze, numbering, np.arange(states.start, states.stop, states.step), games)
    return games


def won_states(maze: Maze, numbering: Numbering) -> Flags:
    won = np.zeros(numbering.known(), np.bool_)
    _mark_won(maze, numbering, empty_games(maze, 1)[0], won)
    return won


@kernel
def _fill(
    model: Model, maze: Maze, numbering: Numbering, game: Game, branches: _Branches, repeats: bool
) -> bool:
    state = pair = outcome = 0
    while state < numbering.known():
        numbering.load(maze, state, game)
        model.terminal[state] = over = game[STATUS] != PLAYING
        actions = legal_actions(maze, game)
        for index in range(1 if over else set_size(actions)):
            model.action[pair], model.reward[pair] = EXIT if over else set_member(actions, index), 0.0
            if not over:
                outcome = _add_turn(model, maze, numbering, game, branches, pair, outcome)
            elif repeats:
                outcome = _add(model, pair, outcome, state, 1.0, event_reward(maze, game), 0)
            elif maze.pays_on_leaving:
                model.reward[pair] = event_reward(maze, game)
            if outcome == NOWHERE:
                return False
            pair += 1
            model.first_outcome[pair] = outcome
        state += 1
        model.first_pair[state] = pair
    return True


@kernel
def _add_turn(
    model: Model, maze: Maze, numbering: Numbering, game: Game, branches: _Branches, pair: int, at: int
) -> int:
    """Write a pair's outcomes from `at` on: each way that Pac-Man can go, times each reply of the ghosts."""
    action = model.action[pair]
    for way in range(3):  # as he means to, then slipping to either side
        probability = maze.slip / 2 if way else 1 - maze.slip
        if probability == 0:
            continue
        direction = (action + 2 * way + 1) % 4 if way else action
        paid = leaving_reward(maze, game, direction)
        copy_game(game, branches.games[0])
        move_pacman(maze, branches.games[0], direction)
        branches.forks[0].untried = moved = 0
        while moved >= 0:
            moved = _follow_next_reply(maze, branches, moved)
            after = branches.games[moved]
            reward = paid if maze.pays_on_leaving else paid + event_reward(maze, after)
            share = branches.forks[moved].weight_so_far / branches.forks[moved].total_so_far
            at = _add(model, pair, at, numbering.number(maze, after), probability * share, reward, direction)
            if at == NOWHERE:
                return NOWHERE
            moved -= 1
            while moved >= 0 and branches.forks[moved].untried == 0:
                moved -= 1
    return at


@kernel
def _follow_next_reply(maze: Maze, branches: _Branches, ghost: int) -> int:
    """Move this ghost and the later ones in the next way, until the turn ends. Returns how many moved."""
    while ghost < len(maze.homes) and branches.games[ghost, STATUS] == PLAYING:
        fork, following = branches.forks[ghost], branches.forks[ghost + 1]
        if fork.untried == 0:
            fork.untried, fork.best, fork.weight, fork.best_weight, total = ghost_moves(
                maze, branches.games[ghost], ghost
            )
            following.untried, following.total_so_far = 0, fork.total_so_far * total
        direction = set_member(fork.untried, 0)
        fork.untried &= fork.untried - 1
        following.weight_so_far = fork.weight_so_far * move_weight(fork, direction)
        copy_game(branches.games[ghost], branches.games[ghost + 1])
        move_ghost(maze, branches.games[ghost + 1], ghost, direction)
        ghost += 1
    return ghost


@kernel
def _add(
    model: Model, pair: int, at: int, state: int, probability: float, reward: float, direction: int
) -> int:
    if state == NOWHERE or at == len(model.successor):
        return NOWHERE
    model.successor[at], model.probability[at] = state, probability
    model.payoff[at], model.effect[at] = reward, direction
    model.reward[pair] += probability * reward
    return at + 1


@kernel
def _load_games(maze: Maze, numbering: Numbering, states: Ints, games: Game) -> None:
    for index in range(len(states)):
        numbering.load(maze, states[index], games[index])


@kernel
def _mark_won(maze: Maze, numbering: Numbering, game: Game, won: Flags) -> None:
    for state in range(len(won)):
        numbering.load(maze, state, game)
        won[state] = game[STATUS] == WON
