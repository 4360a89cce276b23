"""FrozenLake maps: rows of S (start), F (frozen), H (hole) and G (goal)."""

from dataclasses import replace

from solvers.formats.legend import grid_from_symbols
from solvers.text.symbols import SymbolGrid
from solvers.worlds import World
from solvers.worlds.grid import STANDARD_TILES, GridRules

LEGEND = {"F": "empty", "S": "start", "H": "pit", "G": "goal"}

_RULES = GridRules(slip=2 / 3, step_reward=0, goal_reward=1, pit_reward=0, reward_on="entry")
_TILES = tuple(
    replace(tile, name=name)
    for tile, name in zip(STANDARD_TILES, ("empty", "goal", "hole", "wall"), strict=True)
)


def world_from_lake(symbols: SymbolGrid) -> World:
    world = grid_from_symbols(symbols, LEGEND)
    notes = ("It has the lake's rules: slip 2/3, and 1 for entering the goal.",)
    return replace(world, rules=_RULES, tiles=_TILES, gamma=0.99, notes=notes)
