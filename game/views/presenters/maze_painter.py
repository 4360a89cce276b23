"""Draws a Pac-Man maze: its map alone, any moment of a game, or a state of its model with values."""

import math
from dataclasses import dataclass, field, replace
from functools import partial

import numpy as np
from numpy.typing import NDArray
from pygame import Rect, Surface

from game.ui.canvas import Canvas
from game.ui.svg import shapes_of, with_shapes
from game.ui.theme import Colour, Palette, Theme, mix
from game.views.boards import tiles
from game.views.boards.cell_detail import CellDetail
from game.views.boards.cell_parts import TRIANGLES_AND_STOP
from game.views.boards.heat import Heat
from game.views.boards.painter import BoardPainter
from game.views.boards.scenery import PICTURE_LIFT, Scenery
from game.views.boards.viewport import Viewport
from game.views.drawing import art
from game.views.drawing.curves import stamp
from game.views.drawing.scales import packed
from game.views.drawing.sprite_cache import sprite
from game.views.drawing.sprite_canvas import blank_image
from game.views.frame import Frame
from game.views.painter import dots
from game.views.presenters.maze_frame import MazeFrame
from game.views.presenters.maze_marks import draw_ground_marks, draw_top_marks
from game.views.presenters.maze_pieces import (
    acted_out,
    draw_pieces,
    food_colour,
    ghost_colour,
    middle,
    not_yet_eaten,
)
from solvers.mdp import Flags, Ints, Model
from solvers.worlds.pacman import CAPSULE, EMPTY, GHOST, PELLET, MazeWorld
from solvers.worlds.pacman.layout import GameLayout

_ROUND_PELLETS_FROM = 14  # pixels a cell
_ROOMY_FROM = 60  # pixels a cell; in smaller ones the pieces fill the whole passage
_MOST_LANDMARKS = 400  # capsules, or ghosts on a map that is being drawn


@dataclass(frozen=True, kw_only=True)
class MazeScenery(Scenery):
    """Only the walls and the floor, since food comes and goes."""

    in_cells: bool  # for values or for drawing on; otherwise the passages are wide and plain
    occupied: Flags = field(compare=False)

    def ground(self, code: int, size: int) -> Surface:
        return tiles.floor(size, self.theme.colours)

    def _draw_tiled(self, sheet: Surface) -> None:
        """Plain passages need no blending, which keeps a maze that scrolls quick to draw."""
        if self.in_cells:
            super()._draw_tiled(sheet)
            return
        viewport, palette, walls = self.viewport, self.theme.colours, self._walls_with_margin()
        sheet.fill(palette.panel, viewport.area)
        viewport.stamp(
            sheet, walls[1:-1, 1:-1], tiles.wall_codes(walls), partial(_pipe, int(viewport.size), palette)
        )

    def flat_colours(self) -> dict[int, Colour]:
        return (
            {} if self.in_cells else dict.fromkeys((EMPTY, PELLET, GHOST, CAPSULE), self.theme.colours.panel)
        )

    def furnish(self, canvas: Canvas) -> None:
        pass

    def pictured(self) -> Flags:
        return self.occupied


@sprite
def _pipe(size: int, palette: Palette, code: int) -> Surface:
    # SDL copies rows that are aligned to 16 bytes past the cache, which is far slower for a small tile.
    image = blank_image((size | 1, size), opaque=True).subsurface(0, 0, size, size)
    image.blit(wall := tiles.wall(size, code, palette, tiles.PIPES))
    return with_shapes(image, partial(shapes_of, wall))


