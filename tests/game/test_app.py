import gc
import subprocess
import sys
import weakref
from dataclasses import replace

import pygame
import pytest

from benchmarks.models import random_grid
from game.services.preferences import Preferences
from game.window import Window, recover
from solvers.catalogue import load_world
from tests.places import ROOT


def test_one_click_sets_something_moving_and_the_world_carries_over(drive):
    driver = drive()
    driver.click("Small grids")
    driver.click("Pac-Man maze")
    driver.wait(1)
    assert driver.scene.playback.tick > 0
    for key in "1246":
        driver.press(key)
        assert driver.app.shown_scene.world.title == "Pac-Man maze"


@pytest.fixture
def no_automatic_collection():
    gc.collect()
    gc.disable()
    yield
    gc.enable()


@pytest.mark.parametrize("scene", ["edit", "play", "plan", "learn", "compare"])
def test_frames_leave_nothing_for_the_garbage_collector(drive, no_automatic_collection, scene):
    driver = drive("pacman-4x4", scene)

    def garbage():
        for _ in range(20):
            driver.app.frame(driver.surface, 0)
        return gc.collect()

    assert min(garbage() for _ in range(4)) < 20  # the first rounds also find what earlier tests left


@pytest.mark.parametrize(("world", "still"), [(random_grid(64, 1), False), ("cliff", True)])
def test_a_closed_world_s_run_is_freed(drive, no_automatic_collection, world, still):
    driver = drive(world, "plan")
    timeline = weakref.ref(driver.scene.timeline)
    gc.freeze()  # as the window does whenever it has loaded kernels
    driver.app.documents.begin(load_world("pacman-4x4"), "plan", quietly=True)
    driver.app.standing_still = still
    driver.settle()
    assert timeline() is None


def test_a_run_survives_a_visit_to_another_scene(drive):
    driver = drive("pacman-4x4", "plan")
    driver.press("home", ".", ".")
    tick = driver.scene.run.tick
    driver.press("2", "0", "3")
    assert driver.scene.run.tick == tick > 0


def test_a_bad_file_is_explained_and_loses_nothing(drive, tmp_path):
    (path := tmp_path / "ragged.csv").write_text("0,0,1\n0,0\n0,0,0\n")
    driver = drive("cliff", "plan")
    driver.drop(path)
    assert "line 2" in driver.app.dialogs[-1].text.lower()
    assert driver.app.session.world.title == "Cliff walk"


def test_the_sheet_of_keys_lists_those_of_the_scene(drive):
    driver = drive("cliff", "plan")
    driver.press("?")
    assert {"Play or pause", "Export…"} <= set(driver.names())


def test_preferences_are_remembered_and_a_damaged_file_is_ignored(drive, scratch_home):
    driver = drive("cliff", "plan", simple=True)
    board = driver.scene.board_rect
    driver.press("ctrl+t", "ctrl+b", "ctrl+=")
    assert driver.scene.board_rect.width > board.width
    driver.app.preferences.save()
    assert Preferences.load() == Preferences(light=True, side_panel=False, zoom=1.1)
    (scratch_home / "preferences.toml").write_bytes(b"zoom = \xff")
    assert Preferences.load() == Preferences()


def test_the_gallery_appears_without_the_compiler():
    script = (
        "import sys, pygame; from game.window import Window; Window().frame(0);"
        "sys.exit(bool({'numba', 'scipy', 'pygame_gui'} & set(sys.modules)))"
    )
    assert subprocess.run([sys.executable, "-c", script], check=False).returncode == 0


def test_a_students_own_assets_module_hides_neither_lessons_nor_fonts(tmp_path):
    (tmp_path / "assets.py").write_text("raise SystemExit('imported')")
    script = (
        f"import sys; sys.path.append({str(ROOT)!r}); from game.window import Window; Window().frame(0);"
        "from game.lessons.files import builtin_lessons; sys.exit(not builtin_lessons())"
    )
    assert subprocess.run([sys.executable, "-c", script], cwd=tmp_path, check=False).returncode == 0


def test_an_unexpected_error_saves_the_work_and_says_where(drive, scratch_home):
    driver = drive("pacman-4x4", "edit")
    cells = driver.app.session.world.cells.copy()
    cells[2, 2] = 3
    driver.app.session.edit(replace(driver.app.session.world, cells=cells))
    try:
        raise ZeroDivisionError("planted")
    except ZeroDivisionError:
        recover(driver.app)
    driver.settle()
    told = driver.app.dialogs[-1].text
    assert "planted" in (scratch_home / "errors.log").read_text()
    assert str(scratch_home / "errors.log") in told
    assert load_world(driver.app.documents.rescue()).cells[2, 2] == 3
    assert str(driver.app.documents.rescue()) in told


def test_the_mouse_is_scaled_on_a_dense_screen():
    window = Window((1280, 720))

    class Dense:
        size = (1280, 720)

        def get_surface(self):
            return pygame.Surface((2560, 1440))

    window._window = Dense()
    assert window._in_pixels(pygame.Event(pygame.MOUSEMOTION, pos=(100, 50))).pos == (200, 100)


def test_a_monkey_on_the_keyboard_breaks_nothing():
    command = [sys.executable, "-m", "tests.monkey", "2500", "1"]
    done = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stderr
    assert done.stdout.count("Scene': ") >= 4 and "Compiled on first use" not in done.stdout


def test_no_scene_calls_a_kernel_that_is_not_compiled_ahead():
    command = [sys.executable, "-m", "tests.tour"]
    done = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stderr
