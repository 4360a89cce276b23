"""Berkeley's rules, in games whose every move is forced."""

import pytest

from solvers.rng import make_rng
from solvers.worlds.pacman.ghosts import ghost_moves, move_weight
from solvers.worlds.pacman.maze import ACTION_NAMES
from solvers.worlds.pacman.rules import move_pacman, new_game, play_turn
from solvers.worlds.pacman.view import GameView
from tests.mazes import maze_of


def play(text, moves):
    """A view after each move. `=` is Stop."""
    maze, rng = maze_of(text), make_rng(0)
    game, views = new_game(maze), []
    for move in moves:
        play_turn(maze, game, "<^>v=".index(move), rng)
        views.append(GameView(maze, game))
    return views


def test_a_new_game_is_as_the_map_shows():
    maze = maze_of("%%%%%\n%P.o%\n% %G%\n%%%%%")
    view = GameView(maze, new_game(maze))
    assert (view.pacman, view.pellets, view.capsules) == ((1, 1), {(1, 2)}, {(1, 3)})
    assert [ghost.position for ghost in view.ghosts] == [(2, 3)]
    assert (view.legal_moves, view.score, view.over) == (("right", "down", "stop"), 0, False)


def test_pellets_pay_and_the_last_one_wins():
    views = play("%P. .%", ">=>>")
    assert [view.score for view in views] == [9, 8, 7, 516]
    assert [view.ate_pellet for view in views] == [True, False, False, True]
    assert views[-1].won and not views[-2].over and views[-1].legal_moves == ()


def test_food_is_counted_past_one_word_of_bits():
    views = play("%P" + "." * 130 + "%", ">" * 130)
    assert views[63].pellets == {(0, column) for column in range(66, 132)}
    assert views[-1].won and views[-1].score == 130 * 9 + 500


@pytest.mark.parametrize(
    ("text", "move", "score"), [("%.PG%", ">", -501), ("%.P G%", ">", -501), ("%.%GPG%", "=", -501)]
)
def test_a_catch_loses(text, move, score):
    (view,) = play(text, move)
    assert view.lost and view.score == score and view.ghosts[0].caught_him


def test_the_last_pellet_wins_even_on_a_ghosts_cell():
    first, last = play("%P.G%", "=>")
    assert first.ghosts[0].position == (0, 2) and last.won and last.score == 508


def test_a_ghost_turns_back_only_at_a_dead_end():
    columns = [view.ghosts[0].position[1] for view in play("%P.%G  %", "=" * 6)]
    assert columns == [5, 6, 5, 4, 5, 6]


def test_a_scared_ghost_goes_half_a_cell_and_is_eaten_within_half_a_cell():
    views = play("%.Po  G%", ">>>")
    assert [view.ghosts[0].position[1] for view in views[:2]] == [5.5, 5]
    assert [view.ghosts[0].scared for view in views] == [39, 38, 0]
    # Eaten on cell 5, it leaves home at once, not scared, and catches him there.
    assert views[2].ghosts[0].eaten and views[2].lost and views[2].score == -3 + 200 - 500
    *_, view = play("%.Po  G%", ">>=")
    assert view.ghosts[0].eaten and view.ghosts[0].position == (0, 6) and view.score == 197


@pytest.mark.parametrize(
    ("lane", "axis", "ends_at"),
    [("G" + " " * 25, 1, 21), (" " * 25 + "G", 1, 5), ("G" + " " * 25, 0, 20), (" " * 25 + "G", 0, 4)],
)
def test_a_ghost_between_cells_ends_its_fright_on_the_upper_or_right_one(lane, axis, ends_at):
    # Two capsules in a row make 41 half moves: 20.5 cells.
    rows = ["%" * 28, f"%{lane}%", "%" * 28, "%Poo.".ljust(28, "%")]
    text = "\n".join(rows if axis else map("".join, zip(*rows, strict=True)))
    *_, before, last = play(text, (">>" if axis else "vv") + "=" * 39)
    assert before.ghosts[0].scared == 1 and last.ghosts[0].scared == 0
    assert last.ghosts[0].position[axis] - 1 == ends_at


@pytest.mark.parametrize(
    ("ghosts", "first_move", "expected"),
    [
        ("random", "stop", [0.25, 0.25, 0.25, 0.25]),
        ("directional", "stop", [0.45, 0.45, 0.05, 0.05]),
        ("directional", "right", [0.05, 0.05, 0.45, 0.45]),
    ],
)
def test_the_probabilities_of_a_ghosts_moves(ghosts, first_move, expected):
    maze = maze_of("Po% %\n%%% %\n.  G.\n%%% %", ghosts)
    game = new_game(maze)
    move_pacman(maze, game, ACTION_NAMES.index(first_move))
    moves = ghost_moves(maze, game, 0)
    assert [move_weight(moves, direction) / moves.total for direction in range(4)] == pytest.approx(expected)


def test_a_walled_in_ghost_stays_where_it_is():
    assert {view.ghosts[0].position for view in play("%Po.%G%", ">==")} == {(0, 5)}
