"""The window's speed, as shares of what a frame or a person allows: python -m benchmarks.window [GROUP ...]

It opens a real window, so it needs Linux and a display of at least 1920 × 1080.
`--only TEXT` runs the rows whose names hold the text, and may be given several times.
"""

import argparse
import os
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import cache, partial
from math import inf
from pathlib import Path
from time import perf_counter
from typing import NamedTuple, cast

import numpy as np
import pygame

from benchmarks.models import city, random_grid
from game.lessons.campaign import levels
from game.lessons.files import builtin_lessons, read_lesson
from game.scenes import SCENES
from game.scenes.arcade import ArcadeScene
from game.services.experiments import open_experiment
from game.services.workspace import GALLERY
from game.window import Window
from solvers.catalogue import load_world, save_world
from solvers.experiments.files import find_experiment
from solvers.learning import LEARNERS
from solvers.problem import build
from solvers.runs.timeline import Timeline
from solvers.teaching.playing.starters import STARTERS
from solvers.worlds import World
from solvers.worlds.generators import generate_track
from solvers.worlds.grid import EMPTY, WALL
from solvers.worlds.pacman.generators import generate_pacman_maze

SIZE = (1920, 1080)
FRAMES = 300


class Row(NamedTuple):
    name: str
    measure: Callable[[], str]
    target: str = "– / 16.7 / 100"


class Bench:
    def __init__(self) -> None:
        self.window = Window(SIZE)
        self.app = self.window.app
        self._clock = pygame.Clock()

    def frame(self) -> float:
        """One frame at the window's own pace. Returns its work in seconds, showing it included."""
        self._clock.tick(60)
        started = perf_counter()
        self.window.frame(1 / 60)
        return perf_counter() - started

    def open(self, world: World, scene: str) -> None:
        self.clear()
        self.app.documents.begin(world, scene, quietly=True)
        self.settle()

    def clear(self) -> None:
        """Drop what the last row left, without being asked about unsaved work."""
        self.app.lessons.editor = None
        self.app.lessons.end()
        self.app.session.trainers.clear()
        self.app.documents.begin(load_world("pacman-4x4"), GALLERY, quietly=True)

    def settle(self) -> None:
        calm = 0  # frames since the scene was last loading, or a kernel compiling
        while calm < 30:
            self.frame()
            shown, kernels = self.app.shown_scene, self.app.context.kernels
            calm = calm + 1 if shown and kernels.ready(shown.kernels) and not kernels.compiling else 0

    def time_frames(self) -> str:
        """At full speed, with the steps or backups a second of any run that is on show."""
        times, ticks, started = [], 0, perf_counter()
        for _ in range(FRAMES):
            assert not self.app.dialogs, "a dialog covers the scene"
            playback = self.app.shown_scene.playback if self.app.shown_scene else None
            if playback and playback.speed < inf:
                playback.set_speed(inf)
            if playback and not playback.moving:
                playback.play()
            before = playback.tick if playback else 0
            times.append(self.frame())
            ticks += max(playback.tick - before, 0) if playback else 0
        return percentiles(times) + (f", {ticks / (perf_counter() - started):,.0f} steps/s" if ticks else "")


bench = cache(Bench)  # one window for all rows, opened when the first needs it


def percentiles(seconds: list[float]) -> str:
    median, most, worst = 1000 * np.percentile(seconds, [50, 99, 100])
    return f"{median:.1f} / {most:.1f} / {worst:.0f} ms"


def time_scene(world: World, scene: str) -> str:
    bench().open(world, scene)
    return bench().time_frames()


def frames() -> Iterator[Row]:
    track = generate_track(200, 100, seed=5)
    worlds = {"4 × 4": load_world("pacman-4x4"), "256 × 256": random_grid(256, 5), "200 × 100 track": track}
    for name, world in worlds.items():
        for scene in SCENES:
            if scene != "race" or world is track:
                yield Row(f"{scene}, {name}", partial(time_scene, world, scene))
    yield Row("learn, 27 × 28 maze", partial(time_scene, load_world("maze-arcade"), "learn"))


