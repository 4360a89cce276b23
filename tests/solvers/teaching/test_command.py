import json
import re
import shlex
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from game.cli import main
from tests.places import ROOT

RIGHT = (Path(__file__).parent / "solutions.py").read_text()
MANUAL = (ROOT / "docs" / "students.md").read_text(encoding="utf-8")


@pytest.fixture
def check(tmp_path, monkeypatch, capfd):
    monkeypatch.chdir(tmp_path)

    def check(source, *options):
        if source is not None:
            Path("mine.py").write_text(source, encoding="utf-8")
        return main(["check", "mine.py", *options]), *capfd.readouterr()

    return check


def blocks(language):
    return re.findall(rf"```{language}\n(.*?)```", MANUAL, re.DOTALL)


def test_the_starter_is_written_once_and_has_nothing_to_check(check):
    assert check(None, "--starter")[0] == 0
    status, _, told = check(None)
    assert status == 2 and "nothing to check" in told
    assert check("precious", "--starter")[0] == 2
    assert Path("mine.py").read_text() == "precious"


def test_the_starters_parameters_are_those_that_are_passed(check):
    check(None, "--starter")
    pattern = re.compile("^def .*", re.MULTILINE)
    assert pattern.findall(Path("mine.py").read_text()) == pattern.findall(RIGHT)


def test_an_unwritten_function_fails_only_if_it_is_required(check):
    source = RIGHT.split("def q_learning")[0]
    assert check(source)[0] == 0
    assert check(source, "--function", "q_learning_update")[0] == 1


def test_json_stays_strict_whatever_the_file_prints_or_returns(check):
    noisy = "import os; os.write(1, b'raw'); print('hello'); return float('nan')"
    status, out, _ = check(RIGHT.replace("return max(values)", noisy), "--json")
    data = json.loads(out, parse_constant=pytest.fail)
    backup = data["functions"]["bellman_backup"]
    assert status == 1 and not data["passed"]
    assert backup["difference"]["yours"] == "undefined" and backup["call"]["printed"] == "hello\n"
    assert data["functions"]["monte_carlo_update"]["status"] == "pass"


def test_an_exception_is_shown_with_its_line(check):
    status, out, told = check(RIGHT.replace("W /= b", "W /= c"))
    assert status == 1 and "line 30" in out and "NameError" in out and "Traceback" not in out + told


@pytest.mark.parametrize("options", [["--function", "sarsa"], ["--timeout", "nan"], ["--picture", "mine.py"]])
def test_bad_options(check, options):
    status, _, told = check(RIGHT, *options)
    assert status == 2 and options[0] in told


def test_the_help_says_that_the_file_is_run(capsys):
    with pytest.raises(SystemExit):
        main(["check", "--help"])
    assert "RUNS the file" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("name", "mistake"),
    [
        ("bellman_backup", ("values = []", "values = [] if len(V) > 3 else [99]")),  # on a graph
        ("q_learning_update", ("max(row)", "sum(row)")),
        ("monte_carlo_update", ("W /= b", "W *= b")),
    ],
)
def test_the_two_halves_of_the_picture_are_alike_only_for_a_right_function(check, name, mistake):
    def unlike(source):
        check(source, "--function", name, "--picture", "both.png")
        left, right = np.split(np.asarray(Image.open("both.png"))[220:, 12:-12].astype(int), 2, axis=1)
        return (np.abs(left - right) > 40).any(axis=2).sum()

    assert unlike(RIGHT) == 0
    assert unlike(RIGHT.replace(*mistake)) > 500


def test_without_a_picture_pygame_is_not_imported(tmp_path):
    (tmp_path / "mine.py").write_text(RIGHT)
    program = "import sys, game.cli; sys.exit(game.cli.main(sys.argv[1:]) or 'pygame' in sys.modules)"
    assert (
        subprocess.run([sys.executable, "-c", program, "check", tmp_path / "mine.py"], cwd=ROOT).returncode
        == 0
    )


def test_the_manuals_examples(check, capfd):
    pytest.importorskip("gymnasium")
    student, *scripts = blocks("python")
    starter, checking, solving = (shlex.split(line)[1:] for line in "".join(blocks("console")).splitlines())
    assert main(starter) == 0
    with Path("mine.py").open("a") as file:
        file.write(student)
    assert main(checking) == 1 and Path("mine.png").exists()
    out = capfd.readouterr().out
    assert all(line in out for line in blocks("text")[0].splitlines())
    assert main(solving) == 0
    for script in scripts:
        exec(script, {})
