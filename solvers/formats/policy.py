"""A policy as text: a row of `<^>v` for each row of the map."""

import numpy as np

from solvers.errors import InputError
from solvers.formats.lines import Line, lines_of
from solvers.formats.symbols import take_rows, write_symbols
from solvers.mdp import EXIT, NOWHERE, Policy, pair_states
from solvers.problem import Problem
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
    rows = take_rows(lines_of(text))
    if len(rows) > height and sum(each in _ACTION_OF for each in rows[0].text) * 3 < len(rows[0].text):
        rows = rows[1:]  # a title
    arrows = np.array([[_ACTION_OF.get(cell, EXIT) for cell in _cells(row, width)] for row in rows])
    if len(rows) != height:
        raise InputError(f"The policy has {len(rows)} rows, but the map has {height}.")
    model = problem.model
    cell = layout.cell[pair_states(model)]
    wanted = arrows[cell[:, 0], cell[:, 1]]
    missing = (wanted == EXIT) & (model.action != EXIT)
    if missing.any():
        row, column = cell[missing.argmax()]
        name = world.tiles[world.cells[row, column]].name
        raise rows[row].error(f"column {column} ({name}) needs one of {' '.join(ARROWS)}.")
    return np.asarray((model.action == wanted) | (model.action == EXIT), np.float64)


def policy_text(problem: Problem, policy: Policy) -> str:
    """Each cell's likeliest action, with pickups and ghosts as they are at the start."""
    world, layout = _board(problem)
    model = problem.model
    by_chance = np.lexsort((-policy, pair_states(model)))
    action = model.action[by_chance[model.first_pair[:-1]]]
    states = layout.layer(int(model.starts[0]))
    acts = (states != NOWHERE) & (action[states] != EXIT)
    symbols = {
        ~index: "?" if tile.symbol in _ACTION_OF else tile.symbol for index, tile in enumerate(world.tiles)
    }
    return write_symbols(
        np.where(acts, action[states], ~world.cells.astype(int)), dict(enumerate(ARROWS)) | symbols
    )


def _board(problem: Problem) -> tuple[GridWorld, BoardLayout]:
    if not (isinstance(problem.world, GridWorld) and isinstance(problem.layout, BoardLayout)):
        raise InputError("A policy of arrows fits a grid world, not a track or a graph.")
    return problem.world, problem.layout


def _cells(row: Line, width: int) -> list[str]:
    """A row's cells, written side by side or with a separator between them."""
    separated = ([cell.strip(' "') for cell in row.text.split(separator, 2 * width)] for separator in ",;\t")
    for cells in (*separated, row.text, row.text.rstrip(), row.text.strip(), row.text.split(None, width)):
        if len(cells) >= width and not any(cells[width:]) and all(len(cell) <= 1 for cell in cells):
            return list(cells[:width])
    raise row.error(f"this row has {len(row.text.strip())} characters, but the map is {width} wide.")
