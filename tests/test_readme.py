import re
import shlex

import pytest

from game.cli import main
from tests.places import ROOT

README = (ROOT / "README.md").read_text(encoding="utf-8")


@pytest.mark.parametrize("line", re.findall(r"^bellman-arcade (.*)", README, re.M))
def test_the_commands_work(line, capsys):
    assert main(shlex.split(line)) == 0
    assert capsys.readouterr().out


def test_ci_runs_the_test_line():
    assert re.search(r"^python3 .*pytest$", README, re.M)[0] in (ROOT / ".ci/run").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    "page", [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))], ids=lambda page: page.name
)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!http)([^)#]+)", page.read_text(encoding="utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []
