"""The Policies tab: drawing the arrows of a grid world's named policies."""

from functools import partial

import numpy as np
import pygame
from numpy.typing import NDArray
from pygame import Rect

from game.scenes.edit.draft import Draft
from game.scenes.edit.editor import Editor
from game.scenes.edit.tools import BRUSH, PAN
from game.ui.controls import button, dropdown, field
from game.ui.frame import Ui
from game.ui.input import Pixel, Pointer
from game.ui.layout import Space, columns, write
from game.ui.sliders import labelled
from game.ui.theme import HEADING
from game.views.boards.cell_parts import ARROW_WEIGHTS, TRIANGLES
from game.views.world_view import WorldView
from solvers.editing import policies, shapes
from solvers.mdp import Flags
from solvers.worlds import GridWorld
from solvers.worlds.description import Cell
from solvers.worlds.grid import ACTIONS, MOVES

ARROWS = BRUSH._replace(name="Arrows", tip="Click toward a side of a cell, or drag along a route")

_SMALLEST_CELL = 12  # pixels; in a smaller one an arrow cannot be read
_FIRST_ACTION = ACTIONS.index("right")


def _arrows(world: GridWorld, name: str) -> tuple[NDArray[np.int8], Flags]:
    """Each cell's action, and the cells that need one."""
    return policies.arrows_of(world, name), policies.choosing_cells(world)


class PolicyEditor(Editor):
    tools = (ARROWS, PAN)
    tab = "Policies"

    def __init__(self, draft: Draft[GridWorld], view: WorldView) -> None:
        super().__init__(view)
        self._draft = draft
        self._chosen = ""

    @property
    def world(self) -> GridWorld:
        return self._draft.world

    @property
    def name(self) -> str | None:
        """The policy on the board. Undoing can take the chosen one away."""
        return self._chosen if self._chosen in self.world.policies else next(iter(self.world.policies), None)

    def _point(self, where: Flags, action: int) -> None:
        if self.name is not None:
            self._draft.apply(policies.with_arrows, self.name, where, action)

    def press(self, pointer: Pointer) -> None:
        if self.tool is PAN or pointer.button == pygame.BUTTON_MIDDLE:
            return
        if cell := self.view.cell_at(pointer.at):
            pointer.holding = cell
            x, y = self.view.cell_centre(cell)
            self._point_along(cell, cell, (pointer.at[1] - y, pointer.at[0] - x))

    def drag(self, pointer: Pointer) -> None:
        last, cell = pointer.holding, self.view.cell_at(pointer.at)
        if last is None:
            self.view.pan(pointer.moved)
        elif cell and cell != last:
            pointer.holding = cell
            self._point_along(last, cell, (cell[0] - last[0], cell[1] - last[1]))

    def _point_along(self, first: Cell, last: Cell, direction: tuple[float, float]) -> None:
        nearest = int(np.argmax(np.dot(MOVES, direction)))
        self._point(shapes.line(self.world.shape, first, last, 1), nearest)

    def release(self, pointer: Pointer) -> None:
        """Each arrow was set as the pointer passed."""

    def draw_over(self, ui: Ui, rect: Rect, hover: Pixel | None) -> None:
        size = int(self.view.cell_size)
        if self.name is None or size < _SMALLEST_CELL:
            return
        arrows, needed = self._draft.derive(_arrows, self.name)
        start = self.world.start_cell()
        (left, top), (right, bottom) = (
            (max(0, int(along)) for along in self.view.camera.to_world(corner))
            for corner in (rect.topleft, rect.bottomright)
        )
        for row, column in (
            np.argwhere(needed[top : bottom + 1, left : right + 1]) + np.array([top, left])
        ).tolist():
            place, action = self.view.cell_rect((row, column)), int(arrows[row, column])
            if action == policies.NO_ARROW:
                ui.text("?", place.center, "center", size=HEADING, face="bold", colour=ui.colours.bad)
            else:
                # On a tile with a picture, the arrow keeps to the edge.
                at_edge = bool(self.world.cells[row, column]) or (row, column) == start
                code = ARROW_WEIGHTS << 2 * action
                ui.surface.blit(TRIANGLES.arrows(size, code, at_edge, ui.colours.text), place)

    def caption(self, hover: Pixel | None) -> str:
        if self.name is None:
            return ""
        return "Zoom in to see the arrows" if self.view.cell_size < _SMALLEST_CELL else self.name

    def draw_panel(self, ui: Ui, space: Space) -> None:
        name, row = self.name, Space(ui, space.top())
        if name is None:
            button(ui, row.rest, "New policy", self._add, key="n", primary=True)
            advice = "A named policy is saved with the world. Play follows it, and Plan evaluates it."
            write(ui, space, advice, colour=ui.colours.muted)
            return
        button(ui, row.right(120), "New policy", self._add, key="n")
        names = {each: each for each in self.world.policies}
        dropdown(ui, row.rest, "Policy", names, name, partial(setattr, self, "_chosen"), key="o")
        field(ui, labelled(ui, space.top(), "Name"), "Policy name", name, partial(self._rename, name))
        everywhere = np.ones(self.world.shape, bool)
        for action, place in enumerate(columns(ui, labelled(ui, space.top(), "Point all"), len(ACTIONS), 4)):
            point = partial(self._point, everywhere, action)
            button(ui, place, "←↑→↓"[action], point, tip=f"All {ACTIONS[action]}")
        remove = partial(self._draft.apply, policies.remove_policy, name)
        button(ui, labelled(ui, space.top(), ""), "Remove this policy", remove)
        arrows, needed = self._draft.derive(_arrows, name)
        if (needed & (arrows == policies.NO_ARROW)).any():
            write(ui, space, "Each cell marked ? needs an arrow.", colour=ui.colours.bad)
        write(
            ui, space, f"{ARROWS.tip}. Play and Plan offer the policy by its name.", colour=ui.colours.muted
        )

    def _add(self) -> None:
        self._chosen, everywhere = policies.unused_name(self.world), np.ones(self.world.shape, bool)
        self._draft.apply(policies.with_arrows, self._chosen, everywhere, _FIRST_ACTION)

    def _rename(self, old: str, new: str) -> None:
        self._draft.apply(policies.rename_policy, old, new.strip())
        self._chosen = new.strip()
