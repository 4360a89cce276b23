"""Values and arrows laid out for a terminal, in as much detail as fits."""

import math
from collections.abc import Iterator, Mapping
from functools import reduce
from operator import getitem
from typing import Any

import numpy as np
from rich.color import Color, blend_rgb
from rich.color_triplet import ColorTriplet
from rich.console import Console, RenderableType
from rich.style import Style
from rich.table import Table
from rich.text import Text

from game.commands.output import json_number
from solvers.mdp import NOWHERE, Floats, pairs_of, state_count
from solvers.problem import Problem
from solvers.results import Answer
from solvers.simulation.rollouts import Rollouts
from solvers.text.decimals import half_up
from solvers.worlds import BoardWorld
from solvers.worlds.layout import StateTable

_MOST_ROWS, _MOST_LISTED = 60, 130
_SHADES = ".:-=+*%@"
_LOW, _ZERO, _HIGH = ColorTriplet(190, 80, 30), ColorTriplet(40, 44, 70), ColorTriplet(15, 130, 120)


def number(value: float, decimals: int = 4) -> str:
    if not math.isfinite(value):
        return str(json_number(value))
    return f"{half_up(value):z.{decimals}f}" if abs(value) < 1e7 else f"{value:.{decimals}e}"


def json_values(answer: Answer, others: Floats | None = None) -> dict[str, Any]:
    """The values, or `others` of the same states. Where there is no map, also the names of those states."""
    values = answer.values if others is None else others
    table, shown = answer.value_table(values), answer.shown_states
    for *outer, last in np.argwhere(~np.isfinite(values[shown]) & (shown != NOWHERE)).tolist():
        row = reduce(getitem, outer, table)
        row[last] = json_number(row[last])
    if answer.problem.world.shape:
        return {"values": table}
    return {
        "states": np.vectorize(answer.problem.layout.describe, otypes=[object])(shown).tolist(),
        "values": table,
    }


def heading(problem: Problem) -> Text:
    world = problem.world
    states = [f"{state_count(problem.model):,} states"] if problem.has_model else []
    facts = [world.kind_and_size, *states, f"γ = {world.gamma:g}", *world.rule_summary]
    return Text.assemble((world.title, "bold"), "  ", ", ".join(facts), "\n")


def figures(lines: Mapping[str, str]) -> Table:
    table = Table.grid(padding=(0, 2))
    table.add_column(style="bold", no_wrap=True)
    table.add_column(overflow="fold")
    for label, text in lines.items():
        table.add_row(label, text)
    return table


def picture(answer: Answer, console: Console) -> Iterator[RenderableType]:
    """A map as numbers with arrows, else as arrows alone, else as shades. Others as tables, or a list."""
    world = answer.problem.world
    if tables := answer.problem.layout.tables:
        for table in tables:
            yield from _state_table(answer, table, console.width)
        return
    yield from _board(answer, world, console) if isinstance(world, BoardWorld) else _listed(answer)
    yield ""


def _state_table(answer: Answer, table: StateTable, width: int) -> Iterator[RenderableType]:
    """Its values, and then its actions. The first row is at the bottom, as on a chart."""
    model, names = answer.problem.model, answer.problem.layout.action_names
    values = answer.values[table.states]
    limit, room = _colour_limit(values), (width - max(map(len, table.rows))) // len(table.columns) - 1
    decimals = next((d for d in (3, 2, 1) if max(len(number(each, d)) for each in values.flat) <= room), 0)

    def value(state: int) -> Text:
        return Text(number(answer.values[state], decimals), _colour(answer.values[state], limit))

    def action(state: int) -> Text:
        best = [names[model.action[pair]] for pair in pairs_of(model, state) if answer.best[pair]]
        word = best[0].split()[-1]  # "move +3" is told by its last word
        return Text(f"{word}*" if len(best) > 1 else word)

    for subject, cell in (("Values", value), ("Actions (* marks one of several)", action)):
        yield Text(f"{table.title}: {subject.lower()}" if table.title else subject, "bold")
        yield f"Rows: {table.row_axis.lower()}. Columns: {table.column_axis.lower()}."
        lines = [[Text(each, "dim") for each in ("", *table.columns)]]
        lines += [
            [Text(name, "dim"), *map(cell, row)] for name, row in zip(table.rows, table.states, strict=True)
        ][::-1]
        widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
        stride = math.ceil((sum(widths) + len(widths) - 1) / width)
        for line in lines:
            for text, widest in zip(line, widths, strict=True):
                text.align("right", widest)
            yield Text(" ", no_wrap=True, overflow="ellipsis").join([line[0], *line[1::stride]])
        if stride > 1:
            yield f"One column in {stride} fits here; --json has them all."
        yield ""


def _listed(answer: Answer) -> Iterator[RenderableType]:
    table = Table(box=None, pad_edge=False)
    for name in ("State", "Value", "Actions"):
        table.add_column(name, justify="right" if name == "Value" else "left", overflow="fold")
    limit = _colour_limit(answer.values)
    for state, actions in enumerate(answer.action_table()[:_MOST_LISTED]):
        value = Text(number(answer.values[state]), _colour(answer.values[state], limit))
        table.add_row(answer.problem.layout.describe(state), value, ", ".join(actions) or "(terminal)")
    yield table
    if len(answer.values) > _MOST_LISTED:
        yield f"The first {_MOST_LISTED} of {len(answer.values):,} states; --json has them all."