def course() -> Iterator[Row]:
    """The book's worlds at full speed, and experiments from their first frame, while their curves fill in."""

    def time_experiment(name: str) -> str:
        bench().clear()
        open_experiment(bench().app.context, find_experiment(name))
        bench().frame()
        while bench().app.shown_scene is None:
            bench().frame()
        return bench().time_frames()

    for name in ("gambler", "car-rental"):
        yield Row(f"plan, {name}", partial(time_scene, load_world(name), "plan"))
    for name in ("blackjack", "random-walk", "bandit", "mountain-car"):
        yield Row(f"learn, {name}", partial(time_scene, load_world(name), "learn"))
    for name in ("bandit-epsilon", "n-step"):
        yield Row(f"experiment {name}", partial(time_experiment, name))


def lessons() -> Iterator[Row]:
    """The home screen, and what it leads to."""

    def time_after(*actions: Callable[[], object]) -> str:
        bench().clear()
        for action in actions:
            action()
            bench().settle()
        return bench().time_frames()

    def begin_lesson() -> None:
        bench().app.lessons.begin(read_lesson(builtin_lessons()[1]), 2)

    def begin_level() -> None:
        bench().app.lessons.begin(levels()[0].chapter, levels()[0].step)

    yield Row("home", partial(time_after, lambda: None))
    yield Row("a level", partial(time_after, begin_level))
    yield Row("a lesson's step", partial(time_after, begin_lesson))
    yield Row("the lesson editor", partial(time_after, begin_lesson, lambda: bench().app.lessons.edit()))


def open_arcade(world: World, stage: str) -> ArcadeScene:
    bench().open(world, "play")
    while not bench().app.context.kernels.ready((stage,)):
        bench().frame()
    return cast(ArcadeScene, bench().app.shown_scene)


