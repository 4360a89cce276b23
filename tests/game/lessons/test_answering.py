"""Answering a lesson's questions and doing its tasks, through real events."""

from dataclasses import MISSING, fields, replace

import pytest

from game.lessons.files import builtin_lessons, parse_lesson, read_lesson
from game.lessons.lesson import Lesson
from game.lessons.writing import lesson_text
from solvers.errors import InputError
from solvers.racetracks.laps import lap as optimal_lap
from solvers.racetracks.laps import start_of_race
from solvers.runs.units import Unit
from solvers.teaching.questions.question import Question
from solvers.teaching.questions.task import Task

SWEEP = """world = "berkeley-book"
algorithm = "value-iteration"
at = "1 sweep"
question = { text = "Next?", state = [0, 2], after = "1 sweep", hint = "Mind the slip." }"""
BEST = 'world = "berkeley-book"\nquestion = { text = "Best?", ask = "best-action", state = [0, 2] }'


@pytest.fixture
def lesson_file(tmp_path):
    def write(*steps):
        path = tmp_path / "mine.lesson"
        path.write_text("format = 2\n" + "".join(f"[[step]]\n{step}\n" for step in steps), encoding="utf-8")
        return path

    return write


@pytest.fixture
def student(drive, lesson_file):
    def begin(*steps):
        driver = drive()
        driver.drop(lesson_file(*steps))
        return driver, driver.app.lessons.player

    return begin


def test_a_wrong_guess_gets_the_working_and_another_try_and_gives_nothing_away(student, words):
    driver, player = student(SWEEP)
    board = driver.scene.board_rect
    driver.press(*"0.8", "return")
    shown = words(driver)
    assert "Not 0.8. Try again" in shown and "Mind the slip." in shown
    assert "0 + 0.9 × (0.8 × 1 + 0.1 × 0 + 0.1 × 0) = ?" in shown
    assert player.answer is None and driver.scene.run.round == 1
    driver.press(*"0,72", "return")
    shown = words(driver)
    assert "Right: 0,72" in shown and "0.1 × 0) = 0.72" in shown
    assert driver.scene.run.round == 2 and driver.scene.board_rect == board
    driver.click("Try again")
    assert player.answer is None and player.reply.guess == "" and driver.scene.run.round == 1


def test_a_guess_is_marked_against_the_world_as_it_was_changed(student):
    driver, player = student(SWEEP)
    driver.scene.change_rule("gamma", 0.5)
    driver.settle()
    driver.press(*"0.72", "return")
    assert player.reply.right is False
    driver.press(*"40%", "return")
    assert player.reply.right and player.answer.number == pytest.approx(0.4)


def test_what_is_no_number_is_not_marked(student, words):
    driver, player = student(SWEEP)
    driver.press(*"1/", "return")
    assert "is not a number" in words(driver) and player.reply.right is None and player.answer is None


def test_a_mouse_alone_can_answer_with_a_number(student):
    driver, player = student(SWEEP)
    driver.click("Your answer")
    for name in ("keypad/.", "keypad/7", "keypad/3", "Erase", "keypad/2", "keypad/check"):
        driver.click(name)
    assert player.reply.right and "Keypad" not in driver.names()


def test_an_action_is_picked_on_a_button_on_the_board_or_with_an_arrow(student, words):
    driver, player = student(BEST)
    view = driver.scene.view
    driver.click("option/down")
    driver.click("Check")
    assert "Another action is worth more" in words(driver).replace("\n", " ") and player.answer is None
    driver.click(view.cell_centre((0, 1.65)))
    assert player.reply.guess == "left"
    driver.press("up")
    assert player.reply.guess == "up"
    driver.click(view.cell_centre((0, 3)))
    driver.press("return")
    assert player.reply.right and player.answer.words == "right"


def test_a_multiple_choice(student, words):
    asked = 'text = "Which?", choices = ["One", "Two"], answer = "Two", explanation = "Because."'
    driver, player = student(f'world = "cliff"\nscene = "edit"\nquestion = {{ {asked} }}')
    driver.press("a", "return")
    assert "Not A. Try again" in words(driver) and "Because." not in words(driver)
    driver.click("option/Two")
    driver.click("Check")
    assert player.reply.right and "Because." in words(driver)


def test_a_written_answer_is_set_beside_the_model_and_kept_but_never_marked(student, words):
    asked = 'world = "cliff"\nquestion = { text = "Why?", ask = "written", answer = "It explores." }'
    driver, player = student(asked, "")
    assert "It explores." not in words(driver)
    driver.click("Your answer")
    driver.answer("Nó ngã")
    assert {"Yours: Nó ngã", "A model answer: It explores."} <= set(words(driver).split("\n"))
    assert player.reply.right is None
    driver.press("page down", "page up")
    assert player.reply.guess == "Nó ngã"


PLAY = 'world = "pacman-4x4"\nscene = "play"\nrules = { slip = 0 }\nview = { mode = "you" }'
PLAN = 'world = "pacman-4x4"\nalgorithm = "value-iteration"\nby = "sweep"'


@pytest.mark.parametrize(
    ("step", "task", "short_of_it", "rest"),
    [
        (PLAY, 'do = "reach", state = [0, 2]', ["right"], ["right"]),
        (PLAY, 'do = "finish"', ["down", "down", "down"], ["right"]),
        (PLAN, 'do = "converge"', ["."], ["end"]),
        (PLAN, 'do = "run", until = "2 sweeps"', ["."], ["."]),
        (PLAN, 'do = "select", state = [0, 1]', ["right"], ["right"]),
        (PLAN, 'do = "view", view = { layer = "q" }', ["."], ["l"]),
    ],
)
def test_a_task_is_noticed_when_it_is_done_and_no_sooner(student, words, step, task, short_of_it, rest):
    driver, player = student(f'{step}\ntask = {{ text = "Do it.", done = "Good.", {task} }}')
    driver.press(*short_of_it)
    assert "Do it." in words(driver) and not player.task_done
    driver.press(*rest)
    assert "Done. Good." in words(driver)


