"""Mazes for tests, drawn as Berkeley's layouts are."""

import numpy as np

from solvers.worlds.pacman.maze import make_maze


def maze_of(text, ghosts="random"):
    symbols = np.array([list(row.strip()) for row in text.strip().splitlines()])
    cells = np.vectorize(lambda symbol: max(" .G%o".find(symbol), 0))(symbols).astype(np.uint8)
    return make_maze(cells, tuple(np.argwhere(symbols == "P")[0]), ghosts)
