import errno
import os
import subprocess
import sys
from threading import Event

import pygame
import pytest

from game.services.documents.recovery import Autosave
from game.services.jobs import Jobs
from solvers.catalogue import load_world, save_world
from solvers.worlds import TrackWorld
from tests.places import ROOT


@pytest.fixture
def user(drive):
    """Has painted one wall on a built-in world."""
    user = drive("pacman-4x4", "edit")
    user.click(user.scene.view.cell_centre((0, 2)))
    user.wait(0.4, step=0.2)
    return user


def relaunched(drive, after=None):
    """A new window. If it comes `after` one that was killed, the system has let go of that one's lock."""
    if after:
        after.app.documents._autosave.file._owner.release(force=True)
    user = drive()
    user.app.documents.launched()
    user.settle()
    return user


def asked(user):
    return [dialog.title for dialog in user.app.dialogs]


def test_unsaved_work_comes_back_after_each_kill(user, drive):
    again = user
    for _ in range(2):
        again = relaunched(drive, after=again)
        again.click("Restore")
        assert again.app.session.world == user.app.session.world
        assert again.app.documents.unsaved


def test_another_windows_draft_is_offered_only_once_that_window_is_dead(drive):
    window = (
        "from game.services.documents import recovery; from solvers.catalogue import load_world\n"
        "from solvers.formats.native import native_text\n"
        "draft = recovery.RecoveryFile(); draft.write(native_text(load_world('cliff')), None)\n"
        "print('ready', flush=True); input()"
    )
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", window], cwd=ROOT, **pipes) as other:
        assert any(line.startswith(b"ready") for line in other.stdout)
        while_open = asked(relaunched(drive))
        other.kill()
    assert (while_open, asked(relaunched(drive))) == ([], ["Your work was recovered"])


@pytest.fixture
def mine(tmp_path):
    save_world(load_world("pacman-4x4"), tmp_path / "mine.toml")
    return tmp_path / "mine.toml"


def painting(drive, path, cell):
    user = drive(path, "edit")
    user.click(user.scene.view.cell_centre(cell))
    user.wait(0.4, step=0.2)
    return user


def test_save_asks_before_replacing_what_another_window_saved(drive, mine):
    first, second = painting(drive, mine, (0, 2)), painting(drive, mine, (0, 3))
    first.press("ctrl+s")
    assert not asked(first)
    second.press("ctrl+s")
    assert asked(second) == ["The file has changed"]
    second.press("return", "return")
    assert load_world(mine) == first.app.session.world
    assert load_world(mine.with_name("mine-2.toml")) == second.app.session.world


def test_a_changed_file_is_replaced_on_request_and_then_saved_as_usual(drive, mine):
    user = painting(drive, mine, (0, 2))
    mine.write_text(mine.read_text().replace("0.85", "0.75"))
    user.press("ctrl+q", "return")
    user.click("Cancel")
    assert user.app.running and load_world(mine).gamma == 0.75
    user.press("ctrl+s")
    user.click("Replace it")
    user.click(user.scene.view.cell_centre((0, 3)))
    user.press("ctrl+s")
    assert load_world(mine) == user.app.session.world


@pytest.mark.parametrize("changed", [False, True])
def test_recovered_work_knows_whether_its_file_has_changed(drive, mine, changed):
    user = painting(drive, mine, (0, 2))
    mine.write_bytes(mine.read_bytes() + b"# a remark" * changed)
    again = relaunched(drive, after=user)
    again.click("Restore")
    again.press("ctrl+s")
    assert asked(again) == ["The file has changed"] * changed


def test_an_export_says_that_it_would_replace_a_map(drive, tmp_path):
    (tmp_path / "map.csv").write_text("0,1\n")
    user = drive("cliff", "plan")
    user.press("ctrl+e")
    user.click("Spreadsheet")
    user.click("Export…")
    user.answer(tmp_path / "map.csv")
    assert "may be a map" in user.app.dialogs[-1].complaint
    assert (tmp_path / "map.csv").read_text() == "0,1\n"


def test_recovered_work_can_wait_in_the_gallery(user, drive):
    again = relaunched(drive, after=user)
    again.click("Keep in my maps")
    (kept,) = again.app.documents.gallery_files()
    assert load_world(kept).cells[0, 2] == 3
    assert not asked(relaunched(drive))


def test_quitting_asks_and_discarding_leaves_nothing_behind(user, drive, scratch_home):
    user.post(pygame.QUIT)
    user.click("Cancel")
    assert user.app.running
    user.press("ctrl+q")
    user.click("Discard")
    assert not user.app.running
    assert not asked(relaunched(drive, after=user))
    assert not list((scratch_home / "recovery").iterdir())


