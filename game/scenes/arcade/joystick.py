"""Turns key presses into moves."""

from collections import deque

from solvers.worlds.pacman.maze import STOP, Maze
from solvers.worlds.pacman.state import FACING, PACMAN, TURNS, Game

_MOST_AHEAD = 2  # keys in real time: enough to double back round a corner


class Joystick:
    def __init__(self, maze: Maze) -> None:
        self.turn_by_turn = False
        self._maze = maze
        self._pressed: deque[int] = deque()
        self._waiting = False  # whether he has been told to stand still

    @property
    def wanted(self) -> int | None:
        """The turn that he will take at the first opening."""
        return self._pressed[-1] if self._pressed else None

    def press(self, action: int) -> None:
        if self.turn_by_turn or action != self.wanted:
            self._pressed.append(action)
        if not self.turn_by_turn and len(self._pressed) > _MOST_AHEAD:
            self._pressed.popleft()

    def release(self) -> None:
        self._pressed.clear()
        self._waiting = False

    def next_move(self, game: Game) -> int | None:
        """None while the game waits for a key."""
        spot, facing = int(game[PACMAN]), int(game[FACING])
        offered, is_open = int(self._maze.offered[spot]), int(self._maze.exits[spot]) | 1 << STOP
        for index, action in enumerate(self._pressed):
            if (offered if self.turn_by_turn else offered & is_open) >> action & 1:
                for _ in range(index + 1):
                    self._pressed.popleft()
                self._waiting = action == STOP
                return action
        while len(self._pressed) > (0 if self.turn_by_turn else 1):
            self._pressed.popleft()
        if self.turn_by_turn or (game[TURNS] == 0 and not self._pressed):
            return None
        # He runs on until he meets a wall. A chase has no Stop, so there he pushes against it.
        choices = (STOP if self._waiting else facing, STOP, self.wanted)
        return next((each for each in choices if each is not None and offered >> each & 1), None)
