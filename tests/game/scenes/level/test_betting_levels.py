"""The levels on bandits, the walk, the coin and the cards: they can be won, and their surprises hold."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from threading import Event

import numpy as np
import pytest

import solvers
from game.lessons.campaign import find_level
from solvers.errors import InputError
from solvers.problem import build
from solvers.teaching.goals.judges import judge_for
from solvers.teaching.goals.learn import LearnJudge
from solvers.teaching.goals.training import Trial


def judge(name, **changes):
    level = find_level(name)
    return judge_for(replace(level.goal, **changes), build(level.chapter.steps[level.step].world))


def test_greed_earns_as_little_as_much_exploring_and_seldom_finds_the_best():
    level = judge("ten-machines")
    assert level.value(level.blank) == pytest.approx(level.value(level.read({"epsilon": 0.6})), abs=0.1)
    greedy = [level.learner(level.blank, seed) for seed in range(100)]
    for each in greedy:
        each.step(500)
    assert np.mean([each.counts().argmax() == level.problem.world.means.argmax() for each in greedy]) < 0.3


def test_ucb_wins_given_time():
    short = judge("closing-time")
    long = type(short)(replace(short.goal, episodes=1000), short.problem)
    assert (short.in_words(short.search()), long.search()) == ("ε-greedy", (0,))


def test_a_few_steps_halve_the_error_of_either_extreme():
    level = judge("wait-and-see")
    assert level.best < min(level.alternatives[[0, -1]]) / 2
    assert level.verdict(level.blank).startswith("7 of the 8 choices do better.")


def test_bold_and_timid_play_have_the_chances_that_are_claimed():
    level = judge("bold-or-timid")
    assert solvers.evaluate(level.problem, "Timid").start_value == pytest.approx(1 / 200, rel=0.05)
    assert solvers.evaluate(level.problem, "Bold").start_value > 1 / 3


def test_one_18_is_hit_and_another_is_not():
    level = judge("good-enough")
    hands = [level.problem.layout.describe(level.episode(level.solution).state(time)) for time in (1, 3)]
    assert hands == ["soft 18 against a 10", "hard 18 against a 10"]
    assert "It was “stick” at soft 18 against a 10." in level.verdict(("deal", "stick"))


@pytest.mark.parametrize(
    ("name", "changes", "cause"),
    [
        ("ten-machines", {"settings": {"algorithm": "sarsa"}}, "ucb"),
        ("ten-machines", {"measure": "error"}, "policy or its returns"),
        ("wait-and-see", {"settings": {"algorithm": "n-step-sarsa"}}, "n-step-td"),
    ],
)
def test_a_learner_that_does_not_suit_the_world_or_the_measure_is_refused(name, changes, cause):
    with pytest.raises(InputError, match=cause):
        judge(name, **changes)


@pytest.mark.parametrize(
    ("name", "keys"),
    [
        ("closing-time", ("right", "right", "return")),
        ("wait-and-see", (*["left"] * 5, "return")),
        ("bold-or-timid", ("right", "right")),
        ("good-enough", tuple("dhhs")),
    ],
)
def test_they_are_won_from_the_keyboard(drive, name, keys):
    driver, found = drive(), find_level(name)
    driver.app.lessons.begin(found.chapter, found.step)
    driver.settle()
    driver.press(*keys)
    driver.wait(6, step=0.5)
    assert driver.scene.score.stars == 3


def test_one_hit_too_many_does_not_ask_for_a_hint_and_wipe_the_result(drive, words):
    driver, found = drive(), find_level("good-enough")
    driver.app.lessons.begin(found.chapter, found.step)
    driver.settle()
    driver.press("d", "h")
    driver.wait(1, step=0.5)
    assert "You: 13, as the ace now counts 1" in words(driver)
    driver.press("s")
    driver.wait(6, step=0.5)
    driver.press("h")
    assert driver.scene.score and not driver.scene.hinted


def test_a_level_that_is_still_being_trained_does_not_hold_up_another():
    found = find_level("closing-time")
    problem = build(found.chapter.steps[found.step].world)
    left, opened = (LearnJudge(found.goal, problem) for _ in range(2))
    begun, release = Event(), Event()
    left.trial = lambda *_: begun.set() or Trial(release.wait(), {})
    opened.trial = lambda *_: Trial(2.0, {})
    with ThreadPoolExecutor() as pool:
        try:
            pool.submit(left.search)
            begun.wait()
            assert pool.submit(opened.value, opened.blank).result(timeout=20) == 2
        finally:
            release.set()


def test_a_few_stakes_are_still_called_stakes(drive, words):
    driver, found = drive(), find_level("bold-or-timid")
    driver.app.lessons.begin(found.chapter, found.step)
    driver.settle()
    driver.press("right")
    driver.wait(2)
    assert "stake" in words(driver).splitlines()
