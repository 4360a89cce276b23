"""A block of cells that can be moved, copied and pasted."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from game.scenes.edit.draft import Draft
from game.ui.controls import MenuItem
from solvers.editing import board
from solvers.editing.board import Clip
from solvers.editing.shapes import Box
from solvers.worlds import BoardWorld
from solvers.worlds.description import Cell


class _Floating(NamedTuple):
    """A block that still hovers over the map: moving it on uncovers what it hid."""

    place: Callable[[Cell], BoardWorld]  # the world with the block's corner on a cell
    result: BoardWorld  # any other edit puts the block down


class Selection:
    def __init__(self, draft: Draft[BoardWorld], pointed_cell: Callable[[], Cell | None]) -> None:
        self._draft, self._pointed_cell = draft, pointed_cell
        self.box: Box | None = None
        self._clip: Clip | None = None
        self._floating: _Floating | None = None

    def set(self, box: Box | None) -> None:
        inside = box and box.within(self._draft.world.shape)
        self.box = inside if inside and inside.height and inside.width else None
        self._floating = None

    def move_to(self, corner: Cell) -> None:
        world, box = self._draft.world, self.box
        if box is None or corner == box[:2]:
            return
        if self._floating and self._floating.result is world:
            self._float(self._floating.place, corner, box[2:])
        else:
            self._float(
                lambda to: board.move(world, box, (to[0] - box.top, to[1] - box.left)), corner, box[2:]
            )

    def duplicate(self) -> None:
        """Lift a copy, so that the next move leaves the original behind."""
        self.set(self.box)
        if self.box:
            world = self._draft.world
            self._floating = _Floating(partial(board.paste, world, board.copy(world, self.box)), world)

    def copy(self) -> None:
        self.set(self.box)
        if self.box:
            self._clip = board.copy(self._draft.world, self.box)

    def delete(self) -> None:
        if self.box:
            self._draft.apply(board.clear, self.box)

    def cut(self) -> None:
        self.copy()
        self.delete()

    def paste(self) -> None:
        if self._clip:
            height, width = self._clip.cells.shape
            place = partial(board.paste, self._draft.world, self._clip)
            self._float(place, self._pointed_cell() or (self.box or (0, 0))[:2], (height, width))

    def select_all(self) -> None:
        self.set(Box(0, 0, *self._draft.world.shape))

    def commands(self) -> list[MenuItem]:
        return [
            MenuItem("Select all", self.select_all, "ctrl+a"),
            MenuItem("Cut", self.cut, "ctrl+x"),
            MenuItem("Copy", self.copy, "ctrl+c"),
            MenuItem("Paste", self.paste, "ctrl+v"),
            MenuItem("Clear the selected cells", self.delete, "delete|backspace"),
            MenuItem("Select nothing", partial(self.set, None), "ctrl+d"),
        ]

    def _float(self, place: Callable[[Cell], BoardWorld], corner: Cell, size: Cell) -> None:
        self._floating, self.box = _Floating(place, place(corner)), Box(*corner, *size)
        self._draft.change(self._floating.result)
