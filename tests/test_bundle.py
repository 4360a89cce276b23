"""The recipe in .bundle, as far as it can be tried without the minutes that a build takes."""

import ast
import subprocess
import sys
import tomllib
from pathlib import Path

import platformdirs
import pygame
import pytest

import contents
import start
from game import cli
from game.commands import COMMANDS
from game.ui.icons import LOGO_COLOUR
from icon import draw_icon
from licences import licences
from solvers.folders import noto_fonts_folder
from tests.places import ROOT


def test_modules_that_are_imported_by_name_go_in():
    commands = {f"game.commands.{command.module}" for command in COMMANDS.values()}
    assert commands | {"solvers", "solvers.warmup", "solvers.gym.environment"} <= set(contents.own_modules())
    assert {"heapq", "statistics", "fractions"} <= set(contents.students_modules())


def test_no_import_of_ours_needs_what_is_left_out():
    files = [file for package in ("game", "solvers") for file in (ROOT / package).rglob("*.py")]
    imports = {
        ast.unparse(node)
        for file in files
        for node in ast.walk(ast.parse(file.read_bytes()))
        if isinstance(node, ast.Import | ast.ImportFrom) and not getattr(node, "level", 0)
    }
    libraries = sorted(line for line in imports if line.split()[1].split(".")[0] not in ("game", "solvers"))
    assert "import typst" in libraries
    # Another system's modules are missing with or without the recipe.
    program = f"""
import sys
sys.modules.update(dict.fromkeys({contents.LEFT_OUT}))
for line in {libraries}:
    try:
        exec(line, {{}})
    except ImportError as error:
        if error.name is None or error.name.startswith({contents.LEFT_OUT}):
            raise
"""
    done = subprocess.run([sys.executable, "-"], input=program, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr


def test_the_wheel_and_the_folder_have_the_same_data():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))
    patterns = project["tool"]["setuptools"]["package-data"]
    in_wheel = {file for name in patterns for each in patterns[name] for file in (ROOT / name).glob(each)}
    assert {ROOT / folder / Path(file).name for file, folder in contents.data_files()} == in_wheel


def test_licences_are_those_of_what_goes_in():
    text = licences(["numpy.linalg", "pygame", "json"], [noto_fonts_folder() / "NotoSans-Regular.ttf"])
    for words in ("PYTHON SOFTWARE FOUNDATION", "NumPy Developers", "GNU LESSER", "Noto", "OPEN FONT"):
        assert words in text
    assert "\npytest " not in text


def test_the_icon_is_the_logo(tmp_path):
    draw_icon(tmp_path / "icon.png")
    image = pygame.image.load(tmp_path / "icon.png")
    assert image.get_at((300, 512))[:3] == pytest.approx(LOGO_COLOUR, abs=3)
    assert max(image.get_at((800, 512))[:3]) < 50  # the mouth
    assert image.get_at((0, 0)).a == 0


@pytest.fixture
def boxes(tmp_path, monkeypatch):
    """What the program without a console shows. It starts in `tmp_path`."""
    shown = []
    (tmp_path / "Documents").mkdir()
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(platformdirs, "user_documents_path", lambda: tmp_path / "Documents")
    monkeypatch.setattr(pygame.display, "message_box", lambda title, message, kind: shown.append(message))
    return shown


def test_a_dropped_file_opens_and_dialogs_begin_in_documents(tmp_path, monkeypatch, boxes):
    opened = []
    monkeypatch.setattr(cli, "main", lambda words: opened.append((words, Path.cwd())))
    (tmp_path / "my map.txt").touch()
    assert start.run_without_console(["my map.txt"]) == 0
    assert (opened, boxes) == ([([str(tmp_path / "my map.txt")], tmp_path / "Documents")], [])


@pytest.mark.parametrize(("word", "cause"), [("notes.txt", "notes.txt"), ("--sise", "unrecognized")])
def test_with_no_streams_a_refusal_is_shown_in_a_box(tmp_path, monkeypatch, boxes, word, cause):
    (tmp_path / "notes.txt").write_text("Buy milk")
    monkeypatch.setattr(sys, "stdout", None)
    monkeypatch.setattr(sys, "stderr", None)
    assert start.run_without_console([word]) == 2
    assert [cause in each.replace("\n", "") for each in boxes] == [True]
    assert max(map(len, boxes[0].splitlines())) <= 80


@pytest.mark.parametrize("error", [SystemExit("It cannot go on"), RuntimeError("It cannot go on")])
def test_a_crash_is_shown_in_a_box(monkeypatch, boxes, error):
    def crash(words):
        raise error

    monkeypatch.setattr(cli, "main", crash)
    assert start.run_without_console([]) == 1
    assert [each.endswith("It cannot go on") for each in boxes] == [True]


def test_a_child_that_fails_just_ends(monkeypatch, capsys):
    monkeypatch.setattr(sys, "argv", [])
    assert start.run_child(["solvers.no_such_module"]) == 1
    assert "no_such_module" in capsys.readouterr().err
