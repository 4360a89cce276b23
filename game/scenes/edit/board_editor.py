"""Painting any board of cells."""

import math
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
import pygame
from pygame import Rect

from game.scenes.board_area import arrow_keys
from game.scenes.edit.draft import Draft
from game.scenes.edit.editor import Editor
from game.scenes.edit.palette import TilePalette
from game.scenes.edit.selection import Selection
from game.scenes.edit.size_panel import SizePanel
from game.scenes.edit.tools import BRUSH, ERASER, FILL, LINE, PAN, RECTANGLE, SELECT, Tool
from game.ui.controls import MenuItem, dropdown, menu_button, segmented
from game.ui.frame import Ui
from game.ui.input import Action, Input, Pixel, Pointer
from game.ui.layout import Space
from game.ui.sliders import Scale, labelled
from game.ui.theme import SMALL
from game.views.world_view import WorldView
from solvers.editing import shapes
from solvers.editing.shapes import Box, Mirror
from solvers.worlds import BoardWorld
from solvers.worlds.description import Cell

_SIZES = (1, 2, 3, 5, 8, 13, 21, 34, 64)
_PAN_PIXELS = 60
_MIRRORS = {Mirror(): "Off", Mirror(left_right=True): "2 ways", Mirror(True, True): "4 ways"}
_MIRROR_TIPS = dict(
    zip(
        _MIRRORS,
        ("Draw once", "Draw on the left and the right at once", "Draw in all four quarters"),
        strict=True,
    )
)


@dataclass
class _Stroke:
    before: BoardWorld
    first: Cell
    last: Cell
    erases: bool
    carried: Box | None = None  # the selection at the press, if that was inside it


