"""Berkeley Pac-Man layouts, `.lay`."""

from collections.abc import Sequence

from solvers.text.lines import Body, Line
from solvers.text.symbols import read_symbols, take_rows
from solvers.worlds import MazeWorld, World
from solvers.worlds.ghost_games import maze_as_grid
from solvers.worlds.pacman import CAPSULE, EMPTY, GHOST, PELLET, WALL
from solvers.worlds.pacman.world import meanings

LEGEND = {" ": "empty", "o": "empty", "%": "wall", ".": "goal", "G": "pit", "P": "start"}
SYMBOLS = {EMPTY: " ", CAPSULE: "o", WALL: "%", PELLET: ".", GHOST: "G"}


def recognises(head: Sequence[Line]) -> bool:
    """A title taken for a row is refused, but a row taken for a title would quietly change the map."""
    row = head[0].text.strip()
    if "%" not in row:
        return False
    if set(row) <= LEGEND.keys() or (row.startswith("%") and 2 * row.count("%") > len(row)):
        return True
    # A faulty row is still walled at both ends, and as wide as the next.
    return row[0] == row[-1] == "%" and any(len(line.text.strip()) == len(row) for line in head[1:2])


def read(body: Body) -> World:
    """A game of Pac-Man if there is a ghost in it, and else a grid."""
    symbols = read_symbols(take_rows(body.lines()), meanings(SYMBOLS), split=_trimmed)
    world = MazeWorld.from_symbols(symbols, SYMBOLS)
    return world if (world.cells == GHOST).any() else maze_as_grid(world)


def _trimmed(row: str) -> str:
    return row.rstrip() if row.rstrip().endswith("%") else row
