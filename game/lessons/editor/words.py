"""Where a caption, or any other text for the class, is written."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import pygame
from pygame import Event, Rect

from game.lessons.editor.editor import LessonEditor
from game.lessons.files import tidied
from game.lessons.maths import typeset
from game.ui.controls import button
from game.ui.dialogs import Dialog
from game.ui.frame import Ui
from game.ui.input import Action, key_label
from game.ui.keyboard import is_command
from game.ui.layout import Space, columns, write
from game.ui.text_entry import TextArea
from game.ui.theme import HEADING, SMALL

_SYMBOLS = (*"γαεπλθδρΣ∞←→≤≥≈×−′", "V_k", "S_{t+1}", "v_π", "γ^k", "Q^*")
_HELP = r"Type V_k, S_{t+1}, \gamma^k or v_\pi. A word in `backticks` stays as it is."


class WordsDialog(Dialog):
    """Each letter takes effect as it is typed, so only Cancel drops the text: Esc and quitting do not."""

    size = (1000, 400)
    takes_text = True

    def __init__(
        self,
        title: str,
        text: str,
        change: Callable[[str], object],
        done: Action | None = None,
        *,
        one_line: bool = False,
        maths: bool = True,
    ) -> None:
        super().__init__(title)
        self.entry = TextArea(text)
        self._first = self._taken = text
        self._change, self._done, self._one_line, self._maths = change, done, one_line, maths

    def make_room(self, ui: Ui, window: Rect) -> Rect:
        """At the bottom and with no veil, so that the lesson's bar can be watched."""
        card = Rect(0, 0, ui.px(self.size[0]), ui.px(self.size[1])).clip(window)
        return card.move_to(midbottom=window.midbottom).move(0, -ui.px(8)).clamp(window)

    def handle(self, event: Event) -> None:
        is_enter = event.type == pygame.KEYDOWN and event.key in (pygame.K_RETURN, pygame.K_KP_ENTER)
        if not (is_enter and (self._one_line or is_command(event.mod))):
            self.entry.handle(event)
            self._take()

    def _take(self) -> None:
        text = " ".join(self.entry.text.split()) if self._one_line else tidied(self.entry.text)
        if text != self._taken:
            self._taken = text
            self._change(text)

    def _insert(self, symbol: str) -> None:
        self.entry.insert(symbol)
        self._take()

    def cancel(self) -> None:
        self.close(self._done)

    def _revert(self) -> None:
        self._change(self._first)
        self.cancel()

    def fill(self, ui: Ui, rect: Rect) -> None:
        space, muted = Space(ui, rect), ui.colours.muted
        self.entry.draw(ui, space.top(136))
        footer = Space(ui, space.bottom(38))
        keys = "return|ctrl+return" if self._one_line else "ctrl+return"
        button(ui, footer.right(96), "OK", self.cancel, key=keys, primary=True)
        button(ui, footer.right(96), "Cancel", self._revert, tip="Put back the text as it was")
        lines = "" if self._one_line else f"Enter begins a new line, and {key_label(keys)} is OK."
        with ui.notation("verbatim"):
            words = f"{_HELP * self._maths}\n{lines}".strip()
            ui.paragraph(words, footer.rest, size=SMALL, colour=muted, middle=True)
            if not self._maths:
                return
            row = Space(ui, space.top(30), gap=3)
            places = columns(ui, row.right(280), 5, 3)
            for symbol, place in zip(
                _SYMBOLS, columns(ui, row.rest, len(_SYMBOLS) - 5, 3) + places, strict=True
            ):
                insert = partial(self._insert, symbol)
                button(ui, place, typeset(symbol), insert, tip=f"Insert {symbol}", id=f"symbol/{symbol}")
        with ui.scrolling("Preview", space.rest) as preview:
            shown = typeset(self._taken) or "The class sees it like this."
            write(ui, preview, shown, HEADING, None if self._taken else muted)


def ask_for_caption(editor: LessonEditor) -> None:
    """Fixing the words of a step leaves a set-up alone, unless they are the first or a level's."""

    def ask() -> None:
        def change(text: str) -> None:
            editor.change(replace(editor.step, caption=text), dialog)

        dialog = WordsDialog(
            f"Caption of step {editor.index + 1}", editor.step.caption, change, editor.catch_up
        )
        editor.context.show(dialog)

    if editor.step.goal or not editor.step.caption:
        editor.settle(ask)
    else:
        ask()
