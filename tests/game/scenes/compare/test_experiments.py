import csv
import json
import threading

import numpy as np
import pygame
import pytest

import solvers
from game.cli import main
from game.ui.canvas import Canvas
from game.ui.figures import figure as shown
from game.views.charts.comparison import figure_footnote
from game.views.charts.labelled import spread
from solvers.errors import InputError
from solvers.experiments.figure import Figure
from solvers.experiments.files import BUILT_IN
from solvers.worlds.textbook.blackjack import SITUATIONS
from tests.game.scenes.compare.picking import pick

OWN = """format = 1
title = "Mine"
world = "cliff"
runs = 4
episodes = 30
measures = ["steps", "return"]
sliders = ["slip"]
[[algorithm]]
name = "q-learning"
vary = { alpha = [0.1, 0.5] }
"""


def rows(app):
    return list(app.scene.tables()["curves"]())


@pytest.fixture
def own(tmp_path):
    (path := tmp_path / "mine.experiment").write_text(OWN)
    return path


def test_picking_one_opens_its_world_and_shows_what_the_api_gives(drive, words):
    app = drive("pacman-4x4", "compare", simple=True)
    pick(app, "random-walk")
    assert app.app.session.world.title == "Random walk"
    assert rows(app) == list(solvers.experiment("random-walk").rows())
    assert "falls faster" in words(app) and "Mean of 100 runs" in words(app)


def test_no_mean_of_no_runs_is_claimed_while_a_curve_has_yet_to_begin(drive, monkeypatch):
    figure = drive("random-walk", "compare").scene.figures.figure
    monkeypatch.setattr(figure.study, "seeds_done", lambda index: 0 if index else 100)
    assert figure_footnote(figure, "rms-error") == "Curves are still being added."


def test_the_boards_of_maximization_bias_show_each_bets_estimate(drive, monkeypatch):
    written, write = set(), Canvas.text  # from every frame, since a board at rest is not drawn again

    def spy(canvas, text, *arguments, **options):
        written.add(text)
        return write(canvas, text, *arguments, **options)

    monkeypatch.setattr(Canvas, "text", spy)
    app = drive("maximization-bias", "compare", simple=True)
    app.click("One run")
    app.wait(2)
    app.press("space")
    app.wait(1)
    bets = app.scene.runs.panes[0].timeline.run.learned()[2:12]
    assert bets.any() and all(shown(q) in written for q in bets)


def test_a_slider_redraws_one_curve_and_the_boards_take_its_setting(drive):
    app = drive("random-walk", "compare")
    before = app.scene.figures.view.chart
    app.click("Type TD's α")
    app.answer("0.15")
    after = app.scene.figures.view.chart
    assert after.curves[0].label == "TD(0), α = 0.15" and after.curves[0].y[10] < before.curves[0].y[10]
    assert np.array_equal(after.curves[1].y, before.curves[1].y) and (after.x, after.y) == (
        before.x,
        before.y,
    )
    app.click("One run")
    app.wait(0.5)
    assert [spec.settings.alpha for spec in app.scene.runs.contest.specs] == [0.15, 0.01]
    assert app.scene.runs.contest.tick > 0 and app.scene.chart.measures[0] == "rms-error"
    app.click("Curves")
    assert app.scene.playback is None and app.scene.figures.view.chart.curves[0].label == "TD(0), α = 0.15"


def test_the_old_curves_stay_during_a_drag_and_the_latest_position_wins(drive, monkeypatch):
    app = drive("random-walk", "compare")
    panel, gate, run = app.scene.figures, threading.Event(), Figure.run
    monkeypatch.setattr(Figure, "run", lambda *given, **named: gate.wait() and run(*given, **named))
    old = panel.view.chart
    for alpha in (0.1, 0.2, 0.3):
        panel.move({"1.alpha": alpha})
        app.app.frame(app.surface, 0.01)
        assert panel.view.chart is old
    gate.set()
    app.settle()
    assert rows(app) == list(solvers.experiment("random-walk", sliders={"1.alpha": 0.3}).rows())


def test_pointing_at_a_curve_gives_its_number(drive, words):
    app = drive("random-walk", "compare")
    chart, area = app.scene.figures.view.chart, app.app.input.named("Figure").rect
    plot, curve = app.scene.figures.view._shown.plot, chart.curves[1]
    app.hover((area.left + plot.across(50), area.top + plot.up(curve.y[49])))
    assert f"{curve.label}: {curve.y[49]:.3g} ±" in words(app) and "episodes: 50" in words(app)


def test_a_dropped_file_runs_and_a_moment_of_it_needs_no_file(drive, own):
    app = drive()
    app.drop(own)
    app.click("Slip", share=0.5)
    app.press("t", "r")
    state, shown = app.scene.view_state(), rows(app)
    own.unlink()
    other = drive("cliff", "compare")
    other.scene.set_view_state(state)
    other.settle()
    assert state["sliders"]["slip"] > 0 and other.scene.figures.measure == "return" and rows(other) == shown


def test_a_slider_that_makes_it_impossible_says_so_and_can_be_moved_back(drive, words):
    app = drive()
    app.drop(BUILT_IN / "discounts.experiment")
    app.click("First γ", share=1)
    assert "never ends" in words(app) and not app.app.dialogs
    app.click("First γ", share=0.2)
    assert "never ends" not in words(app)


