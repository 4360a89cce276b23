"""The controls with which a question is answered: by typing, on a keypad, on buttons or on the board."""

from dataclasses import replace
from functools import partial
from math import sin
from string import ascii_lowercase, ascii_uppercase, digits
from typing import TYPE_CHECKING

from pygame import Rect

from game.scenes.base import Scene
from game.scenes.board_area import BOARD
from game.ui import icons
from game.ui.controls import button, dropdown, progress_bar
from game.ui.frame import Ui
from game.ui.input import ARROWS, Control, Pointer
from game.ui.layout import Space, columns, rows
from game.ui.theme import BODY, HEADING, SMALL
from game.views.presenters import presenter_for
from solvers.mdp import pairs_of
from solvers.teaching.questions.question import Question

if TYPE_CHECKING:
    from game.lessons.player import LessonPlayer

ANSWER_SIZE = (250, 78)
OPTIONS_HEIGHT = 44
_MOST_BUTTONS, _WIDEST_ACTION, _BUTTON_WIDTH = 9, 150, 92
_KEYPAD = ("789/", "456^", "123%", "−0.∞")


def draw_answer(ui: Ui, rect: Rect, player: "LessonPlayer", question: Question) -> None:
    """The guess and its Check button, and later the answer. Beneath them, the verdict."""
    space = Space(ui, rect, gap=4)
    above, below = space.top(44), Space(ui, space.rest, gap=4)
    if player.answer is not None:
        _draw_result(ui, above, player, question)
        button(ui, below.right(30), "Try again", player.ask_again, icon=icons.RESTART, quiet=True)
    elif player.revealing or player.checking:
        ui.text("Working it out…", above.midtop, "midtop", colour=ui.colours.muted, width=above.width)
        progress_bar(ui, Space(ui, above).bottom(20), None)
    else:
        _draw_guess(ui, above, player, question)
        button(ui, below.right(_BUTTON_WIDTH), "Reveal", player.forward, tip="Show the answer  (Page Down)")
    _draw_verdict(ui, below.rest, player)


def _draw_result(ui: Ui, rect: Rect, player: "LessonPlayer", question: Question) -> None:
    assert player.answer is not None
    if question.ask == "written":
        words = "Compare yours with the model answer." if player.reply.guess else "The model answer is shown."
        ui.paragraph(words, rect, colour=ui.colours.muted, middle=True)
        return
    text, ink = _short(question, player.answer.text), ui.colours.accent
    ui.box(rect, ink, 9, outline=2)
    room = rect.width - ui.px(14)
    ui.text(text, rect.center, "center", size=(26, HEADING, SMALL), face="mono", colour=ink, width=room)


def _short(question: Question, guess: str) -> str:
    """A choice goes by its letter."""
    if guess in question.choices:
        return ascii_uppercase[question.choices.index(guess)]
    return guess.replace("-", "−") if question.wants_number else guess


def _draw_verdict(ui: Ui, rect: Rect, player: "LessonPlayer") -> None:
    reply, question = player.reply, player.step.question
    if reply.right is None or question is None:
        return
    said = _short(question, reply.marked)
    if reply.right:
        icon, ink, words = icons.CHECK, ui.colours.good, f"Right: {said}"
    else:
        icon, ink = icons.CLOSE, ui.colours.bad
        words = f"Not {said}" + (". Try again" if player.unanswered else "")
    row = Space(ui, rect, gap=2)
    ui.icon(icon, row.left(24).center, 22, ink)
    ui.text(
        words, row.rest.midleft, size=(HEADING, BODY, SMALL), face="bold", colour=ink, width=row.rest.width
    )


