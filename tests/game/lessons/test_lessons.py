import numpy as np
import pytest

from game.lessons.files import builtin_lessons, own_folder, read_lesson
from game.views.world_view import WorldView
from solvers.errors import InputError
from solvers.learning.grading import grade
from solvers.mdp import start_value
from solvers.problem import build

# By words of the question. They come from the textbooks or from plain arithmetic, never from the lessons.
KNOWN_ANSWERS = {
    "rewards add up to": 10 - 4 * 0.1,
    "meets the monster": 0.1,
    "How many policies": 4**13,
    "his return from here": -0.1 - 0.5 * 0.1 + 0.25 * 10,
    "Q for moving up": 0.9 * 8.78929,
    "what is V* here": 0.9 * 10 / (1 - 0.9**5),
    "after the next sweep": 0.8 * 0.9,
    "one more sweep": 0.9 * (0.8 + 0.1 * 0.72),
    "Which way is best": "right",
    "which action is best in s1": "a0",
    "And with γ = 0.95": "a2",
    "Q for moving right": 2 + 0.5 * (-0.1 + 0.85 * 2 - 2),
    "After 500 episodes": -13,
    "what is E worth": 5 / 6,
    "does V(E) become": 0.5 + 0.5 * (1 - 0.5),
    "does V(D) become": 0.5 + 0.5 * (0.75 - 0.5),
    "does V(C) become": 0.5 + 0.5 * (1 - 0.5),
    "Eats a pellet": 0.5 * 9 * 0.1,
}


def lesson_file(folder, text):
    path = folder / "mine.lesson"
    path.write_text(f"format = 1\n{text}", encoding="utf-8")
    return path


def test_a_lesson_that_is_slow_to_open_gives_way_to_what_is_opened_next(drive):
    driver, (first, second, *_) = drive(), builtin_lessons()
    driver.app.open_file(first)
    driver.app.documents.open("cliff")
    driver.settle()
    assert driver.app.lessons.player is None and "Cliff" in driver.app.session.world.title
    driver.app.open_file(first)
    driver.app.open_file(second)
    driver.settle()
    assert driver.app.lessons.player.lesson.path == second


def test_the_gallery_offers_the_course(drive):
    titles = [read_lesson(path).title for path in builtin_lessons()]
    assert len(titles) >= 6
    assert set(titles) <= set(drive().names())


@pytest.mark.parametrize("hurry", [0, 60], ids=["a frame for each part of a step", "all in one frame"])
@pytest.mark.parametrize("number", range(1, len(builtin_lessons()) + 1))
def test_page_down_plays_a_lesson_to_its_end(drive, monkeypatch, number, hurry):
    monkeypatch.setattr("game.lessons.player._HURRY_SECONDS", hurry)
    driver, lesson = drive(), read_lesson(builtin_lessons()[number - 1])
    driver.click(lesson.title)
    for index, step in enumerate(lesson.steps):
        player = driver.app.lessons.player
        assert (player.index, driver.app.scene_name, player.answer) == (index, step.scene, None)
        if step.question:
            driver.press("page down")
            assert player.index == index
            found = player.answer.words if player.answer.number is None else float(player.answer.number)
            assert found not in ("", "?")
            for known in (known for words, known in KNOWN_ANSWERS.items() if words in step.question.text):
                assert found == (known if isinstance(known, str) else pytest.approx(known, abs=1e-4))
        assert not player.task_done
        driver.wait(0.2)
        assert not driver.app.dialogs
        driver.press("page down")
    driver.press("page up")
    assert driver.app.lessons.player.index == len(lesson.steps) - 2
    assert driver.app.context.progress.lesson(lesson.path.stem).finished


def test_each_known_answer_is_to_one_question():
    steps = [step for path in builtin_lessons() for step in read_lesson(path).steps if step.question]
    for words in KNOWN_ANSWERS:
        assert sum(words in step.question.text for step in steps) == 1, words


