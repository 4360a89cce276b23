"""The board, with how the run stands above it and its layers beneath."""

from functools import partial
from typing import TYPE_CHECKING

from pygame import Rect

from game.scenes.board_area import arrow_keys, board_area
from game.scenes.plan import narration
from game.scenes.plan.layers import LAYERS, TIPS
from game.ui.controls import button, segmented, segmented_width
from game.ui.figures import figure
from game.ui.frame import Ui
from game.ui.input import Pointer
from game.ui.layout import Space, centred
from game.ui.theme import BODY, SMALL, Colour
from game.views.frame import Frame
from solvers.exact.explain import Term
from solvers.mdp import EXIT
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
from solvers.runs.units import Unit
from solvers.worlds import GraphWorld, TrackWorld

if TYPE_CHECKING:
    from game.scenes.plan.scene import PlanScene

_ROOMY_CELL, _LEAST_LEGEND = 64, 200  # points
_FEW_STATES = 20_000  # their arrows cost too little to be worth skipping
_TOOL_TIPS = {
    "inspect": "Click a state for its equation; drag to pan",
    "walls": "Click or drag to add and remove walls, even in mid-run",
    "arrows": "Click a state on the side that its action should take",
}


def draw_board_panel(ui: Ui, rect: Rect, scene: "PlanScene") -> None:
    space = Space(ui, ui.panel(rect, 12), gap=8)
    top, bottom = space.top(30), Space(ui, space.bottom(), gap=16)
    if about := _about_the_colours(scene):
        line = space.bottom(16)
        ui.text(about, line.center, "center", size=SMALL, colour=ui.colours.muted, width=line.width)
    for note in reversed(scene.notes):
        place = space.bottom_pixels(ui.paragraph_height(note, space.rest.width))
        ui.paragraph(note, place, colour=ui.colours.accent, centred=True)
    if scene.tab == "chain":
        scene.view.draw(ui, space.rest, scene.chain.frame(ui.time))
        board_area(ui, space.rest, scene.view, pick=scene.chain.begin_at, move_node=scene.change_world)
        words = "The chance of being in each state" + ("" if ui.bare else ". Click one to start there")
        ui.text(words, top.midleft, width=top.width)
        scene.view.legend(ui, centred(ui, bottom.rest, 280, 20))
        return
    scene.view.draw(ui, space.rest, _frame(ui, scene))
    _declare_board(ui, space.rest, scene)
    header = Space(ui, top, gap=12)
    _predict_button(ui, header.right(86), scene)
    _draw_status(ui, header.rest, rect, scene)
    if ui.bare:
        scene.view.legend(ui, centred(ui, bottom.rest, 280, 20))
        return
    if len(scene.tools) > 1:
        place, choose = bottom.left(segmented_width(ui, scene.tools)), partial(setattr, scene, "tool")
        segmented(ui, place, "Tool", scene.tools, scene.tool, choose, tips=_TOOL_TIPS, key="w")
    wide = segmented_width(ui, LAYERS)
    # Where both will not fit, the layers fold into a list so that the legend stays.
    place = bottom.right(wide if bottom.rest.width >= ui.px(wide + _LEAST_LEGEND) else 120)
    choose = partial(setattr, scene.layers, "name")
    segmented(ui, place, "Layer", LAYERS, scene.layers.name, choose, tips=TIPS, key="l")
    scene.view.legend(ui, centred(ui, bottom.rest, 280, 20))


def _about_the_colours(scene: "PlanScene") -> str:
    sentences = (
        [] if scene.layers.name in ("values", "q") or scene.tab == "chain" else [TIPS[scene.layers.name]]
    )
    if isinstance(scene.world, TrackWorld):
        velocity = "its best velocity" if scene.inspector.selected is None else "the selected car's velocity"
        sentences.append(f"Each cell is at {velocity}")
    return ". ".join(sentences)


def _predict_button(ui: Ui, rect: Rect, scene: "PlanScene") -> None:
    if scene.inspector.concealed:
        button(ui, rect, "Reveal", scene.reveal, key="p", tip="Show the result", primary=True)
    else:
        button(ui, rect, "Predict", scene.predict, key="p", tip="Step, with the result hidden")


