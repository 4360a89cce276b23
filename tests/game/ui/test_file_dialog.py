import ctypes
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest

from game.ui import file_dialog


def test_windows_drives_are_listed(monkeypatch):
    system = SimpleNamespace(kernel32=SimpleNamespace(GetLogicalDrives=lambda: 0b10100))
    monkeypatch.setattr(ctypes, "windll", system, raising=False)
    monkeypatch.setattr(sys, "platform", "win32")
    assert file_dialog.drives() == [Path("C:/"), Path("E:/")]


def test_the_file_dialog_goes_to_a_drive(drive, tmp_path, monkeypatch):
    (stick := tmp_path / "STICK").mkdir()
    (stick / "mine.toml").touch()
    monkeypatch.setattr(file_dialog, "drives", lambda: [stick])
    driver = drive()
    driver.press("ctrl+o")
    driver.click("Drives")
    driver.click("STICK")
    assert "mine.toml" in driver.names()


@pytest.mark.skipif(sys.platform == "win32", reason="links need a privilege there")
def test_a_link_that_cannot_be_followed_does_not_hide_its_folder(drive, tmp_path):
    (tmp_path / "mine.toml").touch()
    (tmp_path / "link").symlink_to("x" * 300)
    driver = drive()
    driver.press("ctrl+o")
    driver.answer(str(tmp_path))
    assert {"mine.toml", "link"} <= set(driver.names())
