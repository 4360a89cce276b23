import re

import pytest

from tests.places import ROOT

PAGE = (ROOT / "docs" / "teaching.md").read_text(encoding="utf-8")


def test_the_example_lesson_works(drive, tmp_path):
    (path := tmp_path / "example.lesson").write_text(re.search(r"```toml\n(.*?)```", PAGE, re.S)[1], "utf-8")
    driver = drive()
    driver.drop(path)
    driver.press("page down")
    assert driver.app.lessons.player.answer.number == pytest.approx(0.72)
