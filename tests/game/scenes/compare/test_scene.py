import csv
import json
from itertools import pairwise
from threading import Event

import numpy as np
import pygame
import pytest

from game.cli import main
from game.scenes.compare import live_runs
from game.ui.theme import DARK
from game.views.charts.comparison import contest_chart
from solvers.errors import InputError
from solvers.experiments.files import races
from solvers.runs.units import Unit
from tests.game.scenes.compare.picking import pick


def ticks(app):
    return [pane.timeline.tick for pane in app.scene.runs.panes]


@pytest.mark.parametrize("name", races())
def test_each_ready_made_race_runs_level(drive, name):
    app = drive("maze-medium" if name == "senses" else "pacman-4x4", "compare")
    pick(app, name)
    app.wait(0.5)
    app.press("space")
    assert app.scene.preset == name
    assert (
        len(ticks(app)) == len(races()[name].variants()) and len(set(ticks(app))) == 1 and ticks(app)[0] > 0
    )


def test_one_transport_steps_and_rewinds_every_pane(drive):
    app = drive("pacman-4x4", "compare")
    app.press("r", ".", ".", ".", ",")
    assert ticks(app) == [30, 30]
    app.press("u", ",", "l")
    assert ticks(app) == [29, 29]
    app.press("end")
    assert all(pane.timeline.done for pane in app.scene.runs.panes)
    app.press("home")
    assert ticks(app) == [0, 0]


@pytest.mark.parametrize("world", ["exam-week", "track-small"])
def test_panes_are_added_changed_and_removed(drive, world):
    app = drive(world, "compare", size=(1024, 640))
    app.press("a", "a", "a")
    assert len(app.scene.runs.panes) == 4
    app.click("Algorithm of pane 2")
    app.click("Q-learning")
    app.wait(0.3)
    assert app.scene.chart.measures == ("estimate",)
    app.click("Settings of pane 2")
    app.click("Type Discount γ")
    app.answer("0.5")
    assert [spec.problem.world.gamma == 0.5 for spec in app.scene.runs.contest.specs] == [
        False,
        True,
        False,
        False,
    ]
    app.click("Remove this pane")
    assert [pane.entrant.learns for pane in app.scene.runs.panes] == [False] * 3


def test_an_impossible_discount_is_refused_and_the_race_kept(drive):
    app = drive("three-states", "compare")
    app.app.shows_errors = True
    before = app.scene.runs.lineup.entrants
    app.press("q")
    app.click("Discount γ", share=1)
    assert "never ends" in str(vars(app.app.dialogs[-1]))
    assert app.scene.runs.lineup.entrants == before == tuple(pane.entrant for pane in app.scene.runs.panes)


def test_a_study_runs_from_the_window_and_survives_as_a_view(drive):
    app = drive("dyna-maze", "compare")
    app.press("s")
    app.click("Seeds", share=0)
    app.click("Run")
    assert [app.scene.runs.studies.study.seeds_done(index) for index in range(3)] == [2, 2, 2]
    state, rows = app.scene.view_state(), str(list(app.scene.tables()["study"]()))
    app.click("Back to the live runs")
    assert "study" not in app.scene.tables()
    app.scene.set_view_state(state)
    app.settle()
    assert str(list(app.scene.tables()["study"]())) == rows


def test_a_staged_study_is_there_to_render(tmp_path):
    out = tmp_path / "study.csv"
    main(["render", "dyna-maze", "--scene=compare", "--view=seeds=2", "--table=study", f"--out={out}"])
    assert out.read_text("utf-8-sig").splitlines()[-1].startswith("planning steps 50,greedy,50,")


@pytest.mark.parametrize(
    "state", [{"race": "x"}, {"runs": ["sarsa"]}, {"runs": [1, 2]}, {"seeds": 0}, {"tab": "a"}]
)
def test_a_bad_view_is_refused(drive, state):
    with pytest.raises(InputError):
        drive("pacman-4x4", "compare").scene.set_view_state(state)


def test_the_command_writes_a_table_and_a_picture(tmp_path, capsys):
    table, picture = tmp_path / "study.csv", tmp_path / "study.png"
    main(
        [
            "compare",
            "cliff",
            "--race",
            "cliff",
            "--seeds",
            "3",
            "--json",
            f"--csv={table}",
            f"--picture={picture}",
        ]
    )
    results = json.loads(capsys.readouterr().out)["results"]
    with table.open(encoding="utf-8-sig") as file:
        last = list(csv.DictReader(file))[-1]
    assert (last["algorithm"], last["measure"], last["episode"], last["seeds"]) == (
        "Q-learning",
        "greedy",
        "500",
        "3",
    )
    assert float(last["mean"]) == results[1]["greedy"] == -13
    assert pygame.image.load(picture).size == (1280, 720)


def test_the_command_races_planners_to_the_end(capsys):
    main(["compare", "pacman-4x4", "--race", "sweep-orders", "--json"])
    results = json.loads(capsys.readouterr().out)["results"]
    assert [each["start_value"] for each in results] == pytest.approx([2.5237] * 3, abs=1e-4)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("--run sarsa", "2 to 4"),
        ("--run sarsa --run in-place", "is a planner"),
        ("--race cliff --seeds 1", "seeds must be"),
        ("--race cliff --chart error", "--chart is"),
        ("--race cliff --picture a.jpg", ".png"),
        ("--race cliff --csv no/such/folder.csv", "folder"),
    ],
)
def test_the_command_refuses_with_the_cause(options, cause, capsys):
    assert main(["compare", "cliff", *options.split()]) == 2
    assert cause in capsys.readouterr().err


