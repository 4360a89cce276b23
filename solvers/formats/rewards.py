"""Grids as textbooks draw them, with each exit's reward in its cell."""

from collections import Counter
from string import ascii_letters

import numpy as np

from solvers.errors import InputError
from solvers.formats.numerals import MISSING, NumberReader, is_number
from solvers.text.lines import quoted
from solvers.text.symbols import SymbolGrid
from solvers.worlds import GridWorld
from solvers.worlds.description import LARGEST_REWARD
from solvers.worlds.grid import EMPTY, GOAL, PIT, STANDARD_TILES, WALL, Tile
from solvers.worlds.grid.table import MAX_TILES

MARKS = {"_": EMPTY, ".": EMPTY, "S": EMPTY, "s": EMPTY, "#": WALL, "": WALL}

_TILE_SYMBOLS = [each for each in (*ascii_letters, *map(chr, range(0x100, 0x200))) if each not in "SGXVsgxv"]


def sign_of_rewards(symbols: SymbolGrid, separator: str) -> str | None:
    """The first symbol that only a grid of rewards would hold."""
    values = _values(symbols, separator)
    for symbol in symbols.symbols:
        value = values.get(symbol, 0.0)
        if symbol in MARKS or symbol.startswith("+") or value < -1 or not value.is_integer():
            return symbol
    return None


def whole_numbers(symbols: SymbolGrid, separator: str) -> SymbolGrid:
    """With one spelling for each number, in a grid that shows no sign of rewards."""
    values = _values(symbols, separator)
    return symbols.respelled(lambda symbol: str(int(values[symbol])) if symbol in values else symbol)


def world_from_rewards(symbols: SymbolGrid, separator: str = "") -> GridWorld:
    """The best exit is the food and the worst the monster, so that the rules can change what they pay."""
    values = _values(symbols, separator)
    meanings = MARKS | {each: WALL for each in symbols.symbols if each.lower() in MISSING}
    for symbol in symbols.symbols:
        if symbol not in meanings and not abs(values.get(symbol, np.inf)) <= LARGEST_REWARD:
            raise InputError(
                f"{symbols.first_place(symbol)}: unknown symbol {quoted(symbol)}; a grid of rewards holds "
                f"numbers up to {LARGEST_REWARD:,.0f}, S for the start, . or _ for empty, and # for a wall."
            )
    cells_with = dict(zip(symbols.symbols, np.bincount(symbols.cells.ravel()).tolist(), strict=True))
    open_cells = sum(count for symbol, count in cells_with.items() if meanings.get(symbol) != WALL)
    paying: Counter[float] = Counter()
    for symbol, value in values.items():
        paying[value] += cells_with[symbol]
    step_reward = next((value for value, count in paying.items() if 2 * count > open_cells), 0.0)

    exits = sorted(paying.keys() - {0.0, step_reward})
    tile_of, rules = {0.0: EMPTY, step_reward: EMPTY}, {"step_reward": step_reward}
    if exits and exits[-1] > 0:
        tile_of[exits[-1]], rules["goal_reward"] = GOAL, exits[-1]
    if exits and exits[0] < 0:
        tile_of[exits[0]], rules["pit_reward"] = PIT, exits[0]
    tiles = list(STANDARD_TILES)
    for symbol, value in zip(_TILE_SYMBOLS, [each for each in exits if each not in tile_of], strict=False):
        tile_of[value] = len(tiles)
        tiles.append(Tile(symbol, f"exit {value:+g}", value, terminal=True))
    if len(tiles) > MAX_TILES:
        raise InputError(f"The grid has {len(exits)} different rewards; a map has {MAX_TILES} kinds of tile.")
    cells = symbols.translate(meanings | {symbol: tile_of[value] for symbol, value in values.items()})
    return GridWorld(
        cells=cells.astype(np.uint8),
        tiles=tuple(tiles),
        start=symbols.only_cell(["S", "s"], "start"),
        notes=(f"A step pays {step_reward:g}, and any other number but 0 is an exit that pays it.",),
    ).with_rules(rules)


def _values(symbols: SymbolGrid, separator: str) -> dict[str, float]:
    numbers = [symbol for symbol in symbols.symbols if is_number(symbol)]
    numerals, values = NumberReader(numbers, separator=separator), {}
    for symbol in numbers:
        try:
            values[symbol] = numerals.reward(symbol) + 0.0  # which makes −0 plain 0
        except InputError as error:
            raise InputError(f"{symbols.first_place(symbol)}: {error}") from None
    return values
