"""Saving the run on screen, and resuming one."""

from copy import copy
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from game.ui.dialogs import Question
from game.ui.file_dialog import FileDialog
from solvers.errors import InputError
from solvers.folders import data_folder
from solvers.learning.saved_run import SUFFIX, OtherWorldError, load_run, save_run
from solvers.problem import Problem
from solvers.runs.run import Run
from solvers.worlds import TrackWorld

if TYPE_CHECKING:
    from game.app import App

ALGORITHM = "off-policy-mc"

_arriving: list[Run] = []  # a run on its way to the scene that its own track will open in


def _folder() -> Path:
    return data_folder() / "runs"


def ask_to_save(app: "App", run: Run) -> None:
    still = copy(run)
    still.memory = run.memory._make(array.copy() for array in run.memory)

    def save(path: Path) -> None:
        done = f"Saved {still.round:,} episodes to {path}"
        app.jobs.start(("save", path), partial(save_run, still, path), lambda _: app.say(done))

    app.show(FileDialog("Save the run", _folder(), save, f"car{SUFFIX}"))


def ask_to_resume(app: "App", problem: Problem) -> None:
    folder = _folder() if _folder().is_dir() else Path.cwd()
    app.show(FileDialog("Resume a run", folder, partial(_resume, app, problem)))


def _resume(app: "App", problem: Problem, path: Path) -> None:
    app.jobs.start("resume", partial(_load, path, problem), _expect, partial(_refuse, app, path))


def _refuse(app: "App", path: Path, error: InputError) -> None:
    answers = {"Cancel": None, "Open its own track": partial(open_run, app, path)}
    elsewhere = isinstance(error, OtherWorldError)
    app.show(Question("That run cannot be resumed here", str(error), answers if elsewhere else None))


def open_run(app: "App", path: Path) -> None:
    """Resume a run on the track that it was saved with."""

    def begin(run: Run) -> None:
        _expect(run)
        app.documents.begin(run.problem.world, "race")

    app.jobs.start("resume", partial(_load, path, None), begin, partial(_refuse, app, path))


def _load(path: Path, problem: Problem | None) -> Run:
    run = load_run(path, problem)
    if run.algorithm.name != ALGORITHM or not isinstance(run.problem.world, TrackWorld):
        raise InputError(
            f"{path.name} is a run of {run.algorithm.name} in “{run.problem.world.title}”. Race resumes "
            f"{ALGORITHM} on a track; for any other, use train --resume."
        )
    _ = run.problem.optimum
    return run


def _expect(run: Run) -> None:
    _arriving[:] = [run]


def arrival(world: object) -> Run | None:
    """The run that was loaded for this very world, once."""
    return _arriving.pop() if _arriving and _arriving[0].problem.world is world else None