def test_an_answer_follows_what_the_lecturer_changed(drive):
    driver = drive()
    driver.drop(builtin_lessons()[2])
    driver.press("page down")
    assert "Discount γ" not in driver.names()  # the panel would give the answer away
    driver.scene.change_rule("gamma", 0.5)
    driver.settle()
    driver.press("page down")
    assert driver.app.lessons.player.answer.number == pytest.approx(0.8 * 0.5)
    assert "Discount γ" in driver.names()


def add_moment(driver, caption):
    driver.press("ctrl+l")
    driver.type(caption)
    driver.press("ctrl+return", "ctrl+s")
    assert not driver.app.dialogs
    return own_folder() / "my-lesson.lesson"


def test_a_moment_reopens_exactly_with_its_edits_and_moves(drive):
    driver = drive("cliff", "learn")
    scene = driver.scene
    scene.change_settings(seed=5)
    scene.playback.go_to(300)
    driver.settle()
    driver.click("Explore ε", 0.9)
    scene.timeline.steer(1)
    scene.playback.go_to(500)
    driver.settle()
    driver.click("Rules")
    driver.click("Slip", 0.3)
    driver.press("escape")
    scene.playback.go_to(900)
    driver.settle()
    path = add_moment(driver, 'Trượt "ngã" = 滑')

    other = drive()
    other.drop(path)
    assert other.app.lessons.player.step.caption == 'Trượt "ngã" = 滑'
    assert (other.scene.run.tick, other.scene.world) == (900, scene.world)
    assert np.array_equal(other.scene.run.action_values(), scene.run.action_values())


@pytest.mark.parametrize("name", ["edit", "play", "plan", "learn", "race", "compare"])
def test_every_scene_can_be_added_and_reopened(drive, name):
    driver = drive("track-small" if name == "race" else "pacman-4x4", name)
    if playback := driver.scene.playback:
        playback.go_to(3)
        driver.settle()
    add_moment(driver, "First")
    path = add_moment(driver, "Second")
    assert [step.caption for step in read_lesson(path).steps] == ["First", "Second"]
    other = drive()
    other.drop(path)
    assert not other.app.dialogs
    assert other.scene.view_state() == driver.scene.view_state()
    assert not playback or other.scene.playback.tick == 3


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "at least one"),
        ("[[step]]\nscene = 'plan'", "needs a world"),
        ("[[step]]\nworld = 'cliff'\n[[step]]\ncaptoin = 'x'", "step 2: Unknown key 'captoin'"),
        ("[[step]]\nworld = 'cliff'\nat = 'soon'", "3 sweeps"),
        ("[[step]]\nworld = 'cliff'\nsettings = { epsilon = 7 }", "epsilon"),
        ("[[step]]\nworld = 'cliff'\nquestion = { text = 'Why?', ask = 'why' }", "ask is one of"),
    ],
)
def test_a_faulty_lesson_is_refused_with_the_cause(tmp_path, text, cause):
    with pytest.raises(InputError, match=cause):
        read_lesson(lesson_file(tmp_path, text))


def test_a_newer_lesson_is_refused_as_such(tmp_path):
    (path := tmp_path / "new.lesson").write_text("format = 3")
    with pytest.raises(InputError, match="newer version"):
        read_lesson(path)


def test_a_step_that_cannot_be_shown_does_not_end_the_lesson(drive, tmp_path):
    driver = drive()
    steps = "[[step]]\nworld = 'cliff'\nalgorithm = 'magic'\n[[step]]\nat = '2 sweeps'"
    driver.drop(lesson_file(tmp_path, steps))
    assert "magic" in driver.app.dialogs[-1].text
    driver.press("return", "page down")
    assert driver.scene.run.round == 2


def at_step(drive, words):
    """The built-in step whose caption, question or task has these words."""
    driver = drive()
    for lesson in map(read_lesson, builtin_lessons()):
        for index, step in enumerate(lesson.steps):
            if any(words in each for each in (step.caption, getattr(step.question or step.task, "text", ""))):
                driver.app.lessons.begin(lesson, index)
                driver.settle()
                return driver
    raise AssertionError(f"no step says {words!r}")


