import subprocess
import time

import pytest

from solvers.errors import InputError

GOES_RIGHT = "def choose_move(game):\n    print('turn', game.turns)\n    return 'right'\n"


@pytest.fixture
def children(monkeypatch):
    """Every process that is started for a student's file."""
    started, popen = [], subprocess.Popen

    def spy(command, **options):
        process = popen(command, **options)
        started.extend([process] if "solvers.teaching.checking.child" in command else [])
        return process

    monkeypatch.setattr(subprocess, "Popen", spy)
    return started


@pytest.fixture
def driver(drive, tmp_path, children):
    (path := tmp_path / "apart.lay").write_text("%%%%%%%%\n%P...%G%\n%%%%%%%%\n")
    driver = drive(path)
    yield driver
    driver.scene.leave()
    driver.settle()


def choose(driver, answer, path):
    for control in ("Player", "Your own code…", answer):
        driver.click(control)
    driver.answer(path)


def watch(driver, turns=8):
    for _ in range(turns):
        driver.wait(0.2, step=0.2)


def running(children):
    return [child for child in children if child.poll() is None]


def test_an_error_is_shown_with_its_line_and_the_mended_file_is_reloaded(driver, words, tmp_path, children):
    (path := tmp_path / "mine.py").write_text("def choose_move(game):\n    return 1 / 0\n")
    choose(driver, "Choose a file…", path)
    watch(driver, 2)
    assert all(part in words(driver) for part in ("mine.py, line 2", "return 1 / 0", "ZeroDivisionError"))
    assert len(children) == 1 and not running(children)
    path.write_text(GOES_RIGHT)
    driver.click("Reload")
    watch(driver)
    assert driver.scene.match.view.won and "turn 2" in words(driver) and "line 2" not in words(driver)
    driver.click("Edit")
    assert len(children) == 2 and not running(children)
    driver.click("Play")
    driver.press("r")
    watch(driver)
    assert driver.scene.match.view.won


def test_a_starter_is_written_and_plays_with_its_weights_shown(driver, words, tmp_path):
    choose(driver, "New features…", tmp_path / "mine")
    watch(driver)
    assert "def features" in (tmp_path / "mine.py").read_text() and driver.scene.match.view.won
    assert "Learned weights" in words(driver) and "pellet near" in words(driver)


def test_frames_go_on_during_an_endless_loop_and_another_player_ends_it(driver, tmp_path, children):
    looping = tmp_path / "looping"
    (path := tmp_path / "mine.py").write_text(
        f"def choose_move(game):\n    open({str(looping)!r}, 'w')\n    while True: pass\n"
    )
    driver.scene.play_file(path)
    while not (looping.exists() or driver.scene.match.error):
        driver.app.frame(driver.surface, 0.01)
        time.sleep(0.01)
    assert running(children) and not driver.scene.match.error
    driver.scene.choose_player("you")
    driver.settle()
    assert not running(children) and not driver.scene.match.error


def test_only_the_users_choice_runs_a_file(driver, tmp_path, children):
    (path := tmp_path / "mine.py").write_text(GOES_RIGHT)
    driver.drop(path)
    driver.press("escape")
    for player in ("file", str(path)):
        with pytest.raises(InputError):
            driver.scene.set_view_state({"player": player})
    assert not children
    choose(driver, "Choose a file…", path)
    assert children and driver.scene.view_state()["player"] == "you"


def test_opening_another_world_ends_the_file_and_does_not_run_it_there(driver, tmp_path, children):
    (path := tmp_path / "mine.py").write_text(GOES_RIGHT)
    choose(driver, "Choose a file…", path)
    assert running(children)
    driver.app.documents.open("maze-small")
    watch(driver, 2)
    assert len(children) == 1 and not running(children)
