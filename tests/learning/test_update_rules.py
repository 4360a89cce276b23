"""Each update rule against numbers worked by hand, and each kernel against a plain replay of its steps."""

import numpy as np
import pytest
from pytest import approx

from solvers.catalogue import load_world
from solvers.chance import make_dice
from solvers.learning import LEARNERS
from solvers.learning.acting import argmax
from solvers.learning.double_q import double_q_update
from solvers.learning.expected_sarsa import expected_sarsa_update
from solvers.learning.learner import recent_steps
from solvers.learning.mind import FINISHED
from solvers.learning.q_learning import q_learning_update
from solvers.learning.sarsa import sarsa_update
from solvers.learning.sarsa_lambda import traced_update
from solvers.learning.updating import monte_carlo_update
from solvers.mdp import pairs_of
from solvers.problem import build
from solvers.runs.run import Run
from solvers.runs.settings import Settings

ROW = np.array([1.0, 4.0, -2.0, 3.0])


def test_q_learning():
    update = q_learning_update(2.0, -1.0, ROW, 0.5, 0.9)
    assert (update.ahead, update.target, update.error, update.new) == approx((4, 2.6, 0.6, 2.3))


def test_sarsa():
    update = sarsa_update(2.0, -1.0, -2.0, 0.5, 0.9)
    assert (update.target, update.error, update.new) == approx((-2.8, -4.8, -0.4))


def test_expected_sarsa():
    update = expected_sarsa_update(2.0, -1.0, ROW, 0.2, 0.5, 0.9)
    assert (update.ahead, update.target, update.new) == approx((3.5, 2.15, 2.075))


def test_double_q_values_the_first_tables_choice_with_the_second():
    update = double_q_update(2.0, -1.0, ROW, np.array([9.0, 0.5, 9.0, 9.0]), 0.5, 0.9, make_dice(0))
    assert (update.ahead, update.target, update.new) == approx((0.5, -0.55, 0.725))


def test_a_trace_takes_its_share_of_the_error():
    assert traced_update(1.0, 0.25, sarsa_update(2.0, -1.0, -2.0, 0.5, 0.9)) == approx(0.4)


def test_monte_carlo():
    assert monte_carlo_update(2.0, 10.0, 0.25).new == 4.0


def test_ties_break_evenly():
    dice = make_dice(1)
    counts = np.bincount([argmax(np.array([3.0, 1.0, 3.0, 3.0]), dice) for _ in range(3000)])
    assert counts == approx([1000, 0, 1000, 1000], abs=90)


ALPHA, EPSILON, LAMBDA, GAMMA = 0.3, 0.4, 0.8, 0.85


def experience(name, **settings):
    """A run on the 4 × 4 world, its steps, and a table holding only what the terminals are worth."""
    problem = build(load_world("pacman-4x4"))
    run = Run(LEARNERS[name], problem, Settings(seed=3, epsilon=EPSILON, trace_decay=LAMBDA, **settings))
    run.step(1000)
    return run, recent_steps(run), np.where(problem.model.action < 0, problem.model.reward, 0.0)


@pytest.mark.parametrize("name", ["q-learning", "expected-sarsa", "sarsa", "sarsa-lambda"])
def test_td_kernels_follow_the_textbook(name):
    run, steps, q = experience(name, alpha=ALPHA)
    next_pairs = [*steps["pair"][1:], run.memory.agent["promised"][0]]
    traces = np.zeros_like(q)
    for step, next_pair in zip(steps, next_pairs, strict=True):
        row = q[pairs_of(run.problem.model, step["next"])]
        if step["end"] == FINISHED or name == "q-learning":
            ahead = row.max()
        elif name == "expected-sarsa":
            ahead = row @ (EPSILON / 4 + (1 - EPSILON) * np.eye(4)[row.argmax()])
        else:
            ahead = q[next_pair]
        traces[step["pair"]] = 1
        q += ALPHA * (step["reward"] + GAMMA * ahead - q[step["pair"]]) * traces
        traces *= GAMMA * LAMBDA * (name == "sarsa-lambda" and step["end"] != FINISHED)
    assert run.round > 20
    assert run.action_values() == approx(q, abs=2e-3 if name == "sarsa-lambda" else 1e-12)


def test_on_policy_monte_carlo_averages_first_visit_returns():
    run, steps, q = experience("on-policy-mc")
    returns = {}
    for episode in np.split(steps, np.flatnonzero(steps["end"]) + 1)[:-1]:
        rewards = [*episode["reward"], q[run.problem.model.first_pair[episode["next"][-1]]]]
        for pair, time in zip(*np.unique(episode["pair"], return_index=True), strict=True):
            returns.setdefault(pair, []).append(np.polyval(rewards[time:][::-1], GAMMA))
    for pair, seen in returns.items():
        q[pair] = np.mean(seen)
    assert len(returns) > 30
    assert run.action_values() == approx(q)


def test_dyna_q_imagines_only_what_it_has_seen():
    run = Run(LEARNERS["dyna-q"], build(load_world("pacman-4x4")), Settings(alpha=ALPHA, planning_steps=3))
    model, q, seen = run.problem.model, run.action_values().copy(), {}
    for _ in range(200):
        run.step()
        (step,) = recent_steps(run, 1)
        seen[step["pair"]] = step["reward"], step["next"]
        for pair in [step["pair"], *run.memory.imagined["pair"]]:
            reward, state = seen[pair]
            q[pair] += ALPHA * (reward + GAMMA * q[pairs_of(model, state)].max() - q[pair])
    assert run.action_values() == approx(q)
