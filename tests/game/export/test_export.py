import csv
import re
import shlex
import shutil
import subprocess
from dataclasses import replace

import numpy as np
import pytest
from PIL import Image

from game.cli import main
from game.export.films import Mp4
from game.scenes import SCENES
from game.ui.canvas import Canvas
from solvers.catalogue import load_world, save_world
from tests.places import ROOT


def render(world, out, *options):
    return main(["render", str(world), "--out", str(out), *options])


def rows_of(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def export(driver, kind, path):
    driver.press("ctrl+e")
    driver.click(kind)
    if kind != "Spreadsheet":
        driver.click("Size")
        driver.answer("480x270")
    driver.click("Export…")
    driver.answer(path)


@pytest.mark.parametrize("options", [(), ("--board",), ("--board", "--light")])
@pytest.mark.parametrize("size", [(640, 360), (500, 900)])
def test_a_picture_has_the_size_asked_for(tmp_path, size, options):
    assert render("pacman-4x4", tmp_path / "a.png", "--size", "{}x{}".format(*size), *options) == 0
    with Image.open(tmp_path / "a.png") as image:
        assert image.size == size
        assert len(image.getcolors(1 << 20)) > 200


def test_pictures_of_two_points_in_a_run_differ(tmp_path):
    for name, at in (("a", "1 sweep"), ("b", "4 sweeps"), ("c", "4 sweeps")):
        render("pacman-4x4", tmp_path / f"{name}.png", "--at", at, "--size", "400x300", "--board")
    a, b, c = (np.asarray(Image.open(tmp_path / f"{name}.png")) for name in "abc")
    assert np.array_equal(b, c)
    assert not np.array_equal(a, b)


@pytest.mark.parametrize("scene", SCENES)
def test_the_board_alone_has_no_buttons_or_hints(drive, monkeypatch, scene):
    user = drive("track-small" if scene == "race" else "cliff", scene)
    inside = [
        each for each in user.app.input.controls if each.rect and user.scene.board_rect.contains(each.rect)
    ]
    labels, written, write = {each.name for each in inside if each.pressable} - {"Q"}, [], Canvas.text

    def spy(self, text, at, *arguments, **options):
        if user.scene.board_rect.collidepoint(at):
            written.append(text)
        return write(self, text, at, *arguments, **options)

    monkeypatch.setattr(Canvas, "text", spy)
    user.app.draw(user.surface)
    assert labels & set(written)
    written.clear()
    user.app.screen.picture((820, 570), board_only=True)
    assert not labels & set(written)
    assert not [text for text in written if "Click" in text or "Press" in text]


def test_values_come_out_as_a_spreadsheet(tmp_path):
    assert render("berkeley-book", tmp_path / "v.csv", "--at", "2 sweeps") == 0
    values = {(row["row"], row["column"]): float(row["value"]) for row in rows_of(tmp_path / "v.csv")}
    assert values["0", "2"] == pytest.approx(0.72)


@pytest.mark.parametrize("table", ["values", "q", "policy"])
def test_a_states_name_cannot_become_a_formula(tmp_path, table):
    world = load_world("three-states")
    named = {"s0": "=1+1", "s1": "@s", "s2": "s2"}
    moves = tuple(each._replace(state=named[each.state], next=named[each.next]) for each in world.transitions)
    save_world(
        replace(world, states=tuple(named.values()), transitions=moves, positions={}), tmp_path / "g.toml"
    )
    render(tmp_path / "g.toml", tmp_path / "t.csv", "--table", table)
    assert {row["state"] for row in rows_of(tmp_path / "t.csv")} == {"'=1+1", "'@s", "s2"}


@pytest.mark.parametrize(
    ("out", "options", "cause"),
    [
        ("a.jpg", (), ".png"),
        ("a.png", ("--size", "99999x100"), "8192"),
        ("a.png", ("--algorithm", "magic"), "magic"),
        ("a.png", ("--scene", "race"), "cannot show"),
        ("a.csv", ("--table", "secrets"), "values"),
        ("a.gif", ("--size", "3840x2160", "--seconds", "60"), "MP4"),
        ("a.mp4", (), "ffmpeg"),
    ],
)
def test_what_cannot_be_rendered_is_refused(tmp_path, capsys, monkeypatch, out, options, cause):
    monkeypatch.setenv("PATH", "")
    assert render("pacman-4x4", tmp_path / out, *options) == 2
    assert cause in capsys.readouterr().err
    assert not (tmp_path / out).exists()


@pytest.mark.skipif(not shutil.which("ffprobe"), reason="ffmpeg is not installed")
def test_an_mp4_has_its_frames(tmp_path):
    assert render("pacman-4x4", tmp_path / "a.mp4", "--size", "481x271", "--seconds", "1") == 0
    ask = "ffprobe -v error -show_entries stream=nb_frames -of csv=p=0".split()  # noqa: SIM905
    assert subprocess.check_output([*ask, tmp_path / "a.mp4"], text=True).strip() == "30"


@pytest.mark.skipif(not shutil.which("ffprobe"), reason="ffmpeg is not installed")
def test_an_mp4_is_tagged_with_the_colours_that_it_was_converted_to(tmp_path):
    film = Mp4((64, 64), 1)
    film.add(bytes([255, 0, 0]) * 64 * 64)
    (path := tmp_path / "a.mp4").write_bytes(film.finish())
    film.close()
    ask = "ffprobe -v error -show_entries stream=color_range,color_space,color_primaries -of csv=p=0"
    assert subprocess.check_output([*ask.split(), path], text=True).strip() == "tv,bt709,bt709"
    luma = subprocess.check_output(["ffmpeg", "-v", "error", "-i", path, "-f", "rawvideo", "-"])[0]
    assert luma == pytest.approx(16 + 219 * 0.2126, abs=2)  # BT.601 would give 81


def test_the_window_exports_a_picture_a_table_and_a_gif(drive, tmp_path):
    driver = drive("berkeley-book", "plan")
    driver.scene.playback.set_speed(20)
    export(driver, "Picture", tmp_path / "a")
    export(driver, "GIF", tmp_path / "a")
    while driver.app.dialogs:
        driver.settle()
    export(driver, "Spreadsheet", tmp_path / "a")
    assert Image.open(tmp_path / "a.png").size == (480, 270)
    assert Image.open(tmp_path / "a.gif").n_frames > 10
    assert float(rows_of(tmp_path / "a.csv")[2]["value"]) == pytest.approx(0.8478, abs=1e-4)


def test_a_cancelled_recording_writes_nothing(drive, tmp_path):
    driver = drive("cliff", "learn")
    export(driver, "GIF", tmp_path / "a")
    assert driver.app.dialogs[-1].title.startswith("Recording")
    driver.press("escape")
    driver.wait(0.2)
    assert not driver.app.dialogs
    assert not (tmp_path / "a.gif").exists()


@pytest.mark.parametrize(
    "line", re.findall(r"^bellman-arcade (.*)", (ROOT / "docs" / "export.md").read_text("utf-8"), re.M)
)
def test_the_manuals_commands_work(line, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert main(words := shlex.split(line)) == 0
    assert (tmp_path / words[-1]).stat().st_size > 500
