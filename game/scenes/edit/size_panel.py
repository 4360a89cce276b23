"""The controls that resize a board."""

from functools import partial

from game.scenes.edit.draft import Draft
from game.services.documents.new_dialog import COLUMNS, ROWS, SIDE_STOPS
from game.ui.controls import dropdown
from game.ui.frame import Ui
from game.ui.layout import Space
from game.ui.sliders import labelled, slider
from solvers.editing.board import resize
from solvers.worlds import BoardWorld

_ANCHORS = {
    (0.0, 0.0): "The top left",
    (0.0, 1.0): "The top right",
    (0.5, 0.5): "The middle",
    (1.0, 0.0): "The bottom left",
    (1.0, 1.0): "The bottom right",
}


class SizePanel:
    def __init__(self, draft: Draft[BoardWorld]) -> None:
        self._draft = draft
        self._anchor = (0.0, 0.0)
        self._resized: tuple[BoardWorld, BoardWorld] | None = None  # from what, and to what

    def _resize(self, axis: int, length: float) -> None:
        """Until some other edit, a map that is shrunk and grown again gets back what was cut off."""
        world = self._draft.world
        original = self._resized[0] if self._resized and self._resized[1] is world else world
        rows, columns = (int(length) if each == axis else world.shape[each] for each in (0, 1))
        self._resized = original, resize(original, rows, columns, self._anchor)
        self._draft.change(self._resized[1])

    def _keep(self, anchor: tuple[float, float]) -> None:
        self._anchor, self._resized = anchor, None

    def draw(self, ui: Ui, space: Space) -> None:
        for axis, about in enumerate((ROWS, COLUMNS)):
            length = self._draft.world.shape[axis]
            slider(ui, space.top(), about, length, SIDE_STOPS, partial(self._resize, axis))
        place, tip = labelled(ui, space.top(), "Keep in place"), "The part of the map that stays put"
        dropdown(ui, place, "Keep in place", _ANCHORS, self._anchor, self._keep, tip=tip)