def test_the_panel_derives_the_state_that_was_asked_about(drive, words, tmp_path):
    driver, asked = drive(), "question = { text = '?', state = [1, 1], after = 'end' }"
    driver.drop(
        lesson_file(tmp_path, f"[[step]]\nworld = 'corners-4x4'\nalgorithm = 'policy-evaluation'\n{asked}")
    )
    driver.press("page down")
    assert "V = −18.00" in words(driver)


def test_no_action_stands_out_before_reveal_and_nothing_moves_at_it(drive, monkeypatch):
    frames, draw = [], WorldView.draw
    monkeypatch.setattr(WorldView, "draw", lambda *given: frames.append(given[-1]) or draw(*given))
    driver, places = at_step(drive, "best in s1"), []
    for revealed in (False, True, False, True):
        assert (frames[-1].pair is not None, frames[-1].policy is not None) == (revealed, revealed)
        places.append([driver.scene.view.centre_of(state) for state in range(3)])
        driver.press("page down")
    assert places == places[:1] * 4


def test_a_reveal_that_is_stopped_on_the_way_gives_no_answer(drive):
    driver = at_step(drive, "after 200,000 episodes")
    player = driver.app.lessons.player
    player.forward()
    driver.app.frame(driver.surface, 0.05)
    driver.scene.playback.pause()
    driver.settle()
    assert driver.scene.run.round < 200_000 and player.answer is None and not player.revealing
    assert "later moment" in driver.app.context.messages.remark
    driver.press("page down")
    assert driver.scene.run.round == 200_000 and player.answer
    assert -25 < grade(driver.scene.run.problem, driver.scene.run.policy()).value < -21.5


def test_page_down_never_skips_an_answer_that_is_being_worked_out(drive):
    driver = at_step(drive, "After 500 episodes")
    player = driver.app.lessons.player
    index = player.index
    player.forward()
    player.forward()
    driver.settle()
    assert (player.index, player.answer.number) == (index, -13)


@pytest.mark.parametrize(
    ("asked", "keys", "shown"),
    [
        ("what is V* here", "-12.5", "Not −12.5"),
        ("Which way", "right", "Right: right"),
        ("in s1?", "a2", "Not a2"),
    ],
)
def test_a_typed_guess_is_marked_beside_the_answer(drive, words, asked, keys, shown):
    driver = at_step(drive, asked)
    tick = driver.scene.run.tick
    driver.press(*keys, "0", "backspace")
    assert (driver.app.scene_name, driver.scene.run.tick) == ("plan", tick)
    driver.press("page down")
    assert shown in words(driver).split("\n")
    driver.press("1")
    assert driver.app.scene_name == "edit"


def test_what_the_choices_claim_is_true(drive):
    def values_at_answer(words):
        driver = at_step(drive, words)
        driver.press("page down")
        return driver.scene.run

    changed, uniform = values_at_answer("Whose value goes up"), values_at_answer("Q for moving up")
    assert (changed.values() > uniform.values() + 1e-3).all()
    noisy = values_at_answer("best possible car's laps").problem
    calm = build(noisy.world.with_rules({"noise": 0}))
    assert start_value(noisy.model, noisy.optimum.values) < start_value(calm.model, calm.optimum.values) - 0.1


@pytest.mark.parametrize(("step", "finished"), [("pays a reward", False), ("Guessing will not do", True)])
def test_a_caption_does_not_follow_into_another_world(drive, step, finished):
    driver = at_step(drive, step)
    driver.press("0")
    driver.click("Small grids")
    driver.click("Pac-Man maze")
    assert "Next step" not in driver.names()
    driver.press("page down")
    assert ("Next step" in driver.names()) != finished


def test_a_change_to_another_kind_of_world_is_refused(drive, tmp_path):
    driver = drive()
    step = "[[step]]\nworld = 'cliff'\nchanges = [{ tick = 3, world = 'three-states' }]"
    driver.drop(lesson_file(tmp_path, step))
    assert "cannot turn a grid into a graph" in driver.app.dialogs[-1].text
