"""Commands replace their own earlier output but no other work, and a stopped run is saved."""

import csv
import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from solvers.formats.exported import is_exported_table
from solvers.formats.runs.file import load_run
from solvers.formats.spreadsheet import write_csv
from tests.places import ROOT

TRAIN = "--algorithm sarsa --episodes 3 --save a.run"

# The signal comes in mid-run, and again in mid-save, as when a terminal and then its shell both hang up.
STOPPED = """
import signal, sys
from game.cli import main
from game.commands import train
from solvers.learning.sarsa import Sarsa

def signalling(function):
    def call(*arguments):
        signal.raise_signal(int(sys.argv[1]))
        return function(*arguments)
    return call

Sarsa.advance, train.save_run = signalling(Sarsa.advance), signalling(train.save_run)
sys.exit(main(sys.argv[2:]))
"""


def stopped(number, path, episodes, **options):
    words = [
        str(int(number)),
        "train",
        "cliff",
        "--algorithm=sarsa",
        f"--episodes={episodes}",
        f"--save={path}",
    ]
    root = ROOT
    return subprocess.run([sys.executable, "-c", STOPPED, *words], cwd=root, **options).returncode


@pytest.mark.parametrize("name", ["SIGBREAK" if sys.platform == "win32" else "SIGHUP", "SIGTERM"])
def test_a_run_is_saved_when_its_terminal_closes_or_it_is_terminated(tmp_path, name):
    number = getattr(signal, name)
    assert stopped(number, tmp_path / "a.run", 10**7) == (3 if sys.platform == "win32" else -number)
    saved = load_run(tmp_path / "a.run")
    assert saved.tick > 0 and saved.round < 10**7


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no SIGHUP, and no nohup")
def test_under_nohup_training_outlives_its_terminal(tmp_path):
    def nohup():
        signal.signal(signal.SIGHUP, signal.SIG_IGN)

    assert stopped(signal.SIGHUP, tmp_path / "a.run", 500, preexec_fn=nohup) == 0
    assert load_run(tmp_path / "a.run").round == 500


@pytest.mark.parametrize("other", ["windy", "cliff --gamma 0.5"])
def test_another_worlds_run_is_replaced_only_by_force(say, other):
    say(f"train cliff {TRAIN}")
    before = Path("a.run").read_bytes()
    status, _, complaint = say(f"train {other} {TRAIN}")
    assert status == 2 and "was trained" in complaint and "--force" in complaint
    assert Path("a.run").read_bytes() == before
    assert say(f"train {other} {TRAIN} --force")[0] == 0
    assert Path("a.run").read_bytes() != before


@pytest.mark.parametrize(
    "line",
    [
        "render russell-norvig --table q --out a.csv",
        "render russell-norvig --size 320x240 --out a.png",
        "compare russell-norvig --race sweep-orders --csv a.csv",
        "compare cliff --race cliff --seeds 2 --episodes 5 --csv a.csv",
    ],
)
def test_a_command_may_replace_its_own_output(say, line):
    assert [say(line)[0] for _ in range(2)] == [0, 0]


def test_a_graphs_table_of_transitions_is_not_taken_for_an_export(say):
    say("convert three-states a.csv")
    assert say("render cliff --out a.csv")[0] == 2
    assert say("render cliff --out a.csv --force")[0] == 0
    assert is_exported_table(Path("a.csv"))


@pytest.mark.parametrize(
    ("world", "scene"),
    [("cliff", "play"), ("three-states", "plan"), ("cliff", "learn"), ("track-small", "race")],
)
def test_every_table_of_the_window_is_known_as_an_export(drive, tmp_path, world, scene):
    driver = drive(world, scene)
    driver.press(".")  # or a trace would be empty
    tables = driver.scene.tables()
    assert tables
    for name, rows in tables.items():
        write_csv(tmp_path / "a.csv", rows())
        assert is_exported_table(tmp_path / "a.csv"), name


def test_render_takes_every_setting_of_a_learner(say):
    def q_after(settings, at):
        assert (
            say(f'render cliff --algorithm sarsa-lambda {settings} --at "{at}" --table q --out q.csv')[0] == 0
        )
        with Path("q.csv").open(encoding="utf-8-sig") as file:
            return [float(row["Q"]) for row in csv.DictReader(file)]

    assert set(q_after("--initial-q 3", "0 steps")) == {3}
    settings = (
        "--alpha 0.5 --trace-decay 0.3 --initial-q -2 --seed 4 --max-steps 50 --final-epsilon 0 --episodes 9"
    )
    say(f"train cliff --algorithm sarsa-lambda {settings} --save a.run")
    assert set(q_after(settings, "9 episodes")) - {0} == set(load_run("a.run").action_values()) - {0}


@pytest.mark.skipif(sys.platform != "win32", reason="only Windows keeps an open file from being replaced")
def test_a_file_that_is_open_is_refused_before_the_work_begins(say, monkeypatch):
    say(f"train cliff {TRAIN}")
    monkeypatch.setattr("game.commands.train.build", pytest.fail)
    with Path("a.run").open():
        status, _, complaint = say(f"train cliff {TRAIN}")
    assert status == 2 and "open in another program" in complaint


def test_a_device_is_not_read_as_a_run(say):
    assert "a device" in say(f"train cliff --episodes 1 --resume {os.devnull}")[2]
