"""The results that these learners are known for."""

import numpy as np
import pytest
from pytest import approx

from solvers.catalogue import load_world
from solvers.learning import LEARNERS
from solvers.learning.grading import grade
from solvers.problem import build
from solvers.runs.units import Unit
from solvers.worlds import GraphWorld
from solvers.worlds.graph import Transition


def trained(name, problem, episodes, **settings):
    run = LEARNERS[name](problem, episodes=episodes, **settings)
    run.step(episodes, Unit.ROUND)
    return run


def greedy_value(run):
    return grade(run.problem, run.policy()).value


def test_on_the_cliff_sarsa_earns_more_and_q_learning_finds_the_shorter_path():
    cliff = build(load_world("cliff"))
    for seed in range(30):
        sarsa, q = (
            trained(name, cliff, 2000, seed=seed, final_alpha=0.001) for name in ("sarsa", "q-learning")
        )
        returns = [run.curves().means["return"][run.curves().rounds > 1000].mean() for run in (sarsa, q)]
        assert returns[0] > returns[1] + 10
        assert greedy_value(q) == approx(-13)
        assert -17.001 < greedy_value(sarsa) < -14.999


def test_planning_steps_shorten_the_early_episodes():
    maze = build(load_world("dyna-maze"))
    steps = [
        np.mean(
            [
                trained("dyna-q", maze, 10, seed=seed, textbook=True, planning_steps=n)
                .curves()
                .means["steps"][2:]
                for seed in range(20)
            ]
        )
        for n in (0, 5, 50)
    ]
    assert steps[0] > 3 * steps[1] > 3 * steps[2]


def test_double_q_resists_maximization_bias():
    bets = [Transition("casino", f"bet {n}", "end", 0.5, win) for n in range(10) for win in (0.9, -1.1)]
    moves = (Transition("home", "leave", "end", 1, 0), Transition("home", "gamble", "casino", 1, 0), *bets)
    problem = build(GraphWorld(states=("home", "casino", "end"), transitions=moves, gamma=1))
    single, double = (
        np.mean([trained(name, problem, 100, seed=seed, textbook=True).tick / 100 - 1 for seed in range(100)])
        for name in ("q-learning", "double-q")
    )
    assert single > 2 * double


def test_sarsa_waits_for_a_persons_next_move():
    run = LEARNERS["sarsa"](build(load_world("cliff")), alpha=1)
    up, down = 1, 3
    run.action_values()[run.problem.model.first_pair[24] + down] = -7
    for action, updates in ((up, 0), (down, 1)):
        run.clock["steer"] = action
        run.step()
        assert run.agent["updates"] == updates
    assert run.state.update["new"] == -8


@pytest.mark.parametrize(
    ("settings", "alphas", "epsilons"),
    [
        ({"textbook": True}, [0.1] * 5, [0.1] * 5),
        ({"final_alpha": 0.001}, [0.1, 0.1, 0.02575, 0.001, 0.001], [0.1] * 5),
        ({"alpha": 0.5}, [0.5] * 5, [0.1] * 5),
        (
            {"alpha": 0.5, "final_alpha": 0.1, "epsilon": 1, "final_epsilon": 0},
            [0.5, 0.5, 0.2, 0.1, 0.1],
            [1, 0.25, 0.0625, 0, 0],
        ),
    ],
)
def test_schedules(settings, alphas, epsilons):
    run = LEARNERS["q-learning"](build(load_world("pacman-4x4")), episodes=100, **settings)
    for episode, alpha, epsilon in zip((0, 50, 75, 100, 150), alphas, epsilons, strict=True):
        run.step(episode - run.round, Unit.ROUND)
        assert run.agent[["alpha", "epsilon"]].item() == approx((alpha, epsilon))
