"""The strip of steps: click one to go to it, or drag it to another place."""

from functools import partial

from pygame import Rect

from game.lessons.editor.editor import LessonEditor
from game.lessons.lesson import Step
from game.ui.frame import Ui
from game.ui.input import Control, Pointer
from game.ui.layout import columns
from game.ui.theme import BODY, SMALL

_NARROWEST, _WIDEST, _GAP = 34, 190, 4


def draw_strip(ui: Ui, rect: Rect, editor: LessonEditor) -> Rect:
    """Shows as many steps as fit, about the one in hand. Returns the room that they take."""
    steps = editor.stage.player.lesson.steps
    count = max(1, min(len(steps), rect.width // ui.px(_NARROWEST + _GAP)))
    first = min(max(editor.index - count // 2, 0), len(steps) - count)
    used = rect.move_to(width=min(rect.width, count * ui.px(_WIDEST)))
    places = dict(enumerate(columns(ui, used, count, _GAP), first))

    def under(pointer: Pointer) -> int:
        return min(places, key=lambda index: abs(places[index].centerx - pointer.at[0]))

    def drop(index: int, pointer: Pointer) -> None:
        if pointer.dragged:
            editor.move(index, under(pointer))

    order, pointer, carried = [*places], ui.input.pointer, None
    for index, place in places.items():
        go, words = partial(editor.go_to, index), _words(steps[index])
        control = Control(f"Step {index + 1}", place, words, activate=go, id=f"step/{index + 1}")
        control.click, control.release = partial(lambda go, _: go(), go), partial(drop, index)
        ui.add(control)
        if pointer and pointer.dragged and ui.hovered(control):
            order.insert(under(pointer) - first, carried := order.pop(index - first))
    for index, place in zip(order, places.values(), strict=True):
        _draw_step(ui, place, index + 1, steps[index], index == editor.index, index == carried)
    return used


def _words(step: Step) -> str:
    asked = step.question or step.task
    return step.goal.title if step.goal else step.caption or (asked.text if asked else "No words yet")


def _draw_step(ui: Ui, rect: Rect, number: int, step: Step, in_hand: bool, carried: bool) -> None:
    colours = ui.colours
    ui.box(rect, colours.hover if in_hand or carried else colours.raised, 8)
    if in_hand or carried:
        ui.box(rect, colours.accent if carried else colours.blue, 8, outline=2)
    if rect.width < ui.px(72):
        ui.text(str(number), rect.center, "center", face="bold")
        return
    written = ui.text(str(number), (rect.left + ui.px(9), rect.centery), size=BODY, face="bold")
    left = written.right + ui.px(8)
    width, parts = rect.right - left - ui.px(5), (("question", step.question), ("task", step.task))
    kinds = ["level"] if step.goal else [step.scene, *(name for name, part in parts if part)]
    kind = " · ".join(kinds) if ui.measure(" · ".join(kinds).capitalize(), SMALL - 1) <= width else kinds[-1]
    with ui.notation("verbatim"):
        ui.text(_words(step).replace("\n", " "), (left, rect.centery - ui.px(8)), size=SMALL, width=width)
        at = (left, rect.centery + ui.px(9))
        ui.text(kind.capitalize(), at, size=SMALL - 1, colour=colours.muted, width=width)
