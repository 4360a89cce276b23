"""A student's Python file as a player in the window. It runs only after the user has chosen it here."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from threading import Lock

from game.scenes.arcade.players import Decision, PacmanPlayer
from game.services.context import Context
from game.ui.dialogs import MessageBox
from game.ui.file_dialog import FileDialog
from solvers.errors import InputError
from solvers.folders import data_folder
from solvers.rng import Rng
from solvers.teaching.checking.starter import write_starter
from solvers.teaching.playing.learning import FeatureLearner
from solvers.teaching.playing.player import StudentPlayer
from solvers.teaching.playing.starters import STARTERS, check_python_name
from solvers.worlds.pacman import Maze
from solvers.worlds.pacman.state import Game

_ABOUT = (
    "A Python file can choose Pac-Man's moves, or give features whose weights he learns. Choose your own, "
    "or begin a new one: it plays as it is, and you can improve it.\n\n"
    "The file runs with your permissions. Choose only code that you trust."
)


class FilePlayer(PacmanPlayer):
    """It reads and runs the file when it is first asked for a move. After a fault, make a new one."""

    kernels = ("student",)

    def __init__(self, path: Path, maze: Maze) -> None:
        self.path, self.title, self.preparing = path, path.name, f"Loading {path.name}…"
        self.failure: InputError | None = None
        self._maze, self._closed = maze, False
        self._student: StudentPlayer | None = None
        self._deciding, self._starting = Lock(), Lock()

    @property
    def learner(self) -> FeatureLearner | None:
        return self._student.learner if self._student else None

    @property
    def last_printed(self) -> str:
        return self._student.last_printed if self._student else ""

    def decide(self, game: Game, rng: Rng) -> Decision:
        with self._deciding:
            if self.failure is None:
                try:
                    return Decision((self._student or self._start()).choose(game, rng))
                except InputError as error:
                    self.failure = error
                    self.close()
            raise self.failure

    def close(self) -> None:
        with self._starting:
            self._closed = True
        if self._student:
            self._student.close()

    def _start(self) -> StudentPlayer:
        with self._starting:  # or a process could be started just after `close` found none
            if self._closed:
                raise InputError(f"{self.title} has been stopped.")
            self._student = StudentPlayer(self.path, self._maze)
        self._student.start()
        return self._student


def ask_for_file(context: Context, latest: Path | None, play: Callable[[Path], object]) -> None:
    """Offer to write a starter or to choose a file, and then play it."""
    folder = latest.parent if latest else data_folder()

    def accept(path: Path, starter: str = "") -> None:
        check_python_name(path)
        if starter:
            write_starter(path, STARTERS[starter])
            context.say(f"Wrote {path}. Edit it, then reload it with F5.")
        play(path)

    def begin(kind: str) -> None:
        write = partial(accept, starter=kind)
        context.show(FileDialog(f"Save a starter: {kind}", folder, write, f"my_{kind}.py", replaces=False))

    choices = {
        "Choose a file…": lambda: context.show(FileDialog("Run a Python file as Pac-Man", folder, accept)),
        **{f"New {kind}…": partial(begin, kind) for kind in STARTERS},
        "Cancel": None,
    }
    context.show(MessageBox("Your own code", _ABOUT, choices))
