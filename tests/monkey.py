"""A monkey on the keyboard: seeded random clicks, drags, keys, drops and resizes, in a scratch folder.

For a long run: python -m tests.monkey EVENTS [SEED]
It ends with a traceback at an exception or a hang, and prints the memory held as it goes.
"""

import faulthandler
import gc
import mmap
import os
import random
import sys
import tempfile
import time
from collections import Counter
from contextlib import chdir
from pathlib import Path
from threading import Timer
from unittest.mock import patch

import pygame

from game.lessons.campaign import chapters
from game.lessons.files import builtin_lessons, read_lesson
from game.scenes import SCENES
from game.ui.file_dialog import FileDialog
from solvers.catalogue import builtin_names, load_world
from solvers.experiments.files import list_experiments
from solvers.experiments.study import Study
from tests.driver import Driver, key_events
from tests.tour import noting_late_kernels

HUNG_SECONDS = 600  # for one move, which may have to compile kernels
PATIENCE_SECONDS = 20  # for a study, which its sliders can make last for days
EVENTS_BETWEEN_REPORTS = 5000
SIZES = [(1024, 640), (1280, 720), (1100, 900), (1500, 640)]
KEYS = [*"abcdefghijklmnopqrstuvwxyz", "space", "tab", "shift+tab", "return", "escape", "backspace", "delete"]
KEYS += ["left", "right", "up", "down"] * 3
TEXTS = [
    "",
    "0",
    "1",
    "-1",
    "0.5",
    "1,5",
    "7",
    "1e308",
    "nan",
    "12x9",
    "=1+1",
    "Đường đua",
    "迷宫",
    "x" * 300,
]
FILES = {
    "grid.csv": b"0,0,0,1\n0,3,0,2\n0,0,0,0\n",
    "one.csv": b"0",
    "walls.txt": b"33\n33\n",
    "cut-off.csv": b"0,3,1\n",
    "ambiguous.csv": b"0,1,1,3\n0,1,1,3\n1,1,0,0\n2,2,0,0\n",
    "track.txt": b"3,4\n#..F\n#.##\n#S##\n",
    "graph.csv": b"state,action,next,probability,reward\na,go,b,1,2\nb,go,a,0.5,0\nb,go,c,0.5,1\n",
    "ragged.csv": b"0,0\n0\n",
    "noise.toml": bytes(range(256)),
    "empty.lesson": b"",
}


