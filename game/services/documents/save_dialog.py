"""Save As: a file dialog with a choice of format."""

from collections.abc import Callable
from pathlib import Path

from pygame import Rect

from game.ui.controls import dropdown
from game.ui.file_dialog import FileDialog
from game.ui.frame import Ui
from game.ui.layout import Space
from game.ui.sliders import labelled
from solvers.formats.writing import NATIVE_SUFFIX, formats_for
from solvers.worlds import World


class SaveDialog(FileDialog):
    def __init__(self, world: World, suggested: Path, accept: Callable[[Path], object]) -> None:
        super().__init__("Save the world", suggested.parent, accept, suggested.name)
        self._formats = {suffix: f"{each.label} ({suffix})" for suffix, each in formats_for(world).items()}

    def _split_name(self) -> tuple[str, str]:
        name = self.entry.text.strip()
        suffix = next((each for each in self._formats if name.lower().endswith(each)), "")
        return name[: len(name) - len(suffix)], suffix or NATIVE_SUFFIX

    def fill(self, ui: Ui, rect: Rect) -> None:
        space, (stem, suffix) = Space(ui, rect, gap=10), self._split_name()
        place = labelled(ui, space.top(), "Format")
        dropdown(ui, place, "Format", self._formats, suffix, lambda new: self.entry.set(stem + new))
        super().fill(ui, space.rest)