def _draw_guess(ui: Ui, rect: Rect, player: "LessonPlayer", question: Question) -> None:
    reply, colours, row = player.reply, ui.colours, Space(ui, rect, gap=6)
    written = question.ask == "written"
    label = "Compare" if written else "Check"
    button(
        ui, row.right(_BUTTON_WIDTH), label, player.check, primary=bool(reply.guess), tip=f"{label}  (Enter)"
    )
    box, room = row.rest, row.rest.width - ui.px(12)
    if written:
        empty, use = "Write…", player.ask_for_words
        ui.add(Control("Your answer", box, "Write your answer", activate=use))
    elif question.wants_number:
        empty, use = "Type or click", partial(setattr, reply, "keypad", not reply.keypad)
        ui.add(
            Control(
                "Your answer",
                box,
                "" if reply.keypad else "Type a number, or click for a keypad",
                activate=use,
            )
        )
        if reply.keypad:
            ui.overlay(partial(_draw_keypad, ui, rect, player))
    else:
        empty = "Pick one"
    ui.box(box, colours.background, 9)
    ui.box(box, colours.muted if reply.options else colours.blue, 9, outline=1 if reply.options else 2)
    if reply.guess:
        sizes = (BODY,) if written else (24, HEADING, SMALL)
        with ui.notation("verbatim"):
            ui.text(_short(question, reply.guess), box.center, "center", size=sizes, face="mono", width=room)
    else:
        ui.text(empty, box.center, "center", colour=colours.muted, width=room)


def _draw_keypad(ui: Ui, beside: Rect, player: "LessonPlayer") -> None:
    pad = Rect(beside.left, beside.bottom + ui.px(52), beside.width, ui.px(236))
    ui.add(Control("Keypad", pad, press=lambda _: None))
    ui.box(pad, ui.colours.background, 12)
    ui.box(pad, ui.colours.blue, 12, outline=2)
    *lines, last = rows(ui, pad.inflate(-ui.px(16), -ui.px(16)), len(_KEYPAD) + 1, 5)
    for line, letters in zip(lines, _KEYPAD, strict=True):
        for place, letter in zip(columns(ui, line, len(letters), 5), letters, strict=True):
            button(ui, place, letter, partial(player.reply.type, letter), id=f"keypad/{letter}")
            ui.last_control.tip = ""
    erase, check = columns(ui, last, 2, 5)
    button(ui, erase, "Erase", player.reply.erase)
    button(ui, check, "Check", player.check, primary=True, id="keypad/check")


def draw_options(ui: Ui, rect: Rect, player: "LessonPlayer", question: Question) -> None:
    """A button for each choice or action."""
    reply, colours = player.reply, ui.colours
    options = reply.options
    if len(options) > _MOST_BUTTONS:
        if player.unanswered:
            place, named = Space(ui, rect).left(240), {each: each for each in options}
            dropdown(ui, place, "Pick an action", named, reply.guess, partial(setattr, reply, "guess"))
        return
    if not question.choices:
        rect = Rect(rect.topleft, (min(rect.width, len(options) * ui.px(_WIDEST_ACTION)), rect.height))
    for option, place in zip(options, columns(ui, rect, max(len(options), 1)), strict=False):
        pick = partial(_pick, player, option) if player.unanswered else None
        control = ui.add(Control(option, place, activate=pick, id=f"option/{option}"))
        ui.box(place, colours.hover if ui.hovered(control) else colours.raised, 9)
        inside = Space(ui, place.inflate(-ui.px(16), 0), gap=6)
        badge = inside.left(22).center
        if player.answer and option in player.answer.accepted:
            ui.box(place, colours.good, 9, outline=2)
            ui.icon(icons.CHECK, badge, 22, colours.good)
        elif option == reply.marked and reply.right is False:
            ui.icon(icons.CLOSE, badge, 22, colours.bad)
        else:
            sign = _short(question, option) if question.choices else _sign(player, option)
            with ui.notation("verbatim"):
                ui.text(
                    sign * (sign != option), badge, "center", size=HEADING, face="bold", colour=colours.blue
                )
        if player.unanswered and option == reply.guess:
            ui.box(place, colours.blue, 9, outline=2)
        fits = ui.paragraph_height(option, inside.rest.width) <= place.height
        control.tip = "" if fits else option
        ui.paragraph(option, inside.rest, size=BODY if fits else SMALL, middle=True)