def test_learners_go_on_through_an_edit_as_they_would_alone(drive):
    app = drive("cliff", "compare")
    contest = app.scene.runs.contest
    alone = [spec.start() for spec in contest.specs]
    app.scene.playback.go_to(2000)
    app.settle()
    app.click("Rules")
    app.drag(app.place("Slip", 0.1), app.place("Slip", 0.2), app.place("Slip", 0.3))
    app.press("escape")
    assert app.scene.runs.contest is contest and ticks(app) == [2000, 2000]
    app.scene.playback.go_to(3000)
    app.settle()
    for run, spec, timeline in zip(alone, contest.specs, contest.timelines, strict=True):
        run.step(2000)
        run = run.edited(spec.problem, spec.settings)
        run.step(1000)
        assert (run.action_values() == timeline.run.action_values()).all()
    (optimum,) = contest_chart(contest, "return", DARK).references
    assert optimum.earlier == [(2000, -13)] and optimum.value < -14
    with pytest.raises(InputError, match="edited on the way"):
        app.scene.view_state()


def test_a_setting_goes_on_with_the_race_and_a_seed_or_an_algorithm_begins_it_again(drive):
    app = drive("cliff", "compare")
    scene = app.scene
    for change, tick in (
        (lambda: scene.runs.lineup.change_settings(0, alpha=0.9), 500),
        (lambda: scene.runs.lineup.change_settings(0, seed=3), 0),
        (lambda: scene.runs.lineup.change_algorithm(0, "expected-sarsa"), 0),
    ):
        scene.playback.go_to(500)
        app.settle()
        change()
        app.settle()
        assert ticks(app) == [tick, tick] and scene.runs.panes[0].timeline.run.settings.alpha == 0.9


def test_a_planner_that_had_finished_gets_no_head_start_after_an_edit(drive):
    app = drive("pacman-4x4", "compare")
    app.press("end")
    contest, before = app.scene.runs.contest, ticks(app)
    edited_at = contest.tick
    assert before[0] != before[1]
    app.scene.change_rule("gamma", 0.5)
    app.settle()
    exact = app.app.session.problem.optimum.values
    assert all(each.run.values() == pytest.approx(exact, abs=1e-5) for each in contest.timelines)
    lines = contest_chart(contest, "error", DARK).series
    assert [np.isnan(line.y).sum() for line in lines] == [tick < edited_at for tick in before]
    contest.seek(edited_at + 7)
    assert ticks(app) == [tick + 7 for tick in before]
    assert [contest.contest_ticks(index, tick) for index, tick in enumerate(ticks(app))] == [
        edited_at + 7
    ] * 2
    contest.seek(edited_at - 1)
    assert [each.run.problem.world.gamma for each in contest.timelines] == [0.85, 0.85]


def test_a_pane_switches_to_the_textbook_rule_and_back(drive):
    app = drive("windy", "compare")
    app.scene.set_view_state({"runs": ["q-learning", "q-learning"]})
    app.settle()
    app.click("Settings of pane 1")
    for names in (["textbook", "Q-learning"], ["Q-learning (1)", "Q-learning (2)"]):
        app.click("Textbook rule")
        app.settle()
        assert [spec.label for spec in app.scene.runs.contest.specs] == names
        assert [not pane.timeline.run.aids() for pane in app.scene.runs.panes] == ["textbook" in names, False]


def test_the_command_names_a_setting_that_has_no_effect(capsys):
    main(["compare", "pacman-4x4", "--run", "in-place:textbook=true,gamma=0.5", "--run", "value-iteration"])
    printed = "".join(capsys.readouterr())
    assert printed.count("has no effect") == 1 and "textbook has no effect on in-place" in printed


def test_monte_carlo_s_curve_in_a_race_weighs_each_episode_from_the_start_alike(drive):
    app = drive("pacman-4x4", "compare")
    app.scene.set_view_state({"runs": ["on-policy-mc", "sarsa"]})
    app.settle()
    contest = app.scene.runs.contest
    contest.restart()
    contest.seek(3000)
    run, lengths = contest.specs[0].start(), {}
    while run.tick < 3000:
        before, exploring_start = run.tick, bool(run.agent["exploring_start"])
        run.step(1, Unit.ROUND)
        if not exploring_start:
            lengths[run.tick] = run.tick - before
    line = contest_chart(contest, "steps", DARK).series[0]
    assert 10 < len(line.x) < len(lengths)
    for (after, until), mean in zip(pairwise([0, *line.x]), line.y, strict=True):
        assert mean == pytest.approx(np.mean([n for tick, n in lengths.items() if after < tick <= until]))


def test_an_algorithm_that_is_changed_back_before_its_race_is_ready_is_the_one_that_runs(drive, monkeypatch):
    app, go_on, make_specs = drive("pacman-4x4", "compare"), Event(), live_runs.make_specs
    monkeypatch.setattr(live_runs, "make_specs", lambda *given: go_on.wait(60) and make_specs(*given))
    for name in ("in-place", "value-iteration"):
        app.scene.runs.lineup.change_algorithm(1, name)
        app.app.frame(app.surface, 0)
    go_on.set()
    app.settle()
    pane = app.scene.runs.panes[1]
    assert pane.entrant.algorithm == pane.timeline.run.name == "value-iteration"
