"""The lesson editor, used through real events."""

import json
import random
import shutil
from dataclasses import fields

import pygame
import pytest

from game.lessons.editor import goal_form, question_form, task_form
from game.lessons.editor.editor import UNRECORDED
from game.lessons.files import builtin_chapters, builtin_lessons, lessons_in, own_folder, read_lesson
from game.lessons.lesson import Step
from solvers.policies import state_at
from solvers.runs.units import Unit
from solvers.teaching.goals.goal import GOALS
from solvers.teaching.questions.question import KINDS, Question
from solvers.teaching.questions.task import TASKS
from tests.driver import key_events
from tests.places import RELEASED

THREE_STEPS = """format = 2
title = "Mine"
[[step]]
world = "berkeley-book"
at = "1 sweep"
caption = "One"
# mind the gap
[[step]]
at = "2 sweeps"
caption = "Twoo"
[[step]]
world = "cliff"
caption = "Three"
"""


def edit(drive, path, **options):
    driver = drive(**options)
    driver.drop(path)
    driver.click("Menu")
    driver.click("Edit this lesson")
    assert driver.app.lessons.editor and not driver.app.dialogs
    return driver


@pytest.fixture
def path():
    own_folder().mkdir(parents=True)
    (path := own_folder() / "mine.lesson").write_text(THREE_STEPS)
    return path


@pytest.fixture
def driver(drive, path):
    return edit(drive, path)


def editor(driver):
    return driver.app.lessons.editor


def captions(lesson):
    return [step.caption for step in lesson.steps]


def asked(driver):
    return driver.app.dialogs[-1].title if driver.app.dialogs else None


def write(driver, control, text):
    driver.click(control)
    driver.press("ctrl+a")
    driver.type(text)
    driver.press("ctrl+return")


def choose(driver, menu, option):
    driver.click(menu)
    driver.click(f"{menu}/{option}")


def pick(driver, place):
    form = driver.app.dialogs[-1]
    driver.click(form.board_view.centre_of(state_at(form.problem, place)))


def outcome(driver):
    driver.wait(0.2)
    form = driver.app.dialogs[-1]
    return form.complaint or form.preview[0]


def test_a_lesson_is_written_from_the_home_screen(drive, words):
    driver = drive(simple=True)
    driver.click("Write a lesson")
    driver.answer("Week 3")
    driver.press("0")
    driver.wheel((640, 500), -20)
    driver.click("Planning")
    driver.wheel((640, 500), -20)
    driver.click("card/berkeley-book")
    driver.press("3", "home", ".", ".")
    driver.click("The lesson's bar")
    driver.type("V_k <b> &amp; step_reward\n\\gamma = ")
    driver.click("symbol/∞")
    assert words(driver).count("Vₖ <b> &amp; step_reward\nγ = ∞") == 2  # in the bar, and in the dialog
    driver.press("ctrl+return")
    driver.click("Add step")
    driver.press(".")
    driver.click("Done")
    driver.click("Save")
    lesson = read_lesson(own_folder() / "week-3.lesson")
    assert captions(lesson) == ["V_k <b> &amp; step_reward\n\\gamma = ∞", ""]
    assert [step.at for step in lesson.steps] == [(2, Unit.ROUND), (3, Unit.ROUND)]
    assert editor(driver) is None and driver.app.lessons.player.index == 1


def test_a_typo_is_fixed_and_the_steps_are_rearranged_and_all_of_it_is_undone(driver, path):
    driver.click("step/2")
    driver.press("f2", "backspace", "escape")
    driver.drag("step/2", "step/1")
    driver.press("ctrl+shift+d", "ctrl+page down", "ctrl+page down", "page up", "ctrl+delete", "ctrl+s")
    assert captions(read_lesson(path)) == ["Two", "One", "Two"] and "# mind the gap" in path.read_text()
    assert driver.scene.run.round == 2
    driver.press(*["ctrl+z"] * 6)
    assert captions(editor(driver).lesson) == ["One", "Twoo", "Three"] and not editor(driver).history.can_undo
    driver.press(*["ctrl+y"] * 6)
    assert editor(driver).lesson == read_lesson(path)


def test_cancel_puts_the_words_back_and_leaves_nothing_to_undo(driver):
    driver.press("f2")
    driver.type("!")
    driver.click("Cancel")
    assert editor(driver).step.caption == "One" and not editor(driver).history.can_undo


