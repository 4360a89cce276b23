"""What the captions of the lesson on features say is true of the runs that they show."""

import pytest

from game.lessons.files import builtin_lessons, read_lesson
from solvers.agents.readout import Choice, count_states
from solvers.learning.grading import grade
from solvers.runs.units import Unit


@pytest.fixture
def at_step(drive):
    def open_step(number):
        user, lesson = drive(), read_lesson(builtin_lessons()[5])
        user.app.lessons.begin(lesson, number - 1)
        user.settle()
        return user.scene.run, lesson.steps[number - 1].caption

    return open_step


def share_won(run, first, last):
    """Of the games after the first and up to the last, as nearly as the log tells."""
    rows = run.log[(run.log["round"] > first) & (run.log["round"] <= last)]
    return rows["sums"][:, run.figures.index("won")].sum() / rows["rounds"].sum()


def test_the_table_needs_thousands_of_games(at_step):
    run, caption = at_step(1)
    assert f"{count_states(run.problem)} states" in caption
    run.step(1000, Unit.ROUND)
    assert grade(run.problem, run.policy()).value < 0
    run.step(19_000, Unit.ROUND)
    assert grade(run.problem, run.policy()).value > 450


def test_the_pellets_are_counted_rightly_and_the_way_to_one_is_long_enough_to_see(at_step):
    run, caption = at_step(2)
    assert f"has {run.maze.pellet_count}." in caption
    run, _ = at_step(3)
    choice = Choice(run, run.game)
    assert len(choice.marks(choice.best[0], "pellet-distance").path) > 5


def test_four_weights_soon_win_most_games(at_step):
    run, _ = at_step(5)
    run.step(30, Unit.ROUND)
    assert share_won(run, 3, 30) > 0.6
    assert run.weights["ghosts-near"] < 0 < run.weights["eats-pellet"]


def test_wins_collapse_without_the_ghost_feature_and_survive_a_new_maze(at_step):
    blind, _ = at_step(6)
    assert share_won(blind, 80, blind.round) < 0.35 < 0.7 < share_won(blind, 0, 55)
    moved, _ = at_step(7)
    assert len(moved.maze.homes) == 4 and share_won(moved, 80, moved.round) > 0.6


def test_better_features_beat_hunting_ghosts(at_step):
    run, _ = at_step(8)
    assert 0.4 < share_won(run, 0, 450) < 0.6 and share_won(run, 600, run.round) > 0.7
    assert 450 < run.log["round"][run.log["tick"] <= 70_000].max() < 550