def _board(answer: Answer, world: BoardWorld, console: Console) -> Iterator[RenderableType]:
    shown = answer.shown_states
    rows, columns = shown.shape
    cells = (
        _cells(answer, world, console) if rows <= 2 * _MOST_ROWS and 2 * columns <= console.width else None
    )
    if cells is None:
        yield from _shades(answer, console.width)
        return
    limit = _colour_limit(answer.values[shown[shown != NOWHERE]])
    for states, texts in zip(shown, cells, strict=True):
        styles = ["dim" if state == NOWHERE else _colour(answer.values[state], limit) for state in states]
        yield Text.assemble(*zip(texts, styles, strict=True))


def _cells(answer: Answer, world: BoardWorld, console: Console) -> list[list[str]] | None:
    """Each cell's text, with as many decimals as fit. None if too little would."""
    values, shape = answer.value_table(), answer.shown_states.shape
    if not world.arrows:
        marks = [["#" if value is None else "" for value in row] for row in values]
    else:
        glyphs = {} if console.options.ascii_only else str.maketrans("<^>v", "←↑→↓")
        arrows, symbols = (
            {name: arrow.translate(glyphs) for name, arrow in world.arrows.items()},
            world.symbols,
        )
        marks = [
            ["".join(arrows.get(name, "") for name in names or ()) or symbols[tile] for names, tile in line]
            for line in map(zip, answer.action_table(), world.cells)
        ]
    widest_mark = max(len(mark) for row in marks for mark in row) if world.arrows else 0
    for decimals, gap in ((2, " "), (2, ""), (1, ""), (0, "")):
        numbers = [["" if value is None else number(value, decimals) for value in row] for row in values]
        widest = max(len(text) for row in numbers for text in row)
        if (1 + widest + widest_mark + 2 * len(gap)) * shape[1] <= console.width:
            return [
                [
                    f" {text or mark:>{widest}}{gap}{mark if text else '':<{widest_mark}}{gap}"
                    for text, mark in line
                ]
                for line in map(zip, numbers, marks)
            ]
    if not world.arrows:
        return None
    width = min(max(widest_mark + 1, 2), console.width // shape[1])
    return [
        ["#" * width if tile == world.wall else f"{mark[:width]:<{width}}" for mark, tile in line]
        for line in map(zip, marks, world.cells)
    ]


def _shades(answer: Answer, width: int) -> Iterator[RenderableType]:
    """The best value in each block of cells. A character is about twice as tall as it is wide."""
    shown = answer.shown_states
    across = math.ceil(max(shown.shape[1] / width, shown.shape[0] / _MOST_ROWS / 2))
    down = 1 if across == 1 and shown.shape[0] <= _MOST_ROWS else 2 * across
    blocks = np.where(shown == NOWHERE, np.nan, answer.values[shown])
    for axis, size in enumerate((down, across)):
        blocks = np.fmax.reduceat(blocks, np.arange(0, blocks.shape[axis], size), axis=axis)
    finite = blocks[np.isfinite(blocks)]
    low, high = (finite.min(), finite.max()) if len(finite) else (0.0, 0.0)
    limit = _colour_limit(finite)

    def shade(value: float) -> tuple[str, Style | str]:
        if math.isnan(value):
            return " ", ""
        share = min(max((value - low) / ((high - low) or 1), 0), 1)
        return _SHADES[round(share * (len(_SHADES) - 1))], _colour(value, limit)

    for row in blocks.tolist():
        yield Text.assemble(*map(shade, row))
    yield (
        f"Values from {number(low, 2)} to {number(high, 2)} as {_SHADES}, "
        f"{down} × {across} cells to a character. --json has every value."
    )


def _colour_limit(values: Floats) -> float:
    """The size of a value that gets the strongest colour."""
    return float(np.abs(values).max(where=np.isfinite(values), initial=0)) or 1.0


def _colour(value: float, limit: float) -> Style:
    share = 0.0 if math.isnan(value) else min(abs(value) / limit, 1.0)
    ground = blend_rgb(_ZERO, _HIGH if value > 0 else _LOW, share)
    return Style(color="bright_white", bgcolor=Color.from_triplet(ground))


def rollout_figures(rollouts: Rollouts | None) -> dict[str, str]:
    if rollouts is None:
        return {}
    won = {} if rollouts.won is None else {"Won": f"{rollouts.won:,} ({rollouts.won / rollouts.count:.1%})"}
    return {
        "Rollouts": f"{rollouts.finished:,} of {rollouts.count:,} finished",
        **won,
        "Total reward": f"mean {number(rollouts.mean)}, best {number(rollouts.best)}",
        "Discounted": f"mean {number(rollouts.discounted_mean)}",
    }


def rollout_notes(rollouts: Rollouts | None) -> tuple[str, ...]:
    if rollouts and (cut := rollouts.count - rollouts.finished):
        return (f"{cut:,} rollouts were cut at the step cap. They count with what they had earned by then.",)
    return ()
