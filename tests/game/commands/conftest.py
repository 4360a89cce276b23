import json
import shlex

import pytest

from game.cli import main


@pytest.fixture
def say(capsys, tmp_path, monkeypatch):
    """Runs a command line in a scratch folder, and returns its status, output and complaint."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("COLUMNS", "80")

    def run(line):
        status = main(shlex.split(line))
        return status, *capsys.readouterr()

    return run


@pytest.fixture
def ask(say):
    def run(line):
        status, output, complaint = say(f"{line} --json")
        assert (status, complaint) == (0, "")
        return json.loads(output, parse_constant=pytest.fail)

    return run
