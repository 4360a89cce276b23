"""The column that explains: the learner and its settings, its latest update, and its progress."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from pygame import Rect

from game.scenes import WEIGHTS_LEARNER
from game.scenes.learn.experienced import Experienced, draw_spot, draw_update
from game.scenes.learn.explanation import (
    GIST_HEIGHT,
    SUMMARY_HEIGHT,
    WORKING_HEIGHT,
    draw_gist,
    draw_summary,
    draw_working,
)
from game.scenes.learn.inspector import draw_inspector
from game.scenes.learn.policy_menu import PolicyMenu
from game.scenes.learn.snapshot import LearnSnapshot
from game.scenes.rule_controls import RuleControls
from game.scenes.setting_controls import Change, aids_control, aids_height, setting_control, shows_setting
from game.scenes.watched_run import WatchedRun
from game.ui.controls import button, dropdown, segmented
from game.ui.dialogs import Drawer
from game.ui.frame import Ui
from game.ui.layout import ROW, Space
from game.ui.sliders import SLIDER_ROW
from game.ui.theme import SMALL
from game.views.charts.chart import draw_chart
from game.views.drawing.held import HeldPicture
from game.views.panels.pseudocode import draw_pseudocode
from game.views.panels.update import LINE
from solvers.algorithms import ALL_LEARNERS
from solvers.learning import MODEL_LEARNERS, Learner
from solvers.learning.learner import Family
from solvers.policies import offers_a_choice
from solvers.worlds.ghost_games import is_ghost_game

TABS = {"update": "Update", "chart": "Chart", "code": "Code", "state": "State"}
_TAB_TIPS = {
    "update": "The latest update, with its numbers",
    "chart": "Learning so far, against the exact answer",
    "code": "The algorithm",
    "state": "What it believes of one state, against the truth. Click a state to choose it",
}
_EXPERIENCE_TIPS = {"chart": "Learning so far", "state": "How a number in the picture comes about. Click one"}
_CHART_TIPS = {
    "Q": "Earned: the discounted return while exploring. Greedy policy: its exact value without.",
    "π": "Earned: the discounted return of its episodes. Its policy: the exact value of its probabilities.",
    "V": "How far its values are from the policy's exact ones, over the states that the policy can reach.",
}
_LISTED = [each for family in Family for each in MODEL_LEARNERS.values() if each.family is family]
_TITLES = {learner.name: learner.title for learner in _LISTED}
_GROUPS = {learner.name: learner.family.value for learner in _LISTED} | {WEIGHTS_LEARNER: "With features"}
_STARTING = ("initial_q", "initial_v", "seed")
_ELSEWHERE = ("textbook", "policy")  # they have controls in the panel
_WITH_WEIGHTS = {WEIGHTS_LEARNER: "Approximate Q-learning"}
_PADDING, _SHORTEST_CHART = 12, 210  # points
_STANDING_HEIGHT = 40


@dataclass(kw_only=True)
class LearnSide:
    rules: RuleControls
    policy_menu: PolicyMenu
    choose: Callable[[str], object]
    change_settings: Change
    start_over: Change
    show: Callable[[Drawer], object]
    current_run: Callable[[], Learner]  # for the drawer, which outlasts a frame

    def __post_init__(self) -> None:
        self.tab = "update"
        self._held_chart = HeldPicture(6)

    def draw(
        self, ui: Ui, rect: Rect, now: LearnSnapshot | Experienced, watched: WatchedRun[Learner]
    ) -> None:
        space, run = Space(ui, rect, gap=8), now.run
        self._draw_settings(ui, space, run)

        # The chart has a panel of its own under the update, where there is room to read it.
        has_tabs, working = ui.shows("tabs", simple=True), ui.shows("working")
        update = WORKING_HEIGHT + LINE * (run.secondary_updates() is not None) if working else GIST_HEIGHT
        needed = 36 * has_tabs + update + 2 * _PADDING
        shares = self.tab == "update" and space.rest.height >= ui.px(needed + _SHORTEST_CHART)
        inside = Space(ui, ui.panel(space.top(needed) if shares else space.rest, _PADDING), gap=6)
        place, choose = ui.room("tabs", inside, simple=True).top(30), partial(setattr, self, "tab")
        tabs, tips = TABS, _TAB_TIPS
        if isinstance(now, Experienced):
            tabs, tips = TABS | {"state": now.presenter.spot_name}, _TAB_TIPS | _EXPERIENCE_TIPS
        segmented(ui, place, "Panel", tabs, self.tab, choose, tips=tips, key="t")
        if self.tab == "update" and not shares and inside.rest.height >= ui.px(update + _STANDING_HEIGHT):
            _draw_standing(ui, inside.bottom(_STANDING_HEIGHT - 6), watched)
        if self.tab == "code":
            _draw_code(ui, inside.rest, now)
        elif isinstance(now, Experienced):
            if self.tab == "update":
                draw_update(ui, inside.rest, now, working=working)
            elif self.tab == "state":
                draw_spot(ui, inside.rest, now)
        elif self.tab == "update":
            if working and inside.rest.height >= ui.px(update + SUMMARY_HEIGHT) and now.latest.update:
                draw_summary(ui, inside.bottom(SUMMARY_HEIGHT - 6), now)
            if working:
                draw_working(ui, inside.rest, run, now.latest)
            else:
                draw_gist(ui, inside.rest, now)
        elif self.tab == "state":
            draw_inspector(ui, inside.rest, now)
        if shares or self.tab == "chart":
            place = ui.panel(space.rest, 10) if shares else inside.rest
            self._held_chart.draw(ui, place, partial(_draw_progress, ui, place, watched), hold=now.brisk)
            if isinstance(now, LearnSnapshot):
                ui.hint(place, _CHART_TIPS[run.table])

    def _draw_settings(self, ui: Ui, column: Space, run: Learner) -> None:
        """A panel, cut from the top of the column."""
        sliders = [name for name in run.sliders if shows_setting(ui, name)]
        aids = aids_height(ui, column.rest.width - 2 * ui.px(_PADDING), run) if ui.shows("settings") else 0
        is_given_policy = "policy" in run.catalogue() and offers_a_choice(run.problem)
        height = ROW + is_given_policy * (ROW + 4) + len(sliders) * SLIDER_ROW + aids + 2 * _PADDING
        space = Space(ui, ui.panel(column.top(height), _PADDING), gap=0)
        top = Space(ui, space.top(), gap=6)
        space.top(4)
        place = ui.room("settings", top).right(68)
        button(ui, place, "More", self._open_drawer, key="o", tip="All of the learner's settings")
        self.rules.button(ui, ui.room("rules", top).right(68))
        titles = _TITLES | (_WITH_WEIGHTS if is_ghost_game(run.problem.world) else {})
        if own := run.problem.world.own_learners:
            titles = {name: ALL_LEARNERS[name].title for name in (*own, run.name)}
        dropdown(
            ui,
            top.rest,
            "Learner",
            titles,
            run.name,
            self.choose,
            key="n",
            fixed=not ui.shows("algorithm", simple=True),
            groups={} if own else _GROUPS,
        )
        if is_given_policy:
            self.policy_menu.draw(ui, space.top(ROW + 4), run)
        for name in sliders:
            setting_control(ui, space.top(SLIDER_ROW), run, name, self.change_settings)
        aids_control(ui, space.top(aids), run, self.start_over)

    def _open_drawer(self) -> None:
        self.show(Drawer(f"Settings of {self.current_run().title}", self._fill_drawer))

    def _fill_drawer(self, ui: Ui, space: Space) -> None:
        run = self.current_run()
        names, last = run.catalogue(), ("episodes", "max_steps")
        others = [name for name in names if name not in (*run.sliders, *last, *_STARTING, *_ELSEWHERE)]
        # A final α means nothing where α itself is not offered.
        others = [name for name in others if "alpha" in run.sliders or "alpha" not in name]
        for name in (*run.sliders, *others, *last):
            setting_control(ui, space.top(), run, name, self.change_settings)
        ui.text("These start the run again:", space.top(24).midleft, size=SMALL, colour=ui.colours.muted)
        for name in filter(names.__contains__, _STARTING):
            setting_control(ui, space.top(), run, name, self.start_over)


def _draw_standing(ui: Ui, rect: Rect, watched: WatchedRun[Learner]) -> None:
    """What the chart comes to, where the chart itself is left to its tab."""
    space = Space(ui, rect, gap=10)
    ui.surface.fill(ui.colours.line, space.top(1))
    ui.text(watched.verdict(), space.rest.midleft, face="bold", width=rect.width)


def _draw_progress(ui: Ui, rect: Rect, watched: WatchedRun[Learner]) -> None:
    space = Space(ui, rect, gap=2)
    line = space.top(20)
    ui.text(watched.verdict(), line.midleft, face="bold", width=line.width)
    draw_chart(ui, space.rest, watched.chart(ui.colours))


def _draw_code(ui: Ui, rect: Rect, now: LearnSnapshot | Experienced) -> None:
    """The line that made the latest update is marked, and its numbers follow."""
    space, run = Space(ui, rect), now.run
    place = space.top(min(28 * len(run.pseudocode), rect.height / ui.theme.scale))
    updated = now.latest.update if isinstance(now, LearnSnapshot) else run.last_update()
    draw_pseudocode(ui, place, run.pseudocode, run.update_line if updated else 0)
    if space.rest.height < ui.px(WORKING_HEIGHT):
        return
    if isinstance(now, LearnSnapshot):
        draw_working(ui, space.rest, run, now.latest)
    else:
        draw_update(ui, space.rest, now, working=True)
