"""The dialog of an export that takes a while."""

from pathlib import Path

from pygame import Rect

from game.services.context import Context
from game.ui.controls import progress_bar
from game.ui.dialogs import Dialog
from game.ui.frame import Ui
from game.ui.layout import Space
from solvers.errors import InputError
from solvers.formats.saving import write_atomically


class ExportProgress(Dialog):
    """A subclass works in `update`, with itself as the slot of its jobs, and ends in `save` or `fail`."""

    size = (560, 190)
    holds_time = True

    def __init__(self, title: str, context: Context, path: Path) -> None:
        super().__init__(title)
        self._context, self._path = context, path

    @property
    def progress(self) -> float | None:
        """The share that is done, or None if that is not known."""
        raise NotImplementedError

    def cancel(self) -> None:
        self._context.jobs.cancel(self)
        self.close()

    def save(self, content: bytes) -> None:
        self.cancel()
        write_atomically(self._path, content)
        self._context.say(f"Saved {self._path}")

    def fail(self, error: InputError) -> None:
        self.cancel()
        raise error

    def fill(self, ui: Ui, rect: Rect) -> None:
        space = Space(ui, rect)
        progress_bar(ui, space.top(), self.progress)
        self.cancel_button(ui, space.bottom(38))
