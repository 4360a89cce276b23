"""Drawing Pac-Man mazes, through real events."""

from dataclasses import replace

import numpy as np
import pytest

from solvers.catalogue import load_world
from solvers.editing.board import blank_grid
from solvers.editing.mazes import blank_maze
from solvers.formats.native import read_native
from solvers.worlds import MazeWorld
from solvers.worlds.pacman import GHOST
from solvers.worlds.pacman.generators import generate_pacman_maze
from tests.game.scenes.edit.test_scene import rows, start_value, stroke, type_number


def maze(text):
    return read_native(f'format = 1\nkind = "maze"\nmap = """\n{text.replace("/", chr(10))}\n"""')


def flaws(user):
    return " ".join(flaw.text for flaw in user.scene.checker.flaws)


def test_a_maze_is_drawn_from_nothing_with_the_mirror_and_played(drive):
    user = drive()
    user.click("Draw your own")
    user.click("From nothing/Pac-Man")
    type_number(user, "Rows", 5)
    type_number(user, "Columns", 9)
    user.click("Create")
    assert rows(user) == "#########/#-------#/#-------#/#---P---#/#########"
    assert "Play this maze" not in user.names()
    stroke(user, (2, 2), (2, 3))
    user.click("capsule")
    stroke(user, (1, 1), (3, 1))
    user.click("ghost")
    stroke(user, (1, 3))
    user.click("Pac-Man")
    stroke(user, (3, 3))
    user.click("Fill the passages with pellets")
    assert rows(user) == "#########/#..G.G..#/#.##.##.#/#o.P...o#/#########"
    user.press("ctrl+z")
    assert rows(user) == "#########/#--G-G--#/#-##-##-#/#o-P---o#/#########"
    user.press("ctrl+y")
    drawn = user.app.session.world
    user.click("Play this maze")
    assert (user.app.scene_name, user.app.session.world) == ("play", drawn)


def test_the_mirror_works_on_any_board_and_four_ways(drive):
    user = drive(blank_grid(4, 5), "edit")
    stroke(user, (1, 0))
    user.press("m")
    stroke(user, (0, 1))
    assert rows(user) == ".#.#./#..../...../....."
    user.press("m")
    stroke(user, (1, 1))
    stroke(user, (3, 1), button=3)
    assert rows(user) == "...../##.#./.#.#./....."


def test_a_mirrored_fill_spares_what_differs_on_the_other_side(drive):
    user = drive(maze("--#-#/P-#-G"), "edit")
    user.press("m", "f")
    user.click("pellet")
    stroke(user, (0, 0))
    assert rows(user) == "..#.#/P.#.G"


@pytest.mark.parametrize(
    ("world", "named", "fixed"),
    [
        (maze("P-G#-"), "no pellet", "P.G#-"),
        (maze("P.G#./--##."), "2 pellets cannot be reached", "P.G#-/--##-"),
        (maze("P." + "G" * 18), "18 ghosts", "P." + "G" * 16 + "--"),
        (replace(maze("P../.G./.#."), start=None), "no start", "-../.G./P#."),
        (maze("P" + "." * 299), "the limit is 256", "P" + "." * 255),
    ],
    ids=["no pellet", "cut off", "ghosts", "no start", "too large"],
)
def test_each_problem_is_named_and_fixed(drive, world, named, fixed):
    user = drive(world, "edit")
    assert named in flaws(user)
    user.click("Fix")
    assert (flaws(user), rows(user)) == ("", fixed)


def test_a_resize_that_cuts_off_the_start_is_named(drive):
    user = drive("maze-small", "edit")
    user.click("World")
    type_number(user, "Rows", 5)
    assert "no start" in flaws(user)
    user.press("ctrl+z")
    assert (user.app.session.world, flaws(user)) == (load_world("maze-small"), "")


@pytest.mark.parametrize("world", [load_world("maze-arcade"), maze("P.........G/-#-#-#-#-#-/-----------")])
@pytest.mark.parametrize("values", [True, False])
def test_editing_lists_no_states_unless_they_are_few(drive, monkeypatch, world, values):
    compiled = []
    monkeypatch.setattr(MazeWorld, "compile", lambda world: compiled.append(world))
    user = drive(world, "edit")
    user.scene.checker.live = values
    user.click("capsule")
    stroke(user, (1, 2))
    assert user.app.session.world != world
    assert (compiled, flaws(user)) == ([], "")


def test_a_tiny_maze_shows_its_exact_value(drive):
    user = drive(maze("P-.-"), "edit")
    assert start_value(user) == pytest.approx(-2 + 10 + 500)
    user.press("m", "m")
    user.click("pellet")
    stroke(user, (0, 3))
    assert start_value(user) == pytest.approx(-3 + 20 + 500)


def test_the_generator_takes_a_size_ghosts_and_a_seed(drive):
    user = drive(blank_grid(2, 2), "edit")
    user.click("New…")
    user.click("Generated/Pac-Man")
    for label, number in (("Rows", 5), ("Columns", 5), ("Ghosts", 9), ("Seed", 7)):
        type_number(user, label, number)
    user.click("Create")
    assert user.app.session.world.shape == (2, 2)  # so many ghosts do not fit
    type_number(user, "Rows", 13)
    type_number(user, "Columns", 17)
    user.click("Create")
    assert user.app.session.world == generate_pacman_maze(13, 17, 9, 7)
    assert np.count_nonzero(user.app.session.world.cells == GHOST) == 9


def test_an_unfinished_maze_is_saved_and_recovered(drive, tmp_path):
    user = drive(blank_maze(5, 7), "edit")
    stroke(user, (2, 2))
    user.wait(0.5)
    drawn = rows(user)
    assert load_world(user.app.documents.rescue()).same_map(user.app.session.world)
    user.press("ctrl+s")
    user.answer(tmp_path / "mine.toml")
    assert rows(drive(tmp_path / "mine.toml", "edit")) == drawn == "#######/#-----#/#-#-#-#/#--P--#/#######"