def test_saving_a_built_in_world_makes_a_map_of_the_users(user, drive, scratch_home):
    user.press("ctrl+s", "return")
    (path,) = user.app.documents.gallery_files()
    assert path.parent == scratch_home / "maps"
    user.click(user.scene.view.cell_centre((0, 3)))
    user.press("ctrl+s")
    assert load_world(path) == user.app.session.world
    assert not user.app.documents.unsaved
    assert not asked(relaunched(drive, after=user))


def test_opening_another_world_saves_first_if_asked_to(user, tmp_path):
    edited = user.app.session.world
    (tmp_path / "other.csv").write_text("0,1\n")
    user.drop(tmp_path / "other.csv")
    user.press("return")
    user.answer(tmp_path / "mine")
    assert load_world(tmp_path / "mine.toml") == edited
    assert user.app.session.world.title == "other"
    assert [path.name for path in user.app.documents.gallery_files()] == ["other.csv", "mine.toml"]


def test_a_failed_save_keeps_the_work_and_the_window(user, monkeypatch):
    def full(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(os, "fsync", full)
    user.press("ctrl+q", "return", "return")
    assert "No space left" in user.app.dialogs[-1].text
    assert user.app.running and user.app.documents.unsaved


def test_a_plain_format_says_first_what_it_loses(user, tmp_path):
    user.press("ctrl+shift+s")
    user.answer(tmp_path / "plain.csv")
    assert "γ = 0.85" in user.app.dialogs[-1].text
    assert not (tmp_path / "plain.csv").exists()
    user.click("Save anyway")
    assert (tmp_path / "plain.csv").read_text().startswith("0,0,3,0\n")


def test_rules_count_as_work_only_in_the_editor(drive):
    user = drive("pacman-4x4", "edit")
    user.press("0")
    user.app.session.edit(user.app.session.world.with_rules({"slip": 0.5}))
    user.app.documents.open("cliff", "edit")
    user.settle()
    assert not asked(user)
    user.click("Rules")
    user.click("Slip")
    user.press("ctrl+q")
    assert asked(user) == ["Save your changes?"]


def test_a_quiet_change_of_world_sets_the_work_aside(user):
    user.app.documents.begin(load_world("cliff"), "edit", quietly=True)
    assert not asked(user)
    assert load_world(user.app.documents.gallery_files()[0]).cells[0, 2] == 3


def test_an_ambiguous_grid_is_previewed(drive, tmp_path):
    (tmp_path / "bend.csv").write_text("1,1,1,1,1\n1,0,0,0,2\n1,0,1,1,1\n1,3,1,1,1\n")
    user = drive("pacman-4x4", "edit")
    user.drop(tmp_path / "bend.csv")
    user.click("Digit 2")
    user.click("finish")
    user.click("Open")
    world = user.app.session.world
    assert isinstance(world, TrackWorld)
    assert world.cells[1:, 1:].tolist() == [[0, 0, 0, 2], [0, -1, -1, -1], [1, -1, -1, -1]]


def test_a_table_with_a_bad_sum_opens_to_be_mended(drive, tmp_path):
    (tmp_path / "graph.csv").write_text("state,action,next,probability,reward\na,go,b,0.7,1\n")
    user = drive()
    user.drop(tmp_path / "graph.csv")
    user.click("Fix")
    assert user.app.session.world.transitions[0].probability == 1


def test_a_bad_file_changes_nothing(user, tmp_path):
    edited = user.app.session.world
    (tmp_path / "bad.csv").write_text("0,1\n0,9\n")
    user.drop(tmp_path / "bad.csv")
    assert "bad.csv: line 2" in user.app.dialogs[-1].text
    assert user.app.session.world is edited


def test_a_lessons_own_edit_is_not_set_aside(drive):
    documents = drive("pacman-4x4", "edit").app.documents
    documents.replay_edit(load_world("cliff"))
    documents.begin(load_world("windy"), "edit", quietly=True)
    assert documents.gallery_files() == []


def test_a_rescue_is_not_overwritten_by_an_older_copy_that_was_being_written():
    jobs, newer_is_written = Jobs(), Event()

    def as_text(work):
        if work == "older":
            newer_is_written.wait(0.3)
        return work

    autosave = Autosave(jobs, print, as_text, ".toml")
    autosave.update(1, "older", None)
    path = autosave.write_now("newer", None)
    newer_is_written.set()
    jobs.settle()
    assert path.read_text().endswith("newer")


def test_undo_does_not_reach_the_world_that_was_open_before(drive):
    user = drive("random-walk", "edit")
    user.app.documents.open("pacman-4x4", "edit")
    user.settle()
    user.press("ctrl+z")
    assert user.app.session.world == load_world("pacman-4x4")
