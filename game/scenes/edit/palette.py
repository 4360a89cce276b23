"""What the brush paints with, and the controls of the chosen tile."""

from functools import lru_cache, partial
from typing import TYPE_CHECKING, Any

import numpy as np
import pygame
from pygame import Rect, Surface

from game.scenes.rule_controls import rule_control, rule_stops
from game.ui import icons
from game.ui.controls import MenuItem, attach_menu, button, dropdown, field, toggle
from game.ui.frame import Ui
from game.ui.icons import Icon, arc, path
from game.ui.input import Control
from game.ui.layout import Space, columns, write
from game.ui.sliders import labelled, slider, steps
from game.ui.theme import SMALL, Theme
from game.views.drawing import art
from game.views.world_view import thumbnail
from solvers.editing import board, tiles
from solvers.editing.board import Board
from solvers.errors import MAX_SIDE
from solvers.worlds import GridWorld, TrackWorld, grid, racetrack
from solvers.worlds.description import Cell, Rule
from solvers.worlds.grid import STANDARD_TILES, Tile

if TYPE_CHECKING:
    from game.scenes.edit.board_editor import BoardEditor

TILE, START, WIND, JUMP_TARGET = "tile", "start", "wind", "jump target"

_TRACK_KINDS = {
    racetrack.ROAD: "road",
    racetrack.WALL: "wall",
    racetrack.START: "start",
    racetrack.FINISH: "finish",
}
_REWARD_RULES = {grid.EMPTY: "step_reward", grid.GOAL: "goal_reward", grid.PIT: "pit_reward"}
_BEHAVIOURS = {
    "plain": "Pays on every visit",
    "terminal": "Ends the episode",
    "pickup": "Pays once",
    "restart": "Returns to the start",
    "jump": "Jumps to another cell",
}
_REWARD = Rule("Reward", "What this tile pays")
_PUSH = Rule("Push upward", "Cells a move; below 0 it blows down", low=-MAX_SIDE, high=MAX_SIDE, whole=True)
_WIND_ICON = Icon(
    strokes=(((2, 10), *arc(15, 7, 3, -170, 90)[::-1]), path(2, 14, 21, 14), path(5, 18, 14, 18))
)
_ACROSS, _SWATCH_HEIGHT, _PICTURE = 4, 70, 36


@lru_cache(maxsize=16)
def _track_swatch(kind: int, pixels: int, theme: Theme) -> Surface:
    return thumbnail(TrackWorld(cells=np.full((1, 1), kind, np.int8)), (pixels, pixels), theme)


