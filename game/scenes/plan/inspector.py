"""The equation of one state: the one that was clicked, or else the one being backed up."""

from functools import partial
from typing import TYPE_CHECKING

from pygame import Rect

from game.scenes.places import same_state, states_on_same_cell
from game.scenes.plan import narration
from game.ui import icons
from game.ui.controls import button
from game.ui.figures import digits_to_tell_apart, figure
from game.ui.frame import Ui
from game.ui.input import Control
from game.ui.layout import Space
from game.ui.theme import BODY, HEADING, SMALL
from game.views.panels.equation import OptionRow, draw_average, draw_options
from solvers.exact.explain import Backup, Option
from solvers.mdp import NOWHERE
from solvers.planning import Planner
from solvers.problem import Problem

if TYPE_CHECKING:
    from game.scenes.plan.scene import PlanScene


class Inspector:
    backup: Backup  # from the first `follow` on

    def __init__(self) -> None:
        self.selected: int | None = None
        self.opened: int | None = None  # the pair whose outcomes the user asked for
        self.concealed = False  # while the class predicts the result
        self._winners: list[int] = []
        self.companions: list[int] = []  # the selected state's cell, in each layer
        self._problem: Problem | None = None
        self._moment: tuple[Planner, int, int] | None = None

    def select(self, state: int | None) -> None:
        self.selected, self.opened, self.companions = state, None, []
        if state is not None and self._problem:
            self.companions = states_on_same_cell(self._problem, state)

    def follow(self, run: Planner, active: int | None) -> None:
        """Catch up with the run. A selection keeps its place through an edit."""
        before, self._problem = self._problem, run.problem
        if before is not run.problem and before is not None and self.selected is not None:
            self.select(same_state(self.selected, before, run.problem))
        choices = (self.selected, active, int(run.problem.model.starts[0]))
        state = next(each for each in choices if each is not None)
        if self._moment != (run, run.tick, state):
            self._moment = (run, run.tick, state)
            self.backup = run.explain(state)
            self._winners = run.winners(self.backup)

    @property
    def winners(self) -> list[int]:
        """The pairs that the result comes from, unless that would give it away."""
        return [] if self.concealed else self._winners

    @property
    def lit(self) -> Option:
        """The action whose outcomes are marked on the board."""
        by_pair = {option.pair: option for option in self.backup.options}
        wanted = (self.opened, *self.winners, self.backup.options[0].pair)
        return next(by_pair[pair] for pair in wanted if pair in by_pair)

    def open_next(self) -> None:
        options = self.backup.options
        self.opened = options[(self.lit.pair - options[0].pair + 1) % len(options)].pair

    def next_layer(self, by: int) -> None:
        self.selected = self.companions[
            (self.companions.index(self.backup.state) + by) % len(self.companions)
        ]


def draw_heading(ui: Ui, rect: Rect, scene: "PlanScene") -> None:
    """The state's name, with ways to another layer of its cell and to let go of it."""
    inspector, space = scene.inspector, Space(ui, rect, gap=2)
    if inspector.selected is not None:
        tip = "Follow the planner again"
        button(
            ui,
            space.right(26),
            "Let go",
            partial(inspector.select, None),
            icon=icons.CLOSE,
            quiet=True,
            tip=tip,
        )
    if len(inspector.companions) > 1:
        for name, icon, by, key in (
            ("Next", icons.NEXT, 1, "n"),
            ("Previous", icons.PREVIOUS, -1, "shift+n"),
        ):
            tip = f"{name} of the {len(inspector.companions):,} states on this cell"
            action = partial(inspector.next_layer, by)
            button(ui, space.right(26), f"{name} layer", action, icon=icon, key=key, tip=tip, repeats=True)
    title = narration.heading(
        scene.run.problem, inspector.backup.state, inspector.selected is None and scene.active is None
    )
    ui.text(title, rect.midleft, size=(HEADING, BODY, SMALL), face="bold", width=space.rest.width)


def draw_equation_tab(ui: Ui, rect: Rect, scene: "PlanScene") -> None:
    inspector, run, colours = scene.inspector, scene.run, ui.colours
    backup, space = inspector.backup, Space(ui, rect, gap=3)
    draw_heading(ui, space.top(26), scene)
    _draw_result(ui, space.bottom(46), scene)
    with ui.scrolling("Equation", space.rest, gap=0) as rest:
        formula = narration.formula(run, backup)
        at = rest.top(26).move(0, -ui.px(2)).midleft
        ui.text(formula, at, size=(BODY, SMALL), colour=colours.muted, width=rect.width)
        rows = draw_options(
            ui,
            rest,
            run.problem,
            backup.options,
            winners=inspector.winners,
            lit=inspector.lit.pair,
            digits=scene.digits,
            concealed=inspector.concealed,
        )
        for row in rows:
            _declare(ui, row, scene)
        if not inspector.concealed and sum(bool(option.probability) for option in backup.options) > 1:
            draw_average(ui, rest, backup.options, scene.digits)
    ui.shortcut("x", "Mark the outcomes of the next action", inspector.open_next)


def _declare(ui: Ui, row: OptionRow, scene: "PlanScene") -> None:
    inspector, problem = scene.inspector, scene.run.problem
    open_row = partial(lambda pair, _: setattr(inspector, "opened", pair), row.option.pair)
    name = f"Action {row.option.pair - inspector.backup.options[0].pair + 1}"
    ui.add(Control(name, row.rect, "Click to mark this action's outcomes on the board  (X)", click=open_row))
    for term, place in row.terms:
        if place.colliderect(ui.surface.get_clip()):
            control = ui.add(Control("Outcome", place, narration.outcome(problem, term)))
            if term.successor != problem.model.restart:
                control.click = partial(lambda state, _: inspector.select(state), term.successor)


def _result(scene: "PlanScene") -> tuple[str, str]:
    """What the backup comes to, in words and in figures."""
    run, backup = scene.run, scene.inspector.backup
    old = figure(backup.old, scene.digits)
    value_stays = run.converged() or not run.writes_values()
    if scene.inspector.concealed:
        return ("Which action wins?", "?") if value_stays else ("What will this backup give?", f"{old} → ?")
    words = narration.verdict(run, backup, scene.inspector.winners, scene.digits)
    if value_stays:
        return words, f"V = {old}"
    digits = digits_to_tell_apart(backup.old, backup.new, scene.digits, 4)
    return words, "Q " * (
        backup.pair != NOWHERE
    ) + f"{figure(backup.old, digits)} → {figure(backup.new, digits)}"


def _draw_result(ui: Ui, rect: Rect, scene: "PlanScene") -> None:
    colours, (words, change) = ui.colours, _result(scene)
    ui.surface.fill(colours.line, Rect(rect.topleft, (rect.width, max(1, ui.px(1)))))
    middle = rect.centery + ui.px(3)
    size = HEADING if ui.measure(change, HEADING, "mono") < rect.width * 0.55 else BODY
    used = ui.text(change, (rect.right, middle), "midright", size=size, face="mono", colour=colours.accent)
    width = used.left - rect.left - ui.px(10)
    size = BODY if ui.paragraph_height(words, width) <= 2 * ui.line_height() else SMALL
    place = Rect(rect.left, 0, width, 2 * ui.line_height(size)).move_to(centery=middle)
    ui.paragraph(words, place, size=size, middle=True)
