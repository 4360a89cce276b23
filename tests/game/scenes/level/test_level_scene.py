"""Each kind of level, played with the mouse and the arrow keys."""

import re
from threading import Event, current_thread

import pytest

from game.lessons.campaign import find_level
from game.services.level import LEVEL, progress_key
from game.services.progress import Progress
from game.services.workspace import GALLERY
from game.ui.canvas import Canvas
from game.views.boards.cars import Overlay
from game.views.painter import pill
from solvers.teaching.goals.learn import LearnJudge


@pytest.fixture
def level(drive):
    def begin(name, **options):
        driver, found = drive(**options), find_level(name)
        driver.app.lessons.begin(found.chapter, found.step)
        driver.settle()
        return driver

    return begin


def cell(driver, row, column):
    return driver.scene.play.view.cell_centre((row, column))


def pass_time(driver, seconds):
    for _ in range(round(seconds * 5)):
        driver.app.update(0.2)
    driver.settle()


def stars(driver):
    pass_time(driver, 10)
    return driver.scene.score.stars


def kept(scratch_home, name):
    return Progress(scratch_home / "progress.json").level(find_level(name).key)


CHERRIES = ("right",) * 3 + ("down",) * 2 + ("left",) * 3


def test_the_first_level_is_won_with_arrows_and_enter_goes_on(level, scratch_home, words):
    driver = level("cherries")
    assert "Plan" not in driver.names()
    driver.press("up", "backspace", *CHERRIES)
    assert stars(driver) == 3
    assert "Markov decision process" in words(driver)
    assert kept(scratch_home, "cherries") == (3, 0)
    driver.press("return")
    assert driver.scene.goal.name == "the-long-way"


def test_a_worse_try_shows_its_mistake_and_leaves_the_best(level, scratch_home, words):
    driver = level("cherries")
    driver.press(*CHERRIES)
    stars(driver)
    driver.click("Try again")
    driver.press("up")
    for place in [(0, 3)] * 3 + [(2, 3)] * 2 + [(2, 0)] * 3:
        driver.click(cell(driver, *place))
    assert stars(driver) == 2
    assert "↑ lost 1" in words(driver)
    assert kept(scratch_home, "cherries") == (3, 0)


def test_a_shown_answer_is_not_counted_as_ones_own(level, scratch_home, words):
    driver = level("cherries")
    driver.press("right")
    place = driver.place("Hint")
    driver.click(place)
    driver.click(place)
    assert driver.scene.answer is None
    pass_time(driver, 2)
    driver.click("Show answer")
    pass_time(driver, 10)
    assert "right 3, left 2" in words(driver)
    assert kept(scratch_home, "cherries").stars == 0
    driver.click("Try it yourself")
    driver.press(*CHERRIES[1:])
    assert stars(driver) == 3
    assert "You saw the answer" in words(driver)
    assert kept(scratch_home, "cherries") == (1, None)


def test_an_attempt_survives_a_visit_home_and_the_map_opens_any_level(level):
    driver = level("cherries")
    driver.press("right", "3", "0")
    driver.app.lessons.resume_or_begin()
    driver.settle()
    assert driver.scene.play.attempt == ("right",)
    driver.click("All levels")
    driver.click("level/patience")
    assert driver.scene.goal.title == "Patience"


def test_a_drag_paints_a_route_and_is_undone_whole(level):
    driver = level("leave-directions")
    corners = [cell(driver, *each) for each in ((0, 0), (0, 2), (1, 2), (1, 4), (0, 4), (0, 6), (2, 6))]
    driver.drag(*corners)
    driver.click("Undo")
    assert driver.scene.play.attempt == {}
    driver.drag(*corners)
    driver.click("Go")
    assert stars(driver) == 3


def test_a_click_turns_an_arrow_and_a_second_takes_its_place(level):
    driver = level("one-arrow")
    driver.click(cell(driver, 3, 3.4))
    driver.press("return")
    assert stars(driver) == 0
    driver.press("return")
    driver.click(cell(driver, 1.6, 3))
    driver.press("return")
    assert stars(driver) == 3


def test_a_dial_is_turned_until_he_does_as_asked(level, words):
    driver = level("worth-the-walk")
    driver.press("right", "return")
    assert stars(driver) == 0
    assert "goes to the exit flag instead" in words(driver)
    driver.press("return")
    driver.click("Food reward", share=1)
    driver.click("Go")
    assert stars(driver) == 1
    driver.click("Try again")
    driver.press(*["left"] * 7, "return")
    assert stars(driver) == 3


