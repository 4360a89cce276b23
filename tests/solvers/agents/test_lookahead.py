"""The lookahead agent: its play, its budget, and what it shows."""

from itertools import pairwise

import numpy as np
import pytest

import solvers
from solvers.agents.greedy import greedy_player
from solvers.agents.lookahead import Lookahead
from solvers.rng import make_rng
from solvers.simulation.games import play_games
from solvers.worlds import MazeWorld
from solvers.worlds.pacman.maze import LEFT, RIGHT, STOP
from solvers.worlds.pacman.rules import new_game, play_turn
from solvers.worlds.pacman.state import LOST, PLAYING, STATUS, WON
from solvers.worlds.pacman.view import GameView
from tests.plain_features import around, moved


@pytest.fixture(scope="module")
def agent():
    return Lookahead(solvers.load("maze-small", ghosts="directional").world)


def test_it_imagines_the_win_and_the_catch():
    # A pellet, a gap, Pac-Man, a gap and a ghost.
    agent = Lookahead(MazeWorld(cells=np.array([[1, 0, 0, 0, 2]], np.uint8), start=(0, 2)))
    thought = agent.think(new_game(agent.maze), make_rng(0))
    assert (thought.action, list(thought.options)) == (LEFT, [LEFT, RIGHT, STOP])
    assert set(thought.options[LEFT].futures) == {(((0, 2), (0, 1), (0, 0)), WON)}
    assert set(thought.options[RIGHT].futures) == {(((0, 2), (0, 3)), LOST)}
    assert thought.options[RIGHT].losses == thought.options[RIGHT].rollouts > 0


def test_thinking_keeps_to_its_budget_and_leaves_the_game_alone(agent):
    game, rng = new_game(agent.maze), make_rng(1)
    while game[STATUS] == PLAYING:
        before, view = game.copy(), GameView(agent.maze, game)
        thought = agent.think(game, rng)
        assert np.array_equal(game, before)
        assert 0 < thought.steps <= agent.effort.budget
        assert thought.options[thought.action].score == max(each.score for each in thought.options.values())
        for move, option in zip(view.legal_moves, thought.options.values(), strict=True):
            cells = option.futures[0].cells
            assert cells[:2] == (view.pacman, moved(view.pacman, move))
            assert all(onward in around(view, cell) for cell, onward in pairwise(cells))
        play_turn(agent.maze, game, thought.action, rng)


def test_the_number_of_cores_changes_nothing(agent, monkeypatch):
    results = set()
    for cores in (1, 3):
        monkeypatch.setattr("os.cpu_count", lambda cores=cores: cores)
        results.add(play_games(agent.maze, agent.player, 5, seed=3))
    assert len(results) == 1


def test_it_plays_better_than_its_weights_alone(agent):
    alone = play_games(agent.maze, lambda: greedy_player(agent.maze, agent.weights), 500)
    assert play_games(agent.maze, agent.player, 30).won / 30 > alone.won / 500


def test_it_comes_close_to_the_optimum_of_a_tiny_maze():
    tiny = solvers.load("maze-tiny")
    assert solvers.simulate(tiny, "lookahead", 100).mean > solvers.solve(tiny).start_value - 25
