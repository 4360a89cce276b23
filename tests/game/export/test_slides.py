import re
from dataclasses import replace

import pytest

from game.cli import main
from game.lessons.files import builtin_chapters, builtin_lessons, read_lesson
from game.slides import deck
from game.ui.svg import Drawing
from game.ui.theme import LIGHT, Theme
from solvers.folders import ASSETS
from solvers.teaching.goals.goal import GOALS
from solvers.teaching.numbers import rounded

pytest.importorskip("typst")

LESSON = """
format = 2
title = "#panic() $x$"

[[step]]
world = "berkeley-book"
scene = "plan"
caption = 'Costs <5 & "#read(x)"'
at = "1 sweep"

[[step]]
world = "berkeley-book"
scene = "plan"
at = "1 sweep"
question = { text = "And next?", ask = "value", state = [0, 2], after = "1 sweep" }

[[step]]
world = "berkeley-book"
scene = "play"
question = { text = 'Which?', ask = "choice", choices = ["This", "That"], answer = "That" }

[[step]]
world = "berkeley-book"
caption = 'Paint it for v_\\pi now.'
goal = { kind = "paint", title = "Arrows", answer = 'Follow q_\\pi.' }
"""


@pytest.fixture
def lesson(tmp_path):
    (tmp_path / "a.lesson").write_text(LESSON, encoding="utf-8")
    return tmp_path / "a.lesson"


def pages(path):
    return int(re.search(rb"/Count (\d+)", path.read_bytes())[1])


def test_each_step_has_a_slide_and_each_answer_follows_its_question(lesson, tmp_path, monkeypatch):
    given, compile_pdf = [], deck.compile_pdf
    monkeypatch.setattr(deck, "compile_pdf", lambda *parts: given.extend(parts) or compile_pdf(*parts))
    assert main(["render", str(lesson), "--out", str(tmp_path / "a.pdf")]) == 0
    assert pages(tmp_path / "a.pdf") == 1 + 7
    _, data, files = given
    words = [["".join(p for p, _ in each["pieces"]) for each in slide["words"]] for slide in data["slides"]]
    pictures = [files[slide["picture"]] for slide in data["slides"]]
    assert words[0] == ['Costs <5 & "#read(x)"']
    assert words[1] == ["And next?"] and ">0.72" not in pictures[1]
    assert words[2][1] == "0.72" and words[2][-1].endswith("= 0.72") and ">0.72" in pictures[2]
    assert words[3:5] == [["Which?", "A.  This\u2003\u2003B.  That"], ["Which?", "B.  That"]]
    assert ">Paint it for v<" in pictures[5] and ">π<" in pictures[5]
    assert data["slides"][6]["words"][1]["pieces"][-2:] == [("π", -1), (".", 0)]
    assert words[6][0] == "Arrows"


def test_a_step_that_cannot_be_shown_is_named_and_nothing_is_written(lesson, tmp_path, capsys):
    lesson.write_text(LESSON.replace("[0, 2]", "[1, 1]"), encoding="utf-8")
    assert main(["render", str(lesson), "--out", str(tmp_path / "a.pdf")]) == 2
    assert "step 2" in capsys.readouterr().err
    assert not (tmp_path / "a.pdf").exists()


def test_the_window_is_left_as_it_was(drive, lesson, tmp_path, scratch_home):
    user = drive("cliff", "plan")
    user.scene.playback.pause()
    user.scene.change_rule("gamma", 0.5)
    user.settle()
    scene, session, tick = user.scene, user.app.session, user.scene.timeline.tick
    user.app.context.export_slides(read_lesson(lesson))
    user.settle()
    user.answer(tmp_path / "a")
    while user.app.dialogs:
        user.settle()
    assert pages(tmp_path / "a.pdf") == 8
    assert (user.scene, user.app.session, user.scene.timeline.tick) == (scene, session, tick)
    assert session.world.gamma == 0.5 and user.app.documents.unsaved and user.app.lessons.player is None
    assert not (scratch_home / "progress.json").exists()


def test_cancelling_writes_nothing(drive, lesson, tmp_path):
    user = drive()
    user.drop(lesson)
    user.press("ctrl+e")
    user.click("Slides")
    user.click("Export…")
    user.answer(tmp_path / "a")
    user.click("Cancel")
    user.wait(1)
    assert not user.app.dialogs and not (tmp_path / "a.pdf").exists()
    assert user.app.lessons.player.index == 0