class Palette:
    def __init__(self, editor: "BoardEditor") -> None:
        self._editor = editor
        self.ink = TILE
        self.push = 1
        self._kind = grid.WALL if isinstance(editor.world, GridWorld) else racetrack.ROAD

    @property
    def kind(self) -> int:
        """The chosen kind of cell. Undoing the making of a tile can take it away."""
        world = self._editor.world
        return grid.WALL if isinstance(world, GridWorld) and self._kind >= len(world.tiles) else self._kind

    def pick(self, ink: str, kind: int | None = None) -> None:
        self.ink, self._kind = ink, self.kind if kind is None else kind
        self._editor.ready_to_paint()

    def step(self, by: int) -> None:
        entries = self._entries()
        index = next(index for index, (ink, kind, _) in enumerate(entries) if self._is_chosen(ink, kind))
        self.pick(*entries[(index + by) % len(entries)][:2])

    def stop_aiming(self) -> None:
        self.ink = TILE

    def place(self, world: Board, cell: Cell) -> Board:
        """Put the start, or the chosen jump's target, on a cell."""
        assert isinstance(world, GridWorld)
        if self.ink == START:
            return board.with_start(world, cell)
        return tiles.change_tile(world, self.kind, jump=cell) if world.tiles[self.kind].jump else world

    def _entries(self) -> list[tuple[str, int | None, str]]:
        world = self._editor.world
        if isinstance(world, TrackWorld):
            return [(TILE, kind, name) for kind, name in _TRACK_KINDS.items()]
        order = grid.WALL, grid.GOAL, grid.PIT, grid.EMPTY, *range(len(STANDARD_TILES), len(world.tiles))
        kinds: list[tuple[str, int | None, str]] = [(TILE, kind, world.tiles[kind].name) for kind in order]
        return [*kinds[:3], (START, None, "start"), kinds[3], (WIND, None, "wind"), *kinds[4:]]

    def _is_chosen(self, ink: str, kind: int | None) -> bool:
        return self.ink in (TILE, JUMP_TARGET) and kind == self.kind if ink == TILE else ink == self.ink

    def draw(self, ui: Ui, space: Space) -> None:
        world, entries = self._editor.world, self._entries()
        count = len(entries) + isinstance(world, GridWorld)
        places = [
            place
            for _ in range(0, count, _ACROSS)
            for place in columns(ui, space.top(_SWATCH_HEIGHT), _ACROSS)
        ]
        for place, (ink, kind, name) in zip(places, entries, strict=False):
            control = Control(name, place, f"Paint: {name}", activate=partial(self.pick, ink, kind))
            self._picture(ui, _swatch(ui, control, self._is_chosen(ink, kind)), ink, kind)
        if isinstance(world, GridWorld):
            control = Control("new tile", places[count - 1], "Make a tile of your own", "n")
            ui.icon(icons.PLUS, _swatch(ui, control, chosen=False).center, 26, ui.colours.muted)
            attach_menu(
                ui, control, [MenuItem(name, partial(self._add, t)) for name, t in tiles.PRESETS.items()]
            )
            self._draw_controls(ui, space, world)
        else:
            advice = "A car sets off from a random start cell, and finishes when it crosses a finish cell."
            _advise(ui, space, advice)

    def _picture(self, ui: Ui, rect: Rect, ink: str, kind: int | None) -> None:
        world = self._editor.world
        if ink == WIND:
            ui.icon(_WIND_ICON, rect.center, _PICTURE, ui.colours.blue)
        elif kind is None:
            ui.surface.blit(art.pacman(rect.width, 0, art.chomp(None)), rect)
        elif isinstance(world, TrackWorld):
            ui.surface.blit(_track_swatch(kind, rect.width, ui.theme), rect)
            pygame.draw.rect(ui.surface, ui.colours.muted, rect, 1)
        elif image := art.tile_icon(world.tiles[kind], rect.width):
            ui.surface.blit(image, rect)
        elif kind == grid.WALL:
            ui.box(rect, ui.colours.background, 9)
            ui.box(rect, ui.colours.wall, 9, outline=3)
        else:
            ui.box(rect, ui.colours.line, 6)

    def _add(self, tile: Tile) -> None:
        world = self._grid()
        self._editor.scene.change_world(tiles.add_tile(world, tile))
        self.pick(JUMP_TARGET if tile.jump else TILE, len(world.tiles))

    def _grid(self) -> GridWorld:
        world = self._editor.world
        assert isinstance(world, GridWorld)
        return world

    def _change(self, name: str, value: Any) -> None:
        self._editor.scene.change_world(tiles.change_tile(self._grid(), self.kind, **{name: value}))

    def _behave(self, behaviour: str) -> None:
        self._editor.scene.change_world(tiles.with_behaviour(self._grid(), self.kind, behaviour))
        self.pick(JUMP_TARGET if behaviour == "jump" else TILE)

    def _remove(self) -> None:
        self._editor.scene.change_world(tiles.remove_tile(self._grid(), self.kind))
        self.pick(TILE, grid.WALL)

    def _draw_controls(self, ui: Ui, space: Space, world: GridWorld) -> None:
        scene, kind = self._editor.scene, self.kind
        space.top(2)
        if self.ink == WIND:
            slider(
                ui, space.top(), _PUSH, self.push, steps(-3, 3, 1), lambda to: setattr(self, "push", int(to))
            )
            _advise(ui, space, "Paint the columns that the wind blows along. The right button calms them.")
        elif self.ink == START:
            _advise(ui, space, "Click the cell where episodes begin.")
        elif kind == grid.WALL:
            _advise(ui, space, "Drag on the map to paint. The right button erases, and the wheel zooms.")
        else:
            name = world.tiles[kind].name
            field(
                ui,
                labelled(ui, space.top(), "Name"),
                "Tile name",
                name,
                lambda new: self._change("name", new.strip() or name),
                tip=_NAME_TIP,
            )
            if kind in _REWARD_RULES:
                rule_control(ui, space.top(), scene, _REWARD_RULES[kind])
            else:
                self._draw_own(ui, space, world.tiles[kind], world.tile_rewards()[kind])
            if kind == grid.PIT:
                toggle(
                    ui,
                    space.top(),
                    "Monsters are ghosts that move",
                    world.rules.mode == "chase",
                    lambda on: scene.change_rule("mode", "chase" if on else "static"),
                    tip="In a chase, each monster cell starts a ghost, and all food must be eaten",
                )

    def _draw_own(self, ui: Ui, space: Space, tile: Tile, reward: float) -> None:
        slider(ui, space.top(), _REWARD, reward, rule_stops("goal_reward"), partial(self._change, "reward"))
        place = labelled(ui, space.top(), "What it does")
        dropdown(ui, place, "What it does", _BEHAVIOURS, tiles.behaviour_of(tile), self._behave)
        if tile.jump:
            place, aim = labelled(ui, space.top(), "Lands on"), partial(self.pick, JUMP_TARGET)
            label = "row {}, column {}".format(*tile.jump)
            button(ui, place, label, aim, tip="Then click the new cell", selected=self.ink == JUMP_TARGET)
        button(
            ui, labelled(ui, space.top(), ""), "Remove this tile", self._remove, tip="Its cells become empty"
        )


_NAME_TIP = (
    "These words choose a picture: goal, food, coin, star, lightning, monster, mine, hole, trap, cliff"
)


def _swatch(ui: Ui, control: Control, chosen: bool) -> Rect:
    """Declare and draw a swatch's plate and name, and return the room for its picture."""
    assert control.rect is not None
    rect, name, colours = control.rect.copy(), control.name, ui.colours
    ui.box(rect, colours.hover if ui.hovered(ui.add(control)) or chosen else colours.raised, 10)
    if chosen:
        ui.box(rect, colours.blue, 10, outline=2)
    ui.text(name, (rect.centerx, rect.bottom - ui.px(14)), "center", size=SMALL, width=rect.width - ui.px(8))
    return Rect(0, 0, ui.px(_PICTURE), ui.px(_PICTURE)).move_to(midtop=(rect.centerx, rect.top + ui.px(8)))


def _advise(ui: Ui, space: Space, text: str) -> None:
    write(ui, space, text, colour=ui.colours.muted)
