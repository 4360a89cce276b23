"""Grids with no header that names their kind: tells the kind from the cells, and asks where it cannot."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from itertools import compress
from typing import NamedTuple

from solvers.errors import InputError
from solvers.formats import lake
from solvers.formats.ambiguity import Ambiguous, Interpretation
from solvers.formats.cells import cut, usual_separator
from solvers.formats.digits import GRID_DIGITS, TRACK_DIGITS, world_from_digits
from solvers.formats.legend import (
    FIRST_COLUMN,
    FIRST_ROW,
    LegendChoices,
    grid_from_symbols,
    world_from_symbols,
)
from solvers.formats.numerals import MISSING, is_number, standard_spelling
from solvers.formats.rewards import MARKS, sign_of_rewards, whole_numbers, world_from_rewards
from solvers.formats.sheet import SPACE, MapAlphabet, MapRows, read_sheet
from solvers.text.lines import TITLE_LINES, Body, Line, quoted
from solvers.text.symbols import SymbolGrid
from solvers.worlds import World

LEGEND_ADVICE = "For a grid of your own symbols, name them, as in --legend wall=#,empty=.,goal=G,start=S."

_OWN_LEGEND = {"S": "start", ".": "empty", "G": "goal", "X": "pit", "#": "wall"}

_DIGITS = MapAlphabet((*GRID_DIGITS, *TRACK_DIGITS))
_LAKE = MapAlphabet(lake.LEGEND)
_OWN = MapAlphabet(_OWN_LEGEND)
_REWARDS = MapAlphabet(("0", *filter(None, MARKS), *MISSING, "NaN", "None"))
_ALPHABETS = (_DIGITS, _LAKE, _OWN, _REWARDS)
_ANY_MAP = MapAlphabet({symbol for alphabet in _ALPHABETS for symbol in alphabet.symbols})


class Found(NamedTuple):
    """A world, what it was read from, and the lines that were its titles."""

    world: World
    kind: str
    titles: Sequence[Line] = ()
    has_blank_cells: bool = False  # whether a blank means something in this kind of map


def rows_among(head: Sequence[Line], choices: LegendChoices) -> tuple[list[Line], MapAlphabet]:
    """Those of a file's first lines that look like rows of a map, and the alphabet that fits them best."""
    separator = usual_separator(head)
    alphabets = (MapAlphabet(choices.roles),) if choices.roles else _ALPHABETS
    short = [Line(line.number, line.text[:500]) for line in head]
    shares = [[each.share(cut(line, each.symbols, separator)) for line in short] for each in alphabets]
    # A banner of # is a comment in any kind of file, so it speaks for none.
    telling = [at for at, line in enumerate(short) if not is_banner(line)] or range(len(short))
    best = max(range(len(alphabets)), key=lambda each: sum(shares[each][at] for at in telling))
    is_row = [
        shares[best][at] > 0.5
        or (len(line.text.strip(',;"\t ')) > 1 and any(each[at] == 1 for each in shares))
        for at, line in enumerate(short)
    ]
    for at in reversed(range(len(head) - 1)):
        if is_banner(short[at]):
            is_row[at] &= is_row[at + 1] and alphabets[best] not in (_DIGITS, _LAKE, _REWARDS)
    return list(compress(head, is_row)), alphabets[best]


def is_banner(line: Line) -> bool:
    return set(line.text.strip(',;"\t ')) == {"#"}


def read_grid(body: Body, head: Sequence[Line], choices: LegendChoices) -> Found | None:
    """None if the text is no map."""
    rows, alphabet = rows_among(head, choices)
    top = head.index(rows[0]) if rows else len(head)
    if top > TITLE_LINES + 1 or 2 * len(rows) < len(head) - top or not rows:
        if not choices.roles:
            return None
        top = 0  # so as to name the first symbol that the legend lacks
    sheet = read_sheet(body, head[top].number, alphabet, alphabet if choices.roles else _ANY_MAP)
    for edge, is_dropped in ((FIRST_ROW, sheet.has_header), (FIRST_COLUMN, sheet.has_index)):
        if is_dropped and choices.edges.get(edge) == "map":
            raise InputError(
                f"Names or a blank corner make the {edge.replace('-', ' ')} labels, so it cannot be part of "
                "the map. For a wall in the corner, write #."
            )
    return _read_sheet(sheet, choices)