@pytest.mark.parametrize(
    ("choice", "sweeps"),
    [("Record it in step 1", [3, 2]), ("Make it a new step", [1, 3, 2]), ("Discard", [1, 2])],
)
def test_leaving_a_set_up_asks_what_becomes_of_it(driver, choice, sweeps):
    driver.press(".", ".", "page down")
    driver.click("Cancel")
    assert driver.scene.run.round == 3
    driver.press("page down")
    driver.click(choice)
    assert [step.at[0] for step in editor(driver).lesson.steps[:-1]] == sweeps
    assert editor(driver).step.caption == "Twoo" and editor(driver).lesson.steps[0].caption == "One"


@pytest.mark.parametrize("key", ["ctrl+shift+d", "ctrl+delete", "ctrl+shift+n", "ctrl+s", "ctrl+w", "ctrl+q"])
def test_no_key_drops_a_set_up(driver, key):
    driver.press(".", key)
    assert asked(driver) == "Keep this set-up?"


def test_opening_another_world_or_lesson_drops_no_set_up(driver):
    driver.press(".", "0")
    driver.wheel((640, 500), -20)
    driver.click("Small grids")
    for card in ("card/pacman-4x4", read_lesson(builtin_lessons()[0]).title):
        driver.wheel((640, 500), -20 if card.startswith("card") else 20)
        driver.click(card)
        assert asked(driver) == "Keep this set-up?"
        driver.click("Cancel")


def test_a_drawn_world_is_recorded_and_not_asked_about_again(driver, path, scratch_home):
    driver.press("1")
    driver.click(driver.scene.view.cell_centre((2, 2)))
    drawn = driver.app.session.world
    driver.press("ctrl+shift+r", "ctrl+s", "page down", "ctrl+q")
    assert read_lesson(path).steps[0].world == drawn != read_lesson(path).steps[1].world
    assert not driver.app.running and not (scratch_home / "maps").exists()


def test_quitting_asks_even_in_mid_caption(driver, path):
    driver.press("f2")
    driver.type("!")
    driver.post(pygame.QUIT)
    assert asked(driver) == "Save your changes?" and driver.app.running
    driver.click("Save")
    assert captions(read_lesson(path))[0] == "One!" and not driver.app.running


def test_words_and_a_set_up_outlive_a_kill(drive, driver, path, scratch_home):
    driver.press(".", ".", "f2")
    driver.type("!")
    driver.wait(0.8)
    editor(driver).document.autosave.file._owner.release(force=True)
    again = drive()
    again.app.launched()
    again.settle()
    again.click("Restore")
    assert captions(editor(again).lesson) == ["One!", UNRECORDED, "Twoo", "Three"]
    assert again.scene.run.round == 3
    again.press("ctrl+s")
    assert len(read_lesson(path).steps) == 4 and "Unsaved" not in path.read_text()
    assert not list((scratch_home / "recovery").glob("*.lesson"))


def test_a_file_that_changed_meanwhile_is_not_overwritten(driver, path):
    driver.press("ctrl+shift+d")
    path.write_text(theirs := THREE_STEPS + "# theirs")
    driver.press("ctrl+s")
    assert asked(driver) == "The file has changed"
    driver.press("return", "return")
    assert path.read_text() == theirs and len(read_lesson(own_folder() / "mine-2.lesson").steps) == 4


def test_a_built_in_lesson_is_edited_as_a_copy(drive):
    before, driver = builtin_lessons()[2].read_bytes(), drive()
    driver.drop(builtin_lessons()[2])
    driver.click("edit lesson")
    driver.press("ctrl+delete", "ctrl+s")
    (copy,) = lessons_in(own_folder())
    assert builtin_lessons()[2].read_bytes() == before
    assert len(read_lesson(copy).steps) == len(read_lesson(builtin_lessons()[2]).steps) - 1


def test_a_released_lesson_is_saved_briefly_and_shows_the_same(drive, tmp_path):
    path = tmp_path / "old.lesson"
    shutil.copyfile(RELEASED / "recorded.lesson", path)
    driver = edit(drive, path)
    driver.press("ctrl+s", "ctrl+w")
    assert len(path.read_text("utf-8").splitlines()) < 80
    assert (tmp_path / "old.lesson.format-1.bak").read_bytes() == (RELEASED / "recorded.lesson").read_bytes()
    for then in json.loads((RELEASED / "recorded.json").read_bytes()):
        assert driver.app.scene_name == then["scene"]
        if "tick" in then:
            assert driver.scene.run.values().sum() == pytest.approx(then["sum_of_values"], rel=1e-12)
        driver.app.lessons.player.go_to(driver.app.lessons.player.index + 1)
        driver.settle()


