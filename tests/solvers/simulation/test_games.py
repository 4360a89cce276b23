"""Whole games on the simulator."""

from functools import partial

import pytest

from solvers import api
from solvers.problem import build
from solvers.simulation.games import UniformPlayer, play_games
from solvers.worlds.pacman.maze import RIGHT, STOP
from tests.mazes import maze_of, world_of


class Always:
    def __init__(self, action):
        self.action = action

    def choose(self, game, rng):
        return self.action


@pytest.mark.parametrize(
    "problem",
    [
        lambda: build(world_of("%Po .%\n% %% %\n%  G %", "directional").with_rules({"gamma": 0.9})),
        lambda: api.load("russell-norvig", mode="chase", gamma=0.8, terminal="repeat"),
    ],
)
def test_games_agree_with_the_model(problem):
    problem, count = problem(), 40_000
    played = api.simulate(problem, partial(UniformPlayer, problem.world.maze()), count, seed=1)
    drawn, exact = api.simulate(problem, "uniform", count, seed=2), api.evaluate(problem, "uniform")
    assert played.finished == count and abs(played.won - drawn.won) < 5 * drawn.won**0.5
    assert played.mean == pytest.approx(drawn.mean, rel=0.04)
    assert played.discounted_mean == pytest.approx(exact.start_value, rel=0.03)


def test_the_seed_alone_fixes_the_games(monkeypatch):
    maze = api.load("maze-small").world.maze()

    def play(cores, seed):
        monkeypatch.setattr("os.cpu_count", lambda: cores)
        return play_games(maze, partial(UniformPlayer, maze), 100, seed=seed)

    assert play(1, 5) == play(3, 5) != play(3, 6)


def test_a_plain_object_can_play():
    maze = maze_of("%P. .%G%")
    assert play_games(maze, partial(Always, RIGHT), 3, gamma=0.5) == (3, 3, 517, 517, 9 - 0.5 + 509 / 4, 3)
    assert play_games(maze, partial(Always, STOP), 2, max_steps=7) == (2, 0, -7, -7, -7, 0)


def test_a_players_error_comes_through():
    class Broken:
        def choose(self, game, rng):
            raise ZeroDivisionError

    with pytest.raises(ZeroDivisionError):
        play_games(maze_of("P.G"), Broken, 5)
