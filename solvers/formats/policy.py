"""A policy as text: a row of `<^>v` for each row of the map."""

import numpy as np

from solvers.errors import InputError
from solvers.formats.brackets import body_of
from solvers.formats.cells import Row, cut, usual_separator, without_rules
from solvers.formats.numerals import MISSING, bare
from solvers.formats.sheet import counts
from solvers.mdp import EXIT, NOWHERE, Flags, Ints, Policy, pair_states
from solvers.problem import Problem
from solvers.text.lines import TITLE_LINES, quoted
from solvers.text.symbols import take_rows, write_symbols
from solvers.worlds import GridWorld
from solvers.worlds.grid import ARROWS
from solvers.worlds.layout import BoardLayout

_ACTION_OF = {
    arrow: action for spelling in (ARROWS, ARROWS.upper(), "←↑→↓") for action, arrow in enumerate(spelling)
}


def read_policy(text: str, problem: Problem) -> Policy:
    """With pickups or ghosts, a cell's arrow holds wherever those are."""
    world, layout = _board(problem)
    height, width = layout.shape
    rows = _rows(text, height, width)
    arrows = np.array([[_ACTION_OF.get(cell, EXIT) for cell in row.cells] for row in rows])
    if len(rows) != height:
        raise InputError(f"The policy has {len(rows)} rows, but the map has {height}.")
    model = problem.model
    cell = layout.cell[pair_states(model)]
    wanted = arrows[cell[:, 0], cell[:, 1]]
    missing = (wanted == EXIT) & _has_arrow(model.action)
    if missing.any():
        row, column = cell[missing.argmax()]
        name = world.tiles[world.cells[row, column]].name
        raise rows[row].line.error(f"column {column} ({name}) needs one of {' '.join(ARROWS)}.")
    return np.asarray((model.action == wanted) | ~_has_arrow(model.action), np.float64)


def policy_text(problem: Problem, policy: Policy) -> str:
    """Each cell's likeliest action, with pickups and ghosts as they are at the start."""
    world, layout = _board(problem)
    model = problem.model
    by_probability = np.lexsort((-policy, pair_states(model)))
    action = model.action[by_probability[model.first_pair[:-1]]]
    states = layout.layer(int(model.starts[0]))
    acts = (states != NOWHERE) & _has_arrow(action[states])
    symbols = {
        ~index: "?" if tile.symbol in _ACTION_OF else tile.symbol for index, tile in enumerate(world.tiles)
    }
    return write_symbols(
        np.where(acts, action[states], ~world.cells.astype(int)), dict(enumerate(ARROWS)) | symbols
    )


def _has_arrow(actions: Ints) -> Flags:
    return np.asarray((actions != EXIT) & (actions < len(ARROWS)))


def _board(problem: Problem) -> tuple[GridWorld, BoardLayout]:
    if not (isinstance(problem.world, GridWorld) and isinstance(problem.layout, BoardLayout)):
        raise InputError("A policy of arrows fits a grid world, not a track or a graph.")
    return problem.world, problem.layout


def _rows(text: str, height: int, width: int) -> list[Row]:
    """The map's size is known, so what is titles and labels is never in doubt."""
    lines = take_rows(without_rules(body_of(text).lines()), spare=TITLE_LINES + 1)
    separator = usual_separator(lines[-height:])
    rows = [cut(line, _ACTION_OF, separator) for line in lines]
    while len(rows) > height and _has_few_arrows(rows[0]):
        rows.pop(0)
    left = max(0, min(min(row.indent() for row in rows), max(row.extent() for row in rows) - width))
    index = ["".join(map(bare, row.cells[left : left + 1])) for row in rows]
    if all(len(row.cells) > left + width and not isinstance(row.cells, str) for row in rows):
        is_spare = counts(index) or max(row.extent() for row in rows) > left + width
        left += is_spare and len(set(index)) == len(index) and not set(index) & _ACTION_OF.keys()
    return [Row(line, _cells(Row(line, cells[left:]), width)) for line, cells in rows]


def _has_few_arrows(row: Row) -> bool:
    """Under a third of its cells, as in a title or a row of labels."""
    cells = row.filled()
    return 3 * sum(cell in _ACTION_OF for cell in cells) < len(cells)


def _cells(row: Row, width: int) -> list[str]:
    """Any character may stand for a cell with no action, even a space or a separator."""
    text = row.line.text
    separated = ["" if (cell := bare(each)).lower() in MISSING else cell for each in row.cells[: 2 * width]]
    for cells in (separated, text, text.rstrip(), text.strip()):
        if len(cells) >= width and not any(cells[width:]) and all(len(cell) <= 1 for cell in cells):
            return list(cells[:width])
    for cell in separated:
        if len(cell) > 1:
            raise row.line.error(f"{quoted(cell)} is not one of {' '.join(ARROWS)}.")
    raise row.line.error(f"this row has {row.extent()} cells, but the map is {width} wide.")
