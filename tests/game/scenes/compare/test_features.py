"""Racing sets of features on a maze, in the window and from the command line."""

import json

import numpy as np
import pytest

from game.cli import main
from game.ui.theme import DARK
from game.views.charts.comparison import contest_chart
from solvers.agents.approximate_q import ApproximateQ
from solvers.agents.features import FEATURE_SETS
from solvers.agents.settings import WEIGHT
from solvers.catalogue import load_world
from solvers.errors import InputError
from solvers.experiments.lineups import Entrant, labels
from solvers.problem import build
from solvers.runs.units import Unit


def runs(user):
    return [pane.timeline.run for pane in user.scene.runs.panes]


def go_to(user, tick):
    user.scene.playback.go_to(tick)
    user.settle()


def test_a_maze_opens_on_a_race_whose_panes_learn_as_they_would_alone(drive):
    user = drive("maze-small", "compare")
    user.wait(0.5)  # sample games are shown meanwhile, and must teach nothing
    go_to(user, 3000)
    user.press(",")
    for run, features in zip(runs(user), ("classic", "default"), strict=True):
        alone = ApproximateQ(build(load_world("maze-small")), features=features, epsilon=0)
        alone.step(2999)
        assert (run.tick, run.weights) == (2999, alone.weights)


def test_wins_and_score_are_charted(drive):
    user = drive("maze-small", "compare")
    go_to(user, 600)
    games = runs(user)[0].curves().means
    assert 1 < len(games["won"]) <= 20
    for tab, measure, factor in (("Wins", "won", 100), ("Score", "score", 1)):
        user.click(tab)
        chart = contest_chart(user.scene.runs.contest, user.scene.chart.measure, DARK)
        assert chart.series[0].y[-1] == pytest.approx(factor * games[measure].mean())
        assert not chart.references


def test_features_are_chosen_in_a_panes_sheet_and_the_race_begins_again(drive):
    user = drive("maze-small", "compare", size=(1024, 640))
    go_to(user, 500)
    user.press("q")
    user.click("Danger")
    assert set(runs(user)[0].features) == {*FEATURE_SETS["classic"], "danger"}
    assert [run.tick for run in runs(user)] == [0, 0]
    user.click("All")
    user.press("escape", "a", "a")
    assert [spec.label for spec in user.scene.runs.contest.specs] == [
        "all features",
        "default features",
        "classic features",
        "classic + danger",
    ]


def test_the_last_feature_cannot_be_switched_off(drive):
    user = drive("maze-small", "compare")
    user.scene.set_view_state({"runs": ["approximate-q:features=danger", "approximate-q"]})
    user.settle()
    user.press("q")
    user.click("Danger")
    assert runs(user)[0].features == ("danger",)


def test_only_what_can_run_is_offered(drive):
    user = drive("maze-small", "compare")
    user.click("Algorithm of pane 1")
    assert "SARSA" not in user.names()
    user.press("escape", "m")
    assert "Policy against value iteration" not in user.names()
    with pytest.raises(InputError, match="sarsa keeps a table"):
        user.scene.set_view_state({"runs": ["sarsa", "approximate-q"]})


def test_a_table_races_features_until_the_maze_outgrows_its_model(drive):
    user = drive("maze-tiny", "compare")
    (optimum,) = contest_chart(user.scene.runs.contest, "score", DARK).references
    problem = user.app.session.problem
    assert optimum.levels[-1] == problem.optimum.values[problem.model.starts[0]]
    user.click("Algorithm of pane 1")
    user.click("Q-learning")
    go_to(user, 300)
    assert [(run.name, run.tick) for run in runs(user)] == [("q-learning", 300), ("approximate-q", 300)]
    user.press("t", "t", "1")
    user.click("Fill the passages with pellets")
    user.click("ghost")
    user.click(user.scene.view.cell_centre((3, 1)))
    user.click("Compare")
    assert not user.app.session.problem.has_model
    assert user.scene.preset == "features"


def test_a_study_in_the_window_and_the_command_agree_with_single_runs(drive, capsys):
    problem, wins, scores = build(load_world("maze-small")), [], []
    for seed in range(3):
        run = ApproximateQ(problem, features="bias,danger,toward-pellet", seed=seed, episodes=20)
        run.step(20, Unit.ROUND)
        wins.append(run.curves().means["won"])
        scores.append(run.curves().means["score"])
    entrants = ["approximate-q:features=bias,danger,toward-pellet", "approximate-q"]
    user = drive("maze-small", "compare")
    user.scene.set_view_state({"runs": entrants, "seeds": 3, "episodes": 20})
    user.settle()
    assert user.scene.runs.studies.study.band(0, "won").mean == pytest.approx(np.mean(wins, axis=0))
    asked = [f"--run={each}" for each in entrants]
    assert main(["compare", "maze-small", *asked, "--seeds=3", "--episodes=20", "--json"]) == 0
    result = json.loads(capsys.readouterr().out)["results"][0]
    assert (result["score"], result["optimal_value"]) == (pytest.approx(np.mean(scores, axis=0)[-1]), None)


def test_diverging_weights_are_told_in_words(drive, capsys, monkeypatch):
    monkeypatch.setattr("solvers.agents.settings.WEIGHT", WEIGHT._replace(high=1e12))
    wild = "approximate-q:weights=bias=1e11"
    user = drive("maze-small", "compare")
    user.scene.set_view_state({"runs": [wild, "approximate-q"]})
    user.settle()
    go_to(user, 200)
    assert (user.scene.runs.panes[0].standing(), runs(user)[1].tick) == ("diverged in game 1", 200)
    assert (
        main(["compare", "maze-small", "--run", wild, "--run=approximate-q", "--seeds=2", "--episodes=3"])
        == 0
    )
    said = "".join(capsys.readouterr())
    assert "diverged in 2 of 2 seeds" in " ".join(said.split())
    assert "nan" not in said.lower() and "undefined" not in said


def test_lists_in_a_run_are_read_and_written_back():
    entrant = Entrant.from_text(
        "approximate-q:features=classic,danger,alpha=0.1,weights=danger=-5,bias=3,seed=2"
    )
    assert entrant.settings["weights"] == "danger=-5.0,bias=3.0"
    assert (entrant.settings["alpha"], entrant.settings["seed"]) == (0.1, 2)
    assert Entrant.from_text(entrant.text()) == entrant
    assert labels([entrant.changed(weights=None, seed=None), Entrant("approximate-q")]) == [
        "classic + danger, α 0.1",
        "default features",
    ]
    with pytest.raises(InputError, match="discount="):
        Entrant.from_text("approximate-q:gamma=0.5")