class BoardEditor(Editor):
    tools = (BRUSH, LINE, RECTANGLE, FILL, ERASER, SELECT, PAN)
    later_tools = (LINE, RECTANGLE, SELECT, PAN)
    tab = "Tiles"

    def __init__(
        self, draft: Draft[BoardWorld], view: WorldView, input_: Input, palette: type[TilePalette[Any]]
    ) -> None:
        super().__init__(view)
        self._draft, self._input = draft, input_
        self.palette = palette(draft, self._ready_to_paint)
        self.selection = Selection(draft, lambda: view.cell_at(input_.position))
        self._size_panel = SizePanel(draft)
        # Each ink keeps its own brush size: a road is wide, and its start line is thin.
        self._sizes = dict(palette.brush_sizes)
        walls = draft.world.cells == draft.world.wall
        self.mirror = Mirror(left_right=palette.usually_symmetric and np.array_equal(walls, walls[:, ::-1]))

    @property
    def size(self) -> int:
        return self._sizes.get(self.palette.ink, 1)

    def _set_size(self, size: int) -> None:
        self._sizes[self.palette.ink] = size

    @property
    def _shifted(self) -> bool:
        return bool(self._input.modifiers & (pygame.KMOD_SHIFT | pygame.KMOD_CTRL | pygame.KMOD_GUI))

    @property
    def _one_at_a_time(self) -> bool:
        return self.palette.ink in self.palette.single_inks and self.tool is not ERASER

    def choose(self, tool: Tool) -> None:
        super().choose(tool)
        if tool not in (SELECT, PAN):
            self.selection.set(None)

    def _ready_to_paint(self) -> None:
        if self.tool in (ERASER, SELECT, PAN):
            self.choose(BRUSH)

    def _cell(self, pixel: Pixel) -> Cell:
        """Also beyond the edge of the map, where a stroke may begin or end."""
        x, y = self.view.camera.to_world((pixel[0] + 0.5, pixel[1] + 0.5))
        return math.floor(y), math.floor(x)

    def press(self, pointer: Pointer) -> None:
        if self.tool is PAN or pointer.button == pygame.BUTTON_MIDDLE:
            return
        cell, box = self._cell(pointer.at), self.selection.box
        erases = self.tool is ERASER or pointer.button == pygame.BUTTON_RIGHT
        stroke = pointer.holding = _Stroke(self._draft.world, cell, cell, erases)
        if self.tool is not SELECT:
            self._paint(stroke, cell)
        elif box and box.holds(cell):
            stroke.carried = box
            if self._shifted:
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
        if pointer.holding:
            self.palette.end_stroke()

    def _paint(self, stroke: _Stroke, cell: Cell) -> None:
        world = self._draft.world
        shape, on_map = world.shape, world.holds(cell)
        if self.palette.places and not stroke.erases:
            if on_map:
                self._draft.change(self.palette.place(stroke.before, cell))
            return
        if self._one_at_a_time and not stroke.erases:
            world, where = stroke.before, shapes.line(shape, cell, cell)
        elif self.tool is LINE:
            world, where = stroke.before, shapes.line(shape, stroke.first, cell, self.size)
        elif self.tool is RECTANGLE:
            outline = self.size if self._shifted else None
            world, where = stroke.before, shapes.rectangle(shape, Box.between(stroke.first, cell), outline)
        elif self.tool is not FILL:
            where = shapes.line(shape, stroke.last, cell, self.size)
        elif on_map:
            where = shapes.flood(world.cells, cell)
        else:
            return
        where = self.mirror.cover(where)
        if self.tool is FILL and on_map:  # the other side may have walls that this one lacks
            where &= world.cells == world.cells[cell]
        painted = self.palette.paint(world, where, stroke.erases)
        if painted is not self._draft.world:
            self._draft.change(painted)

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
        place = ui.room("tools", space, simple=self.tool is SELECT).right(128)
        if self.tool is SELECT:
            menu_button(ui, place, "Selection…", commands)
        else:
            sizes = {size: f"Size {size}" for size in _SIZES}
            dropdown(ui, place, "Brush size", sizes, self.size, self._set_size)
        super().draw_tools(ui, space)
        if space.rest and not ui.shows("tools"):
            space.left(4)
            ui.paragraph(self.tool.tip, space.rest, size=SMALL, colour=ui.colours.muted, middle=True)
        ui.shortcut("[", "Smaller brush", partial(self._resize_brush, -1))
        ui.shortcut("]", "Larger brush", partial(self._resize_brush, 1))
        ui.shortcut("t", "Next tile", partial(self.palette.step, 1))
        ui.shortcut("shift+t", "Previous tile", partial(self.palette.step, -1))
        arrow_keys(ui, lambda move: self._nudge(*move), "Arrows move the selection, or the view")

    def draw_over(self, ui: Ui, rect: Rect, hover: Pixel | None) -> None:
        if self.view.scale is None:  # the axes would cross the values
            self._draw_mirror(ui)
        if self.selection.box:
            self._outline(ui, rect, self.selection.box, 3)
        if hover and self.tool not in (SELECT, PAN):
            one_cell = self.tool in (FILL, RECTANGLE) or self.palette.places or self._one_at_a_time
            box = self.palette.footprint(Box.around(self._cell(hover), 1 if one_cell else self.size))
            for image in [box] if self.palette.places else self.mirror.images(box, self._draft.world.shape):
                self._outline(ui, rect, image, 2)

    def _draw_mirror(self, ui: Ui) -> None:
        """A dashed line along each axis."""
        rows, columns = self._draft.world.shape
        board = self.view.cell_rect((0, 0)).union(self.view.cell_rect((rows - 1, columns - 1)))
        seen, dash = board.clip(ui.surface.get_clip()), ui.px(6)
        for y in range(seen.top, seen.bottom - dash, 2 * dash) if self.mirror.left_right else ():
            ui.lines([(board.centerx, y), (board.centerx, y + dash)], ui.colours.muted, 1)
        for x in range(seen.left, seen.right - dash, 2 * dash) if self.mirror.up_down else ():
            ui.lines([(x, board.centery), (x + dash, board.centery)], ui.colours.muted, 1)

    def _outline(self, ui: Ui, rect: Rect, box: Box, width: float) -> None:
        box = box.within(self._draft.world.shape)
        if box.height and box.width:
            far = box.top + box.height - 1, box.left + box.width - 1
            area = self.view.cell_rect(box[:2]).union(self.view.cell_rect(far)).inflate(ui.px(2), ui.px(2))
            area = area.clip(rect.inflate(ui.px(40), ui.px(40)))
            ui.box(area.inflate(ui.px(2), ui.px(2)), ui.colours.panel, 5, outline=width + 2)
            ui.box(area, ui.colours.accent, 4, outline=width)

    def draw_panel(self, ui: Ui, space: Space) -> None:
        row, choose = ui.room("tools", space).top(36), partial(setattr, self, "mirror")
        place = row and labelled(ui, row, "Mirror")
        segmented(ui, place, "Mirror", _MIRRORS, self.mirror, choose, tips=_MIRROR_TIPS, key="m")
        self.palette.draw(ui, space)

    def draw_world_controls(self, ui: Ui, space: Space) -> None:
        self._size_panel.draw(ui, space)

    def caption(self, hover: Pixel | None) -> str:
        if self.palette.prompt:
            return self.palette.prompt
        if box := self.selection.box:
            return f"{box.height} × {box.width} cells selected"
        cell = hover and self.view.cell_at(hover)
        mirrored = "What you draw is mirrored (M)" if self.mirror.left_right or self.mirror.up_down else ""
        return f"row {cell[0]}, column {cell[1]}" if cell else mirrored
