"""All of a board that stays still while values change, drawn once on a clear sheet."""

from dataclasses import dataclass, replace

import numpy as np
import pygame
from pygame import Surface

from game.ui.canvas import Canvas
from game.ui.figures import brief
from game.ui.theme import Theme, mix
from game.views.boards import tiles
from game.views.boards.window import Window
from game.views.drawing import art
from game.views.drawing.curves import bow, draw_curve, trimmed
from game.views.drawing.scales import DARK_INK, packed
from game.views.drawing.sprite_canvas import blank_image, pixels_of
from solvers.mdp import Flags, Ints
from solvers.worlds import GridWorld, TrackWorld, grid, racetrack
from solvers.worlds.description import Cell

PICTURE_LIFT = 0.14  # of a cell, where a number goes beneath

_TAGS_FROM = 44  # points a cell from which tiles are tagged with their rewards
_LANDMARKS = 24  # the most tiles that keep a picture when cells are tiny


@dataclass(frozen=True)
class Staging:
    """Everything besides the world that the scenery depends on."""

    window: Window
    theme: Theme
    numbered: bool  # pictures move up, to leave room for a value
    ends_tagged: bool  # whether terminals are tagged with their rewards
    gone: frozenset[Cell]
    ghosts_roam: bool


def draw_scenery(world: GridWorld | TrackWorld, staging: Staging, spare: Surface | None) -> Surface:
    """A sheet the size of the window's area; `spare` is drawn over if it fits."""
    area, (x, y) = staging.window.area, staging.window.origin
    window = replace(staging.window, origin=(x - area.x, y - area.y), box=(0, 0, *area.size))
    staging = replace(staging, window=window)
    sheet = blank_image(area.size, spare=spare)
    (_tiled_ground if window.tiled else _tiny_ground)(sheet, world, staging)
    if isinstance(world, GridWorld):
        _furnish(Canvas(sheet, staging.theme), world, staging)
    return sheet


def _tiled_ground(sheet: Surface, world: GridWorld | TrackWorld, staging: Staging) -> None:
    window, palette, size = staging.window, staging.theme.colours, int(staging.window.size)
    on_track = isinstance(world, TrackWorld)
    walls = np.pad(world.cells == (racetrack.WALL if on_track else grid.WALL), 1, constant_values=on_track)
    walls = replace(window, rows=window.rows + 2, columns=window.columns + 2).cut(walls)
    is_wall, cells = walls[1:-1, 1:-1], window.cut(world.cells)

    def ground(kind: int) -> Surface:
        if not on_track:
            return tiles.floor(size, palette)
        if kind == racetrack.FINISH:
            return tiles.chequers(size)
        return tiles.start_line(size, palette) if kind == racetrack.START else tiles.road(size, palette)

    sheet.fill((0, 0, 0, 0))
    window.stamp(sheet, ~is_wall, cells, ground)
    window.stamp(
        sheet, is_wall, tiles.wall_codes(walls), lambda code: tiles.wall(size, code, palette, on_track)
    )


