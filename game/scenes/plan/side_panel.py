"""The column beside the board: the planner and the main rules, then tabs that explain the run."""

from functools import partial
from typing import TYPE_CHECKING

from pygame import Rect

from game.scenes.base import GAP
from game.scenes.plan.given_policy import draw_policy_tab
from game.scenes.plan.inspector import draw_equation_tab
from game.scenes.rule_controls import rule_control, rules_button
from game.scenes.setting_controls import setting_control
from game.ui.controls import dropdown, segmented
from game.ui.frame import Ui
from game.ui.layout import ROW, Space, footnote
from game.ui.sliders import SLIDER_ROW
from game.views.charts.chart import Chart, Reference, Series, draw_chart
from game.views.panels.pseudocode import draw_pseudocode
from solvers.worlds import GridWorld, TrackWorld, World

if TYPE_CHECKING:
    from game.scenes.plan.scene import PlanScene

_PADDING = 12
_FASTEST_TO_READ = 20  # steps a second
_LEAST_FOR_TABS = 290  # points; with less, the sliders make way


def main_rules(world: World) -> tuple[str, ...]:
    if isinstance(world, GridWorld):
        return "gamma", "slip", "step_reward"
    return ("gamma", "noise") if isinstance(world, TrackWorld) else ("gamma",)


def draw_side_panel(ui: Ui, rect: Rect, scene: "PlanScene") -> None:
    space = Space(ui, rect, GAP)
    rules, bare = main_rules(scene.world), 2 * _PADDING + ROW
    rules = rules[: max(0, int((rect.height / ui.theme.scale - bare - _LEAST_FOR_TABS) // SLIDER_ROW))]
    _draw_controls(ui, ui.panel(space.top(bare + SLIDER_ROW * len(rules)), _PADDING), scene, rules)

    inside = Space(ui, ui.panel(space.rest, _PADDING + 2), gap=6)
    segmented(ui, inside.top(), "Explanation", scene.tabs, scene.tab, scene.show_tab, key="t")
    if scene.tab == "equation":
        draw_equation_tab(ui, inside.rest, scene)
    elif scene.tab == "chart":
        racing = scene.playback.moving and scene.playback.speed > _FASTEST_TO_READ
        scene.held_chart.draw(
            ui, inside.rest, partial(_draw_convergence, ui, inside.rest, scene), hold=racing
        )
    elif scene.tab == "chain":
        scene.chain.draw(ui, inside.rest)
    else:
        with ui.scrolling(scene.tab, inside.rest, gap=4) as room:
            (draw_policy_tab if scene.tab == "policy" else _draw_code)(ui, room, scene)


def _draw_controls(ui: Ui, rect: Rect, scene: "PlanScene", rules: tuple[str, ...]) -> None:
    space = Space(ui, rect, gap=0)
    row = Space(ui, space.top())
    more = row.right(84) if scene.world.rules.catalogue() or not rules else None
    titles = {name: planner.title for name, planner in scene.algorithms.items()}
    dropdown(ui, row.rest, "Planner", titles, scene.algorithm.name, scene.choose, key="a")
    if more:
        rules_button(ui, more, scene)
    space.top(5)
    for name in rules:
        rule_control(ui, space.top(SLIDER_ROW), scene, name, scene.marks.of(name))
    if any(scene.marks.of(name) for name in rules):
        ui.hint(
            Rect(rect.left, row.rest.bottom, ui.px(110), rect.height - ui.px(ROW)),
            "The optimal policy changes at each mark",
        )


def _draw_code(ui: Ui, space: Space, scene: "PlanScene") -> None:
    run = scene.run
    draw_pseudocode(ui, space.top(28 * len(run.pseudocode)), run.pseudocode, run.line())
    space.top(6)
    for name in (*run.sliders, "tolerance"):
        setting_control(ui, space.top(SLIDER_ROW), run, name, scene.tune)


def _draw_convergence(ui: Ui, rect: Rect, scene: "PlanScene") -> None:
    run, colours, space = scene.run, ui.colours, Space(ui, rect, gap=4)
    curves = run.curves()
    exact = "V^π" if scene.run.evaluates else "V*"
    series = [
        Series("largest change", curves.rounds, curves.means["change"], colours.blue),
        Series("true error", curves.rounds, curves.means["error"], colours.bad),
    ]
    words = f"The error is the largest distance from {exact}. "
    if run.state.progress["contracts"][0]:
        series.append(Series("bound", curves.rounds, curves.means["bound"], colours.violet, dashed=True))
        words += "The run ends when the bound on it is within the tolerance."
    else:
        words += "The planner never sees it. It stops once it has proved its own values."
    footnote(ui, space, words)
    chart = Chart(
        series=series,
        references=[Reference("tolerance", run.settings.tolerance, colours.muted)],
        x_label="sweep",
        log_y=True,
        y_range=(run.settings.tolerance / 1000 or None, None),
        empty="No sweep has ended yet",
    )
    draw_chart(ui, space.rest, chart)
