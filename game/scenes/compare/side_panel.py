"""The column beside the panes: the ready-made races, the shared chart, and the study over many seeds."""

from functools import partial
from typing import TYPE_CHECKING

from pygame import Rect

from game.scenes.rule_controls import rules_button
from game.scenes.setting_controls import setting_stops
from game.ui.controls import button, dropdown, progress_bar, segmented
from game.ui.dialogs import Sheet
from game.ui.frame import Ui
from game.ui.layout import Space, footnote, write
from game.ui.sliders import SLIDER_ROW, slider
from game.views.charts.chart import draw_chart
from game.views.charts.comparison import MEASURES, contest_chart, study_caption, study_chart
from solvers.experiments.contest import Contest
from solvers.experiments.lineups import RACES
from solvers.experiments.study import EPISODES, SEEDS, Study

if TYPE_CHECKING:
    from game.scenes.compare.scene import CompareScene

_RACE_TITLES = {name: race.title for name, race in RACES.items()}
_OWN_RACE = "Choose each pane's algorithm and settings. All get the same number of backups or steps."
_SEED_STOPS = (2, 5, 10, 20, 30, 50, 100, 200, 500, 1000)


def draw_side_panel(ui: Ui, rect: Rect, scene: "CompareScene", contest: Contest) -> None:
    space = Space(ui, ui.panel(rect))
    row, race = Space(ui, space.top()), scene.race
    rules_button(ui, row.right(66), scene)
    dropdown(ui, row.rest, "Ready-made races", _RACE_TITLES, race or "", scene.choose_race, key="m")
    write(ui, space, RACES[race].moral if race else _OWN_RACE, colour=ui.colours.muted)
    if len(scene.measures) > 1:
        tabs, tips = ({name: MEASURES[name][part] for name in scene.measures} for part in (0, 1))
        choose = partial(setattr, scene, "measure")
        segmented(ui, space.top(), "Chart", tabs, scene.shown_measure, choose, tips=tips, key="t")
    if scene.study:
        _draw_study_bar(ui, space, scene, scene.study)
        chart = study_chart(scene.study, scene.shown_measure, ui.colours)
    else:
        if scene.all_learn:
            tip = "One run is partly luck: average many, in the background"
            button(ui, space.bottom(), "Many seeds…", partial(_ask_for_study, scene), key="s", tip=tip)
        samples = [pane.greedy.samples if pane.greedy else () for pane in scene.panes]
        chart = contest_chart(contest, scene.shown_measure, ui.colours, samples)
    draw_chart(ui, space.rest, chart)


def _draw_study_bar(ui: Ui, space: Space, scene: "CompareScene", study: Study) -> None:
    bar = Space(ui, space.bottom())
    if scene.studying:
        button(
            ui, bar.right(90), "Cancel", study.cancel, key="s", tip="Stop, and keep the seeds that are done"
        )
        progress_bar(ui, bar.rest, study.progress)
    else:
        button(ui, bar.right(170), "Many seeds…", partial(_ask_for_study, scene), key="s")
        button(ui, bar.rest, "Back to the live runs", scene.close_study, key="b")
    footnote(ui, space, study_caption(study, scene.shown_measure))


def _ask_for_study(scene: "CompareScene") -> None:
    def fill(ui: Ui, rect: Rect) -> None:
        space = Space(ui, rect)
        for name, about, stops in (
            ("seeds", SEEDS, _SEED_STOPS),
            ("episodes", EPISODES, setting_stops("episodes")),
        ):
            keep = partial(lambda name, value: setattr(scene, name, int(value)), name)
            slider(ui, space.top(SLIDER_ROW), about, getattr(scene, name), stops, keep)
        sheet.answers(ui, space.bottom(36), {"Run": partial(sheet.close, scene.start_study)})

    sheet = Sheet("Run each learner over many seeds", (500, 210), fill)
    scene.app.show(sheet)