def test_a_computed_answer_is_previewed_for_the_state_that_is_clicked(driver):
    driver.click("Question")
    pick(driver, (0, 2))
    choose(driver, "Run on for", "1 sweep")
    write(driver, "Question", "What is V_2 here?")
    assert outcome(driver) == "The answer: 0.72" and driver.scene.run.round == 1
    choose(driver, "Kind", "chance")
    pick(driver, (0, 2))
    pick(driver, (0, 3))
    choose(driver, "Action", "up")
    assert outcome(driver) == "The answer: 0.1"
    choose(driver, "Action", "right")
    assert outcome(driver) == "The answer: 0.8"
    driver.click("OK")
    expected = Question("What is V_2 here?", "chance", (0, 2), "right", (0, 3), after=(1, Unit.ROUND))
    assert editor(driver).step.question == expected and not editor(driver).stage.differs
    driver.press("ctrl+z")
    assert editor(driver).step.question is None


def test_choices_are_kept_while_unfinished_and_can_then_be_answered(driver):
    driver.click("Question")
    choose(driver, "Kind", "choice")
    write(driver, "Choice A", r"\gamma")
    driver.press("escape")
    driver.click("Question")
    write(driver, "Choice B", "V_k")
    assert "right choice" in outcome(driver)
    driver.click("right/B")
    driver.press("return", "ctrl+s", "ctrl+w", "b", "return")
    reply = driver.app.lessons.player.reply
    assert reply.options == ("γ", "Vₖ") and reply.right


def test_a_task_says_why_it_cannot_be_done(driver):
    driver.click("Task")
    choose(driver, "Kind", "finish")
    assert "episode is played" in outcome(driver)
    choose(driver, "Kind", "set")
    driver.click("At least")
    driver.answer("0.5")
    assert "already done" in outcome(driver)
    driver.click("At least")
    driver.answer("0.95")
    driver.click("OK")
    assert (editor(driver).step.task.name, editor(driver).step.task.at_least) == ("gamma", 0.95)


def test_a_level_is_set_judged_and_played_at_once(driver):
    driver.click("Level")
    choose(driver, "Kind", "tune")
    driver.click("Add to dials")
    driver.click("dials/step_reward")
    driver.answer("-3 to 0 by 0.5")
    assert "Say what he must do" in outcome(driver)
    pick(driver, (0, 3))
    assert "Doing nothing" in outcome(driver)
    pick(driver, (1, 3))
    assert "can be won" in outcome(driver)
    driver.click("OK")
    assert driver.scene.play and driver.scene.goal.ends == (1, 3)
    driver.click("Next level")
    assert editor(driver).index == 1


LEVEL = (
    'format = 2\ntitle = "Mine"\n[[step]]\nworld = "berkeley-book"\ngoal = { kind = "steer", title = "Old" }'
)


def test_stars_follow_a_level_and_a_lesson_that_are_renamed(drive, path):
    path.write_text(LEVEL)
    driver = edit(drive, path)
    progress = driver.app.context.progress
    progress.record_level("Mine/old", 2, 0.5)
    driver.click("Level")
    driver.click("Title")
    driver.answer("New")
    driver.click("OK")
    assert progress.level("Mine/new") == (2, 0.5)
    driver.click("Mine")
    driver.click("Title…")
    driver.answer("Ours")
    assert progress.level("Ours/new") == (2, 0.5)


def test_saving_a_level_that_cannot_be_played_says_why(driver, path):
    driver.click("Level")
    choose(driver, "Kind", "tune")
    driver.click("Add to dials")
    driver.click("dials/step_reward")
    driver.answer("-3 to 0 by 0.5")
    pick(driver, (0, 3))
    driver.click("OK")
    assert "Doing nothing" in driver.app.dialogs[-1].text
    driver.press("escape", "ctrl+s")
    assert read_lesson(path).steps[0].goal.ends == (0, 3)
    assert "Step 1" in (text := driver.app.dialogs[-1].text) and "Doing nothing" in text
    driver.press("escape")
    driver.click("Level")
    pick(driver, (1, 3))
    driver.click("OK")
    driver.press("ctrl+s")
    assert not driver.app.dialogs


