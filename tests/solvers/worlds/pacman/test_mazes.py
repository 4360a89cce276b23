"""The built-in mazes, the generator, and the files that hold mazes."""

import numpy as np
import pytest

from solvers.catalogue import builtin_names, load_world, save_world
from solvers.editing import board
from solvers.errors import InputError
from solvers.formats.writing import losses
from solvers.worlds import GridWorld, MazeWorld
from solvers.worlds.pacman import GHOST, WALL
from solvers.worlds.pacman.generators import generate_pacman_maze
from solvers.worlds.pacman.maze import rooms
from solvers.worlds.pacman.rules import new_game
from solvers.worlds.pacman.view import GameView
from tests.mazes import world_of

LAYOUT = "%%%%%%%\n%2 o.G%\n%P%%% %\n%G . 1%\n%%%%%%%\n"


@pytest.fixture
def layout(tmp_path):
    (tmp_path / "maze.lay").write_text(LAYOUT)
    return tmp_path / "maze.lay"


def homes(world):
    maze = world.maze()
    return [ghost.home for ghost in GameView(maze, new_game(maze)).ghosts]


def assert_fair(world):
    walls, maze = world.cells == WALL, world.maze()
    assert np.array_equal(walls, walls[:, ::-1])
    assert walls[[0, -1]].all() and walls[:, 0].all()
    assert (
        walls[1:, 1:] | walls[1:, :-1] | walls[:-1, 1:] | walls[:-1, :-1]
    ).all()  # lanes are one cell wide
    assert min(int(exits).bit_count() for exits in maze.exits) >= 2
    assert len(set(rooms(maze).tolist())) == 1


@pytest.mark.parametrize("name", [name for name in builtin_names() if name.startswith("maze-")])
def test_a_built_in_maze_is_symmetric_and_has_no_dead_end(name):
    assert_fair(load_world(name))


def test_so_is_a_generated_one_of_any_size():
    for seed, (rows, columns) in enumerate(np.random.default_rng(0).integers(5, 32, (80, 2)).tolist()):
        world = generate_pacman_maze(rows, columns, seed % 4, seed)
        assert_fair(world)
        assert world.shape == (rows, columns) and np.count_nonzero(world.cells == GHOST) == seed % 4


def test_a_seed_fixes_a_maze():
    assert generate_pacman_maze(15, 21, seed=1) == generate_pacman_maze(15, 21, seed=1)
    assert not generate_pacman_maze(15, 21, seed=1).same_map(generate_pacman_maze(15, 21, seed=2))


@pytest.mark.parametrize(("arguments", "complaint"), [((5, 5, 9), "0 to 3 ghosts"), ((9, 300), "256 × 256")])
def test_the_generator_refuses_what_could_not_be_played(arguments, complaint):
    with pytest.raises(InputError, match=complaint):
        generate_pacman_maze(*arguments)


def test_a_layout_with_a_ghost_opens_with_berkeleys_rules(layout):
    world = load_world(layout)
    assert isinstance(world, MazeWorld) and (world.gamma, world.rules.ghosts) == (1, "random")
    assert homes(world) == [(3, 1), (3, 5), (1, 5), (1, 1)]


@pytest.mark.parametrize("mode", ["static", "chase"])
def test_a_mode_opens_it_as_a_grid(layout, mode):
    cells = np.pad(
        np.array([[2, 0, 0, 1, 2], [0, 3, 3, 3, 0], [2, 0, 1, 0, 2]], np.uint8), 1, constant_values=3
    )
    world = load_world(layout, rules={"slip": 0, "Mode": mode})
    assert world == GridWorld(title="maze", cells=cells, start=(2, 1)).with_rules({"slip": 0, "mode": mode})
    assert world.notes == ("Read as a grid world from a Berkeley layout.",)


def test_a_grids_rule_alone_names_the_way_to_a_grid(layout):
    with pytest.raises(InputError, match=r"no slip.*mode=static"):
        load_world(layout, rules={"slip": 0})


@pytest.mark.parametrize("ending", [".toml", ".lay"])
def test_a_maze_comes_back_from_a_file(layout, ending):
    world = load_world(layout)
    save_world(world, path := layout.with_suffix(ending))
    assert load_world(path) == world and losses(world, path) == []


def test_what_a_layout_would_lose_is_told():
    assert "the rules ghosts = directional" in losses(world_of(LAYOUT, "directional"), "x.lay")
    assert "its size (a wall is added all round)" in losses(world_of("P.G"), "x.lay")
    assert "open as a grid world" in losses(world_of("%P.%"), "x.lay")[0]
    assert "mode=static" in losses(load_world("pacman-4x4"), "x.lay")[0]


def test_the_start_and_the_ghosts_order_follow_a_resize():
    world = board.resize(world_of(LAYOUT), 7, 9, anchor=(1, 1))
    assert world.start == (4, 3) and homes(world) == [(5, 3), (5, 7), (3, 7), (3, 3)]