class Monkey:
    def __init__(self, folder, seed):
        self.rng = random.Random(seed)
        self.driver = Driver()
        self.events = 0
        self.slowest = 0.0
        self.frames_by_screen = Counter()
        self.files = [folder / name for name in FILES] + [folder, folder / "missing", *builtin_lessons()]
        self.experiments = [each.path for each in list_experiments()]
        self.lessons = [*map(read_lesson, builtin_lessons()), *chapters()]
        for name, content in FILES.items():
            (folder / name).write_bytes(content)

    def send(self, *events):
        app = self.driver.app
        for event in events:
            pygame.event.post(event)
        app.post(pygame.event.get())
        self.events += len(events)
        while True:
            started = time.thread_time()
            app.frame(self.driver.surface, self.rng.choice([0.016, 0.016, 0.1]))
            self.slowest = max(self.slowest, time.thread_time() - started)
            self.frames_by_screen[self.screen()] += 1
            app.context.spare_seconds = 0.0005
            if not app.events_waiting:
                return

    def screen(self):
        app = self.driver.app
        if app.lessons.editor:
            return "LessonEditor"
        return type(app.shown_scene).__name__ if app.shown_scene else "waiting"

    def spot(self):
        """Mostly on a control, since that is where things happen."""
        rng, window = self.rng, self.driver.surface.get_rect()
        rects = [control.rect for control in self.driver.app.input.controls if control.rect]
        rect = rng.choice([*rects, *sorted(rects, key=lambda r: r.w * r.h)[-1:] * 8, window.inflate(60, 60)])
        return rng.randint(rect.left, rect.right), rng.randint(rect.top, rect.bottom)

    def move(self, at):
        return pygame.Event(pygame.MOUSEMOTION, pos=at)

    def click(self, stops=0):
        button, at = self.rng.choice([1] * 8 + [2, 3]), self.spot()
        self.send(self.move(at), pygame.Event(pygame.MOUSEBUTTONDOWN, pos=at, button=button))
        for _ in range(stops):
            path = [
                at := (at[0] + self.rng.randint(-40, 40), at[1] + self.rng.randint(-30, 30)) for _ in range(8)
            ]
            self.send(*map(self.move, path))
            if self.rng.random() < 0.05:
                self.key()
        self.send(pygame.Event(pygame.MOUSEBUTTONUP, pos=at, button=button))

    def drag(self):
        self.click(stops=self.rng.randint(1, 4))

    def key(self):
        offered = [control.key.split("|")[0] for control in self.driver.app.input.controls if control.key]
        self.send(*key_events(self.rng.choice(self.rng.choice([KEYS, offered or KEYS]))))

    def wheel(self):
        self.send(self.move(self.spot()), pygame.Event(pygame.MOUSEWHEEL, x=0, y=self.rng.randint(-9, 9)))

    def type(self):
        self.send(pygame.Event(pygame.TEXTINPUT, text=self.rng.choice(TEXTS)), *key_events("return"))

    def drop(self):
        self.send(pygame.Event(pygame.DROPFILE, file=str(self.rng.choice(self.files))))

    def resize(self):
        self.driver.surface = pygame.Surface(self.rng.choice(SIZES))
        self.send(pygame.Event(pygame.WINDOWRESIZED))

    def wander(self):
        app = self.driver.app
        if not app.dialogs:
            app.documents.open(self.rng.choice(builtin_names()), self.rng.choice(list(SCENES)))
            self.driver.settle()

    def study(self):
        """Go to an experiment, or to any level or step of a lesson, and sometimes edit that."""
        app, lesson = self.driver.app, self.rng.choice(self.lessons)
        if self.rng.random() < 0.2:
            self.send(pygame.Event(pygame.DROPFILE, file=str(self.rng.choice(self.experiments))))
        elif not app.dialogs:
            app.lessons.begin(lesson, self.rng.randrange(len(lesson.steps)))
            self.driver.settle()
            if self.rng.random() < 0.15:
                app.lessons.edit()
        self.driver.settle()

    def walk(self, events):
        moves = {self.click: 40, self.drag: 14, self.key: 30, self.wheel: 4, self.drop: 0.7}
        moves |= {self.resize: 0.7, self.wander: 1.5, self.study: 1}
        while self.events < events:
            faulthandler.dump_traceback_later(HUNG_SECONDS, exit=True)
            in_dialog = bool(self.driver.app.dialogs)
            if in_dialog and self.rng.random() < 0.3:
                self.rng.choice([self.type, lambda: self.send(*key_events("escape"))])()
            else:
                self.rng.choices(list(moves), list(moves.values()))[0]()
        faulthandler.cancel_dump_traceback_later()

    def report(self):
        """With only a small world open, whatever else is still held has leaked or is cached."""
        app = self.driver.app
        app.dialogs.clear()
        app.lessons.editor = None
        app.lessons.end()
        app.documents.let_go()
        app.documents.begin(load_world("pacman-4x4"), "gallery", quietly=True)
        self.driver.settle()
        gc.collect()
        statm = Path("/proc/self/statm")  # only Linux has it
        pages = int(statm.read_text().split()[1]) if statm.exists() else 0
        memory = f"{pages * mmap.PAGESIZE / 1e6:,.0f} MB, " if pages else ""
        print(f"{self.events:,} events: {memory}{len(gc.get_objects()):,} objects", flush=True)


def impatient(run):
    """`Study.run`, cancelled after a while as a user would. A study that then goes on is a hang."""

    def run_for_a_while(study, *arguments, **options):
        timer = Timer(PATIENCE_SECONDS, study.cancel)
        timer.start()
        try:
            run(study, *arguments, **options)
        finally:
            timer.cancel()

    return run_for_a_while


def let_loose(folder, events, seed):
    """The monkey cannot browse out of `folder`, so it writes nowhere else."""
    folder, browse = folder.resolve(), FileDialog._go_to

    def fenced(dialog, to):
        browse(dialog, to if to.resolve().is_relative_to(folder) else folder)

    with (
        patch.object(FileDialog, "_go_to", fenced),
        patch.object(Study, "run", impatient(Study.run)),
        patch.dict(os.environ, BELLMAN_ARCADE_HOME=str(folder / "home")),
        chdir(folder),
    ):
        monkey = Monkey(folder, seed)
        while monkey.events < events:
            monkey.walk(min(monkey.events + EVENTS_BETWEEN_REPORTS, events))
            monkey.report()
    return monkey


def main(events, seed=0):
    """Background jobs end when they will, so two walks from one seed soon part."""
    with noting_late_kernels() as late, tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        monkey = let_loose(Path(scratch), events, seed)
    print(f"Slowest frame: {monkey.slowest:.2f} s. Frames: {dict(monkey.frames_by_screen.most_common())}")
    if late:
        print(f"Compiled on first use: {', '.join(late)}. Add the way there to tests/tour.py.")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
