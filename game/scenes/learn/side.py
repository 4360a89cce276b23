"""The column that explains: the learner and its settings, its latest update, and its progress."""

from functools import partial
from typing import TYPE_CHECKING

from pygame import Rect

from game.scenes.learn.inspector import draw_inspector
from game.scenes.rule_controls import rules_button
from game.scenes.setting_controls import aids_control, aids_height, setting_control
from game.ui.controls import button, dropdown, segmented
from game.ui.dialogs import Drawer
from game.ui.figures import counted
from game.ui.frame import Ui
from game.ui.layout import ROW, Space, write
from game.ui.sliders import SLIDER_ROW
from game.ui.theme import SMALL
from game.views.charts.chart import draw_chart
from game.views.charts.learning import learning_chart, verdict
from game.views.panels.equation import action_name
from game.views.panels.pseudocode import draw_pseudocode
from game.views.panels.update import LINE, draw_rule, draw_update
from solvers.learning import LEARNERS
from solvers.learning.state import EXPLORING, GOES_ON, GREEDY, STEERED, WAITING
from solvers.mdp import start_value

if TYPE_CHECKING:
    from game.scenes.learn.scene import LearnScene

TABS = {"update": "Update", "chart": "Chart", "code": "Code", "state": "State"}
_TAB_TIPS = {
    "update": "The latest update, with its numbers",
    "chart": "Learning so far, against the optimum",
    "code": "The algorithm",
    "state": "One state's Q values against the exact ones. Click a state to choose it",
}
_TITLES = {name: learner.title for name, learner in LEARNERS.items()}
_REASONS = {GREEDY: "greedy", EXPLORING: "exploring", STEERED: "your move"}
_PADDING, _SHORTEST_CHART = 12, 150  # points
_UPDATE_HEIGHT = 7 * LINE + 8


def draw_side(ui: Ui, rect: Rect, scene: "LearnScene") -> None:
    space = Space(ui, rect, gap=8)
    sliders, aids = len(scene.run.sliders), aids_height(ui, rect.width - 2 * ui.px(_PADDING), scene.run)
    _draw_settings(ui, ui.panel(space.top(ROW + sliders * SLIDER_ROW + aids + 2 * _PADDING), _PADDING), scene)

    # The chart has a panel of its own under the update, where there is room.
    needed = 30 + 6 + _UPDATE_HEIGHT + LINE * _has_secondary_updates(scene) + 2 * _PADDING
    shares = scene.tab == "update" and space.rest.height >= ui.px(needed + _SHORTEST_CHART)
    inside = Space(ui, ui.panel(space.top(needed) if shares else space.rest, _PADDING), gap=6)
    segmented(
        ui, inside.top(30), "Panel", TABS, scene.tab, partial(setattr, scene, "tab"), tips=_TAB_TIPS, key="t"
    )
    draw = {"update": _draw_step, "chart": _draw_progress, "code": _draw_code, "state": draw_inspector}
    draw[scene.tab](ui, inside.rest, scene)
    if shares:
        _draw_progress(ui, ui.panel(space.rest, 10), scene)


def _has_secondary_updates(scene: "LearnScene") -> bool:
    return scene.run.secondary_updates() is not None


def _draw_settings(ui: Ui, rect: Rect, scene: "LearnScene") -> None:
    space = Space(ui, rect, gap=0)
    top = Space(ui, space.top(), gap=6)
    space.top(4)
    button(
        ui,
        top.right(68),
        "More",
        partial(_show_all_settings, scene),
        key="o",
        tip="All of the learner's settings",
    )
    rules_button(ui, top.right(68), scene)
    dropdown(ui, top.rest, "Learner", _TITLES, scene.algorithm.name, scene.choose, key="n")
    for name in scene.run.sliders:
        setting_control(ui, space.top(SLIDER_ROW), scene.run, name, scene.change_settings)
    aids_control(ui, space.top(aids_height(ui, rect.width, scene.run)), scene.run, scene.start_over)


