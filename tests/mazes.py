"""Mazes for tests, drawn as Berkeley's layouts are."""

from solvers.formats.berkeley import SYMBOLS
from solvers.text.lines import lines_of
from solvers.text.symbols import read_symbols, take_rows
from solvers.worlds.pacman.world import MazeWorld, meanings


def world_of(text, ghosts="random"):
    symbols = read_symbols(take_rows(lines_of(text.strip(), 1)), meanings(SYMBOLS), split=str.strip)
    return MazeWorld.from_symbols(symbols, SYMBOLS).with_rules({"ghosts": ghosts})


def maze_of(text, ghosts="random"):
    return world_of(text, ghosts).maze()