class MazePainter(BoardPainter[MazeWorld]):
    parts = TRIANGLES_AND_STOP

    def draw(self, canvas: Canvas, rect: Rect, frame: Frame) -> None:
        self._moment = frame if isinstance(frame, MazeFrame) else _moment_of_state(frame)
        super().draw(canvas, rect, frame)

    def _scenery(self, canvas: Canvas, viewport: Viewport, heat: Heat, *, numbered: bool) -> MazeScenery:
        self._viewport, self._in_cells = viewport, heat.scale is not None or self.frame.grid_lines
        self._food = not_yet_eaten(self._moment).food if self._moment else self.world.cells
        occupied = self._food != EMPTY
        if self._moment and numbered:
            occupied[self._moment.game.pacman] = True
            for row, column in (ghost.position for ghost in self._moment.game.ghosts):
                occupied[math.floor(row) : math.ceil(row) + 1, math.floor(column) : math.ceil(column) + 1] = (
                    True
                )
        return MazeScenery(
            world=self.world,
            viewport=viewport,
            theme=self._wall_theme(canvas.theme),
            in_cells=self._in_cells,
            occupied=viewport.cut(occupied),
        )

    def _wall_theme(self, theme: Theme) -> Theme:
        """The walls turn red with a loss, and flash and turn green with a win."""
        moment = self._moment
        if moment is None or self._in_cells or not (ending := acted_out(moment)):
            return theme
        colour = art.RED if moment.game.lost else theme.colours.good
        if moment.game.won and ending < 1 and ending * 3 % 1 < 0.5:
            colour = theme.colours.accent
        return replace(theme, colours=replace(theme.colours, wall=colour, blue=colour))

    def _agent_size_and_lift(self, heat: Heat, detail: CellDetail) -> tuple[float, float]:
        if detail.actions_numbered:
            return 0.17, 0.215  # between the numbers for Up and for Stop
        if heat.split or detail.numbered:
            return (0.32, 0) if heat.split else (0.48, PICTURE_LIFT)
        return (0.85 if self._in_cells else 1.35 if self.span < _ROOMY_FROM else 1.05), 0

    def _draw_agents(self, canvas: Canvas, share: float, lift: float = 0) -> None:
        moment, pixels = self._moment, round(self.span * share)
        if moment:
            draw_ground_marks(canvas, self.camera, moment)
        self._draw_food(canvas, self._viewport.cut(self._food), share, lift)
        if self.frame.crowd is not None:
            self._draw_crowd(canvas, self.frame.crowd, at_top=lift > 0)
        if moment:
            draw_pieces(canvas, self.camera, moment, max(pixels, canvas.px(12)), lift)
            draw_top_marks(canvas, self.camera, moment)
            return
        pixels = max(pixels, canvas.px(8))
        for index, home in enumerate(self.world.ghost_homes()[:_MOST_LANDMARKS]):
            stamp(canvas, art.ghost(pixels, ghost_colour(index), 0), middle(self.camera, home))
        if start := self.world.start_cell():
            stamp(canvas, art.pacman(pixels, 0, art.chomp(None)), middle(self.camera, start))

    def _draw_food(self, canvas: Canvas, food: NDArray[np.uint8], share: float, lift: float) -> None:
        viewport, span = self._viewport, self.span
        colour = food_colour(canvas.colours)

        def middles(kind: int) -> NDArray[np.complex128]:
            rows, columns = np.nonzero(food == kind)
            return np.asarray(self._middle(rows + viewport.top - lift, columns + viewport.left))

        if span < _ROUND_PELLETS_FROM:
            faint = colour if span >= 4 else mix(colour, canvas.colours.panel, 0.5)
            dots(canvas, middles(PELLET), np.array(packed(faint), np.uint32), round(span / 4))
        else:
            on_colour = self.frame.values is not None or self.frame.q is not None
            side = round(span * 0.8 * max(share, 0.4)) if on_colour else round(span * 0.12) * 2
            image = art.picture("pellet", side) if on_colour else art.pellet(side, colour)
            corners = middles(PELLET) - side / 2 * (1 + 1j)
            canvas.surface.fblits([(image, (at.real, at.imag)) for at in corners.tolist()])
        beat = 1.0 if self.frame.time is None else 1 + round(3 * math.sin(self.frame.time * 7)) / 20
        image = art.capsule(max(round(span * share * 0.7 * beat), canvas.px(5)), colour)
        for at in middles(CAPSULE)[: None if viewport.tiled else _MOST_LANDMARKS].tolist():
            stamp(canvas, image, at)

    def _facing(self, state: int, action: int | None, *, moving: bool) -> complex | None:
        return None

    def _travelled(self, model: Model, arrivals: Ints, distances: Ints) -> Flags:
        return distances <= 1


def _moment_of_state(frame: Frame) -> MazeFrame | None:
    """The game that a frame's state stands for. None where the frame shows the map alone."""
    problem, agent = frame.problem, frame.agent
    if problem is None or not isinstance(layout := problem.layout, GameLayout):
        return None
    if (state := frame.shown_state()) is None or layout.shape != frame.world.shape:
        return None
    from solvers.worlds.pacman.state import FACING  # these import kernels, as the model has already
    from solvers.worlds.pacman.view import GameView

    game, previous, progress = layout.game(state), None, 1.0
    if agent is not None and agent.state == state:
        if agent.to is not None:
            game, previous, progress = layout.game(agent.to), GameView(layout.maze, game), agent.progress
        if agent.action is not None and agent.action >= 0:
            game[FACING] = agent.action
    view = GameView(layout.maze, game)
    return MazeFrame(world=frame.world, time=frame.time, game=view, previous=previous, progress=progress)
