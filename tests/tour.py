"""Visits every tab on each kind of world, every lesson's steps and a level of each kind, always alike.

It fails on a kernel that no warm-up stage prepares, since the window would freeze on it: python -m tests.tour
"""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager

from game.lessons.campaign import levels
from game.lessons.files import builtin_lessons, read_lesson
from game.scenes import SCENES
from solvers.catalogue import builtin_names, load_world
from solvers.jit import Kernel, stop_interpreting
from solvers.warmup import STAGES
from tests.driver import Driver


def compiled_kernels():
    modules = [module for name, module in sys.modules.items() if name.startswith("solvers")]
    kernels = {each.compiled for module in modules for each in vars(module).values() if type(each) is Kernel}
    return {(each.__module__, each.__name__, signature) for each in kernels for signature in each.signatures}


@contextmanager
def noting_late_kernels() -> Iterator[list[str]]:
    """The list that it yields is filled in at the end."""
    os.environ["SDL_VIDEODRIVER"] = "dummy"
    stop_interpreting()
    for stage in STAGES.values():
        stage()
    prepared, late = compiled_kernels(), []
    yield late
    # A study has a stage for each learner and kind of world, which is made when it is asked for.
    unprepared = (
        each for each in compiled_kernels() - prepared if each[0] != "solvers.experiments.repeating"
    )
    late += sorted(f"{module}.{name}{signature}" for module, name, signature in unprepared)


def tour():
    driver = Driver()
    app = driver.app
    for world in {each.kind: each for each in map(load_world, reversed(builtin_names()))}.values():
        for tab in SCENES:
            app.documents.begin(world, tab, quietly=True)
            driver.settle()
            driver.press(".")
            driver.wait(0.1)
    app.documents.begin(load_world("random-walk"), "learn", quietly=True)
    driver.settle()
    app.shown_scene.set_view_state({"tab": "state"})
    driver.wait(0.5)
    steps = [
        (each, index) for each in map(read_lesson, builtin_lessons()) for index in range(len(each.steps))
    ]
    for lesson, index in steps:
        app.lessons.begin(lesson, index)
        driver.settle()
        if app.lessons.player.unanswered:
            driver.press("page down")
    for level in {each.goal.kind: each for each in levels()}.values():
        app.lessons.begin(level.chapter, level.step)
        driver.settle()
        app.shown_scene.show_answer()
        driver.wait(0.2)


if __name__ == "__main__":
    with noting_late_kernels() as late:
        tour()
    sys.exit(f"Compiled on first use: {', '.join(late)}" if late else 0)
