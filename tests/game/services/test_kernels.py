import gc
import time
from dataclasses import replace
from functools import partial
from threading import Event

import pygame
import pytest

from game.app import App
from game.lessons.campaign import find_level
from game.lessons.player import LessonPlayer
from game.services.kernels import Kernels
from game.ui.canvas import Canvas
from solvers import jit, warmup
from solvers.catalogue import load_world
from solvers.worlds.grid.generators import generate_maze


def wait_for(kernels, stages):
    for _ in range(12_000):
        if kernels.ready(stages):
            return
        time.sleep(0.01)
    pytest.fail(f"{stages} never became ready")


def test_a_stage_is_compiled_by_another_process_and_then_loaded_here(tmp_path, monkeypatch):
    monkeypatch.setenv("BELLMAN_ARCADE_CACHE", str(tmp_path))
    monkeypatch.setattr("game.services.kernels._LIKELY_FIRST", ())
    cached_when_loaded = []
    monkeypatch.setattr(
        warmup, "STAGES", {"explain": lambda: cached_when_loaded.extend(tmp_path.rglob("*.kernel"))}
    )
    kernels = Kernels(in_background=True)
    assert not kernels.ready(["explain"])
    wait_for(kernels, ["explain"])
    kernels.stop()
    assert cached_when_loaded


def test_a_stage_that_is_asked_for_does_not_wait_behind_those_compiled_ahead(monkeypatch):
    working_ahead, done = Event(), Event()

    def is_cached(stage):
        if stage != "sarsa":
            working_ahead.set()
            done.wait()
        return True

    monkeypatch.setattr("game.services.kernels.is_cached", is_cached)
    monkeypatch.setitem(warmup.STAGES, "sarsa", lambda: None)
    kernels = Kernels(in_background=True)
    kernels.start()
    assert working_ahead.wait(60)
    wait_for(kernels, ["sarsa"])
    kernels.stop()
    done.set()


def test_a_failure_in_the_background_reaches_the_window(monkeypatch):
    monkeypatch.setattr("game.services.kernels.is_cached", lambda stage: True)
    monkeypatch.setitem(warmup.STAGES, "exact", lambda: 1 / 0)
    kernels, usual = Kernels(in_background=True), replace(jit.interpreting)
    with pytest.raises(ZeroDivisionError):
        wait_for(kernels, ["exact"])
    assert kernels.ready(["exact"]) and jit.interpreting == usual


@pytest.fixture
def first_launch(monkeypatch):
    """A window's app in which no stage is loaded until `app.compiled` is set."""
    compiled = Event()
    monkeypatch.setattr("game.services.kernels.is_cached", lambda stage: compiled.wait())
    monkeypatch.setattr("game.services.kernels._LIKELY_FIRST", ())
    for each in gc.get_objects():
        if type(each) is jit.Kernel:
            each._loaded_for.clear()
    pygame.display.init()
    pygame.display.set_mode((1, 1))
    app = App(windowed=True)
    app.compiled = compiled
    yield app
    app.context.kernels.stop()
    compiled.set()


def show_until(app, done):
    surface = pygame.Surface((1280, 720))
    for _ in range(12_000):
        app.frame(surface, 0.1)
        if done():
            return
        time.sleep(0.01)
    pytest.fail("it never happened")


@pytest.mark.parametrize(
    ("world", "scene"),
    [
        *(("pacman-4x4", scene) for scene in ("plan", "learn", "compare")),
        ("blackjack", "learn"),
        ("maze-medium", "learn"),
    ],
)
def test_a_small_world_moves_before_anything_is_compiled(first_launch, world, scene, monkeypatch):
    app = first_launch
    monkeypatch.setattr(Kernels, "_wait", lambda *_: pytest.fail("it waited for the compiler"))
    app.documents.begin(load_world(world), scene)
    show_until(app, lambda: app.shown_scene and app.shown_scene.playback)
    app.shown_scene.playback.play()
    show_until(app, lambda: app.shown_scene.playback.tick > 5)