def _tiny_ground(sheet: Surface, world: GridWorld | TrackWorld, staging: Staging) -> None:
    """A flat colour for each kind of cell, with a bright edge along the walls."""
    window, palette = staging.window, staging.theme.colours
    rows, columns = window.pixel_cells()
    kinds = window.cut(world.cells).astype(np.uint8).take(columns, axis=1).take(rows, axis=0)
    table = np.zeros(256, np.uint32)
    edge, dark_square = 254, 253
    if isinstance(world, TrackWorld):
        wall = racetrack.WALL % 256
        table[[racetrack.START, racetrack.FINISH]] = packed(palette.blue), packed(art.WHITE)
        square = max(2, round(window.size / 2))
        ys, xs = np.divmod(np.flatnonzero(kinds == racetrack.FINISH), kinds.shape[1])
        odd = (ys // square + xs // square) % 2 == 1
        kinds[ys[odd], xs[odd]] = dark_square
    else:
        wall = grid.WALL
        for kind, (tile, reward) in enumerate(zip(world.tiles, world.tile_rewards(), strict=True)):
            if art.picture_of(tile):
                table[kind] = packed(palette.bad if reward < 0 and kind != grid.GOAL else palette.good)
    outlined = window.size >= 3 or isinstance(world, TrackWorld)
    fill = tiles.wall_fill(palette)
    table[wall] = packed(fill if outlined else mix(fill, palette.wall, 0.3))
    if outlined:
        table[[edge, dark_square]] = packed(tiles.neon(palette)), packed(DARK_INK)
        clear = np.pad(kinds != wall, 1)
        beside = clear[:-2, 1:-1] | clear[2:, 1:-1] | clear[1:-1, :-2] | clear[1:-1, 2:]
        kinds[beside & ~clear[1:-1, 1:-1]] = edge
    for top in range(0, len(kinds), 64):  # `take` widens its indexes, so a strip at a time stays in the cache
        table.take(kinds[top : top + 64], out=pixels_of(sheet)[top : top + 64], mode="clip")


def pictured(
    world: GridWorld | TrackWorld, window: Window, gone: frozenset[Cell], ghosts_roam: bool
) -> Flags:
    """The cells of the window that show a picture."""
    if isinstance(world, TrackWorld):
        return np.zeros((window.rows, window.columns), bool)
    has_picture = np.array([art.picture_of(tile) is not None for tile in world.tiles])
    has_picture[grid.PIT] &= not ghosts_roam
    shown: Flags = has_picture.take(window.cut(world.cells))
    for row, column in gone:
        if 0 <= row - window.top < window.rows and 0 <= column - window.left < window.columns:
            shown[row - window.top, column - window.left] = False
    return shown


def _furnish(canvas: Canvas, world: GridWorld, staging: Staging) -> None:
    window, size = staging.window, int(staging.window.size)
    cells = window.cut(world.cells)
    if window.tiled and any(world.wind):
        wind = np.broadcast_to(np.array(world.wind)[window.left : window.left + window.columns], cells.shape)
        blown = (wind != 0) & (cells != grid.WALL)
        window.stamp(canvas.surface, blown, wind, lambda push: tiles.gusts(size, push))

    shown = pictured(world, window, staging.gone, staging.ghosts_roam)
    few = np.count_nonzero(shown) <= _LANDMARKS
    if not (window.tiled or few):
        return
    _draw_jumps(canvas, world, window, shown)
    side = round(window.size * (0.52 if staging.numbered else 0.7 if size > 24 else 0.9))
    side = max(side, canvas.px(12)) if few and not window.tiled else side
    shift = (
        (size - side) // 2,
        round(size * (0.5 - PICTURE_LIFT) - side / 2) if staging.numbered else (size - side) // 2,
    )
    names = [art.picture_of(tile) or "" for tile in world.tiles]
    if world.rules.mode == "chase":
        names[grid.GOAL] = "pellet"
    chasm = np.array([name == "cliff" for name in names])[cells] & window.tiled
    window.stamp(canvas.surface, chasm, cells, lambda _: tiles.chasm(size, canvas.colours))
    window.stamp(canvas.surface, shown & ~chasm, cells, lambda kind: art.picture(names[kind], side), shift)
    if size >= canvas.px(_TAGS_FROM):
        _tag_rewards(canvas, world, staging, shown, cells)


def _tag_rewards(canvas: Canvas, world: GridWorld, staging: Staging, shown: Flags, cells: Ints) -> None:
    size, rewards = int(staging.window.size), world.tile_rewards()
    points = min(max(size * 0.16 / canvas.theme.scale, 12), 18)
    for kind, (x, y) in zip(cells[shown].tolist(), staging.window.corners(shown), strict=True):
        if rewards[kind] not in (0, world.rules.step_reward) and (
            staging.ends_tagged or not world.tiles[kind].terminal
        ):
            text = brief(rewards[kind], signed=True)
            tag = pygame.Rect(
                0, 0, canvas.measure(text, points, "mono") + canvas.px(6), canvas.px(points * 1.2)
            )
            tag.topright = (x + size - round(size * 0.04), y + round(size * 0.04))
            if world.tiles[kind].restart:
                tag.center = (x + size // 2, y + round(size * 0.76))
            canvas.box(tag, canvas.colours.panel, 5)
            colour = canvas.colours.good if rewards[kind] > 0 else canvas.colours.bad
            canvas.text(text, tag.center, "center", size=points, face="mono", colour=colour)


def _draw_jumps(canvas: Canvas, world: GridWorld, window: Window, shown: Flags) -> None:
    def centre(row: int, column: int) -> complex:
        return complex(*window.origin) + complex(column + 0.5, row + 0.5) * window.size

    for kind, tile in enumerate(world.tiles):
        if tile.jump is None:
            continue
        for row, column in np.argwhere(shown & (window.cut(world.cells) == kind))[:_LANDMARKS].tolist():
            start, end = centre(row + window.top, column + window.left), centre(*tile.jump)
            # Swinging out by half a cell keeps the arrow off the numbers between.
            path = bow(start, end, -0.75 * window.size / max(abs(end - start), 1))
            points = window.size / canvas.theme.scale
            path = trimmed(path, 0.36 * window.size, 0.36 * window.size)
            draw_curve(canvas, path, canvas.colours.violet, min(3, points / 16), min(13, points / 3))
