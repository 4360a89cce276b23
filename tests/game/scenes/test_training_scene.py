"""Any learner's run is saved, opened and resumed in the window, and a long one is not lost unasked."""

import signal

import numpy as np
import pygame
import pytest

from game.lessons.lesson import Lesson, Step
from game.scenes.training_scene import LONG_RUN
from game.window import Window, recover
from solvers import api
from solvers.catalogue import load_world
from solvers.formats.runs.file import load_run, save_run
from solvers.learning import LEARNERS
from solvers.problem import build
from solvers.runs.units import Unit

ASKED = ["Save the training run?"]


def asked(user):
    return [dialog.title for dialog in user.app.dialogs]


def train(user, count, unit=Unit.TICK):
    user.scene.playback.go_to(count, unit)
    user.settle()


def use_file(user, item, path):
    user.press("f")
    user.click(item)
    user.answer(path)


def saved(world, learner, path):
    run = api.start(build(load_world(world)), learner, episodes=40)
    run.step(20, Unit.ROUND)
    save_run(run, path)
    return run


@pytest.fixture(params=[("cliff", "learn"), ("track-small", "race")], ids=["learn", "race"])
def trained(request, drive):
    user = drive(*request.param)
    train(user, LONG_RUN)
    return user


@pytest.mark.parametrize("learner", LEARNERS)
def test_any_learners_run_opens_goes_on_and_saves(drive, tmp_path, learner):
    run = saved("windy", learner, tmp_path / "a.run")
    user = drive()
    user.drop(tmp_path / "a.run")
    assert (user.app.scene_name, user.scene.run.name, user.scene.run.round) == (
        "learn",
        learner,
        20,
    )
    train(user, 40, Unit.ROUND)
    use_file(user, "Save this run…", tmp_path / "b")
    run.step(20, Unit.ROUND)
    assert np.array_equal(load_run(tmp_path / "b.run").action_values(), run.action_values())


def test_race_hands_another_learners_run_to_learn(drive, tmp_path):
    saved("track-small", "sarsa", tmp_path / "a.run")
    user = drive("track-small", "race")
    use_file(user, "Resume a run…", tmp_path / "a.run")
    assert (user.app.scene_name, user.scene.run.name, user.scene.run.round) == (
        "learn",
        "sarsa",
        20,
    )


def test_saving_names_the_other_world_whose_run_it_would_replace(drive, tmp_path):
    saved("windy", "sarsa", tmp_path / "a.run")
    user = drive("cliff", "learn")
    use_file(user, "Save this run…", tmp_path / "a.run")
    assert "another world" in user.app.dialogs[-1].complaint
    assert load_run(tmp_path / "a.run").problem.world.title == load_world("windy").title


def test_quitting_from_any_scene_saves_all_of_a_rewound_run(trained, tmp_path):
    train(trained, 10)
    trained.press("1")
    trained.post(pygame.QUIT)
    assert asked(trained) == ASKED
    trained.click("Cancel")
    assert trained.app.running
    trained.press("ctrl+q", "return")
    trained.answer(tmp_path / "a")
    assert not trained.app.running and load_run(tmp_path / "a.run").tick == LONG_RUN


def test_opening_another_world_or_run_asks(trained, tmp_path):
    (tmp_path / "other.csv").write_text("0,1\n")
    save_run(api.start(trained.scene.run.problem, trained.scene.algorithm.name), tmp_path / "a.run")
    use_file(trained, "Resume a run…", tmp_path / "a.run")
    assert asked(trained) == ASKED
    trained.click("Cancel")
    assert trained.scene.run.tick == LONG_RUN
    trained.drop(tmp_path / "other.csv")
    trained.click("Discard")
    assert trained.app.session.world.title == "other"


def test_a_short_or_saved_run_is_not_asked_about(trained, tmp_path):
    use_file(trained, "Save this run…", tmp_path / "a")
    train(trained, 2 * LONG_RUN - 1)
    trained.press("ctrl+q")
    assert not trained.app.running


def test_a_failed_save_keeps_the_window_open(trained, tmp_path):
    (tmp_path / "file").touch()
    trained.press("ctrl+q", "return")
    trained.answer(tmp_path / "file/a.run")
    assert asked(trained) == ["Not saved"] and trained.app.running


def test_a_lesson_sets_the_users_run_aside_but_not_its_own(trained, scratch_home):
    step = Step(world=load_world("windy"), scene="learn", at=(LONG_RUN, Unit.TICK))
    trained.app.lessons.begin(Lesson("", "", (step, step)))
    trained.settle()
    assert trained.scene.run.tick == LONG_RUN
    trained.press("page down")
    (path,) = (scratch_home / "runs").iterdir()
    assert load_run(path).tick == LONG_RUN and "windy" not in path.name


@pytest.mark.parametrize(
    "start_again", [lambda user: user.press("r"), lambda user: user.click("Textbook rule")]
)
def test_starting_again_asks(trained, start_again):
    start_again(trained)
    assert asked(trained) == ASKED and trained.scene.run.tick == LONG_RUN
    trained.click("Discard")
    assert trained.scene.run.tick == 0


def test_a_terminated_window_saves_the_run_even_if_the_world_cannot_be(drive, scratch_home, monkeypatch):
    window, user, handlers = Window(), drive("cliff", "edit"), {}
    user.click(user.scene.view.cell_centre((0, 2)))
    user.press("4")
    train(user, LONG_RUN)
    scratch_home.mkdir(exist_ok=True)
    (scratch_home / "recovery").touch()  # where a folder is needed
    window.app = user.app
    monkeypatch.setattr(window, "frame", lambda _: None)
    monkeypatch.setattr(signal, "signal", handlers.__setitem__)
    window.run(lambda _: handlers[signal.SIGTERM](signal.SIGTERM, None))
    assert [load_run(path).tick for path in (scratch_home / "runs").iterdir()] == [LONG_RUN]


def test_a_window_that_cannot_go_on_saves_the_run(trained, scratch_home):
    recover(trained.app)
    with pytest.raises(SystemExit):
        recover(trained.app)
    assert [load_run(path).tick for path in (scratch_home / "runs").iterdir()] == [LONG_RUN]


@pytest.fixture
def rewound(drive):
    """Has changed γ from 1 to 0.5 in mid-run, and gone back to before that."""
    user = drive("cliff", "learn")
    train(user, 20)
    user.scene.change_rule("gamma", 0.5)
    user.settle()
    train(user, 10)
    assert (user.scene.world.gamma, user.app.session.world.gamma) == (1, 0.5)
    return user


def test_starting_again_from_the_past_keeps_later_edits(rewound):
    rewound.click("Textbook rule")
    assert rewound.scene.run.settings.textbook
    assert rewound.scene.world.gamma == rewound.app.session.world.gamma == 0.5


def test_steering_in_the_past_takes_every_tab_back_and_can_be_undone(rewound):
    rewound.press("up")
    assert rewound.scene.run.tick == 11
    assert rewound.scene.world.gamma == rewound.app.session.world.gamma == 1
    rewound.press("1", "ctrl+z")
    assert rewound.app.session.world.gamma == 0.5


def test_a_long_run_is_saved_when_an_edit_takes_away_its_model(drive):
    user = drive("bandit", "learn")
    user.scene.choose("q-learning")
    user.settle()
    train(user, LONG_RUN)
    user.scene.change_world(user.scene.world.with_rules({"new_arms": True}))
    user.settle()
    assert user.scene.run.name == "epsilon-greedy"
    assert load_run(user.app.context.messages.remark.partition(" saved to ")[2]).tick == LONG_RUN