def _frame(ui: Ui, scene: "PlanScene") -> Frame:
    run, inspector, shading = scene.run, scene.inspector, scene.layers.shading
    backup = inspector.backup
    pointed_at = inspector.selected is not None or scene.active is not None or inspector.concealed
    # Marking the winning action would answer a lesson's question, or seem to.
    question = scene.open_question
    marks_winner = pointed_at and not inspector.concealed and question is None
    options = backup.options if inspector.concealed else [inspector.lit] * marks_winner
    lit = {term.successor: _caption(ui, scene, term) for option in options for term in option.terms}
    has_arrows = scene.view.detailed or len(shading.values) <= _FEW_STATES
    return Frame(
        world=scene.world,
        problem=run.problem,
        time=ui.time,
        values=shading.values,
        q=shading.q,
        scale=shading.scale,
        digits=scene.digits,
        policy=scene.layers.arrows
        if has_arrows and not (question and question.ask == "best-action")
        else None,
        layer=inspector.selected,
        focus=backup.state if pointed_at else None,
        pair=inspector.lit.pair if marks_winner and inspector.lit.action != EXIT else None,
        lit=lit,
        hidden=[backup.state] if inspector.concealed else (),
        flipped=()
        if scene.active is not None and Unit.PHASE not in scene.run.units
        else scene.layers.flipped,
    )


def _caption(ui: Ui, scene: "PlanScene", term: Term) -> str:
    """The value that an equation read from a successor, unless the board shows it anyway."""
    view, read = scene.view, figure(term.value, scene.digits)
    stale = read != figure(scene.run.values()[term.successor], scene.digits)
    stale |= scene.inspector.concealed and term.successor == scene.inspector.backup.state
    in_this_layer = view.state_at(view.centre_of(term.successor)) == term.successor
    if scene.layers.name == "values" and in_this_layer and not stale:
        return ""
    return read if view.cell_size < ui.px(_ROOMY_CELL) else f"{'was' if stale else 'V'} {read}"


def _declare_board(ui: Ui, rect: Rect, scene: "PlanScene") -> None:
    inspector, view = scene.inspector, scene.view

    def pick(state: int | None) -> None:
        inspector.select(None if state == inspector.selected else state)

    def move_cursor(state: int | None) -> None:
        inspector.select(state)
        if state is not None:
            view.follow(state)

    def point(pointer: Pointer) -> None:
        if (pair := view.pair_at(pointer.at)) is not None:
            scene.point_arrow(pair)

    move_node = scene.change_world if isinstance(scene.world, GraphWorld) else None
    cursor = inspector.backup.state
    control = board_area(
        ui, rect, view, pick=pick, cursor=cursor, move_cursor=move_cursor, move_node=move_node
    )
    if scene.tool == "walls":
        control.press = control.drag = scene.paint_walls
        control.click = None
    elif scene.tool == "arrows":
        control.click = point
    arrow_keys(
        ui, lambda move: move_cursor(cursor if inspector.selected is None else view.neighbour(cursor, move))
    )
    if inspector.selected is not None:
        ui.shortcut("escape", "Let go of the selected state", partial(inspector.select, None))


def _draw_status(ui: Ui, rect: Rect, panel: Rect, scene: "PlanScene") -> None:
    """Each stage of policy iteration has a name, and a colour that also frames the board."""
    run, colours, space = scene.run, ui.colours, Space(ui, rect, gap=10)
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
    words = narration.status(run, whole_sweeps=scene.playback.moving and scene.active is None)
    words = "Work out the marked state" if scene.inspector.concealed else words
    used = ui.text(words, space.rest.midleft, size=(BODY, SMALL), width=space.rest.width)
    hint = f"Click any {'state' if isinstance(scene.world, GraphWorld) else 'cell'} for its equation"
    room = rect.right - used.right - ui.px(20)
    invites = scene.tool == "inspect" and scene.inspector.selected is None and not ui.bare
    if invites and ui.measure(hint, SMALL) < room:
        ui.text(hint, rect.midright, "midright", size=SMALL, colour=colours.muted)