def test_a_lap_finishes_a_task_and_so_does_a_learners_arrival(student):
    lap = 'world = "track-small"\nscene = "race"\nview.tab = "drive"\ntask = { text = "Go.", do = "finish" }'
    learning = 'world = "cliff"\nscene = "learn"\ntask = { text = "Go.", do = "reach", state = [1, 0] }'
    driver, player = student(lap, learning)
    problem, driving = driver.scene.run.problem, driver.scene.driving
    best = optimal_lap(problem, problem.optimum.policy, start_of_race(problem, 0), 0)
    for pair in best.steps["pair"]:
        assert not player.task_done
        driving.steer(problem, int(problem.model.action[pair]))
        driver.settle()
    assert player.task_done
    driver.press("page down", "up")
    assert not player.task_done
    driver.press("up")
    assert player.task_done


def test_a_task_to_set_a_rule_or_a_setting(student):
    task = 'task = {{ text = "Set it.", do = "set", name = "{}", at_least = 0.3, at_most = 0.6 }}'
    driver, player = student(f"{PLAN}\n{task.format('gamma')}", f'scene = "learn"\n{task.format("epsilon")}')
    for slider, share in (("Discount γ", 0.45), ("Explore ε", 0.65)):
        driver.click(slider, 0.99)
        driver.settle()
        assert not player.task_done
        driver.click(slider, share)
        driver.wait(0.1)
        assert player.task_done
        driver.press("page down")


@pytest.mark.parametrize(
    ("task", "cause"),
    [
        ('do = "finish"', "an episode is played"),
        ('do = "select", state = [1, 1]', "not a state"),
        ('do = "set", name = "gama", at_least = 0', "not 'gama'"),
        ('do = "view", view = { colour = 1 }', "colour"),
    ],
)
def test_a_task_that_cannot_be_done_says_why(student, task, cause):
    driver, _ = student(f'{PLAN}\ntask = {{ text = "Do it.", {task} }}')
    assert cause in driver.app.dialogs[-1].text


@pytest.mark.parametrize(
    ("entry", "cause"),
    [
        ('task = { text = "x", do = "fly" }', "do is one of"),
        ('task = { text = "x", do = "reach" }', "state is missing"),
        ('task = { text = "x", do = "finish", until = "end" }', "takes no until"),
        ('task = { text = "x", do = "set", name = "gamma" }', "at_least"),
        ('question = { text = "x", choices = ["a"], answer = "a" }', "from 2 to 6"),
        ('question = { text = "x", choices = ["a", "b"], answer = "c" }', "one of the choices"),
        ('question = { text = "x", choices = [1, 2], answer = "1" }', "text in quotes"),
        ('question = { text = "x", ask = "written" }', "model answer"),
        ('question = { text = "x", answer = "3" }', "by calculation"),
        ('question = { text = "x", tolerance = nan }', "tolerance"),
    ],
)
def test_a_faulty_question_or_task_is_refused_with_the_cause(lesson_file, entry, cause):
    with pytest.raises(InputError, match=cause):
        read_lesson(lesson_file(f'world = "cliff"\n{entry}'))


def test_every_key_survives_being_written_and_read(tmp_path):
    records = [
        Question("a", "chance", (0, 1), "up", "s", "bias", "uniform", (2, Unit.ROUND), 0.5, hint="h"),
        Question('“b” "c"', "choice", choices=("x", "滑"), answer="滑", explanation="e"),
        Task("t", "reach", (0, 0), done="d"),
        Task("t", "run", until=(3, Unit.PHASE)),
        Task("t", "set", name="gamma", at_least=0.0, at_most=0.0),
        Task("t", "view", view={"tab": "chart"}),
    ]
    first = replace(read_lesson(builtin_lessons()[0]).steps[0], task=None, sound=True)
    steps = [replace(first, **{type(each).__name__.lower(): each}) for each in records]
    steps += [
        step for path in builtin_lessons() for step in read_lesson(path).steps if step.question or step.task
    ]
    lesson = Lesson("All", "", tuple(steps))
    assert parse_lesson(lesson_text(lesson), tmp_path) == lesson
    for kind in (Question, Task):
        for key in (each for each in fields(kind) if each.default is not MISSING):
            assert any(getattr(each, key.name) != key.default for each in records if type(each) is kind), key


def test_a_lesson_resumes_where_it_was_left_and_begins_again_once_finished(drive, lesson_file):
    path = lesson_file('world = "cliff"', "", BEST)

    def reopened():
        driver = drive()
        driver.drop(path)
        return driver, driver.app.lessons.player.index, driver.app.context.progress.lesson(str(path)).finished

    reopened()[0].press("page down", "page down")
    driver, *place = reopened()
    assert place == [2, False]
    driver.press("page down")
    assert reopened()[1:] == (0, True)


def test_any_step_is_a_click_away_and_the_last_leads_home(student):
    driver, player = student('world = "cliff"', "", 'caption = "The end"')
    driver.click("steps")
    driver.click("steps/2")
    assert player.index == 2
    driver.press("page down", "page down")
    assert driver.app.scene_name == "gallery"
    driver.press("page down")  # and not back to that last step, round and round
    assert driver.app.lessons.player.lesson.path == builtin_lessons()[0]
