"""What a Pac-Man maze is drawn with."""

from functools import partial

from pygame import Rect

from game.scenes.edit.palette import START, Ink, TilePalette, draw_plain_picture
from game.ui.controls import button
from game.ui.frame import Ui
from game.ui.layout import Space, write
from game.views.drawing import art
from game.views.presenters.maze_pieces import food_colour, ghost_colour
from solvers.editing import board, mazes
from solvers.worlds.description import Cell
from solvers.worlds.pacman import CAPSULE, EMPTY, GHOST, PELLET, WALL, MazeWorld
from solvers.worlds.pacman.maze import MAX_GHOSTS, SCARED_MOVES

_ADVICE: dict[Ink, str] = {
    WALL: "Drag on the maze to paint. The right button erases, and the wheel zooms.",
    PELLET: "Each pays 10, and the last one wins the game.",
    CAPSULE: f"Click to put one down. It scares the ghosts for {SCARED_MOVES} moves.",
    GHOST: f"Click where a ghost starts. The limit is {MAX_GHOSTS}.",
    START: "Click where Pac-Man starts.",
    EMPTY: "A passage with nothing in it.",
}


class MazePalette(TilePalette[MazeWorld]):
    usually_symmetric = True
    single_inks = (CAPSULE, GHOST)

    def inks(self) -> dict[Ink, str]:
        return {
            WALL: "wall",
            PELLET: "pellet",
            CAPSULE: "capsule",
            GHOST: "ghost",
            START: "Pac-Man",
            EMPTY: "empty",
        }

    @property
    def places(self) -> bool:
        return self.ink == START

    def place(self, world: MazeWorld, cell: Cell) -> MazeWorld:
        return board.with_start(world, cell)

    def draw_picture(self, ui: Ui, rect: Rect, ink: Ink) -> None:
        if ink == GHOST:
            image = art.ghost(rect.width, ghost_colour(0), 0)
        elif ink == CAPSULE:
            image = art.capsule(rect.width, food_colour(ui.colours))
        elif ink == PELLET:
            image = art.pellet(rect.width // 3, food_colour(ui.colours))
        else:
            draw_plain_picture(ui, rect, ink, wall=WALL)
            return
        ui.surface.blit(image, image.get_rect(center=rect.center))

    def draw(self, ui: Ui, space: Space) -> None:
        self.draw_swatches(ui, space)
        fill = partial(self.draft.apply, mazes.filled_with_pellets)
        tip = "Put a pellet on every empty cell that Pac-Man can reach"
        button(ui, space.top(36), "Fill the passages with pellets", fill, tip=tip, key="shift+f")
        write(ui, space, _ADVICE[self.ink], colour=ui.colours.muted)
