"""The column that explains: the weights, and under them the results, each move's Q or the latest update."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from functools import partial

from pygame import Rect

from game.scenes.learn_weights.snapshot import WeightsSnapshot
from game.scenes.rule_controls import RuleControls
from game.scenes.setting_controls import Change, setting_control
from game.ui import icons
from game.ui.controls import button, segmented
from game.ui.dialogs import Drawer
from game.ui.figures import digits_to_tell_apart, figure, plain
from game.ui.frame import Ui
from game.ui.input import Action, Control
from game.ui.layout import Space, columns, write
from game.ui.sliders import labelled
from game.ui.theme import BODY, HEADING, SMALL
from game.views.charts.chart import draw_chart
from game.views.charts.games import score_chart, wins_chart
from game.views.drawing.held import HeldPicture
from game.views.panels.update import LINE, draw_update
from game.views.panels.weights import WeightRow, bar_extent, draw_weight_headings, draw_weight_row, short
from solvers.agents.approximate_q import ApproximateQ
from solvers.agents.features import FEATURE_SETS, FEATURES
from solvers.agents.readout import Choice, best_score, recent_results
from solvers.learning.state import EXPLORING
from solvers.runs.timeline import Timeline
from solvers.text.words import counted

TABS = {"chart": "Results", "q": "Q of each move", "update": "Update"}
_TAB_TIPS = {
    "chart": "Wins and score so far",
    "q": "Each move's Q as the sum of weight × feature",
    "update": "The latest update, with its numbers",
}
_SETS = {name: f"{name.capitalize()}: {len(members)}" for name, members in FEATURE_SETS.items()}
_PADDING, _TABS_HEIGHT, _HEADINGS_HEIGHT, _LOWER_HEIGHT = 12, 32, 20, 178  # points
_SHORTEST_ROW, _TALLEST_ROW = 22, 36
_TOO_FAST = "Pause to see the numbers of one step."


@dataclass(kw_only=True)
class WeightsSide:
    rules: RuleControls
    use_table: Action
    set_weight: Callable[[str, float], object]
    set_features: Callable[[Iterable[str]], object]
    change_settings: Change
    start_over: Change
    start_from_nothing: Change
    show: Callable[[Drawer], object]
    current_run: Callable[[], ApproximateQ]  # for the drawer, which outlasts a frame

    def __post_init__(self) -> None:
        self.tab = "chart"
        self.pinned: str | None = None  # the feature that is shown on the maze while none is pointed at
        self.action: str | None = None  # whose Q is spelled out, wherever it is on offer; None for the best
        self.pointed_at: str | None = None
        self._listed: set[str] = set()  # features that keep their rows while they are switched off
        self._longest_bar = 1.0  # the weight that would fill its side of a row
        self._held_charts = HeldPicture(12)

    def draw(self, ui: Ui, rect: Rect, now: WeightsSnapshot, timeline: Timeline[ApproximateQ]) -> None:
        names = self._features_listed(now)
        space, around = Space(ui, rect, gap=8), _TABS_HEIGHT + _HEADINGS_HEIGHT + 2 * _PADDING + 12
        room = rect.height / ui.theme.scale - around - _LOWER_HEIGHT
        pitch = int(min(max((room - 60) / len(names), _SHORTEST_ROW), _TALLEST_ROW))
        upper = Space(ui, ui.panel(space.top(around + min(pitch * len(names), room)), _PADDING), gap=2)
        top = Space(ui, upper.top(_TABS_HEIGHT), gap=6)
        place = ui.room("settings", top).right(64)
        button(ui, place, "More", self._open_drawer, key="o", tip="Features, settings and rules")
        choose = partial(setattr, self, "tab")
        place = top.rest if ui.shows("tabs", simple=True) else Rect()
        segmented(ui, place, "Panel", TABS, self.tab, choose, tips=_TAB_TIPS, key="t")
        self._draw_weights(ui, upper, now, names, pitch)

        lower = ui.panel(space.rest, 10)
        if self.tab == "chart":
            hold = now.moving and now.run.round > 0  # the words in place of the charts must go at once
            self._held_charts.draw(ui, lower, partial(draw_results, ui, lower, timeline), hold=hold)
        elif self.tab == "q":
            self._draw_moves(ui, lower, now)
        else:
            _draw_update(ui, lower, now)

    def spelled_out(self, choice: Choice) -> str:
        """The move whose sum is shown."""
        return self.action if self.action is not None and self.action in choice.q else choice.best[0]

    def _features_listed(self, now: WeightsSnapshot) -> list[str]:
        """Those in use, and those that have a weight to come back to."""
        wanted = {*now.run.features, *self._listed}
        return [name for name in FEATURES if name in wanted or now.weights[name]]

    def _draw_weights(
        self, ui: Ui, space: Space, now: WeightsSnapshot, names: list[str], pitch: float
    ) -> None:
        headings, numbers = self._working(now)
        draw_weight_headings(ui, space.top(_HEADINGS_HEIGHT), headings)
        self.pointed_at = self.pinned if self.pinned in now.run.features else None
        if ui.input.pointer is None:  # a bar that is being dragged has to stay under the mouse
            self._longest_bar = bar_extent(now.run.weights.values())
        with ui.scrolling("Weights", space.rest, gap=0) as rows:
            for name in names:
                on = name in now.run.features
                row = WeightRow(
                    feature=FEATURES[name],
                    weight=now.weights[name],
                    extent=self._longest_bar,
                    on=on,
                    pinned=on and name == self.pinned,
                    numbers=numbers.get(name, ("",) * len(headings)),
                    switch=partial(self._switch, name),
                    pin=partial(setattr, self, "pinned", None if name == self.pinned else name),
                    change=partial(self.set_weight, name),
                )
                if draw_weight_row(ui, rows.top(pitch), row) and on:
                    self.pointed_at = name

    def _working(self, now: WeightsSnapshot) -> tuple[tuple[str, ...], Mapping[str, tuple[str, ...]]]:
        """The headings of the columns after the weights, and what they hold for each feature."""
        if self.tab == "q":
            terms = now.choice.terms[now.action] if now.choice and now.action else {}
            numbers = {name: (_value(term.value), short(term.product)) for name, term in terms.items()}
            return ("× feature", "= term"), numbers
        if self.tab == "update":
            steps = now.update.steps if now.update else {}
            numbers = {name: (_value(x), short(step, signed=True)) for name, (x, step) in steps.items()}
            return ("feature", "moved"), numbers
        return (), {}

    def _switch(self, name: str) -> None:
        self._listed.add(name)
        self.set_features({*self.current_run().features} ^ {name})

    def _draw_moves(self, ui: Ui, rect: Rect, now: WeightsSnapshot) -> None:
        if now.choice is None or now.action is None:
            _say(ui, rect, "This game is over. The next step begins another.")
            return
        space, choice, colours = Space(ui, rect, gap=6), now.choice, ui.colours
        line = space.top(24)
        ui.text(f"Q({now.action}) = Σ weight × feature", line.midleft, size=HEADING, face="bold")
        ranked = sorted(set(choice.q.values()))
        digits = digits_to_tell_apart(ranked[-1], ranked[-2:][0], 2, 4)
        total = figure(choice.q[now.action], digits)
        ui.text(total, line.midright, "midright", size=HEADING, face="mono", colour=colours.accent)
        for place, (action, q) in zip(
            columns(ui, space.top(76), len(choice.q), 6), choice.q.items(), strict=True
        ):
            spell_out = partial(setattr, self, "action", None if action == self.action else action)
            control = ui.add(
                Control(f"Move {action}", place, f"Show the sum for {action}", activate=spell_out)
            )
            ui.box(place, colours.hover if ui.hovered(control) else colours.raised, 9)
            if action == now.action:
                ui.box(place, colours.blue, 9, outline=2)
            ink, x = colours.accent if action in choice.best else colours.text, place.centerx
            ui.text(action.capitalize(), (x, place.top + ui.px(16)), "center", face="bold")
            sizes, room = (HEADING, BODY, SMALL, 12), place.width - ui.px(6)
            ui.text(
                figure(q, digits),
                (x, place.top + ui.px(40)),
                "center",
                size=sizes,
                face="mono",
                colour=ink,
                width=room,
            )
            if action in choice.best:
                ui.text("best", (x, place.bottom - ui.px(14)), "center", size=SMALL, colour=ink)
        hint = "" if ui.bare else " Click a move to see its sum."
        write(
            ui,
            space,
            f"He takes the largest.{hint}\nEach feature has been divided by 10.",
            SMALL,
            colours.muted,
        )

    def _open_drawer(self) -> None:
        self._drawer = Drawer(f"Settings of {self.current_run().title}", self._fill_drawer)
        self.show(self._drawer)

    def _leave_for_table(self) -> None:
        self._drawer.close(self.use_table)

    def _fill_drawer(self, ui: Ui, space: Space) -> None:
        run = self.current_run()
        if run.problem.has_model:
            tip = "This maze is small enough for Q-learning, SARSA and the rest"
            button(ui, space.top(), "Learn with a table instead", self._leave_for_table, tip=tip)
        place = labelled(ui, space.top(), "Features")
        tips = dict.fromkeys(_SETS, "Start again with these features")
        segmented(ui, place, "Features", _SETS, run.settings.features, self._start_with, tips=tips)
        for name in (*run.sliders, "episodes", "max_steps"):
            setting_control(ui, space.top(), run, name, self.change_settings)
        setting_control(ui, space.top(), run, "seed", self.start_over)
        for name in self.rules.catalogue():
            if name != "gamma":  # the learner has a discount of its own
                self.rules.control(ui, space.top(), name)
        button(ui, space.top(), "Forget the weights", self.start_from_nothing, icon=icons.RESTART)

    def _start_with(self, features: str) -> None:
        self._listed.clear()
        self.start_from_nothing(features=features)


def _value(feature: float) -> str:
    return plain(float(f"{feature:.2g}")) if feature >= 0.001 else figure(feature, 4 if feature else 0)


def _say(ui: Ui, rect: Rect, words: str) -> None:
    ui.paragraph(words, rect, colour=ui.colours.muted, centred=True, middle=True)


def draw_results(ui: Ui, rect: Rect, timeline: Timeline[ApproximateQ]) -> None:
    run, edits = timeline.run, [segment.begins for segment in timeline.segments[1:]]
    whole = recent_results(timeline.whole_curves(), edits)
    if not len(whole.games):
        _say(ui, rect, "Wins and score appear here after the first game.")
        return
    so_far = whole if timeline.tick == timeline.end else recent_results(run.curves(), edits)
    space, rewound_to = Space(ui, rect, gap=2), None if so_far is whole else max(run.round, 1)
    line = space.top(22)
    words = "No game is over yet"
    if len(so_far.games):
        words = (
            f"Last {counted(int(so_far.window[-1]), 'game')}: "
            f"{so_far.won[-1]:.0%} won, mean score {figure(so_far.score[-1], 0)}"
        )
    ui.text(words, line.midleft, size=(BODY, SMALL), face="bold", width=line.width)
    left, right = columns(ui, space.rest, 2, 14)
    draw_chart(ui, left, wins_chart(whole, ui.colours, rewound_to))
    draw_chart(ui, right, score_chart(whole, best_score(run.problem), ui.colours, rewound_to))


def _draw_update(ui: Ui, rect: Rect, now: WeightsSnapshot) -> None:
    if (update := now.update) is None:
        _say(ui, rect, _TOO_FAST if now.brisk else "No update yet. Take a step.")
        return
    with ui.scrolling("Update terms", rect, gap=0) as space:
        reason = "a random move, to explore" if update.why == EXPLORING else "the greedy move"
        ui.text(f"{update.action.capitalize()}: {reason}", space.top(LINE + 2).midleft, face="bold")
        draw_update(ui, space, update.terms, now.run.env.gamma, None)
        moved = "Each weight moved by step × its feature." if update.terms.alpha else "Learning is held."
        write(ui, space, moved, BODY, ui.colours.muted)
