import re
import shlex

import pytest

from game.cli import main
from tests.places import ROOT

PAGE = (ROOT / "docs" / "teaching.md").read_text(encoding="utf-8")


def test_the_example_lesson_works(drive, tmp_path):
    (path := tmp_path / "example.lesson").write_text(re.search(r"```toml\n(.*?)```", PAGE, re.S)[1], "utf-8")
    driver = drive()
    driver.drop(path)
    driver.press("page down")
    assert driver.app.lessons.player.answer.number == pytest.approx(0.72)


@pytest.mark.parametrize("line", re.findall(r"^bellman-arcade (.*)", PAGE, re.M))
def test_the_example_commands_work(line, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert main(words := shlex.split(line)) == 0
    assert (tmp_path / words[-1]).stat().st_size > 500
