"""Turns the rules of the ghost game into a model, by playing every turn in every way that it can go."""

from typing import NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from solvers.jit import kernel
from solvers.mdp import EXIT, NOWHERE, Flags, Ints, Model, make_model
from solvers.operators import unsigned
from solvers.worlds.pacman.ghosts import ghost_moves, move_weight
from solvers.worlds.pacman.maze import ACTION_NAMES, Maze
from solvers.worlds.pacman.rules import (
    event_reward,
    final_reward,
    leaving_reward,
    legal_actions,
    move_ghost,
    move_pacman,
    take_back_ghost_move,
)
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
        ("legal", np.int64),  # the first five are a ghost's GhostMoves
        ("best", np.int64),
        ("weight", np.float64),
        ("best_weight", np.float64),
        ("total", np.float64),
        ("untried", np.int64),  # the set of its moves that are still to be followed
        ("weight_so_far", np.float64),  # ÷ total_so_far is the probability of the earlier ghosts' moves
        ("total_so_far", np.float64),
    ]
)


class _Turn(NamedTuple):
    """Room to walk through one turn's tree, which forks at each ghost."""

    start: Game
    before_ghosts: Game
    now: Game
    forks: NDArray[np.void]  # one for each ghost, and one for the end of the turn


def enumerate_model(
    maze: Maze, numbering: Numbering, start: int, gamma: float, room: tuple[int, int]
) -> Model | None:
    """None unless there is `room` for its states and outcomes."""
    states, outcomes = room
    pairs = len(ACTION_NAMES) * states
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
    start_game, before_ghosts, now = empty_games(maze, 3)
    turn = _Turn(start_game, before_ghosts, now, np.ones(len(maze.homes) + 1, _FORK))
    if not _fill(model, maze, numbering, turn):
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
def _fill(model: Model, maze: Maze, numbering: Numbering, turn: _Turn) -> bool:
    state = pair = outcome = 0
    game = turn.start
    while state < numbering.known():
        numbering.load(maze, state, game)
        model.terminal[state] = over = game[STATUS] != PLAYING
        actions = legal_actions(maze, game)
        for index in range(1 if over else set_size(actions)):
            model.action[pair], model.reward[pair] = EXIT if over else set_member(actions, index), 0.0
            if not over:
                outcome = _add_turn(model, maze, numbering, turn, pair, outcome)
            elif maze.terminals_repeat:
                outcome = _add(model, pair, outcome, state, 1.0, event_reward(maze, game), 0)
            else:
                model.reward[pair] = final_reward(maze, game)
            if outcome == NOWHERE:
                return False
            pair += 1
            model.first_outcome[pair] = outcome
        state += 1
        model.first_pair[state] = pair
    return True


@kernel
def _add_turn(model: Model, maze: Maze, numbering: Numbering, turn: _Turn, pair: int, at: int) -> int:
    """Write a pair's outcomes from `at` on: each way that Pac-Man can go, times each reply of the ghosts."""
    action, now, forks = model.action[pair], turn.now, turn.forks
    for way in range(3):  # as he means to, then slipping to either side
        probability = maze.slip / 2 if way else 1 - maze.slip
        if probability == 0:
            continue
        direction = (action + 2 * way + 1) % 4 if way else action
        paid = leaving_reward(maze, turn.start, direction)
        _begin_turn(maze, turn, direction)
        moved = 0
        while moved >= 0:
            moved = _follow_next_reply(maze, turn, moved)
            reward = paid if maze.pays_on_leaving else paid + event_reward(maze, now)
            share = forks[unsigned(moved)].weight_so_far / forks[unsigned(moved)].total_so_far
            at = _add(model, pair, at, numbering.number(maze, now), probability * share, reward, direction)
            if at == NOWHERE:
                return NOWHERE
            moved = _back_to_fork(turn, moved)
    return at


@kernel
def _begin_turn(maze: Maze, turn: _Turn, direction: int) -> None:
    """Move Pac-Man. What a ghost may then do does not depend on the other ghosts."""
    copy_game(turn.start, turn.now)
    move_pacman(maze, turn.now, direction)
    copy_game(turn.now, turn.before_ghosts)
    for ghost in range(len(maze.homes)):
        fork = turn.forks[ghost]
        fork.legal, fork.best, fork.weight, fork.best_weight, fork.total = ghost_moves(maze, turn.now, ghost)
        fork.untried, turn.forks[ghost + 1].total_so_far = fork.legal, fork.total_so_far * fork.total


@kernel
def _follow_next_reply(maze: Maze, turn: _Turn, ghost: int) -> int:
    """Move this ghost and the later ones in an untried way, until the turn ends. Returns how many moved."""
    while ghost < len(maze.homes) and turn.now[STATUS] == PLAYING:
        fork = turn.forks[unsigned(ghost)]
        direction = set_member(fork.untried, 0)
        fork.untried &= fork.untried - 1
        move_ghost(maze, turn.now, ghost, direction)
        ghost += 1
        turn.forks[unsigned(ghost)].weight_so_far = fork.weight_so_far * move_weight(fork, direction)
    return ghost


@kernel
def _back_to_fork(turn: _Turn, moved: int) -> int:
    """Take back moves as far as the last ghost that has an untried one. NOWHERE if none has."""
    for ghost in range(moved - 1, -1, -1):
        take_back_ghost_move(turn.now, turn.before_ghosts, ghost)
        fork = turn.forks[unsigned(ghost)]
        if fork.untried:
            return ghost
        fork.untried = fork.legal
    return NOWHERE


@kernel
def _add(
    model: Model, pair: int, at: int, state: int, probability: float, reward: float, direction: int
) -> int:
    if state == NOWHERE or at == len(model.successor):
        return NOWHERE
    outcome = unsigned(at)
    model.successor[outcome], model.probability[outcome] = state, probability
    model.payoff[outcome], model.effect[outcome] = reward, direction
    model.reward[unsigned(pair)] += probability * reward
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
