"""Painting a grid world or a racetrack."""

import math
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING

import pygame
from pygame import Rect

from game.scenes.board_area import arrow_keys
from game.scenes.edit.palette import JUMP_TARGET, START, WIND, Palette
from game.scenes.edit.selection import Selection
from game.scenes.edit.tools import BRUSH, ERASER, FILL, LINE, PAN, RECTANGLE, SELECT, Editor, Tool
from game.ui.controls import MenuItem, dropdown, menu_button
from game.ui.frame import Ui
from game.ui.input import Action, Pixel, Pointer
from game.ui.layout import Space
from game.ui.sliders import Scale
from solvers.editing import board, shapes
from solvers.editing.board import Board
from solvers.editing.shapes import Box
from solvers.worlds import GraphWorld, GridWorld, racetrack
from solvers.worlds.description import Cell

if TYPE_CHECKING:
    from game.scenes.edit.scene import EditScene

_SIZES = (1, 2, 3, 5, 8, 13, 21, 34, 64)
_PAN_PIXELS = 60


@dataclass
class _Stroke:
    before: Board
    first: Cell
    last: Cell
    erases: bool
    carried: Box | None = None  # the selection at the press, if that was inside it


class BoardEditor(Editor):
    tools = (BRUSH, LINE, RECTANGLE, FILL, ERASER, SELECT, PAN)
    tab = "Tiles"

    def __init__(self, scene: "EditScene") -> None:
        super().__init__(scene)
        self.palette = Palette(self)
        self.selection = Selection(self)
        # Each kind of cell keeps its own brush size: a road is wide, and its start line is thin.
        self._sizes = {} if isinstance(self.world, GridWorld) else {racetrack.ROAD: 3}

    @property
    def size(self) -> int:
        return self._sizes.get(self.palette.kind, 1)

    def _set_size(self, size: int) -> None:
        self._sizes[self.palette.kind] = size

    @property
    def world(self) -> Board:
        world = self.scene.world
        assert not isinstance(world, GraphWorld)
        return world

    def choose(self, tool: Tool) -> None:
        super().choose(tool)
        if tool not in (SELECT, PAN):
            self.selection.set(None)

    def ready_to_paint(self) -> None:
        if self.tool in (ERASER, SELECT, PAN):
            self.choose(BRUSH)

    def pointed_cell(self) -> Cell | None:
        return self.view.cell_at(self.scene.app.input.position)

    def _cell(self, pixel: Pixel) -> Cell:
        """Also beyond the edge of the map, where a stroke may begin or end."""
        x, y = self.view.camera.to_world((pixel[0] + 0.5, pixel[1] + 0.5))
        return math.floor(y), math.floor(x)

    def press(self, pointer: Pointer) -> None:
        if self.tool is PAN or pointer.button == pygame.BUTTON_MIDDLE:
            return
        cell, box = self._cell(pointer.at), self.selection.box
        erases = self.tool is ERASER or pointer.button == pygame.BUTTON_RIGHT
        stroke = pointer.holding = _Stroke(self.world, cell, cell, erases)
        if self.tool is not SELECT:
            self._paint(stroke, cell)
        elif box and box.holds(cell):
            stroke.carried = box
            if self.shifted:
                self.selection.duplicate()
        else:
            self.selection.set(Box.between(cell, cell))

    def drag(self, pointer: Pointer) -> None:
        stroke, cell = pointer.holding, self._cell(pointer.at)
        if stroke is None:
            self.view.pan(pointer.moved)
        elif cell != stroke.last:
            if stroke.carried:
                self.selection.move_to(
                    stroke.carried.moved((cell[0] - stroke.first[0], cell[1] - stroke.first[1]))[:2]
                )
            elif self.tool is SELECT:
                self.selection.set(Box.between(stroke.first, cell))
            elif self.tool is not FILL:
                self._paint(stroke, cell)
            stroke.last = cell

    def release(self, pointer: Pointer) -> None:
        if pointer.holding and self.palette.ink == JUMP_TARGET:
            self.palette.stop_aiming()

    def _paint(self, stroke: _Stroke, cell: Cell) -> None:
        world = self.world
        shape = world.cells.shape
        on_map = Box(0, 0, *shape).holds(cell)
        if self.palette.ink in (START, JUMP_TARGET) and not stroke.erases:
            if on_map:
                self.scene.change_world(self.palette.place(stroke.before, cell))
            return
        if self.tool is LINE:
            world, where = stroke.before, shapes.line(shape, stroke.first, cell, self.size)
        elif self.tool is RECTANGLE:
            outline = self.size if self.shifted else None
            world, where = stroke.before, shapes.rectangle(shape, Box.between(stroke.first, cell), outline)
        elif self.tool is not FILL:
            where = shapes.line(shape, stroke.last, cell, self.size)
        elif on_map:
            where = shapes.flood(world.cells, cell)
        else:
            return
        if self.palette.ink == WIND and isinstance(world, GridWorld):
            painted: Board = board.with_wind(world, where, 0 if stroke.erases else self.palette.push)
        else:
            painted = board.paint(
                world, where, board.background(world) if stroke.erases else self.palette.kind
            )
        if painted is not self.world:
            self.scene.change_world(painted)

    def _resize_brush(self, by: int) -> None:
        self._set_size(int(Scale(_SIZES).beside(self.size, by)))

    def _nudge(self, down: int, right: int) -> None:
        if box := self.selection.box:
            self.selection.move_to(box.moved((down, right))[:2])
        else:
            self.view.pan((-right * _PAN_PIXELS, -down * _PAN_PIXELS))

    def _selecting(self, action: Action) -> None:
        action()
        if self.selection.box:
            self.choose(SELECT)

    def draw_tools(self, ui: Ui, space: Space) -> None:
        commands = [
            MenuItem(each.label, partial(self._selecting, each.action), each.key)
            for each in self.selection.commands()
        ]
        for each in commands:
            ui.shortcut(each.key, each.label, each.action)
        place = space.right(128)
        if self.tool is SELECT:
            menu_button(ui, place, "Selection…", commands)
        else:
            sizes = {size: f"Size {size}" for size in _SIZES}
            dropdown(ui, place, "Brush size", sizes, self.size, self._set_size)
        super().draw_tools(ui, space)
        ui.shortcut("[", "Smaller brush", partial(self._resize_brush, -1))
        ui.shortcut("]", "Larger brush", partial(self._resize_brush, 1))
        ui.shortcut("t", "Next tile", partial(self.palette.step, 1))
        ui.shortcut("shift+t", "Previous tile", partial(self.palette.step, -1))
        arrow_keys(ui, lambda move: self._nudge(*move), "Arrows move the selection, or the view")

    def draw_over(self, ui: Ui, rect: Rect, hover: Pixel | None) -> None:
        if self.selection.box:
            self._outline(ui, rect, self.selection.box, 3)
        if hover and self.tool not in (SELECT, PAN):
            one_cell = self.tool in (FILL, RECTANGLE) or self.palette.ink in (START, JUMP_TARGET)
            box = Box.around(self._cell(hover), 1 if one_cell else self.size)
            if self.palette.ink == WIND:
                box = box._replace(top=0, height=len(self.world.cells))
            self._outline(ui, rect, box, 2)

    def _outline(self, ui: Ui, rect: Rect, box: Box, width: float) -> None:
        box = box.within(self.world.cells.shape)
        if box.height and box.width:
            far = box.top + box.height - 1, box.left + box.width - 1
            area = self.view.cell_rect(box[:2]).union(self.view.cell_rect(far)).inflate(ui.px(2), ui.px(2))
            area = area.clip(rect.inflate(ui.px(40), ui.px(40)))
            ui.box(area.inflate(ui.px(2), ui.px(2)), ui.colours.panel, 5, outline=width + 2)
            ui.box(area, ui.colours.accent, 4, outline=width)

    def draw_panel(self, ui: Ui, space: Space) -> None:
        self.palette.draw(ui, space)

    def caption(self, hover: Pixel | None) -> str:
        if self.palette.ink == JUMP_TARGET:
            return "Click the cell where the jump lands"
        if box := self.selection.box:
            return f"{box.height} × {box.width} cells selected"
        cell = hover and self.view.cell_at(hover)
        return f"row {cell[0]}, column {cell[1]}" if cell else ""
