"""Worlds and a data folder that version 0.1.0 saved still open whole."""

import json
import shutil
import tomllib
from dataclasses import asdict
from pathlib import Path

import pytest

from game.services.documents import user_maps
from game.services.preferences import Preferences
from solvers.catalogue import load_world
from solvers.formats.native import native_text
from solvers.mdp import start_value
from solvers.problem import build
from tests.places import RELEASED

START_VALUES = json.loads((RELEASED / "worlds/start-values.json").read_text())


def holds(new, old):
    """Whether all of the old table is in the new one, which may have gained keys."""
    if isinstance(old, dict):
        return all(key in new and holds(new[key], value) for key, value in old.items())
    return new == old


def assert_whole(world, path):
    old = tomllib.loads(path.read_text(encoding="utf-8"))
    del old["format"]
    assert holds(tomllib.loads(native_text(world)), old)


@pytest.mark.parametrize("path", sorted((RELEASED / "worlds").glob("*.toml")), ids=lambda path: path.stem)
def test_a_world_keeps_its_contents_and_its_value(path):
    problem = build(load_world(path))
    assert_whole(problem.world, path)
    assert start_value(problem.model, problem.optimum.values) == pytest.approx(
        START_VALUES[path.stem], abs=2e-6
    )


@pytest.fixture
def home(scratch_home, monkeypatch):
    """Its lists name maps/first.toml, relative to itself."""
    shutil.copytree(RELEASED / "home", scratch_home, copy_function=shutil.copyfile)
    (scratch_home / "maps").mkdir(exist_ok=True)
    shutil.copy(RELEASED / "worlds/cliff.toml", scratch_home / "maps/first.toml")
    monkeypatch.chdir(scratch_home)
    return scratch_home


def test_preferences_and_recent_files(home):
    assert holds(asdict(Preferences.load()), tomllib.loads((home / "preferences.toml").read_text()))
    assert user_maps.recent_files() == [Path("maps/first.toml")]


def test_a_recovery_copy_is_restored_and_saved_to_its_file(home, drive):
    (copy,) = (RELEASED / "home/recovery").glob("*.toml")
    user = drive()
    user.app.documents.launched()
    user.settle()
    user.click("Restore")
    assert_whole(user.app.session.world, copy)
    user.press("ctrl+s")
    user.click("Replace it")  # that version did not note what the file held
    assert_whole(load_world(home / "maps/first.toml"), copy)