def test_the_forms_offer_every_kind_and_key():
    assert (set(question_form.KINDS), set(task_form.KINDS)) == (set(KINDS), set(TASKS))
    assert goal_form.KINDS.keys() == GOALS.keys()
    offered = {key for _, _, keys in question_form.KINDS.values() for key in keys.split()}
    assert offered | {"text", "ask", "hint", "explanation"} == {each.name for each in fields(Question)}


@pytest.mark.parametrize("source", [builtin_lessons()[0], builtin_chapters()[2]], ids=["lesson", "chapter"])
def test_looking_at_each_step_and_its_forms_changes_nothing(drive, source):
    driver = edit(drive, source)
    for step in editor(driver).lesson.steps:
        for name, part in (("Question", step.question), ("Task", step.task), ("Level", step.goal)):
            if part:
                driver.click(name)
                assert outcome(driver) and not driver.app.dialogs[-1].complaint
                driver.click("OK")
        driver.press("page down")
        assert not driver.app.dialogs and not editor(driver).document.unsaved


def test_any_run_of_keys_gives_the_text_that_a_plain_editor_would(driver):
    rng, text, cursor = random.Random(0), "One", 3
    driver.press("f2")
    for _ in range(80):
        key = rng.choice(
            ["left", "right", "backspace", "delete", "return", "<a", "&lt;", "滑", "long words " * 5]
        )
        if key in ("left", "right"):
            driver.press(key)
            cursor = min(max(cursor + (1 if key == "right" else -1), 0), len(text))
        elif key in ("backspace", "delete"):
            driver.press(key)
            if (at := cursor - (key == "backspace")) >= 0:
                text, cursor = text[:at] + text[at + 1 :], at
        else:
            driver.type(typed := key.replace("return", "\n"))
            text, cursor = text[:cursor] + typed + text[cursor:], cursor + len(typed)
        assert driver.app.dialogs[-1].entry.text == text


def test_a_long_caption_scrolls_and_is_never_cut(drive, words, path):
    lines = [f"Line {number}" for number in range(30)]
    path.write_text(THREE_STEPS.replace("One", "\\n".join(lines)))
    driver = drive()
    driver.drop(path)
    assert "\n".join(lines) in words(driver) and "Words of step 1 scroll bar" in driver.names()


def test_a_run_stops_at_the_moment_that_a_new_lesson_records(drive):
    driver = drive("cliff", "learn")
    driver.wait(0.5)
    tick = driver.scene.timeline.tick
    assert tick > 0
    driver.click("Menu")
    driver.click("Write a lesson…")
    driver.answer("Mine")
    driver.wait(1)
    assert driver.scene.timeline.tick == tick and not editor(driver).stage.differs


def test_letters_typed_during_a_slow_frame_all_arrive_in_the_next(driver):
    driver.click("Caption")
    for letter in " and more":
        down, up = key_events(letter)
        driver.app.post([down, pygame.Event(pygame.TEXTINPUT, text=letter), up])
    driver.app.frame(driver.surface, 0.2)
    assert editor(driver).step.caption == "One and more"


def with_a_new_level(driver, states):
    """Make the first step a level that asks for backups of these cells."""
    step, goal = editor(driver).step, GOALS["backup"](title="Back up", states=states)
    editor(driver).change(Step(world=step.world, scene="level", goal=goal))


def save_and_quit(driver):
    driver.app.post([pygame.Event(pygame.QUIT)])
    driver.settle()
    driver.click("Save")
    driver.settle()


def test_quitting_with_a_save_first_names_a_level_that_cannot_be_played(driver, path):
    with_a_new_level(driver, ((1, 1),))  # a wall
    save_and_quit(driver)
    assert driver.app.running and asked(driver) == "A level needs mending"
    assert "Step 1" in driver.app.dialogs[-1].text and read_lesson(path).steps[0].goal
    driver.click("Close the editor")
    assert not driver.app.running


def test_quitting_with_a_save_goes_ahead_if_its_levels_are_sound(driver, path):
    with_a_new_level(driver, ((0, 2),))
    save_and_quit(driver)
    assert not driver.app.running and read_lesson(path).steps[0].goal
