"""Digit grids (0 empty, 1 goal, 2 pit, 3 wall) and track arrays (−1 wall, 0 road, 1 start, 2 finish)."""

from dataclasses import replace

import numpy as np

from solvers.errors import InputError
from solvers.formats.ambiguity import Ambiguous, Interpretation
from solvers.formats.legend import LegendChoices, grid_from_symbols, track_from_symbols
from solvers.formats.rewards import world_from_rewards
from solvers.text.symbols import SymbolGrid
from solvers.worlds import World

GRID_DIGITS = {"0": "empty", "1": "goal", "2": "pit", "3": "wall"}
TRACK_DIGITS = {"-1": "wall", "0": "road", "1": "start", "2": "finish"}

_SMALL_TRACK = 36  # cells


class AmbiguousGrid(Ambiguous):
    """A digit grid that is more likely a racetrack. It carries the symbols, since any may have any role."""

    def __init__(self, symbols: SymbolGrid, choices: LegendChoices, grid: World) -> None:
        roles = _as_track(symbols)
        track = track_from_symbols(symbols, roles)
        super().__init__(
            f"{symbols.count('1'):,} of its {symbols.cells.size:,} cells would be goals",
            [
                Interpretation(
                    "Racetrack",
                    "a racetrack (change the digits to suit)",
                    replace(choices, roles=roles),
                    track,
                ),
                Interpretation("Grid world", "a grid world", replace(choices, roles=GRID_DIGITS), grid),
            ],
        )
        self.symbols = symbols


def world_from_digits(symbols: SymbolGrid, choices: LegendChoices) -> World:
    walls = symbols.count("-1")
    # Where both kinds of wall appear, the rarer one is the mistake to report.
    is_track = walls > symbols.count("3")
    try:
        world = (
            track_from_symbols(symbols, TRACK_DIGITS) if is_track else grid_from_symbols(symbols, GRID_DIGITS)
        )
    except InputError as error:
        raise InputError(f"{error} If the numbers are rewards, say so with --legend rewards.") from None
    if is_track and walls <= 2 and symbols.cells.size <= _SMALL_TRACK:
        rewards = world_from_rewards(symbols)
        raise Ambiguous(
            "its numbers could be rewards, or the cells of a very small racetrack",
            [
                Interpretation(
                    "Rewards", "each number as an exit that pays it", replace(choices, rewards=True), rewards
                ),
                Interpretation(
                    "Racetrack",
                    "−1 as wall, 1 as start and 2 as finish",
                    replace(choices, roles=TRACK_DIGITS),
                    world,
                ),
            ],
        )
    if not is_track and symbols.count("1") > max(4, symbols.cells.size / 5):
        raise AmbiguousGrid(symbols, choices, world)
    return world


def _as_track(symbols: SymbolGrid) -> dict[str, str]:
    """A first guess: of the two commonest digits, the one with more of the map's rim is the wall."""
    by_count = sorted(symbols.symbols, key=symbols.count, reverse=True)
    rim = np.ones(symbols.cells.shape, bool)
    rim[1:-1, 1:-1] = False
    ground = sorted(by_count[:2], key=lambda symbol: rim[symbols.where([symbol])].mean())
    return dict(zip(ground + sorted(by_count[2:]), ("road", "wall", "start", "finish"), strict=False))