def test_walls_are_placed_and_taken_away(level):
    driver = level("roadblock")
    for place in ((0, 0), (1, 2), (0, 3)):
        driver.click(cell(driver, *place))
    driver.click("Go")
    assert stars(driver) == 2
    driver.click(cell(driver, 0, 0))
    driver.click("Go")
    assert stars(driver) == 3


def test_a_wall_is_placed_with_the_keyboard_alone(level):
    driver = level("roadblock")
    while driver.focused() != "Board":
        driver.press("tab")
    driver.press("up", "right", "return")
    assert driver.scene.play.attempt == {(1, 2)}
    driver.press("return")
    assert not driver.scene.play.attempt


def test_a_graph_can_be_steered(drive, tmp_path):
    path = tmp_path / "mine.lesson"
    path.write_text(
        'format = 2\n[[step]]\nworld = "exam-week"\ngoal = { kind = "steer", title = "Revise" }\n'
    )
    driver = drive()
    driver.drop(path)
    play = driver.scene.play
    for move in play.judge.solution:
        driver.click(next(each.id for each in driver.app.input.controls if each.tip == move))
    assert stars(driver) == 3


def test_a_wrong_backup_is_told_its_mistake(level, words):
    driver = level("ripples")
    driver.click("10")
    driver.click("9")
    assert "forgets to discount" in words(driver).replace("\n", " ")
    driver.click("7")
    driver.click("4.6")
    assert stars(driver) == 2


def test_q_updates_are_picked(level):
    driver = level("first-taste")
    for number in ("0", "5", "2", "7.5"):
        driver.click(number)
    assert stars(driver) == 3


def test_backups_are_ordered_by_clicking(level):
    driver = level("in-good-order")
    for place in ((1, 4), (1, 3), (1, 2), (0, 2), (0, 1), (0, 0)):
        driver.click(cell(driver, *place))
    assert stars(driver) == 3


def test_a_learner_is_trained(level):
    driver = level("the-optimist")
    driver.press("right", "right", "return")
    pass_time(driver, 1)
    assert 0 < int(driver.scene.play.reading[1].split()[0]) < 150
    assert stars(driver) == 3


def test_a_feature_is_chosen(level, words):
    driver = level("one-thing")
    driver.click("A ghost could catch him on this very turn")
    assert driver.scene.play.attempt == {"danger"}
    driver.click("Trapped")
    assert driver.scene.play.attempt == {"trapped"}
    driver.click("Train")
    assert stars(driver) == 3
    assert "Your choice: Trapped" in words(driver)


def test_the_car_is_driven_by_its_rings(level, words):
    driver = level("flat-out")
    for column in (1, 3, 6, 10, 14):
        driver.click(cell(driver, 1, column))
    assert stars(driver) == 3
    assert "You took 5 moves, and the ghost 5" in words(driver)


def test_steering_says_how_to_move_and_why_he_did_not(level, words):
    driver = level("cherries")
    assert "Press the arrow keys" in words(driver)
    driver.press("down")
    assert "bumped into a wall" in words(driver)
    driver.press("right")
    assert "bumped" not in words(driver)


def test_values_that_depend_on_coins_say_so(level, words):
    driver = level("loose-change")
    driver.press(*driver.scene.play.judge.solution)
    assert stars(driver) == 3
    assert "3 of 4 taken" in words(driver).replace("\n", " ")


def test_the_working_names_the_move_that_was_made_before_its_equals(level):
    judge = level("flat-out").scene.play.judge
    assert judge.working(judge.solution)[1].startswith("Move 1: right −5, up-right −5")


def test_a_numbered_move_is_kept_apart_from_its_worth(level):
    judge = level("bold-or-timid").scene.play.judge
    assert judge.working(judge.solution)[1].startswith("Move 1: stake 12 is worth 0.36, ")


def test_skip_never_takes_the_place_of_try_again(level):
    driver = level("worth-the-walk")
    driver.press(*["right"] * 4, "return")
    assert stars(driver) == 2
    habit = driver.place("Try again")
    driver.click(habit)
    driver.press(*["left"] * 4, "return")
    assert stars(driver) == 0
    driver.click(habit)
    assert driver.scene.goal.name == "worth-the-walk"
    driver.press("return")
    stars(driver)
    driver.click("Skip")
    assert driver.scene.goal.name == "roadblock"


