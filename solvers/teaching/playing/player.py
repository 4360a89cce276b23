"""A student's file as a player of Pac-Man. Make one only for a file that the user has named."""

import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

from solvers.errors import InputError
from solvers.rng import Rng, below, make_rng
from solvers.teaching.checking.child import Reply
from solvers.teaching.checking.student_file import ChildProcess, StudentFile
from solvers.teaching.playing import calls
from solvers.teaching.playing.calls import AGENT, FEATURES
from solvers.teaching.playing.learning import CONSTANTS, FeatureLearner, Schedule
from solvers.worlds.pacman.maze import Maze
from solvers.worlds.pacman.state import Game

SECONDS = 5.0  # for loading the file, and for each move

_SECONDS_TO_PREPARE = 300.0  # the engine's own start, which may have to compile


class StudentPlayer:
    """Call `start`, `choose` for each move, then `close`. A fault in the file is an InputError."""

    def __init__(self, path: Path, maze: Maze, *, seed: int = 0, seconds: float = SECONDS) -> None:
        self.learner: FeatureLearner | None = None  # once a file of features has been loaded
        self.last_printed = ""
        self._file = StudentFile(path, seconds, f"run `bellman-arcade starter agent {path}`")
        self._maze, self._seed = maze, seed
        self._process = ChildProcess(seconds)

    @property
    def weights(self) -> dict[str, float] | None:
        """What has been learned so far, by feature. None for an agent."""
        return self.learner.weights if self.learner else None

    def start(self, progress: Callable[[float], object] = lambda share: None) -> None:
        """Run the file. If it gives features and no agent, learn their weights."""
        rng = make_rng(self._seed)
        self._ask(calls.prepare, self._maze, _draw_seed(rng), seconds=_SECONDS_TO_PREPARE)
        loaded = self._file.load(self._process)
        self._pass_on(loaded["printed"])
        if AGENT in loaded["names"]:
            self._ask(calls.inspect_file, AGENT, ())
        elif FEATURES in loaded["names"]:
            learner = self.learner = FeatureLearner(self._maze, self._describe, self._schedule())
            while learner.games_played < learner.schedule.training_games:
                learner.learn_from_game(rng)
                progress(learner.games_played / learner.schedule.training_games)
        else:
            raise InputError(f"{self._file.path} must define {AGENT}(game) or {FEATURES}(game, move).")

    def choose(self, game: Game, rng: Rng) -> int:
        if self.learner:
            return self.learner.choose(game, rng)
        return int(self._ask(calls.choose_move, game, _draw_seed(rng))["action"])

    def close(self) -> None:
        """End the child process. Any thread may call it, at any time."""
        self._process.close()

    def _schedule(self) -> Schedule:
        given = self._ask(calls.inspect_file, FEATURES, tuple(CONSTANTS))["constants"]
        checked: dict[str, Any] = {
            name.lower(): CONSTANTS[name].read(f"{name} in {self._file.path}", value)
            for name, value in given.items()
        }
        return Schedule(**checked)

    def _describe(self, game: Game, rng: Rng) -> list[dict[str, float]]:
        return list(self._ask(calls.describe_moves, game, _draw_seed(rng))["rows"])

    def _ask(self, work: Callable[..., Reply], *arguments: object, seconds: float | None = None) -> Reply:
        reply = self._process.ask(work, *arguments, seconds=seconds)
        self._pass_on(reply["printed"])
        if "feature" in reply:
            reply["line"] = self._file.line_with(reply["feature"]) or reply["line"]
        if "error" in reply:
            raise self._file.error(reply)
        return reply

    def _pass_on(self, printed: str) -> None:
        """What the file prints goes to standard error, where it cannot spoil a command's JSON."""
        if printed.strip():
            self.last_printed = printed.strip().splitlines()[-1]
        if printed and sys.stderr:  # a window may have none
            sys.stderr.write(printed)


def _draw_seed(rng: Rng) -> int:
    """For the `random` and `numpy.random` of the student's process."""
    return below(rng, 2**32)