def _show_all_settings(scene: "LearnScene") -> None:
    finals = [f"final_{name}" for name in ("epsilon", "alpha") if name in scene.run.sliders]
    names, from_scratch = [*finals, "episodes", "max_steps"], ["initial_q", "seed"]

    def fill(ui: Ui, space: Space) -> None:
        for name in (*scene.run.sliders, *names):
            setting_control(ui, space.top(), scene.run, name, scene.change_settings)
        ui.text("These start the run again:", space.top(24).midleft, size=SMALL, colour=ui.colours.muted)
        for name in from_scratch:
            setting_control(ui, space.top(), scene.run, name, scene.start_over)

    scene.app.show(Drawer(f"Settings of {scene.run.title}", fill))


def _draw_step(ui: Ui, rect: Rect, scene: "LearnScene") -> None:
    run, moment = scene.run, scene.moment
    table, bootstrap = run.symbols()
    with ui.scrolling("Update terms", rect, gap=0) as space:
        heading = space.top(LINE + 2)
        ui.text(_heading(scene), heading.midleft, face="bold", width=heading.width)
        draw_rule(ui, space.top(LINE + 2), table, bootstrap)
        if moment.update:
            draw_update(ui, space, moment.update, run.problem.model.gamma if run.bootstraps else None, table)
        if moment.secondary:
            line = space.top(LINE)
            ui.text(
                moment.secondary.caption, line.midleft, size=SMALL, colour=ui.colours.violet, width=line.width
            )
        elif note := _note(scene):
            write(ui, space, note, SMALL, ui.colours.muted)


def _heading(scene: "LearnScene") -> str:
    problem, moment = scene.run.problem, scene.moment
    if moment.state is None or moment.pair is None:
        return "No update yet"
    place = problem.layout.describe(moment.state)
    heading = f"{place}: {action_name(problem, problem.model.action[moment.pair])}"
    if scene.run.agent["next_pair"] == WAITING:
        heading += " (one move behind you)"
    elif scene.run.bootstraps and moment.step is not None and moment.step["pair"] == moment.pair:
        heading += f" ({_REASONS[moment.step['why']]})"
    return heading


def _note(scene: "LearnScene") -> str:
    """Why there is no update of this very step, if there is none."""
    agent, step = scene.run.agent, scene.moment.step
    if agent["next_pair"] == WAITING and scene.moment.update is None:
        return "SARSA needs your next move before it can update."
    if scene.run.bootstraps or step is None:
        return ""
    if step["end"] == GOES_ON:
        return f"Waiting for the episode's end: {counted(agent['steps'], 'step')} so far."
    return "The episode is over. The last of its updates is shown." if scene.moment.update else ""


def _draw_progress(ui: Ui, rect: Rect, scene: "LearnScene") -> None:
    scene.held_chart.draw(ui, rect, partial(_paint_progress, ui, rect, scene), hold=scene.brisk)
    ui.hint(rect, "Earned: the discounted return while exploring. Greedy policy: its exact value without.")


def _paint_progress(ui: Ui, rect: Rect, scene: "LearnScene") -> None:
    space, timeline, latest = Space(ui, rect, gap=2), scene.timeline, scene.curve.latest
    line, problem = space.top(20), scene.run.problem
    ui.text(
        verdict(latest.grade) if latest else "Greedy policy: …", line.midleft, face="bold", width=line.width
    )
    episode = scene.run.round if timeline.tick < timeline.end else None
    optimum = start_value(problem.model, problem.optimum.values)
    draw_chart(
        ui,
        space.rest,
        learning_chart(timeline.whole_curves(), scene.curve.samples, optimum, ui.colours, episode),
    )


def _draw_code(ui: Ui, rect: Rect, scene: "LearnScene") -> None:
    """The line that made the latest update is marked, and its numbers follow."""
    learner, space = scene.run, Space(ui, rect)
    place = space.top(min(28 * len(learner.pseudocode), rect.height / ui.theme.scale))
    draw_pseudocode(ui, place, learner.pseudocode, learner.update_line if scene.moment.update else 0)
    if space.rest.height >= ui.px(_UPDATE_HEIGHT):
        _draw_step(ui, space.rest, scene)