def test_a_missed_wish_names_the_setting_and_how_far_off_it_is(level, words):
    driver = level("worth-the-walk")
    assert "his route as things stand" in words(driver)
    driver.press("right")
    assert "his route" not in words(driver)
    driver.press("return")
    stars(driver)
    shown = words(driver).replace("\n", " ")
    assert "Your choice: Food reward 8" in shown
    assert "worth 4 to him, and yours is worth 1." in shown  # 5 − 1, and 8 − 7


def test_values_are_shown_to_build_by_but_not_those_of_the_attempt(level):
    driver = level("guard-rail")
    assert driver.scene.view.scale is not None
    driver.click(cell(driver, 0, 1))
    assert driver.scene.view.scale is None


def test_a_perfect_result_is_beaten_by_nobody(level, words):
    driver = level("cherries")
    driver.press(*CHERRIES)
    stars(driver)
    beaten, tied = re.search(r"You beat (\d+) and tie with (\d+)", words(driver).replace("\n", " ")).groups()
    assert int(beaten) + int(tied) == 200


def test_a_wasted_backup_keeps_its_mark(level, words):
    driver = level("in-good-order")
    for place in ((0, 0), (1, 4), (1, 3), (1, 2), (0, 2), (0, 1), (0, 0)):
        driver.click(cell(driver, *place))
    assert stars(driver) == 2
    shown = words(driver).replace("\n", " ")
    assert "#1 #7" in shown and "7 backups, and 6 would do" in shown


def test_the_rings_that_crash_are_marked_and_the_car_gives_no_move_away(level, monkeypatch):
    driver, crashing, headings = level("two-roads"), set(), []
    monkeypatch.setattr(Overlay, "aim", lambda _, place, crashes, **__: crashes and crashing.add(place))
    monkeypatch.setattr(Overlay, "car", lambda _, car, least: headings.append(car.velocity))
    driver.app.draw(driver.surface)
    assert crashing == {-1 + 4j, -1 + 5j, -1 + 6j, 6j, 1 + 6j}  # he starts in the bottom left corner
    assert driver.scene.play.judge.solution[0] == "up" and [heading.imag for heading in headings] == [0, 0]


def test_a_level_that_cannot_be_won_says_why_and_can_be_left(drive, tmp_path, words):
    path = tmp_path / "mine.lesson"
    goal = '{ kind = "backup", title = "Lost", states = [[9, 99]] }'
    path.write_text(f'format = 2\n[[step]]\nworld = "cliff"\ngoal = {goal}\n[[step]]\nscene = "edit"\n')
    driver = drive()
    driver.drop(path)
    assert "no state at [9, 99]" in words(driver).replace("\n", " ")
    driver.press("escape")
    driver.click("Next level")
    assert driver.app.scene_name == "edit"


def test_a_new_chapter_is_announced(level, words):
    driver = level("roadblock")
    driver.press("page down")
    shown = words(driver)
    assert "Thin ice" in shown and "A new chapter. He chooses the move" in shown.replace("\n", " ")


def test_a_chapter_that_has_been_begun_is_not_announced_again(level, words):
    driver = level("cherries")
    assert "A new chapter" in words(driver)
    context = driver.app.context
    context.progress.record_level(progress_key(driver.scene.level.chapter, driver.scene.goal), 1)
    context.say("")
    driver.app.lessons.player.go_to(0)
    driver.settle()
    assert "A new chapter" not in words(driver)


def test_a_hint_stays_beside_a_poor_result(level, words):
    driver = level("curiosity")
    driver.click("Hint")
    driver.press("return")
    driver.wait(5)
    assert driver.scene.score.stars < 3 and "Hint: " in words(driver)


@pytest.fixture
def words_while_held(monkeypatch):
    """The text on screen some seconds into a wait for the job in a slot."""

    def read(driver, slot):
        written, write, release = [], Canvas.text, Event()
        driver.app.context.jobs.start(slot, release.wait, lambda _: None)
        monkeypatch.setattr(
            Canvas, "text", lambda self, text, *a, **k: written.append(text) or write(self, text, *a, **k)
        )
        for _ in range(20):
            driver.app.update(0.2)
        driver.app.draw(driver.surface)
        release.set()
        return " ".join(written)

    return read


