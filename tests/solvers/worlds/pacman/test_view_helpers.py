import math

import numpy as np
import pytest
from scipy.sparse.csgraph import shortest_path

from solvers.catalogue import load_world
from solvers.worlds.pacman.rules import new_game
from solvers.worlds.pacman.view import GameView
from tests.mazes import maze_of


def view_of(maze):
    return GameView(maze, new_game(maze))


GAME = view_of(
    maze_of("""
    P%.%.
    o%G%%
    o...%
    """)
)


def test_moves_and_neighbours_respect_the_walls():
    assert [GAME.cell_after(move) for move in ("down", "right", "up", "stop")] == [(1, 0), *[(0, 0)] * 3]
    assert GAME.cell_after("up", (2, 2)) == GAME.ghosts[0].cell == (1, 2)
    assert set(GAME.neighbours((2, 2))) == {(2, 1), (1, 2), (2, 3)}


def test_the_nearest_is_found_around_walls_and_never_behind_them():
    assert GAME.nearest_pellet() == (2, 1) and GAME.nearest_pellet((0, 2)) == (0, 2)
    assert GAME.nearest(GAME.capsules, (0, 2)) == (2, 0)
    assert GAME.nearest([(0, 4)]) is None and GAME.nearest([]) is None
    assert (GAME.distance((0, 0), (0, 2)), GAME.distance((0, 0), (0, 4))) == (6, math.inf)


def test_distances_agree_with_scipy():
    game = view_of(load_world("maze-small").maze())
    cells = np.argwhere(~game.walls)
    expected = shortest_path(np.abs(cells[:, None] - cells).sum(axis=2) == 1)
    assert [[game.distance(a, b) for b in cells] for a in cells[::7]] == expected[::7].tolist()


@pytest.mark.parametrize(
    ("cell", "problem"), [((0, 1), "is a wall"), ((-1, 0), "outside the maze"), ("up", "row, column")]
)
def test_a_bad_cell_is_named(cell, problem):
    with pytest.raises((ValueError, TypeError), match=problem):
        GAME.distance(GAME.pacman, cell)


def test_the_distance_to_nothing_is_not_taken_for_the_distance_to_pacman():
    with pytest.raises(TypeError, match="not None"):
        GAME.distance((2, 2), GAME.nearest([]))