def pacman() -> Iterator[Row]:
    """Play at its usual pace. Lookahead's frames include those in which it trains."""

    def time_game(world: World, player: str) -> str:
        scene, times = open_arcade(world, "lookahead"), []
        scene.set_view_state({"player": player})
        for frame in range(2 * FRAMES):
            if player != "lookahead" and frame % 40 == 0:
                scene.steer(frame // 40 % 4)
            times.append(bench().frame())
        return percentiles(times)

    games = [(load_world("maze-arcade"), player) for player in ("you", "versus", "lookahead")]
    for world, player in [*games, (generate_pacman_maze(255, 255, 16), "you")]:
        yield Row(f"Pac-Man, {world.size}, {player}", partial(time_game, world, player))


def students() -> Iterator[Row]:
    """Frames while a student's file loads and then plays, learns or loops."""

    def time_file(source: str) -> str:
        (path := Path(os.environ["BELLMAN_ARCADE_HOME"], "student.py")).write_text(source, encoding="utf-8")
        open_arcade(load_world("maze-medium"), "student").play_file(path)
        return percentiles([bench().frame() for _ in range(2 * FRAMES)])

    sources = STARTERS | {"endless loop": "def choose_move(game):\n    while True: pass"}
    for name, source in sources.items():
        yield Row(f"a student's {name}", partial(time_file, source))


def edits() -> Iterator[Row]:
    """From a change of the world until the frame that shows its optimal values."""

    def time_edits(kind: str, side: int) -> str:
        bench().open(world := random_grid(side, 6), "edit")
        session, empty, waits = bench().app.session, np.argwhere(world.cells == EMPTY), []
        for turn in range(1, 10):
            cells = world.cells.copy()
            cells[tuple(empty[len(empty) * turn // 11])] = WALL
            edited = replace(world, cells=cells) if kind == "brush" else world.with_rules({"slip": turn / 30})
            session.edit(edited)
            count, started = 0, perf_counter()
            while session.problem is None or session.problem.world is not edited:
                bench().frame()
                count += 1
            waits.append((count, 1000 * (perf_counter() - started)))
        count, wait = np.median(waits, axis=0)
        return f"frame {count:.0f}, {wait:.0f} ms"

    for side, target in ((64, "the next frame"), (256, "250 ms")):
        for kind in ("brush", "slider"):
            yield Row(f"{kind}, {side} × {side}", partial(time_edits, kind, side), target)


def seeks() -> Iterator[Row]:
    def time_seeks() -> str:
        timeline, steps = Timeline(LEARNERS["q-learning"](build(load_world("cliff")))), 10**8
        timeline.seek(steps)
        times = []
        for tick in np.random.default_rng(0).integers(steps, size=50).tolist():
            started = perf_counter()
            timeline.seek(tick)
            times.append(perf_counter() - started)
        return f"{1000 * max(times):.0f} ms"

    yield Row("the slowest of 50 seeks in 100 million steps", time_seeks, "250 ms")


_LAUNCH = """
import os, sys
from game.cli import main
from game.window import Window
show = Window.frame
def frame(window, elapsed):
    show(window, elapsed)
    scene = window.app.shown_scene
    if {done}:
        window.app.context.kernels.stop()
        print(sum(os.times()[:2]), flush=True)
        os._exit(0)
Window.frame = frame
main(sys.argv[1:])
"""


def launches() -> Iterator[Row]:
    """Each with an empty cache. The CPU time is the window's own, without that of the compilers."""

    def time_launch(words: list[str], done: str) -> str:
        times = []
        for _ in range(3):
            with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as empty:
                environment = os.environ | {"BELLMAN_ARCADE_CACHE": empty, "PYGAME_HIDE_SUPPORT_PROMPT": "1"}
                command, started = [sys.executable, "-c", _LAUNCH.format(done=done), *words], perf_counter()
                used = float(subprocess.check_output(command, env=environment))
                times.append((perf_counter() - started, used))
        wall, used = np.median(times, axis=0)
        return f"{wall:.2f} s, {used:.2f} s of CPU"

    playable, shown = "getattr(scene, 'play', None)", "scene and window.app.scene_name != 'gallery'"
    rows: dict[str, tuple[list[str], str, str]] = {
        "the first frame": ([], "True", "1 s"),
        "the first level": ([levels()[0].goal.name], playable, "1.5 s"),
        **{
            f"4 × 4 in {scene}": (["pacman-4x4", "--scene", scene], shown, "1.5 s")
            for scene in ("plan", "play", "learn", "compare")
        },
        "a maze in learn": (["maze-medium", "--scene", "learn"], shown, "1.5 s"),
        "a small track in race": (["track-small", "--scene", "race"], shown, "1.5 s"),
    }
    for name, (words, done, target) in rows.items():
        yield Row(f"first launch to {name}", partial(time_launch, words, done), target)


def pictures() -> Iterator[Row]:
    """Open, build, solve and draw, each size in a process of its own."""

    def time_picture(side: int) -> str:
        with tempfile.TemporaryDirectory() as folder:
            save_world(city(side, 7), path := f"{folder}/city.toml")
            words = ["render", path, "--at", "3 sweeps", "--size", "1920x1080", "--out", f"{folder}/city.png"]
            child = subprocess.Popen([sys.executable, "main.py", *words], stdout=subprocess.DEVNULL)
            used = os.wait4(child.pid, 0)[2]
        return f"{used.ru_utime + used.ru_stime:.1f} s, {used.ru_maxrss / 1024:,.0f} MB"

    for side in (256, 512, 1024):
        yield Row(f"open, build, solve and draw {side} × {side}", partial(time_picture, side), "1,500 MB")


GROUPS: dict[str, Callable[[], Iterator[Row]]] = {
    "pictures": pictures,  # first: a child's peak memory starts from its parent's
    "frames": frames,
    "course": course,
    "lessons": lessons,
    "pacman": pacman,
    "students": students,
    "edits": edits,
    "seeks": seeks,
    "launches": launches,
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("groups", nargs="*", metavar="GROUP", help=", ".join(GROUPS))
    parser.add_argument("--only", action="append", metavar="TEXT")
    options = parser.parse_args()
    print("| work | measured (frames: median / 99% / worst) | target |\n| --- | --- | --- |")
    with tempfile.TemporaryDirectory() as home:
        os.environ["BELLMAN_ARCADE_HOME"] = home
        for group in options.groups or GROUPS:
            for row in GROUPS[group]():
                if any(text in row.name for text in options.only or [""]):
                    print(f"| {row.name} | {row.measure()} | {row.target} |", flush=True)


if __name__ == "__main__":
    main()
