"""What the user is being told or asked: the open dialogs, and a passing remark."""

from collections.abc import Callable

from game.ui.dialogs import Dialog, TextPrompt
from game.ui.input import Input

_LEAST_SECONDS, _LETTERS_A_SECOND = 3, 18


class Messages:
    def __init__(self, state: Input) -> None:
        self.dialogs: list[Dialog] = []  # the last is on top
        self.remark = ""
        self._seconds_left = 0.0
        self._input = state

    def show(self, dialog: Dialog) -> None:
        self._input.let_go()
        self.dialogs.append(dialog)

    def prompt(self, title: str, text: str, accept: Callable[[str], object]) -> None:
        self.show(TextPrompt(title, text, accept))

    def say(self, text: str) -> None:
        """Make a passing remark. What the user must read belongs in a dialog."""
        self.remark, self._seconds_left = text, _LEAST_SECONDS + len(text) / _LETTERS_A_SECOND

    def age_remark(self, elapsed: float) -> None:
        self._seconds_left -= elapsed
        if self._seconds_left <= 0:
            self.remark = ""

    def cancel_dialogs(self) -> None:
        while self.dialogs:
            self.dialogs.pop().cancel()
