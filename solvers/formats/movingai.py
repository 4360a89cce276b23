"""MovingAI pathfinding maps, `.map`: four header lines, then the terrain."""

import re
from collections.abc import Sequence

import numpy as np

from solvers.errors import InputError
from solvers.mdp import Flags, Ints
from solvers.text.lines import Body, Line
from solvers.text.symbols import read_sized
from solvers.worlds import GridWorld, World
from solvers.worlds.grid import EMPTY, GOAL, WALL

_FREE = ".GS"


def recognises(head: Sequence[Line]) -> bool:
    return len(head) > 2 and bool(
        re.match(r"\s*type\s", head[0].text, re.I) and re.match(r"\s*(height|width)\s", head[1].text, re.I)
    )


def read(body: Body) -> World:
    lines = body.lines()
    header, size = next(lines), {}
    for line in (next(lines), next(lines)):
        key, value = line.key_and_value()
        if key not in ("height", "width") or key in size:
            raise line.error("the header needs one height line and one width line.")
        size[key] = line.whole_in(value, key)
    if (line := next(lines, header)).text.strip().lower() != "map":
        raise line.error("the header must end with a line that says map.")
    symbols = read_sized(header, lines, size["height"], size["width"], None, str.strip)
    cells = symbols.translate({each: EMPTY if each.upper() in _FREE else WALL for each in symbols.symbols})
    free = np.flatnonzero(cells == EMPTY)
    if len(free) < 2:
        raise InputError("The map needs two free cells: a start and a goal.")
    note = "The first free cell is the start, and the last is the goal."
    regions = _regions(cells == EMPTY).ravel()[free]
    if regions[0] != regions[-1]:
        free = free[regions == np.bincount(regions).argmax()]
        note = "The start and the goal are the first and last cells of the largest connected region."
    if len(free) < 2:
        raise InputError("The map needs two free cells that are connected: a start and a goal.")
    cells.flat[free[-1]] = GOAL
    return GridWorld(cells=cells.astype(np.uint8), start=divmod(int(free[0]), size["width"]), notes=(note,))


def _regions(free: Flags) -> Ints:
    """A number for each cell, the same where one can walk from one to the other."""
    from scipy.ndimage import label

    return np.asarray(label(free)[0])
