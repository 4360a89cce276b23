"""The side panel's tab for the world as a whole: its title, its description and its size."""

from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

from game.services.documents.new_dialog import COLUMNS, ROWS, SIDE_STOPS
from game.ui.controls import dropdown, field
from game.ui.frame import Ui
from game.ui.layout import Space
from game.ui.sliders import labelled, slider
from solvers.editing.board import Board, resize
from solvers.worlds import GraphWorld

if TYPE_CHECKING:
    from game.scenes.edit.scene import EditScene

_ANCHORS = {
    (0.0, 0.0): "The top left",
    (0.0, 1.0): "The top right",
    (0.5, 0.5): "The middle",
    (1.0, 0.0): "The bottom left",
    (1.0, 1.0): "The bottom right",
}


class WorldPanel:
    def __init__(self, scene: "EditScene") -> None:
        self._scene = scene
        self._anchor = (0.0, 0.0)
        self._resized: tuple[Board, Board] | None = None  # from what, and to what

    def _resize(self, axis: int, length: float) -> None:
        """Until some other edit, a map that is shrunk and grown again gets back what was cut off."""
        world = self._scene.world
        assert not isinstance(world, GraphWorld)
        original = self._resized[0] if self._resized and self._resized[1] is world else world
        rows, columns = (int(length) if each == axis else world.cells.shape[each] for each in (0, 1))
        self._resized = original, resize(original, rows, columns, self._anchor)
        self._scene.change_world(self._resized[1])

    def _keep(self, anchor: tuple[float, float]) -> None:
        self._anchor, self._resized = anchor, None

    def draw(self, ui: Ui, space: Space) -> None:
        scene, world = self._scene, self._scene.world

        def retitle(text: str) -> None:
            scene.change_world(replace(scene.world, title=text.strip() or world.title))

        def describe(text: str) -> None:
            scene.change_world(replace(scene.world, about=text.strip()))

        field(ui, labelled(ui, space.top(), "Title"), "Title", world.title, retitle)
        field(ui, labelled(ui, space.top(), "About"), "One sentence for the gallery", world.about, describe)
        if not isinstance(world, GraphWorld):
            for axis, about in enumerate((ROWS, COLUMNS)):
                slider(
                    ui, space.top(), about, world.cells.shape[axis], SIDE_STOPS, partial(self._resize, axis)
                )
            place, tip = labelled(ui, space.top(), "Keep in place"), "The part of the map that stays put"
            dropdown(ui, place, "Keep in place", _ANCHORS, self._anchor, self._keep, tip=tip)