def test_every_wait_in_a_level_says_what_it_is_for(drive, level, words_while_held):
    assert "Opening…" in words_while_held(drive(), "lesson")
    driver = level("cherries")
    driver.press(*CHERRIES)
    assert "Scoring…" in words_while_held(driver, driver.scene)
    driver.scene.play = None
    assert "Steer Pac-Man to the cherries." in words_while_held(driver, driver.scene)
    driver = level("curiosity")
    driver.scene.play.handed_in = True
    assert "Working it out…" in words_while_held(driver, driver.scene.play)


def test_earlier_results_of_training_stay_in_view_best_first(level, words):
    driver, shown = level("curiosity"), []
    assert "Value of what he learned" not in words(driver)
    for keys in ((), ("right",) * 6):
        driver.press(*keys, "return")
        stars(driver)
        shown += [f"{driver.scene.score.yours:.2f}\n{driver.scene.play.choice}"]
        driver.click("Try again")
    assert f"Value of what he learned\n{shown[1]}\n{shown[0]}" in words(driver)


def test_a_levels_text_does_not_follow_one_into_other_tabs(level, words):
    driver = level("cherries")
    driver.press("0")
    driver.click("tab/plan")
    assert "Steer Pac-Man" not in words(driver) and "Next step" not in driver.names()
    driver.press("page down")
    assert driver.app.scene_name == "level"


@pytest.mark.parametrize(
    ("name", "told"),
    [
        ("curiosity", "99% reached the exit flag, 1% reached the cherries."),
        ("short-memory", "he believes that the start is worth 6.92."),
        ("cliff-edge", "27% reached the monster."),
        ("ten-machines", "he tried 2.1 of the 10 machines, and gave 13% of his pulls to the best."),
        ("wait-and-see", "0.07 off the true values (bias)."),
        ("one-thing", "he was caught in 100%."),
    ],
)
def test_failed_training_says_what_happened(level, words, name, told):
    driver = level(name)
    driver.click("Train")
    assert stars(driver) == 0
    assert told in words(driver).replace("\n", " ")


def test_an_algorithm_is_named_without_its_label(level, words):
    driver = level("cliff-edge")
    driver.click("Train")
    stars(driver)
    assert "Your choice: Q-learning" in words(driver)


@pytest.mark.parametrize("way_out", ["Gallery", "Previous level"])
def test_a_level_that_is_left_stops_training(level, monkeypatch, way_out):
    driver, trial = level("own-your-mistakes"), LearnJudge.trial
    begun, release, threads = Event(), Event(), []

    def held(*arguments):
        threads.append(current_thread())
        begun.set()
        release.wait(20)
        return trial(*arguments)

    monkeypatch.setattr(LearnJudge, "trial", held)
    monkeypatch.setattr(driver.app.context.jobs, "settle", driver.app.context.jobs.collect_all)
    driver.press("pagedown")
    for _ in range(400):
        driver.app.update(0.01)
        if begun.wait(0.05):
            break
    driver.settle()
    scene = driver.scene
    driver.click(way_out)
    assert not driver.app.context.jobs.busy(scene)
    release.set()
    threads[0].join(20)
    assert len(threads) == 1


def test_a_level_that_is_returned_to_can_still_be_scored(level):
    driver = level("the-bridge")
    scene = driver.scene
    driver.app.context.switch(GALLERY)
    driver.settle()
    driver.app.context.switch(LEVEL)
    driver.settle()
    assert driver.scene is scene and not scene.play.judge.cancelled.is_set()
    driver.click("Go")
    assert stars(driver) == 0


def test_the_losses_of_neighbouring_moves_do_not_cover_each_other(level, monkeypatch):
    driver, labels = level("brake-early"), []
    driver.press(*["right"] * 7, *["up"] * 4)
    assert stars(driver) == 1
    monkeypatch.setattr(
        "game.scenes.level.drive.pill", lambda *given: labels.append(pill(*given)) or labels[-1]
    )
    driver.app.frame(driver.surface, 0)
    assert len(labels) == 3
    assert all(len(label.collidelistall(labels)) == 1 for label in labels)


def test_a_large_count_of_attempts_has_its_comma(level):
    assert level("it-takes-two").scene.play.judge.among == "all 1,596 ways to do it"
