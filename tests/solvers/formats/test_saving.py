"""Names and open files, as Windows treats them."""

import sys

import pytest

from solvers.errors import InputError
from solvers.formats import saving
from solvers.formats.saving import (
    check_saveable,
    file_stem,
    windows_objection,
    write_atomically,
    write_together,
)
from solvers.teaching.checking.starter import write_starter

only_windows = pytest.mark.skipif(sys.platform != "win32", reason="only Windows has these rules")

DEVICES = ["con", "NUL", "aux.toml", "Prn.tar.gz", "com1.csv", "LPT9", "com².txt", "con .toml", "CONOUT$"]
REFUSED = dict.fromkeys(DEVICES, "for a device") | dict.fromkeys(["map.", "map.toml "], "end in a dot")
REFUSED |= {f"ab{mark}c.toml": "does not allow" for mark in '<>:"|?*\t'}
WRITERS = {
    "file": lambda path: write_atomically(path, b"new"),
    "file in a folder": lambda path: write_atomically(path / "a.toml", b"new"),
    "folder": lambda path: write_together(path, {"a": b"new"}, {}),
    "starter": write_starter,
    "check": check_saveable,
}


def contents(folder):
    return {path.name: path.is_file() and path.read_bytes() for path in folder.iterdir()}


def test_what_windows_refuses_is_told_from_what_it_takes():
    assert all(cause in windows_objection(name) for name, cause in REFUSED.items())
    for name in ["console.toml", "a.con", "com10", "con-1.toml", "..", ".hidden", "Zoë's γ = 0.9, v2.csv"]:
        assert not windows_objection(name)


@pytest.mark.parametrize("title", [*REFUSED, "Con", "nul?", " aux. ", "...", "Week 1: what is V*?"])
def test_a_name_made_from_a_title_suits_windows(title):
    assert not windows_objection(f"{file_stem(title)}.toml")


@only_windows
@pytest.mark.parametrize("write", WRITERS.values(), ids=WRITERS)
def test_a_name_that_windows_refuses_is_refused_with_the_reason(tmp_path, write):
    for name, cause in REFUSED.items():
        with pytest.raises(InputError, match=cause):
            write(tmp_path / name)
    assert not contents(tmp_path)


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no such names")
def test_other_systems_keep_their_own_names(tmp_path):
    write_atomically(tmp_path / "12:30.toml", b"new")
    assert contents(tmp_path) == {"12:30.toml": b"new"}


@only_windows
@pytest.mark.parametrize(
    "write",
    [WRITERS["file"], check_saveable, lambda path: write_together(path.parent, {}, {path.name: "old/a.csv"})],
    ids=["file", "check", "folder"],
)
def test_a_file_that_is_open_is_named_and_kept(tmp_path, write):
    (path := tmp_path / "marks.csv").write_bytes(b"old")
    with path.open(), pytest.raises(InputError, match=r"marks\.csv seems to be open in another program"):
        write(path)
    assert contents(tmp_path) == {"marks.csv": b"old"}


@only_windows
def test_a_file_that_is_open_for_a_moment_is_saved(tmp_path, monkeypatch):
    (path := tmp_path / "a.toml").write_bytes(b"old")
    with path.open() as scanner:
        monkeypatch.setattr(saving.time, "sleep", lambda seconds: seconds and scanner.close())
        write_atomically(path, b"new")
    assert contents(tmp_path) == {"a.toml": b"new"}


@only_windows
def test_a_missing_drive_is_refused(tmp_path):
    drives = (tmp_path / f"{letter}:/" for letter in "QRSTUV")
    with pytest.raises(InputError, match="Could not write"):
        write_together(next(each for each in drives if not each.exists()) / "sheets", {"a": b""}, {})


def test_a_check_changes_nothing(tmp_path):
    (tmp_path / "a.csv").write_bytes(b"old")
    for name in ("a.csv", "b.csv", "new/c.csv"):
        check_saveable(tmp_path / name)
    assert contents(tmp_path) == {"a.csv": b"old"}
