"""The strip that shows a lesson's caption and question."""

from functools import partial
from math import sin
from string import ascii_lowercase, digits
from typing import TYPE_CHECKING

from pygame import Rect

from game.lessons.lesson import Step
from game.scenes.base import Scene
from game.ui import icons
from game.ui.controls import button, progress_bar
from game.ui.figures import figure
from game.ui.frame import Ui
from game.ui.input import Action
from game.ui.layout import Space, centred, columns
from game.ui.theme import HEADING, SMALL

if TYPE_CHECKING:
    from game.lessons.player import Player

_CONTROLS_WIDTH, _ANSWER_WIDTH, _GUESS_WIDTH = 124, 140, 104
_MOST_LINES = 3


def draw_bar(ui: Ui, space: Space, player: "Player", end: Action) -> None:
    """Takes its strip from the top of `space`."""
    step, question = player.step, player.step.question
    width, heights = _text_sizes(ui, step, space.rest.width)
    texts = [(step.caption, ui.colours.text), (question.text if question else "", ui.colours.accent)]
    # Questions about one picture get the same height, or the picture would jump between them.
    alike = (each for each in player.lesson.steps if _setting(each) == _setting(step))
    tallest = max(sum(_text_sizes(ui, each, space.rest.width)[1]) for each in alike)
    rect = space.top_pixels(max(tallest, ui.px(52)) + ui.px(18))
    inside = Space(ui, ui.panel(rect, 9), gap=14)
    inside.left(0)
    _controls(ui, centred(ui, inside.right(_CONTROLS_WIDTH), _CONTROLS_WIDTH, 52), player, end)
    if question:
        _answer(ui, centred(ui, inside.right(_ANSWER_WIDTH), _ANSWER_WIDTH, 46), player)
        _guess(ui, centred(ui, inside.right(_GUESS_WIDTH), _GUESS_WIDTH, 46), player)
    top = rect.centery - sum(heights) // 2
    for (text, colour), height in zip(texts, heights, strict=True):
        if text:
            ui.paragraph(text, Rect(inside.rest.left, top, width, height), size=HEADING, colour=colour)
        top += height


def _setting(step: Step) -> tuple[str, str, bool]:
    return step.scene, step.world.title, step.question is None


def _text_sizes(ui: Ui, step: Step, whole_width: int) -> tuple[int, list[int]]:
    """The width that a step's words have, and the heights of its caption and its question."""
    boxes = _CONTROLS_WIDTH + (_ANSWER_WIDTH + _GUESS_WIDTH + 28) * bool(step.question)
    width, tallest = whole_width - ui.px(boxes + 54), _MOST_LINES * ui.line_height(HEADING)
    texts = (step.caption, step.question.text if step.question else "")
    return width, [min(ui.paragraph_height(text, width, HEADING), tallest) if text else 0 for text in texts]


def _controls(ui: Ui, rect: Rect, player: "Player", end: Action) -> None:
    space = Space(ui, rect, gap=2)
    where = space.top(18)
    count = f"Step {player.index + 1} of {len(player.lesson.steps)}"
    ui.text(count, where.center, "center", size=SMALL, colour=ui.colours.muted)
    ui.hint(where, player.lesson.title)
    back, forward, close = columns(ui, space.rest, 3, 4)
    button(ui, back, "Previous step", player.back, key="page up", icon=icons.PREVIOUS)
    button(
        ui, forward, "Next step", player.forward, key="page down", icon=icons.NEXT, tip="Reveal, or next step"
    )
    button(ui, close, "End the lesson", end, key="ctrl+w", icon=icons.CLOSE, quiet=True)


def _answer(ui: Ui, rect: Rect, player: "Player") -> None:
    if player.revealing:
        ui.text("Working it out…", rect.midtop, "midtop", colour=ui.colours.muted, width=rect.width)
        progress_bar(ui, Space(ui, rect).bottom(20), None)
        return
    if (answer := player.answer) is None:
        button(ui, rect, "Reveal", player.forward, primary=True, tip="Work out the answer  (Page Down)")
        return
    text = (
        answer.words if answer.number is None else figure(answer.number, 3 if abs(answer.number) < 1 else 2)
    )
    ui.box(rect, ui.colours.accent, 9, outline=2)
    sizes, room = (26, HEADING, SMALL), rect.width - ui.px(14)
    ui.text(text, rect.center, "center", size=sizes, face="mono", colour=ui.colours.accent, width=room)


def _guess(ui: Ui, rect: Rect, player: "Player") -> None:
    colours, room = ui.colours, rect.width - ui.px(10)
    if player.guess:
        ui.box(rect, colours.background, 9)
        ui.text("Your guess", rect.move(0, ui.px(2)).midtop, "midtop", size=SMALL, colour=colours.muted)
        text, at = (
            player.guess.replace("-", "−", player.guess.startswith("-")),
            rect.move(0, -ui.px(15)).midbottom,
        )
        ui.text(text, at, "center", size=(HEADING, SMALL), face="mono", width=room)
    elif player.unanswered and player.on_stage:
        ui.box(rect, colours.line, 9, outline=1)
        ui.text("Type a guess", rect.center, "center", size=SMALL, colour=colours.muted, width=room)


def guess_keys(ui: Ui, player: "Player") -> None:
    """While a question is open, keys that could spell its answer do so. Call it after the scene draws."""
    if (question := player.unanswered) and player.on_stage:
        for letter in digits + "-" + (ascii_lowercase if question.ask == "best-action" else ".,/%"):
            ui.shortcut(letter, "", partial(player.type_guess, letter))
        ui.shortcut("backspace", "Erase the guess", player.erase_guess, repeats=True)


def mark_question(ui: Ui, scene: Scene, player: "Player") -> None:
    """Put a question mark on the state that is being asked about."""
    state = player.asked_state
    if not (player.unanswered and player.on_stage and scene.view and scene.board_rect):
        return
    if state is None or scene.session.world is not player.step.world:
        return
    x, y = scene.view.centre_of(state)
    reach = max(scene.view.cell_size * 0.36, ui.px(10))
    at = (x + reach, y - reach + ui.px(2) * sin(ui.time * 4))
    with ui.clipped(scene.board_rect):
        ui.disc(at, 17, ui.colours.background)
        ui.disc(at, 15, ui.colours.accent)
        ui.text("?", at, "center", size=22, face="bold", colour=ui.colours.on_accent)
