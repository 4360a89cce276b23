"""Lessons saved by version 0.1.0 show what they showed then."""

import json
import shutil
from pathlib import Path

import pytest

from game.lessons.files import own_folder, read_lesson
from tests.places import RELEASED


def staged(drive, lesson, index):
    driver = drive()
    driver.app.lessons.begin(lesson, index)
    driver.settle()
    assert not driver.app.dialogs
    return driver


@pytest.mark.parametrize(
    ("index", "then"), list(enumerate(json.loads((RELEASED / "recorded.json").read_bytes())))
)
def test_a_recorded_step_replays_exactly(drive, index, then):
    driver = staged(drive, read_lesson(RELEASED / "recorded.lesson"), index)
    assert driver.app.scene_name == then["scene"]
    if "tick" in then:
        assert driver.scene.run.tick == then["tick"]
        assert driver.scene.run.values().sum() == pytest.approx(then["sum_of_values"], rel=1e-12)


def test_a_lesson_written_by_hand_keeps_the_rule_that_its_captions_describe(drive):
    lesson = read_lesson(RELEASED / "written-by-hand.lesson")
    assert len(lesson.steps) == 8
    assert [aid.label for aid in staged(drive, lesson, 6).scene.run.aids()] == ["step ≥ 0.1"]


def test_a_step_added_to_an_old_lesson_keeps_todays_aids(drive):
    own_folder().mkdir(parents=True)
    path = Path(shutil.copy(RELEASED / "recorded.lesson", own_folder()))
    driver = drive("track-small", "race")
    driver.press("ctrl+l")
    driver.click("Lesson")
    driver.click("recorded")
    driver.press("return", "ctrl+return", "ctrl+s")
    lesson = read_lesson(path)
    assert [
        staged(drive, lesson, index).scene.run.settings.textbook for index in (2, len(lesson.steps) - 1)
    ] == [True, False]


@pytest.mark.parametrize(("version", "kind"), [(1, "grid"), (2, "maze")])
def test_a_layout_is_the_grid_that_it_was_when_the_lesson_was_written(version, kind, tmp_path):
    (tmp_path / "a.lay").write_text("%%%%%%\n%P .G%\n%%%%%%\n")
    steps = '[[step]]\nworld = "a.lay"\n[[step]]\nrules = { mode = "chase", slip = 0 }\n'
    (tmp_path / "a.lesson").write_text(f"format = {version}\n{steps}")
    first, second = read_lesson(tmp_path / "a.lesson").steps
    assert first.world.kind == kind and (second.world.rules.mode, second.world.gamma) == ("chase", 0.9)


def test_a_newer_learner_can_be_typed_into_an_old_lesson(tmp_path):
    step = 'world = "cliff"\nscene = "compare"\nview = { runs = ["td-0", "mc-prediction"] }'
    (tmp_path / "a.lesson").write_text(f"format = 1\n[[step]]\n{step}\n")
    assert read_lesson(tmp_path / "a.lesson").steps[0].view["runs"] == ["td-0", "mc-prediction"]