@pytest.mark.parametrize("name", ["cherries", "flat-out"])
def test_a_level_opens_before_anything_is_compiled(first_launch, name, monkeypatch):
    app, level = first_launch, find_level(name)
    monkeypatch.setattr(Kernels, "_wait", lambda *_: pytest.fail("it waited for the compiler"))
    app.lessons.begin(level.chapter, level.step)
    show_until(app, lambda: getattr(app.shown_scene, "play", None))


@pytest.mark.parametrize("scene", ["race", "play"])
def test_a_small_track_is_driven_before_anything_is_compiled(first_launch, scene, monkeypatch):
    app = first_launch
    monkeypatch.setattr(Kernels, "_wait", lambda *_: pytest.fail("it waited for the compiler"))
    app.documents.begin(find_level("flat-out").chapter.steps[0].world, scene)
    show_until(app, lambda: app.shown_scene and app.shown_scene.playback)
    app.shown_scene.playback.play()
    show_until(app, lambda: app.shown_scene.playback.tick > 1)


@pytest.fixture
def says(first_launch, monkeypatch):
    """Whether the next frame has a notice with these words."""
    written, write = [], Canvas.paragraph

    def spy(ui, text, *arguments, **options):
        written.append(text)
        return write(ui, text, *arguments, **options)

    def read(words):
        written.clear()
        show_until(first_launch, lambda: True)
        return any(words in text for text in written)

    monkeypatch.setattr(Canvas, "paragraph", spy)
    return read


def test_a_lesson_that_is_slow_to_open_says_so(first_launch, says, monkeypatch):
    app, imported = first_launch, Event()
    monkeypatch.setattr("game.lessons.manager.resolve_name", lambda name: imported.wait() and LessonPlayer)
    app.lessons.begin(find_level("cherries").chapter)
    assert says("Opening")
    imported.set()
    show_until(app, lambda: app.lessons.player)
    assert not says("Opening")


def test_a_fast_run_says_why_it_is_slow_until_its_kernels_are_compiled(first_launch, says, monkeypatch):
    app, says_so = first_launch, partial(says, "Slow until")
    monkeypatch.setattr(Kernels, "compiling", True)
    monkeypatch.setitem(warmup.STAGES, "exact", lambda: None)
    monkeypatch.setitem(warmup.STAGES, "q-learning", lambda: None)
    app.documents.begin(load_world("pacman-4x4"), "learn")
    show_until(app, lambda: app.shown_scene and app.shown_scene.playback)
    app.shown_scene.playback.play()
    assert not says_so()
    app.shown_scene.playback.set_speed(10_000)
    assert says_so()
    app.compiled.set()
    show_until(app, lambda: not says_so())


def test_a_world_with_no_model_does_not_wait_for_the_exact_solver(first_launch, monkeypatch):
    app = first_launch
    monkeypatch.setattr(
        "game.services.kernels.is_cached", lambda stage: stage != "exact" or app.compiled.wait()
    )
    for stage in ("bandit", "epsilon-greedy"):
        monkeypatch.setitem(warmup.STAGES, stage, lambda: None)
    app.documents.begin(load_world("bandit", rules={"new_arms": True}), "learn")
    show_until(app, lambda: app.shown_scene)
    assert not app.session.problem.has_model


def test_a_large_world_waits_for_the_compiler_while_frames_go_on(first_launch, monkeypatch):
    app, held_up, wait = first_launch, Event(), Kernels._wait
    monkeypatch.setattr(Kernels, "_wait", lambda *arguments: (held_up.set(), wait(*arguments)))
    app.documents.begin(generate_maze(201, 201, 0), "plan")
    show_until(app, held_up.is_set)
    assert app.shown_scene is None and app.session.problem is None
    app.compiled.set()
    show_until(app, lambda: app.shown_scene)
