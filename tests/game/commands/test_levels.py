import re
import subprocess
import sys

from tests.places import ROOT


def test_levels_are_listed(ask):
    assert {"name": "cherries", "title": "Cherries", "chapter": "First steps", "kind": "steer"} in ask(
        "list"
    )["levels"]


def test_reading_the_campaign_needs_neither_pygame_nor_numba():
    code = "import sys, game.lessons.campaign as c; c.levels(); print({'pygame', 'numba'} & set(sys.modules))"
    done = subprocess.run([sys.executable, "-c", code], cwd=ROOT, capture_output=True, text=True, check=True)
    assert done.stdout == "set()\n"


def test_a_level_is_drawn_by_its_name(say, tmp_path):
    assert say("render the-bonus --out level.png")[0] == 0
    assert (tmp_path / "level.png").exists()
    assert "only be drawn as a .png" in say("render the-bonus --out level.gif")[2]
    assert "its own rules" in say("the-bonus --gamma 0.5")[2]


def test_the_manuals_level_works_and_a_broken_one_fails(say, tmp_path):
    text = re.search("```toml\n(.*?)```", (ROOT / "docs" / "campaign.md").read_text("utf-8"), re.S)[1]
    (tmp_path / "mine.lesson").write_text(text, "utf-8")
    assert say("render mine.lesson --out level.png")[0] == 0
    (tmp_path / "mine.lesson").write_text(text.replace("to = 1,", "to = 0.6,"), "utf-8")
    status, _, complaint = say("render mine.lesson --out level.png --force")
    assert status == 2
    assert "None of the 3 possible attempts" in complaint


def test_an_option_that_a_lesson_or_a_level_would_ignore_is_refused(say, tmp_path):
    (tmp_path / "a.lesson").write_text('format = 2\n[[step]]\nworld = "cliff"\n')
    for command, option in (
        ("render a.lesson --out a.png --gamma 0.5", "--gamma"),
        ("render a.lesson --out a.png --view layer=q", "--view"),
        ("render the-bonus --out a.png --set slip=0", "--set"),
        ("render the-bonus --out a.png --max-steps 5", "--max-steps"),
        ("a.lesson --set slip=0", "--set"),
    ):
        status, _, complaint = say(command)
        assert status == 2 and option in complaint
    assert not (tmp_path / "a.png").exists()
