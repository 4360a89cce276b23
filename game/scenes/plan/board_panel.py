"""The board, with how the run stands above it and its layers beneath."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

from pygame import Rect

from game.scenes.board_area import arrow_keys, board_area
from game.scenes.plan import narration
from game.scenes.plan.chain_tab import ChainTab
from game.scenes.plan.inspector import Inspector
from game.scenes.plan.layers import LAYERS, TIPS, PlanLayers
from game.ui.controls import button, segmented, segmented_width
from game.ui.figures import figure
from game.ui.frame import Ui
from game.ui.input import Pointer
from game.ui.layout import Space, centred
from game.ui.theme import BODY, SMALL, Colour
from game.views.frame import Frame
from game.views.presenters import presenter_for
from game.views.world_view import WorldView
from solvers.exact.explain import Term, leading_options
from solvers.mdp import EXIT, pairs_of
from solvers.planning.state import (
    CONVERGED,
    EVALUATING,
    EVALUATING_EXACTLY,
    IMPROVING,
    NOT_CONVERGED,
    OUT_OF_SWEEPS,
    POINTING,
    SEARCHING,
)
from solvers.policies import offers_a_choice
from solvers.runs.units import Unit
from solvers.teaching.questions.question import Question
from solvers.worlds import World

_ROOMY_CELL, _LEAST_LEGEND = 64, 200  # points
_FEW_STATES = 20_000  # their arrows cost too little to be worth skipping
_TOOL_TIPS = {
    "inspect": "Click a state for its equation; drag to pan",
    "walls": "Click or drag to add and remove walls, even in mid-run",
    "arrows": "Click a state on the side that its action should take",
}


@dataclass(kw_only=True)
class PlanBoard:
    view: WorldView
    inspector: Inspector
    layers: PlanLayers
    predict: Callable[[], object]
    point_arrow: Callable[[int], object]  # takes a pair
    paint_walls: Callable[[Pointer], object]
    move_node: Callable[[World], object]
    tool: str = "inspect"

    @property
    def tools(self) -> dict[str, str]:
        run, tools = self.inspector.run, {"inspect": "Inspect"}
        presenter = presenter_for(run.problem.world)
        if presenter.editor == "board":
            tools["walls"] = "Walls"
        if run.evaluates and offers_a_choice(run.problem):
            tools["arrows"] = "Arrows" if presenter.draws_arrows else "Actions"
        return tools

    @property
    def wants_arrows(self) -> bool:
        return self.view.detailed or len(self.layers.shading.values) <= _FEW_STATES

    def draw(
        self, ui: Ui, rect: Rect, notes: Sequence[str], question: Question | None, *, moving: bool
    ) -> None:
        """`question` is what a lesson is asking, whose answer the board must not give away."""
        inspector, layer = self.inspector, self.layers.name
        presenter = presenter_for(inspector.run.problem.world)
        about = [
            "" if layer in ("values", "q") else TIPS[layer],
            presenter.layer_caption(selected=inspector.selected is not None),
        ]
        top, middle, bottom = _lay_out(ui, rect, ". ".join(filter(None, about)), notes)
        self.view.draw(ui, middle, self._frame(ui, question))
        self._declare(ui, middle)
        header = Space(ui, top, gap=12)
        if inspector.concealed:
            button(
                ui, header.right(86), "Reveal", inspector.reveal, key="p", tip="Show the result", primary=True
            )
        else:
            place = ui.room("tools", header).right(86)
            button(ui, place, "Predict", self.predict, key="p", tip="Step, with the result hidden")
        room = _draw_status(ui, header.rest, rect, inspector, moving=moving)
        hint = f"Click any {presenter.state_noun} for its equation"
        if (
            self.tool == "inspect"
            and inspector.selected is None
            and not ui.bare
            and (ui.shows("working", simple=True) or ui.shows("tabs", simple=True))
            and ui.measure(hint, SMALL) < room
        ):
            ui.text(hint, header.rest.midright, "midright", size=SMALL, colour=ui.colours.muted)
        if not ui.bare:
            self._draw_choices(ui, bottom)
        self.view.legend(ui, centred(ui, bottom.rest, 280, 20))

    def draw_chain(self, ui: Ui, rect: Rect, notes: Sequence[str], chain: ChainTab) -> None:
        top, middle, bottom = _lay_out(ui, rect, "", notes)
        self.view.draw(ui, middle, chain.frame(ui.time))
        board_area(ui, middle, self.view, pick=chain.begin_at, move_node=self.move_node)
        words = "The chance of being in each state" + ("" if ui.bare else ". Click one to start there")
        ui.text(words, top.midleft, width=top.width)
        self.view.legend(ui, centred(ui, bottom.rest, 280, 20))

    def _draw_choices(self, ui: Ui, space: Space) -> None:
        if len(tools := self.tools) > 1:
            # A tool that its key has chosen must be in sight, since it changes what a click does.
            room = ui.room("tools", space, simple=self.tool != "inspect")
            place, choose = room.left(segmented_width(ui, tools)), partial(setattr, self, "tool")
            arrows = presenter_for(self.inspector.run.problem.world).draws_arrows
            tips = _TOOL_TIPS | ({} if arrows else {"arrows": "Click a state to change its action"})
            segmented(ui, place, "Tool", tools, self.tool, choose, tips=tips, key="w")
        wide = segmented_width(ui, LAYERS)
        # Where both will not fit, the layers fold into a list so that the legend stays.
        place = ui.room("layers", space, simple=self.layers.name != "values").right(
            wide if space.rest.width >= ui.px(wide + _LEAST_LEGEND) else 120
        )
        choose = partial(setattr, self.layers, "name")
        segmented(ui, place, "Layer", LAYERS, self.layers.name, choose, tips=TIPS, key="l")

    def _frame(self, ui: Ui, question: Question | None) -> Frame:
        inspector, shading = self.inspector, self.layers.shading
        run, backup = inspector.run, inspector.backup
        pointed_at = inspector.selected is not None or inspector.active is not None or inspector.concealed
        # Marking the winning action would answer a lesson's question, or seem to.
        marks_winner = pointed_at and not inspector.concealed and question is None
        options = (
            leading_options(backup.options, [inspector.lit.pair])
            if inspector.concealed
            else ([inspector.lit] if marks_winner else [])
        )
        asks_for_arrow = question is not None and question.ask == "best-action"
        flashes = inspector.active is None or Unit.PHASE in run.units
        return Frame(
            world=run.problem.world,
            problem=run.problem,
            time=ui.time,
            values=shading.values,
            earlier=self.layers.earlier,
            q=shading.q,
            scale=shading.scale,
            digits=inspector.digits,
            policy=self.layers.arrows
            if self.wants_arrows and self.layers.has_arrows and not asks_for_arrow
            else None,
            layer=inspector.selected,
            focus=backup.state if pointed_at else None,
            pair=inspector.lit.pair if marks_winner and inspector.lit.action != EXIT else None,
            lit={
                term.successor: self._caption(ui, term) for option in options for term in option.leading_terms
            },
            hidden=[backup.state] if inspector.concealed else (),
            flipped=self.layers.policy_changes if flashes else (),
        )

    def _caption(self, ui: Ui, term: Term) -> str:
        """The value that an equation read from a successor, unless the board shows it anyway."""
        view, inspector = self.view, self.inspector
        read = figure(term.value, inspector.digits)
        stale = read != figure(inspector.run.values()[term.successor], inspector.digits)
        stale |= inspector.concealed and term.successor == inspector.backup.state
        # Just after an edit, the view has yet to draw the new states.
        in_this_layer = (
            view.problem is inspector.run.problem
            and view.state_at(view.centre_of(term.successor)) == term.successor
        )
        if self.layers.name == "values" and in_this_layer and not stale:
            return ""
        return read if view.cell_size < ui.px(_ROOMY_CELL) else f"{'was' if stale else 'V'} {read}"

    def _declare(self, ui: Ui, rect: Rect) -> None:
        inspector, view = self.inspector, self.view

        def pick(state: int | None) -> None:
            inspector.select(None if state == inspector.selected else state)

        def move_cursor(state: int | None) -> None:
            inspector.select(state)
            if state is not None:
                view.follow(state)

        def point(pointer: Pointer) -> None:
            if (pair := view.pair_at(pointer.at)) is not None:
                self.point_arrow(pair)
            elif (state := view.state_at(pointer.at)) is not None:  # a click on no one action takes the next
                pairs = pairs_of(inspector.run.problem.model, state)
                if len(pairs) > 1:
                    self.point_arrow(pairs[(int(inspector.run.policy()[pairs].argmax()) + 1) % len(pairs)])

        cursor = inspector.backup.state
        control = board_area(
            ui, rect, view, pick=pick, cursor=cursor, move_cursor=move_cursor, move_node=self.move_node
        )
        if self.tool == "walls":
            control.press = control.drag = self.paint_walls
            control.click = None
        elif self.tool == "arrows":
            control.click = point
        arrow_keys(
            ui,
            lambda move: move_cursor(cursor if inspector.selected is None else view.neighbour(cursor, move)),
        )
        if inspector.selected is not None:
            ui.shortcut("escape", "Let go of the selected state", partial(inspector.select, None))


def _lay_out(ui: Ui, rect: Rect, about: str, notes: Sequence[str]) -> tuple[Rect, Rect, Space]:
    """Draw the panel and the words beneath the board. Returns the header, the board and the footer."""
    space = Space(ui, ui.panel(rect, 12), gap=8)
    top, bottom = space.top(30), Space(ui, space.bottom(), gap=16)
    if about:
        line = space.bottom(16)
        ui.text(about, line.center, "center", size=SMALL, colour=ui.colours.muted, width=line.width)
    for note in reversed(notes):
        place = space.bottom_pixels(ui.paragraph_height(note, space.rest.width))
        ui.paragraph(note, place, colour=ui.colours.accent, centred=True)
    return top, space.rest, bottom


def _draw_status(ui: Ui, rect: Rect, panel: Rect, inspector: Inspector, *, moving: bool) -> int:
    """A stage has a name, and a colour that also frames the board. Returns the width left over."""
    run, colours, space = inspector.run, ui.colours, Space(ui, rect, gap=10)
    inks: dict[int, Colour] = {EVALUATING: colours.blue, IMPROVING: colours.accent}
    inks |= dict.fromkeys((POINTING, SEARCHING, EVALUATING_EXACTLY), colours.violet)
    stage = run.stage()
    if run.done or (stage in inks and run.tick):
        endings = {
            CONVERGED: ("Solved", colours.good),
            OUT_OF_SWEEPS: ("Stopped", colours.good),
            NOT_CONVERGED: ("Not converged", colours.bad),
        }
        name, ink = endings[run.ending()] if run.done else (narration.STAGE_NAMES[stage], inks[stage])
        chip = space.left(ui.measure(name, face="bold") / ui.theme.scale + 24)
        ui.box(chip, ink, 99)
        ui.text(name, chip.center, "center", face="bold", colour=colours.on_accent)
        if not run.done and not run.evaluates:
            ui.box(panel, ink, 14, outline=2)
    words = narration.status(run, whole_sweeps=moving and inspector.active is None)
    words = "Work out the marked state" if inspector.concealed else words
    used = ui.text(words, space.rest.midleft, size=(BODY, SMALL), width=space.rest.width)
    return rect.right - used.right - ui.px(20)