def world_from_cells(symbols: SymbolGrid, choices: LegendChoices, separator: str = "") -> Found:
    if choices.roles:
        world = world_from_symbols(_spelt_as(symbols, choices.roles), choices.roles)
        return Found(world, "symbols with a legend", has_blank_cells=" " in choices.roles)
    if choices.rewards:
        return Found(world_from_rewards(symbols, separator), "rewards", has_blank_cells=True)
    alphabet = _REWARDS
    if not all(map(is_number, symbols.symbols)):
        cells_with = {symbol: symbols.count(symbol) for symbol in symbols.symbols}
        alphabet = max(
            (_LAKE, _OWN, _REWARDS), key=lambda each: sum(cells_with[s] for s in cells_with if each.holds(s))
        )
    try:
        if alphabet is _LAKE:
            return Found(lake.world_from_lake(_spelt_as(symbols, lake.LEGEND)), "a FrozenLake map")
        if alphabet is _OWN:
            return Found(grid_from_symbols(_spelt_as(symbols, _OWN_LEGEND), _OWN_LEGEND), "symbols")
    except InputError as error:
        raise InputError(f"{error} {LEGEND_ADVICE}") from None
    if (sign := sign_of_rewards(symbols, separator)) is None:
        return Found(world_from_digits(whole_numbers(symbols, separator), choices), "digits")
    because = f"{symbols.first_place(sign)} has {quoted(sign) if sign else 'a blank cell'}"
    return Found(world_from_rewards(symbols, separator), f"rewards, since {because}", has_blank_cells=True)


def _spelt_as(symbols: SymbolGrid, known: Collection[str]) -> SymbolGrid:
    """Either letter case will do, and any spelling of a number."""

    def spell(written: str) -> str:
        symbol = standard_spelling(written)
        spellings = (symbol, symbol.swapcase(), " " if symbol in ("", SPACE) else symbol)
        return next((each for each in spellings if each in known), symbol)

    return symbols.respelled(spell)


def _read_sheet(sheet: MapRows, choices: LegendChoices) -> Found:
    """Settles the first row, then the first column, and then reads what is left."""
    if choices.edges.get(FIRST_ROW) == "labels" and not sheet.has_header:
        sheet = sheet.without_first_row()
    if FIRST_ROW not in choices.edges and sheet.first_row_counts():
        return _either_way(sheet, choices, FIRST_ROW)
    if choices.edges.get(FIRST_COLUMN) == "labels" and not sheet.has_index:
        sheet = sheet.without_first_column()
    if FIRST_COLUMN not in choices.edges and sheet.first_column_counts():
        return _either_way(sheet, choices, FIRST_COLUMN)
    world, kind, _, has_blank_cells = world_from_cells(sheet.symbols(), choices, sheet.separator)
    if sheet.blank_lines and has_blank_cells:
        world = world_from_cells(sheet.with_blank_rows().symbols(), choices, sheet.separator).world
    return Found(replace(world, notes=sheet.notes + world.notes), kind, sheet.titles)


def _either_way(sheet: MapRows, choices: LegendChoices, edge: str) -> Found:
    """A row or column that counts is labels, unless the map could hold it too."""
    as_labels, as_map = (replace(choices, edges={**choices.edges, edge: what}) for what in ("labels", "map"))
    try:
        whole = _preview(sheet, as_map)
    except InputError:
        return _read_sheet(sheet, as_labels)
    part = edge.replace("-", " ")
    raise Ambiguous(
        f"its {part} counts up, so it could be labels or part of the map",
        [
            Interpretation("Labels", f"the map without its {part}", as_labels, _preview(sheet, as_labels)),
            Interpretation("Part of the map", f"the map with its {part}", as_map, whole),
        ],
    )


def _preview(sheet: MapRows, choices: LegendChoices) -> World:
    """The world, or its first reading where a further question remains."""
    try:
        return _read_sheet(sheet, choices).world
    except Ambiguous as error:
        return error.readings[0].world