def test_the_lesson_editor_exports_its_lesson_and_stays_open(drive, lesson, tmp_path):
    user = drive()
    user.drop(lesson)
    user.app.lessons.edit()
    user.settle()
    user.click("Export slides")
    user.answer(tmp_path / "a")
    while user.app.dialogs:
        user.settle()
    assert pages(tmp_path / "a.pdf") == 8
    assert "Export slides" in user.names()


def printed_level(drive, wanted):
    """The first built-in level whose goal is wanted: its play, its caption, and the lines on its slide."""
    chapter, index = next(
        (chapter, index)
        for chapter in map(read_lesson, builtin_chapters())
        for index, step in enumerate(chapter.steps)
        if step.goal and wanted(step.goal)
    )
    user = drive()
    user.app.lessons.begin(chapter)
    user.settle()
    user.app.lessons.player.go_to(index)
    user.settle()
    svg = deck.Deck(user.app, chapter)._picture(user.scene, user.app.lessons.player, board_only=False)
    return user.scene.play, chapter.steps[index].caption, re.findall(r">([^<]+)</text>", svg)


def test_a_dial_in_print_lists_all_its_choices(drive):
    play, _, texts = printed_level(drive, lambda goal: goal.title == "Cliff edge")
    (dial,) = play.judge.dials
    assert ", ".join(map(dial.shown, range(len(dial.stops)))) in " ".join(texts)


@pytest.mark.parametrize("kind", sorted(GOALS))
def test_a_level_in_print_has_nothing_to_click(drive, kind):
    play, caption, texts = printed_level(drive, lambda goal: goal.kind == kind)
    assert not {"Hint", "Undo", "Restart", "Show answer", play.action} & set(texts)
    not_the_authors = [each for each in texts if each not in caption]
    assert not re.search(r"\b(Click|Press|Drag)\b", " ".join(not_the_authors))
    if kind in ("backup", "update"):
        assert all(rounded(each) in " ".join(texts) for each in play.judge.questions[0].choices)
    elif kind in ("tune", "learn"):
        assert any(each.startswith("Now ") for each in texts)
    elif kind == "features":
        assert {each.label for each in play.judge.offered} <= set(texts)
    else:
        assert play.judge.goal.title in texts


@pytest.mark.parametrize(
    ("name", "index"), [("5-racetrack", 0), ("6-tables-to-features", 2), ("7-bandits", 6)]
)
def test_a_scene_in_print_names_no_key_and_asks_for_no_click(drive, name, index):
    user, lesson = drive(), read_lesson(ASSETS / "lessons" / f"{name}.lesson")
    user.app.lessons.begin(replace(lesson, steps=lesson.steps[index : index + 1]))
    user.settle()
    svg = deck.Deck(user.app, lesson)._picture(user.scene, user.app.lessons.player, board_only=False)
    assert "</text>" in svg and not re.search(r"\b(Click|Press|Drag|Steer)\b", svg)


def test_no_built_in_caption_asks_for_a_click_since_slides_print_them():
    steps = [step for path in builtin_lessons() + builtin_chapters() for step in read_lesson(path).steps]
    texts = [step.caption for step in steps] + [step.question.text for step in steps if step.question]
    assert [text for text in texts if re.search(r"(?i)\b(click|press|drag|point at)\b", text)] == []


def test_a_slider_in_print_is_its_label_and_number(drive):
    user = drive("berkeley-book", "plan")
    ui = user.app.screen.draw_on(drawing := Drawing((1280, 720)), Theme(LIGHT), bare=True)
    ui.finish()
    assert ">Discount γ<" in (svg := drawing.svg(drawing.get_rect(), 1)) and ">0.90<" in svg
    assert "Discount γ" in user.names() and ui.input.named("Discount γ") is None


def test_a_second_enter_does_not_cancel_what_the_first_began(drive, lesson, tmp_path):
    user = drive()
    user.app.context.export_slides(read_lesson(lesson))
    user.settle()
    user.answer(tmp_path / "a")
    assert user.app.dialogs
    user.press("return")
    while user.app.dialogs:
        user.settle()
    assert pages(tmp_path / "a.pdf") == 8


def test_a_question_that_waits_for_a_player_is_refused_by_its_step(lesson, capsys):
    waiting = LESSON.replace('"berkeley-book"\nscene = "play"', '"bandit"\nscene = "play"')
    lesson.write_text(waiting.replace('"That" }', '"That", after = "3 steps" }'), encoding="utf-8")
    assert main(["render", str(lesson), "--out", str(lesson.with_suffix(".pdf"))]) == 2
    assert "step 3: Its question waits" in capsys.readouterr().err
