import csv
import json

import pytest

from game.cli import main
from solvers.catalogue import load_world


def open_dialog(drive, world):
    driver = drive(world)
    driver.click("Menu")
    driver.click("Make homework sheets…")
    return driver


def test_the_window_and_the_command_make_the_same_sheets(drive, words, tmp_path, capsys):
    (roster := tmp_path / "class.txt").write_text("Ann Lee\nBo Ek\n")
    driver = open_dialog(drive, "berkeley-book")
    driver.click("Roster…")
    driver.answer(str(roster))
    assert "Ann Lee to Bo Ek" in words(driver)
    driver.click("Seed")
    driver.answer("7")
    for kind in ("policy", "policy-iteration", "q-learning", "monte-carlo"):
        driver.click(f"ask/{kind}")
    driver.click("Make sheets…")
    driver.answer(str(tmp_path / "window"))
    driver.wait(0.2)
    assert "Made 2 sheets" in words(driver)

    options = ["--roster", str(roster), "--seed", "7", "--ask", "sweeps", "--json"]
    assert main(["worksheet", "berkeley-book", "--out", str(tmp_path / "command"), *options]) == 0
    answers = [
        each for variant in json.loads(capsys.readouterr().out)["variants"] for each in variant["answers"]
    ]
    with (tmp_path / "window" / "key.csv").open(encoding="utf-8-sig") as file:
        assert [float(row["value"]) for row in csv.DictReader(file)] == pytest.approx(
            [a["value"] for a in answers]
        )
    assert (tmp_path / "window" / "sheets.pdf").read_bytes() == (
        tmp_path / "command" / "sheets.pdf"
    ).read_bytes()


def test_the_switches_begin_as_the_questions_that_the_world_gets(drive, tmp_path):
    driver = open_dialog(drive, "random-walk")
    driver.click("ask/sweeps")
    driver.click("Make sheets…")
    driver.answer(str(tmp_path / "out"))
    driver.wait(0.2)
    with (tmp_path / "out" / "key.csv").open(encoding="utf-8-sig") as file:
        assert {row["kind"] for row in csv.DictReader(file)} == {"prediction"}


def test_a_refusal_is_shown_in_the_dialog(drive, words, tmp_path):
    driver = open_dialog(drive, "maximization-bias")
    driver.click("Make sheets…")
    driver.answer(str(tmp_path / "out"))
    driver.wait(0.2)
    assert "Gaussian" in words(driver) and "Make sheets…" in driver.names()
    assert not (tmp_path / "out").exists()


@pytest.mark.parametrize("scene", ["play", "plan", "learn"])
def test_each_scene_runs_with_an_exit_action(drive, scene):
    driver = drive("berkeley-book", scene)
    driver.press("ctrl+r")
    driver.click("Terminals pay", share=0.9)
    driver.press("escape", "space")
    driver.wait(1)
    assert "exit" in driver.app.session.problem.action_names


@pytest.mark.parametrize("key", ["e", "up"])
def test_a_player_must_exit_to_be_paid(drive, key):
    driver = drive(load_world("berkeley-book", rules={"terminal": "exit", "slip": 0}), "play")
    driver.press("up", "up", "right", "right", "right")
    driver.wait(1)
    episode = driver.scene.simulator.episode
    assert not episode.done
    driver.press(key)
    driver.wait(1)
    assert episode.done and list(episode.terms.plain) == [0, 0, 0, 0, 0, 1]
