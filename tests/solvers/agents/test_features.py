"""Features against values worked by hand, and against plain searches in random games."""

import numpy as np
import pytest

import solvers
from solvers.agents.explain import feature_marks, feature_values
from solvers.agents.features import FEATURE_SETS, FEATURES, read_features
from solvers.agents.searches import make_search
from solvers.rng import make_rng
from solvers.worlds.pacman.generators import generate_pacman_maze
from solvers.worlds.pacman.maze import ACTION_NAMES, LEFT, RIGHT, STOP
from solvers.worlds.pacman.rules import new_game, play_turn
from solvers.worlds.pacman.view import GameView
from tests.mazes import maze_of
from tests.plain_features import classic_features, distances, sure_to_survive, target_of


def corridor(row, *moves):
    maze = maze_of(f"{'%' * len(row)}\n{row}\n{'%' * len(row)}")
    game = new_game(maze)
    for move in moves:
        play_turn(maze, game, move, make_rng(0))
    return maze, game


def tenfold(maze, game, action):
    """Those that are not 0, before they are divided by 10."""
    return pytest.approx({name: 10 * x for name, x in feature_values(maze, game)[action].items() if x})


def test_in_a_corridor_with_a_ghost_coming():
    # The ghost can be at the far wall after 5 moves, so he is sure of 4.
    at, always = corridor("% P.. G%"), {"bias": 1, "doomed": 8 / 12}
    assert list(feature_values(*at)) == [LEFT, RIGHT, STOP]
    assert tenfold(*at, LEFT) == always | {"pellet-distance": 2 / 24, "trapped": 10 / 12}
    assert tenfold(*at, STOP) == always | {"pellet-distance": 1 / 24, "trapped": 10 / 12}
    assert tenfold(*at, RIGHT) == always | {"eats-pellet": 1, "toward-pellet": 1, "trapped": 9 / 12}


def test_a_pellet_beside_a_ghost_is_a_danger_unless_it_is_the_last():
    beside = {"bias": 1, "ghosts-near": 1, "toward-pellet": 1}
    assert tenfold(*corridor("%P.G.%"), RIGHT) == beside | {"danger": 1, "trapped": 1, "doomed": 1}
    assert tenfold(*corridor("%P.G %"), RIGHT) == beside


def test_a_capsule_within_reach_is_a_way_out():
    at = corridor("%o P G.%")
    assert tenfold(*at, LEFT) == {"bias": 1, "pellet-distance": 4 / 24, "capsule-near": 0.9}
    eating = feature_values(*corridor("%oP  G.%"))[LEFT]
    assert (eating["eats-capsule"], eating["capsule-near"]) == (0.1, 0.1)


def test_a_scared_ghost_is_prey():
    # After two turns he is in column 3, and the ghost has come from column 6 to 5 at half speed.
    values = feature_values(*corridor("%Po   G%.%", RIGHT, RIGHT))
    assert [values[each]["prey-near"] for each in (LEFT, STOP, RIGHT)] == pytest.approx([0.0729, 0.081, 0.09])
    assert values[RIGHT]["ghosts-near"] == 0.1
    assert values[RIGHT]["danger"] == values[RIGHT]["eats-ghost"] == values[RIGHT]["pellet-distance"] == 0
    assert feature_values(*corridor("%Po   G%.%", RIGHT, RIGHT, STOP))[RIGHT]["eats-ghost"] == 0.1


def test_marks_show_what_a_feature_looks_at():
    at = corridor("% P.. G%")
    assert feature_marks(*at, LEFT, "pellet-distance").path == ((1, 2), (1, 1), (1, 2), (1, 3))
    assert feature_marks(*at, RIGHT, "trapped").reachable == ((1, 3), (1, 2), (1, 1))
    assert feature_marks(*at, RIGHT, "danger").threatened == ((1, 5), (1, 6))
    assert feature_marks(*corridor("%P.G.%"), RIGHT, "ghosts-near").ghosts == (0,)


@pytest.mark.parametrize("seed", range(4))
def test_the_searches_agree_with_plain_ones(seed):
    maze = generate_pacman_maze(11, 15, 2, seed).maze()
    game, rng, choices, endangered = new_game(maze), make_rng(seed), np.random.default_rng(seed), 0
    for _ in range(150):
        view, values = GameView(maze, game), feature_values(maze, game)
        for action, x in values.items():
            move = ACTION_NAMES[action]
            assert [x[name] for name in FEATURE_SETS["classic"]] == pytest.approx(
                classic_features(view, move)
            )
            here, there = distances(view, view.pacman), distances(view, target_of(view, move))
            before, after = (min(each[pellet] for pellet in view.pellets) for each in (here, there))
            assert x["toward-pellet"] == 0.1 * (after < before)
            assert len(feature_marks(maze, game, action, "toward-pellet").path) == after + 1 + (
                action != STOP
            )
            if not any(ghost.scared for ghost in view.ghosts) and view.pellets_left > 1:
                assert x["doomed"] == pytest.approx((1 - sure_to_survive(view, move) / 12) / 10)
                endangered += x["doomed"] > 0
        worth = {
            each: x["toward-pellet"] - 9 * x["doomed"] + choices.random() / 6 for each, x in values.items()
        }
        play_turn(maze, game, max(worth, key=worth.get), rng)
        game = new_game(maze) if GameView(maze, game).over else game
    assert endangered


def test_memory_grows_only_with_the_maze():
    maze = generate_pacman_maze(101, 101, 4, 0).maze()
    assert sum(each.nbytes for each in make_search(maze)) < 100 * len(maze.row)


def test_features_are_chosen_by_name():
    assert read_features("danger, classic") == (*FEATURE_SETS["classic"], "danger")
    assert read_features(["all"]) == tuple(FEATURES)
    with pytest.raises(solvers.InputError, match=r"'speed'.*classic.*trapped"):
        read_features("bias,speed")
    with pytest.raises(solvers.InputError, match="at least one"):
        read_features(" ,")
