"""The model of a maze with Berkeley's rules. Its states are numbered as play first reaches them."""

import math
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from solvers.errors import MAX_STATES
from solvers.jit import kernel, method
from solvers.mdp import NOWHERE, Ints, Model
from solvers.worlds.pacman.enumeration import enumerate_model
from solvers.worlds.pacman.ghostless import count_ghostless_states
from solvers.worlds.pacman.layout import GameLayout
from solvers.worlds.pacman.maze import ACTION_NAMES, SCARED_MOVES, STOP, Maze, rooms
from solvers.worlds.pacman.rules import place_pacman, start_game
from solvers.worlds.pacman.size import MAX_OUTCOMES, ghost_bound, ghost_estimate
from solvers.worlds.pacman.state import (
    FACING,
    FIRST_GHOST,
    PACMAN,
    PELLETS_LEFT,
    PLAYING,
    SPOT,
    STATUS,
    Game,
    empty_games,
    food_fields,
    set_size,
)

_TRIAL_STATES = 20_000


class ReachableStates(NamedTuple):
    """A hash table of the states met so far. A state's key is two numbers: its food, and all the rest."""

    fields: Ints  # those of a game that the second number holds, as its digits from the lowest up
    bases: Ints  # how many values each of them can take
    keys: Ints  # by state
    slots: Ints  # a state + 1, or 0 where empty. Their count is a power of 2
    used: Ints  # one number: how many states there are

    @method
    def known(self) -> int:
        return int(self.used[0])

    @method
    def find(self, maze: Maze, game: Game) -> tuple[int, int, int]:
        """The slot that holds or would hold a state, and its key."""
        food, rest = game[food_fields(maze)], 0
        for digit in range(len(self.fields) - 1, -1, -1):
            rest = rest * self.bases[digit] + game[self.fields[digit]]
        slot = ((food * 0x2545F4914F6CDD1D + rest) * 0x5851F42D4C957F2D >> 32) & (len(self.slots) - 1)
        while self.slots[slot] and (
            self.keys[self.slots[slot] - 1, 0] != food or self.keys[self.slots[slot] - 1, 1] != rest
        ):
            slot = (slot + 1) & (len(self.slots) - 1)
        return slot, food, rest

    @method
    def number(self, maze: Maze, game: Game) -> int:
        slot, food, rest = self.find(maze, game)
        if self.slots[slot] == 0 and self.known() < len(self.keys):
            self.keys[self.known(), 0], self.keys[self.known(), 1] = food, rest
            self.used[0] += 1
            self.slots[slot] = self.known()
        return int(self.slots[slot] - 1)

    @method
    def load(self, maze: Maze, state: int, game: Game) -> None:
        food, rest = self.keys[state, 0], self.keys[state, 1]
        for digit in range(len(self.fields)):
            rest, game[self.fields[digit]] = divmod(rest, self.bases[digit])
        game[food_fields(maze)], game[FACING] = food, STOP
        game[PELLETS_LEFT] = set_size(food & ((1 << maze.pellet_count) - 1))


@dataclass(frozen=True, eq=False, kw_only=True)
class MazeLayout(GameLayout):
    numbering: ReachableStates

    def state_of_game(self, game: Game) -> int:
        return int(self.numbering.slots[self.numbering.find(self.maze, game)[0]]) - 1

    def pellets_left(self, state: int) -> int:
        return (int(self.numbering.keys[state, 0]) % (1 << self.maze.pellet_count)).bit_count()

    def layer(self, state: int) -> Ints:
        """A cell is NOWHERE if he cannot be on it while all else is as in `state`."""
        states = np.empty(len(self.maze.row), np.int32)
        _states_by_spot(self.maze, self.numbering, int(state), empty_games(self.maze, 1)[0], states)
        layer = np.full(self.shape, NOWHERE, np.int32)
        layer[self.maze.row, self.maze.column] = states
        layer[self.coordinates(state)] = state
        return layer

    def keys(self) -> NDArray[Any]:
        # Food and ghosts are marked by position, so that the marks survive an edit elsewhere.
        numbering, maze = self.numbering, self.maze
        food, rest = numbering.keys[: len(self.cell)].T
        places = maze.row.astype(np.int64) << 10 | maze.column
        marks = np.zeros(len(food), np.int64)
        for field, base in zip(numbering.fields.tolist(), numbering.bases.tolist(), strict=True):
            rest, digit = np.divmod(rest, base)
            is_spot = field == PACMAN or (field >= FIRST_GHOST and (field - FIRST_GHOST) % 4 == SPOT)
            marks = marks * 0x2545F4914F6CDD1D + (places[digit] if is_spot else digit)
        for bit, spot in enumerate(maze.food_spots):
            marks ^= (~food >> bit & 1) * hash((int(places[spot]),))
        return marks


def build_reachable(maze: Maze, gamma: float) -> tuple[Model, MazeLayout] | None:
    """None if it is too large. That is told from the far smaller game that has no ghosts.

    Where that says no, a trial of a few milliseconds has the last word.
    """
    limit = MAX_STATES // ghost_estimate(maze)
    alone = count_ghostless_states(maze, limit)
    # Twice the bound, because a game may be over or not with everyone in the same place.
    room = 2 * alone * ghost_bound(maze) if alone <= limit else _TRIAL_STATES
    found = _explore(maze, gamma, room)
    if found is None:
        return None
    model, numbering = found
    spots = numbering.keys[: numbering.known(), 1] % len(maze.row)
    return model, MazeLayout(
        action_names=ACTION_NAMES,
        shape=(maze.spot_at.shape[0], maze.spot_at.shape[1]),
        cell=np.column_stack([maze.row, maze.column]).astype(np.int16)[spots],
        maze=maze,
        numbering=numbering,
    )


def _explore(maze: Maze, gamma: float, room: int) -> tuple[Model, ReachableStates] | None:
    """Every state that follows from the start, or from any other spot that he can walk to."""
    room, spots, ghosts = min(room, MAX_STATES), len(maze.row), len(maze.homes)
    scared = len(maze.food_spots) > maze.pellet_count
    bases = [spots, 3, *[spots, len(ACTION_NAMES), 1 + scared, 1 + scared * SCARED_MOVES] * ghosts]
    if math.prod(bases) >= 2**63:
        return None
    numbering = ReachableStates(
        fields=np.array([PACMAN, STATUS, *range(FIRST_GHOST, food_fields(maze))], np.int64),
        bases=np.array(bases, np.int64),
        keys=np.empty((room, 2), np.int64),
        slots=np.zeros(1 << (3 * room // 2).bit_length(), np.int32),
        used=np.zeros(1, np.int64),
    )
    room_of, game = rooms(maze), empty_games(maze, 1)[0]
    for spot in [maze.start, *np.flatnonzero(room_of == room_of[maze.start]).tolist()]:
        start_game(maze, game, spot)
        if numbering.number(maze, game) == NOWHERE:
            return None
    outcomes = min(room * len(ACTION_NAMES) * 3**ghosts, MAX_OUTCOMES)
    model = enumerate_model(maze, numbering, 0, gamma, (room, outcomes))
    return model and (model, numbering)


@kernel
def _states_by_spot(maze: Maze, numbering: ReachableStates, state: int, game: Game, states: Ints) -> None:
    for spot in range(len(states)):
        numbering.load(maze, state, game)
        game[STATUS] = PLAYING
        place_pacman(maze, game, spot)
        states[spot] = numbering.slots[numbering.find(maze, game)[0]] - 1
