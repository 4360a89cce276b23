"""The progress of a lesson's slides."""

from pathlib import Path
from time import perf_counter

from game.export.progress import ExportProgress
from game.services.context import Context
from game.slides.deck import Deck
from solvers.errors import InputError

_SECONDS_A_FRAME = 0.012


class SlidesDialog(ExportProgress):
    def __init__(self, context: Context, deck: Deck, path: Path) -> None:
        super().__init__(f"Making {path.name}", context, path)
        self._deck = deck
        self._shooting, self._typesetting = deck.shoot(), False

    @property
    def progress(self) -> float | None:
        return None if self._typesetting else self._deck.progress

    def update(self) -> None:
        if self._typesetting:
            return
        deadline = perf_counter() + _SECONDS_A_FRAME
        try:
            if any(perf_counter() > deadline for _ in self._shooting):
                return
        except InputError as error:
            self.fail(error)
        self._typesetting = True
        self._context.jobs.start(self, self._deck.pdf, self.save, self.fail)

    def cancel(self) -> None:
        super().cancel()
        self._deck.close()