@pytest.mark.parametrize(
    ("view", "cause"),
    [
        ({"experiment": "clif"}, "Did you mean cliff"),
        ({"experiment": "cliff", "chart": "won"}, "no chart"),
        ({"experiment": "cliff", "sliders": {"kappa": 1}}, "no slider"),
        ({"experiment": "cliff", "race": "cliff"}, "takes no race"),
    ],
)
def test_a_bad_view_is_refused(drive, view, cause):
    with pytest.raises(InputError, match=cause):
        drive("cliff", "compare").scene.set_view_state(view)


def test_the_command_and_render_write_the_same_table(own, tmp_path, capsys):
    table, picture, rendered = tmp_path / "a.csv", tmp_path / "a.png", tmp_path / "b.csv"
    options = ["--runs=3", "--seed=5", f"--csv={table}", f"--picture={picture}", "--json"]
    assert main(["experiment", str(own), *options]) == 0
    report = json.loads(capsys.readouterr().out)
    first, written = report["curves"][0], list(csv.DictReader(table.read_text("utf-8-sig").splitlines()))
    assert (first["label"], first["measure"], first["x"]) == ("α 0.1", "steps", list(range(1, 31)))
    assert first["y"] == [float(row["y"]) for row in written[:30]] and report["seconds"] > 0
    assert pygame.image.load(picture).size == (1280, 720)
    view = [f"--view=experiment={own}", "--view=sliders={runs=3,seed=5}"]
    assert main(["render", "cliff", "--scene=compare", *view, "--table=curves", f"--out={rendered}"]) == 0
    assert rendered.read_bytes() == table.read_bytes()
    rendered.unlink()
    assert main(["render", str(own), view[1], "--table=curves", f"--out={rendered}"]) == 0
    assert rendered.read_bytes() == table.read_bytes()


def test_the_command_prints_snapshots_and_list_names_it(capsys):
    assert main(["experiment", "gambler", "--set", "heads=0.25"]) == main(["list"]) == 0
    printed = capsys.readouterr().out
    assert "0.25" in printed and "maximization-bias" in printed and "Figure 6.5" in printed


def test_crowded_labels_part_evenly_and_stay_on_the_chart():
    assert spread([50, 50, 50, 200], 20, 0, 300) == [30, 50, 70, 200]
    assert spread([0, 1, 299, 300], 20, 0, 300) == [0, 20, 280, 300]


def test_an_experiment_with_no_slider_is_drawn(drive, tmp_path):
    (path := tmp_path / "two.experiment").write_text(
        'format = 1\nworld = "cliff"\nmeasures = ["error"]\n'
        '[[algorithm]]\nname = "value-iteration"\nlabel = "At {gamma}"\nvary.gamma = [0.5, 0.9]\n'
    )
    app = drive()
    app.drop(path)
    assert {row[0] for row in rows(app)} >= {"At 0.5", "At 0.9"} and not app.app.dialogs


def test_a_fixed_axis_grows_for_a_curve_that_has_left_it(drive):
    app = drive("random-walk", "compare")
    app.click("TD's α", share=1)
    chart = app.scene.figures.view.chart
    assert chart.y.low == 0 and 0.25 < np.median(chart.curves[0].y) < chart.y.high
    app.click("TD's α", share=0)
    assert app.scene.figures.view.chart.y.high == 0.25


def test_an_experiment_opens_with_the_curves_that_it_picks_and_a_click_brings_back_the_rest(drive, own):
    own.write_text("picked = [2]\n" + OWN)
    app = drive()
    app.drop(own)
    view = app.scene.figures.view
    assert [view.chart.is_faint(index) for index in range(2)] == [True, False]
    app.click("Figure")
    assert not any(map(view.chart.is_faint, range(2)))


def test_a_click_on_a_name_picks_its_curve_out_and_one_elsewhere_puts_it_back(drive):
    app = drive("random-walk", "compare")
    view, area = app.scene.figures.view, app.app.input.named("Figure").rect
    plot, (_, monte_carlo) = view._shown.plot, view.chart.curves

    def colour_of_monte_carlo():
        x, y = area.left + plot.across(40), area.top + plot.up(monte_carlo.y[39])
        return app.surface.get_at((round(x), round(y)))

    plain = colour_of_monte_carlo()
    app.click((area.left + plot.rect.right + 80, round(area.top + plot.up(view.chart.curves[0].y[-1]))))
    assert view.chart.picked == {0} and colour_of_monte_carlo().r < plain.r / 2
    app.click(area.center)
    assert not view.chart.picked and colour_of_monte_carlo() == plain


def test_blackjacks_policy_is_tinted_where_it_sticks_and_has_no_empty_box(drive, tmp_path):
    (path := tmp_path / "a.experiment").write_text(
        'format = 1\ntitle = "Best"\nworld = "blackjack"\nmeasures = ["policy-pictures"]\n'
        'snapshots = ["end"]\n[[algorithm]]\nname = "value-iteration"\n'
    )
    app = drive()
    app.drop(path)
    sheet = app.scene.figures.view._shown
    ((place, view, _),) = sheet.panels
    seen = {}
    for y in range(place.top, place.bottom, 7):
        if (state := view.state_at((place.centerx - 150, y))) is not None:
            seen.setdefault(SITUATIONS[state][0].total, []).append(
                sheet.image.get_at((place.centerx - 150, y)).b
            )
    assert np.median(seen[21]) > np.median(seen[12]) + 40
    deal = len(SITUATIONS)
    assert all(view.state_at((place.left + 60, y)) != deal for y in range(place.top, place.bottom, 7))
