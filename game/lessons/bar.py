"""The strip that shows a lesson's caption, with its question or task and what came of them."""

from functools import partial
from typing import TYPE_CHECKING, NamedTuple

from pygame import Rect

from game.lessons.answering import ANSWER_SIZE, OPTIONS_HEIGHT, draw_answer, draw_options
from game.lessons.lesson import Step
from game.ui import icons
from game.ui.controls import MenuItem, attach_menu, button
from game.ui.frame import Ui
from game.ui.input import Action
from game.ui.layout import Space
from game.ui.theme import BODY, HEADING, Colour
from game.ui.typeset import shorten
from solvers.teaching.questions.question import Question

if TYPE_CHECKING:
    from game.lessons.player import LessonPlayer

_CONTROLS_SIZE = (196, 62)
_GAP, _PADDING, _TASK_INDENT = 14, 9, 30
_MOST_HEIGHT = 0.42  # the share of the room that the words may take. Longer ones scroll


class _Paragraph(NamedTuple):
    text: str
    colour: Colour
    size: float = HEADING
    ticked: bool | None = None  # for a task


def draw_bar(ui: Ui, space: Space, player: "LessonPlayer", end: Action, edit: Action | None) -> None:
    """Takes its strip from the top of `space`."""
    step, question, whole = player.step, player.step.question, space.rest.width
    paragraphs = [each for each in _paragraphs(ui, player) if each.text]
    width = _text_width(ui, step, whole)
    heights = [_height(ui, each, width) for each in paragraphs]
    # Questions about one picture get the same height, or the picture would jump between them.
    alike = (each for each in player.lesson.steps if _setting(each) == _setting(step))
    tallest = max(sum(heights), *(_room_for_words(ui, each, whole) for each in alike))
    tallest = min(tallest, round(space.rest.height * _MOST_HEIGHT))
    options = ui.px(OPTIONS_HEIGHT + 6) if _has_options(step) else 0
    least = ui.px(ANSWER_SIZE[1] if question else _CONTROLS_SIZE[1])
    rect = space.top_pixels(max(tallest + options, least) + 2 * ui.px(_PADDING))
    inside = Space(ui, ui.panel(rect, _PADDING), gap=_GAP)
    inside.left(0)
    # At the top, so that Next stays under the mouse however tall the steps are.
    _controls(ui, Space(ui, inside.right(_CONTROLS_SIZE[0])).top(_CONTROLS_SIZE[1]), player, end, edit)
    if question:
        place = Space(ui, inside.right(ANSWER_SIZE[0])).top(ANSWER_SIZE[1])
        if options:
            draw_options(ui, Space(ui, inside.rest).bottom(OPTIONS_HEIGHT), player, question)
        draw_answer(ui, place, player, question)
    shown = min(sum(heights), tallest)
    words = Rect(inside.rest.left, rect.centery - (shown + options) // 2, width, shown)
    with ui.scrolling(f"Words of step {player.index + 1}", words, gap=0) as lines:
        for paragraph, height in zip(paragraphs, heights, strict=True):
            _write(ui, lines.top_pixels(height), paragraph)


def _paragraphs(ui: Ui, player: "LessonPlayer") -> list[_Paragraph]:
    """The working takes the caption's place, so that the board stays where it is."""
    step, colours = player.step, ui.colours
    caption, task = _Paragraph(step.caption, colours.text), _task(ui, step, player.task_done)
    if (question := step.question) is None:
        return [caption, *task]
    asked = _Paragraph(question.text, colours.accent)
    if feedback := _feedback(ui, player, question):
        return [*task, asked, *feedback]
    return [caption, *task, asked]


def _task(ui: Ui, step: Step, done: bool) -> list[_Paragraph]:
    if step.task is None:
        return []
    if done:
        return [_Paragraph(f"Done. {step.task.done}", ui.colours.good, ticked=True)]
    return [_Paragraph(step.task.text, ui.colours.accent, ticked=False)]


def _feedback(ui: Ui, player: "LessonPlayer", question: Question) -> list[_Paragraph]:
    colours, reply = ui.colours, player.reply
    if player.answer is None:
        lines, explanation = list(reply.hint), ""
    else:
        lines, explanation = player.answer.working(), question.explanation
    if player.answer and question.ask == "written":
        yours = [_Paragraph(f"Yours: {reply.guess}", colours.muted, BODY)] if reply.guess else []
        found = [*yours, _Paragraph(f"A model answer: {question.answer}", colours.text, BODY)]
    else:
        # The second line of a working is its sum.
        found = [_Paragraph(line, colours.text, HEADING if i == 1 else BODY) for i, line in enumerate(lines)]
    return found + ([_Paragraph(explanation, colours.text, BODY)] if explanation else [])


def _write(ui: Ui, rect: Rect, paragraph: _Paragraph) -> None:
    if paragraph.ticked is not None:
        at = (rect.left + ui.px(11), rect.top + ui.line_height(paragraph.size) // 2 - ui.px(1))
        ui.disc(at, 11, paragraph.colour, outline=0 if paragraph.ticked else 2)
        if paragraph.ticked:
            ui.icon(icons.CHECK, at, 18, ui.colours.panel)
        rect = Rect(rect.left + ui.px(_TASK_INDENT), rect.top, rect.width - ui.px(_TASK_INDENT), rect.height)
    ui.paragraph(paragraph.text, rect, size=paragraph.size, colour=paragraph.colour)


def _has_options(step: Step) -> bool:
    return bool(step.question and step.question.ask in ("choice", "best-action"))


def _setting(step: Step) -> tuple[object, ...]:
    return step.scene, step.world.title, step.question is None, _has_options(step)


def _text_width(ui: Ui, step: Step, whole_width: int) -> int:
    answer = (ANSWER_SIZE[0] + _GAP) * bool(step.question)
    return whole_width - ui.px(_CONTROLS_SIZE[0] + answer + 2 * _GAP + 2 * _PADDING)


def _height(ui: Ui, paragraph: _Paragraph, width: int) -> int:
    text, _, size, ticked = paragraph
    width -= ui.px(_TASK_INDENT) * (ticked is not None)
    return ui.paragraph_height(text, width, size) if text else 0


def _room_for_words(ui: Ui, step: Step, whole_width: int) -> int:
    """The most that a step's words are expected to take, before or after it is answered."""
    width, question = _text_width(ui, step, whole_width), step.question

    def height(text: str, size: float = HEADING) -> int:
        return _height(ui, _Paragraph(text, ui.colours.text, size), width)

    task = max(sum(_height(ui, each, width) for each in _task(ui, step, done)) for done in (False, True))
    if question is None:
        return height(step.caption) + task
    if question.ask == "written":
        working = height("Yours", BODY) + height(f"A model answer: {question.answer}", BODY)
    else:
        working = 0 if question.choices else ui.line_height(BODY) + ui.line_height(HEADING)
    feedback = working + max(height(question.hint, BODY), height(question.explanation, BODY))
    return task + height(question.text) + max(height(step.caption), feedback)


def _controls(ui: Ui, rect: Rect, player: "LessonPlayer", end: Action, edit: Action | None) -> None:
    space, steps = Space(ui, rect, gap=2), player.lesson.steps
    above, below = Space(ui, space.top(26), gap=4), Space(ui, space.rest, gap=4)
    close = above.right(26)
    if edit:
        button(ui, above.right(48), "Edit", edit, tip="Edit this lesson", quiet=True, id="edit lesson")
    count, tip = f"Step {player.index + 1} of {len(steps)}", f"{player.lesson.title}: go to any step"
    button(ui, above.rest, count, lambda: None, tip=tip, quiet=True, id="steps")
    if not ui.bare:
        attach_menu(ui, ui.last_control, _step_menu(ui, player), f"steps/{player.index}")
    button(ui, close, "End the lesson", end, key="ctrl+w", icon=icons.CLOSE, quiet=True)
    button(ui, below.left(36), "Previous step", player.back, key="page up", icon=icons.PREVIOUS)
    is_last, waits = (
        player.index + 1 == len(steps),
        player.unanswered or (player.step.task and not player.task_done),
    )
    label = "Go on" if player.congratulated else "Finish" if is_last else "Next step"
    tip = "Show the answer" if player.unanswered else label
    button(ui, below.rest, label, player.forward, key="page down", primary=not waits, tip=tip, id="Next step")


def _step_menu(ui: Ui, player: "LessonPlayer") -> list[MenuItem]:
    def label(index: int, step: Step) -> str:
        words = step.goal.title if step.goal else step.caption.replace("\n", " ")
        return shorten(f"{index + 1}  {words}", "text", ui.px(BODY), ui.px(420))

    return [
        MenuItem(
            label(index, step), partial(player.go_to, index), "", index == player.index, f"steps/{index}"
        )
        for index, step in enumerate(player.lesson.steps)
    ]
