"""A moment of a ghost game, and the marks that explain it. It needs no model."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal, NamedTuple

from game.ui.canvas import Point
from game.ui.theme import Colour
from game.views.frame import Frame
from solvers.worlds.description import Cell

if TYPE_CHECKING:  # it imports kernels, which thumbnails do without
    from solvers.worlds.pacman.view import GameView


class Trail(NamedTuple):
    """A line through places, each a (row, column) that need not be whole."""

    places: Sequence[Point]
    colour: Colour
    end: Literal["arrow", "cross", "dot", ""] = "arrow"
    width: float = 0.16  # of a cell
    shift: float = 0.0  # of a cell, down and to the right, so that several fit in one passage


class Region(NamedTuple):
    """Cells that are tinted, under the pellets."""

    cells: Collection[Cell]
    colour: Colour


class Ring(NamedTuple):
    """It singles out a pellet, a ghost or a cell."""

    place: Point
    colour: Colour


class Tag(NamedTuple):
    """A few characters, on top of everything."""

    place: Point
    text: str
    colour: Colour


@dataclass(frozen=True, eq=False, kw_only=True)
class MazeFrame(Frame):
    game: "GameView"
    previous: "GameView | None" = None  # one turn earlier: everything is `progress` of the way from there
    progress: float = 1.0
    ending: float = 1.0  # once the game is over, how far its death or win has been acted out, from 0 to 1

    regions: Sequence[Region] = ()
    trails: Sequence[Trail] = ()
    rings: Sequence[Ring] = ()
    tags: Sequence[Tag] = ()
