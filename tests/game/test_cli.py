import json
import os
import subprocess
import sys

import pytest

from game.cli import COMMANDS, main
from tests.places import ROOT


def test_a_command_that_draws_prints_only_its_json(tmp_path):
    words = ["render", "berkeley-book", "--figure", "--out", tmp_path / "a.svg", "--json"]
    environment = {name: value for name, value in os.environ.items() if not name.startswith("PYGAME")}
    printed = subprocess.check_output([sys.executable, ROOT / "main.py", *words], env=environment)
    assert json.loads(printed)["out"] == str(tmp_path / "a.svg")


def test_the_help_lists_every_command_as_a_word(capsys):
    with pytest.raises(SystemExit):
        main(["--help"])
    assert set(COMMANDS) <= set(capsys.readouterr().out.split())