def _sign(player: "LessonPlayer", action: str) -> str:
    return presenter_for(player.step.world).action_sign(action)


def _pick(player: "LessonPlayer", option: str) -> None:
    """Picking it a second time checks it."""
    if player.reply.guess == option:
        player.check()
    player.reply.guess = option


def guess_keys(ui: Ui, player: "LessonPlayer") -> None:
    """While a question is open, keys that could spell its answer do so. Call it after the scene draws."""
    if not ((question := player.unanswered) and player.on_stage):
        return
    reply = player.reply

    def enter(letter: str) -> None:
        ui.input.focus = None  # so that Enter checks the guess
        if not (player.checking or player.revealing):
            reply.type(letter)

    if question.ask == "written":
        ui.shortcut("return", "Write your answer", player.ask_for_words)
        return
    ui.shortcut("return", "Check the guess", player.check)
    if question.choices:
        for number, choice in enumerate(question.choices):
            keys = f"{ascii_lowercase[number]}|{number + 1}"
            ui.shortcut(keys, "", partial(setattr, reply, "guess", choice))
        return
    ui.caret = Rect(ui.surface.get_rect().midbottom, (1, ui.px(24))).move(0, -ui.px(64))  # for signs as typed
    letters = digits + "-−+.,/%^∞" + (ascii_lowercase if reply.guess or not question.wants_number else "")
    for letter in letters:
        ui.shortcut(letter, "", partial(enter, letter))
    if reply.guess:
        ui.shortcut("space", "", partial(enter, " "))
    for arrow in ARROWS.keys() & reply.options:
        ui.shortcut(arrow, "", partial(setattr, reply, "guess", arrow))
    ui.shortcut("backspace", "Erase the guess", reply.erase, repeats=True)


def mark_question(ui: Ui, scene: Scene, player: "LessonPlayer") -> None:
    """Put a question mark on the state that is being asked about, and let its actions be clicked."""
    state, guess = player.asked_state, player.reply.guess
    if not (player.unanswered and player.on_stage and scene.view and scene.board_rect):
        return
    if state is None or scene.session.world is not player.step.world:
        return
    x, y = scene.view.centre_of(state)
    reach = max(scene.view.cell_size * 0.36, ui.px(10))
    at = (x + reach, y - reach + ui.px(2) * sin(ui.time * 4))
    sign = "?"
    if player.unanswered.ask == "best-action":
        _take_board_clicks(ui, scene, player, state)
        sign = _sign(player, guess) if guess in player.reply.options else sign
    with ui.clipped(scene.board_rect):
        ui.disc(at, 17, ui.colours.background)
        ui.disc(at, 15, ui.colours.accent)
        sign = sign if len(sign) <= 2 else "?"
        ui.text(
            sign, at, "center", size=(22, BODY), face="bold", colour=ui.colours.on_accent, width=ui.px(26)
        )


def _take_board_clicks(ui: Ui, scene: Scene, player: "LessonPlayer", state: int) -> None:
    """A click on one of the state's actions, or on the cell that a move aims at, picks it."""
    view, board = scene.view, ui.input.named(BOARD)
    if view is None or board is None or (problem := view.problem) is None:
        return

    def click(pointer: Pointer) -> None:
        pair, clicked = view.pair_at(pointer.at), view.state_at(pointer.at)
        beside = {view.neighbour(state, (down, right)): way for way, (right, down) in ARROWS.items()}
        if pair is not None and pair in pairs_of(problem.model, state):
            action = problem.layout.action_names[problem.model.action[pair]]
        else:
            action = beside.get(clicked, "") if clicked not in (None, state) and problem.layout.axes else ""
        if action in player.reply.options:
            _pick(player, action)
        elif board.click:
            board.click(pointer)

    ui.add(replace(board, id="answer on the board", click=click, activate=None, nudge=None))
