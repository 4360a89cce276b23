"""Commands lose no file, misread none quietly, and name what is wrong."""

from pathlib import Path

import pytest

import solvers

GRID = "0, 0, 1\n0, 3, 2\n"


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("convert cliff mine.csv", "--force"),
        ("render cliff --out mine.csv", "--force"),
        ("compare cliff --race discounts --csv mine.csv", "--force"),
        ("convert mine.csv ./mine.csv", "being read"),
        ("render mine.csv --out mine.csv", "being read"),
        ("compare mine.csv --race discounts --csv mine.csv", "being read"),
        ("train mine.csv --algorithm sarsa --episodes 1 --save mine.csv", "being read"),
        ("train cliff --algorithm sarsa --episodes 1 --save mine.csv", "not a saved run"),
    ],
)
def test_no_command_writes_over_a_map(say, line, cause):
    Path("mine.csv").write_text(GRID)
    status, _, complaint = say(line)
    assert status == 2 and cause in complaint
    assert Path("mine.csv").read_text() == GRID


def test_a_file_is_replaced_on_request_or_when_nothing_is_lost(say):
    assert [say(f"convert {words} a.toml")[0] for words in ("cliff", "cliff", "windy")] == [0, 0, 2]
    assert say("convert a.toml a.toml --gamma 0.5 --force")[0] == 0
    assert solvers.load("a.toml").world.gamma == 0.5
    assert [say("train cliff --algorithm sarsa --episodes 1 --save a.run")[0] for _ in range(2)] == [0, 0]


@pytest.mark.parametrize(
    "line", ["evaluate cliff --policy {}", "convert cliff {}.toml", "compare cliff --race cliff --csv {}"]
)
def test_a_name_that_no_file_can_have_is_bad_input(say, line):
    assert say(line.format("a" * 5000))[0] == 2


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("sovle cliff", "Did you mean solve?"),
        ("evaluate cliff --policy uniform --seed x", "seed must be"),
        ("solve cliff --set slip=1/0", "not 1/0"),
        ("solve track-loop --set directions=up-right", "directions=any"),
    ],
)
def test_the_cause_is_named(say, line, cause):
    status, _, complaint = say(line)
    assert status == 2 and cause in complaint


@pytest.mark.parametrize(
    "entry", ["gamma = 2", "titel = 'x'", "kind = 'moon'", "about = 3", "wind = 'a'", "rules = { slip = 7 }"]
)
def test_a_wrong_entry_of_a_toml_world_has_its_line(say, entry):
    Path("a.toml").write_text(f"format = 1\nmap = 'S.G'\n\n{entry}\n")
    assert "a.toml: line 4: " in say("solve a.toml")[2]


def test_a_layout_keeps_a_first_row_that_is_mostly_open(ask, say):
    Path("a.lay").write_text("My maze\n%P   %\n%   .%\n%%%%%%\n")
    assert len(ask("solve a.lay")["values"]) == 3
    Path("a.lay").write_text("% ?  %\n%P  .%\n%%%%%%\n")
    assert "line 1: unknown symbol '?'" in say("solve a.lay")[2]


def test_a_numbered_state_that_nothing_leaves_is_noted(ask):
    Path("a.txt").write_text("numStates 3\nnumActions 1\nend 2\ntransition 0 0 1 1 1\n")
    assert "Terminal, since no row leaves them: 1." in ask("solve a.txt")["notes"]


def test_a_rule_may_be_a_fraction():
    assert solvers.load("cliff", slip="2/3").world.rules.slip == 2 / 3


def test_none_is_no_value_for_a_setting_that_needs_one():
    with pytest.raises(solvers.InputError, match="seed"):
        solvers.train(solvers.load("cliff"), "sarsa", 1, seed=None)


@pytest.mark.parametrize(("algorithm", "noted"), [("off-policy-mc", 1), ("on-policy-mc", 0), ("sarsa", 0)])
def test_a_setting_that_does_nothing_is_noted(ask, algorithm, noted):
    notes = ask(f"train pacman-4x4 --algorithm {algorithm} --episodes 1 --alpha 0.5")["notes"]
    assert sum("alpha has no effect" in note for note in notes) == noted


def test_a_run_is_not_misused_quietly():
    run = solvers.start(solvers.load("cliff"), "in-place")
    for misuse in (lambda: run.step(-1), lambda: run.step(2.5), lambda: solvers.resume(run, 3)):
        with pytest.raises(solvers.InputError):
            misuse()
    run.step(1e1)
    assert run.tick == 10
