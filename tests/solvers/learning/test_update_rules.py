"""Each update rule against numbers worked by hand, and each kernel against a plain replay of its steps."""

import numpy as np
import pytest
from pytest import approx

from solvers.catalogue import load_world
from solvers.environments.features import feature_matrix
from solvers.environments.tabular import ModelEnvironment
from solvers.learning import LEARNERS
from solvers.learning.double_q import double_q_update
from solvers.learning.expected_sarsa import expected_sarsa_update
from solvers.learning.q_learning import q_learning_update
from solvers.learning.sarsa import sarsa_update
from solvers.learning.state import STEP, TERMINATED
from solvers.learning.value_functions import Linear, Table, argmax
from solvers.mdp import pairs_of
from solvers.problem import build
from solvers.rng import make_rng
from solvers.worlds import GraphWorld
from solvers.worlds.graph import Transition

ROW = [1.0, 4.0, -2.0, 3.0]
STEP_TAKEN = np.array([(-1.0, 0, 0, 0, 1, 0, 0)], STEP)[0]  # from state 0 by pair 0 to state 1, for −1


def two_states():
    """γ is 0.9, Q(S, A) is 2, and S′ has the four actions of ROW."""
    moves = [Transition("s", "a", "next", 1, -1), *(Transition("next", a, "end", 1, 0) for a in "abcd")]
    model = build(GraphWorld(states=("s", "next", "end"), transitions=tuple(moves), gamma=0.9)).model
    return ModelEnvironment.of(model), Table(np.array([2.0, *ROW, 0.0]))


def test_q_learning():
    env, q = two_states()
    update = q_learning_update(env, q, 0, -1.0, 1, 0.5)
    assert (update.bootstrap, update.target, update.error, update.new) == approx((4, 2.6, 0.6, 2.3))
    assert q.entries == approx([2.3, *ROW, 0])


def test_q_learning_on_features_moves_each_weight_by_its_feature():
    env, _ = two_states()
    rows = [[1, 2], [1, 0], [0, 1], [1, 1], [0, 0], [0, 0]]
    q = Linear(np.array([1.0, 0.5]), feature_matrix(rows, 6))
    update = q_learning_update(env, q, 0, -1.0, 1, 0.1)
    assert (update.old, update.bootstrap, update.target) == approx((2, 1.5, 0.35))
    assert q.weights == approx([1 - 0.165, 0.5 - 2 * 0.165])


def test_sarsa():
    update = sarsa_update(*two_states(), STEP_TAKEN, 3, 0.5)
    assert (update.target, update.error, update.new) == approx((-2.8, -4.8, -0.4))


def test_expected_sarsa():
    update = expected_sarsa_update(*two_states(), STEP_TAKEN, 0.2, 0.5)
    assert (update.bootstrap, update.target, update.new) == approx((3.5, 2.15, 2.075))


def test_double_q_values_the_first_tables_choice_with_the_second():
    other = Table(np.array([9.0, 9.0, 0.5, 9.0, 9.0, 0.0]))
    update = double_q_update(*two_states(), other, STEP_TAKEN, 0.5, make_rng(0))
    assert (update.bootstrap, update.target, update.new) == approx((0.5, -0.55, 0.725))


def test_ties_break_evenly():
    rng, q = make_rng(1), Table(np.array([3.0, 1.0, 3.0, 3.0]))
    assert np.bincount([argmax(q, 0, 4, rng) for _ in range(3000)]) == approx([1000, 0, 1000, 1000], abs=90)


ALPHA, EPSILON, LAMBDA, GAMMA = 0.3, 0.4, 0.8, 0.85


def experience(name, **settings):
    """A run on the 4 × 4 world, its steps, and a table holding only what the terminals are worth."""
    problem = build(load_world("pacman-4x4"))
    run = LEARNERS[name](problem, seed=3, epsilon=EPSILON, trace_decay=LAMBDA, **settings)
    run.step(1000)
    return run, run.recent_steps(), np.where(problem.model.action < 0, problem.model.reward, 0.0)


@pytest.mark.parametrize("alpha", [ALPHA, None])
@pytest.mark.parametrize("name", ["q-learning", "expected-sarsa", "sarsa", "sarsa-lambda"])
def test_td_kernels_follow_the_textbook(name, alpha):
    run, steps, q = experience(name, alpha=alpha)
    next_pairs = [*steps["pair"][1:], run.agent["next_pair"]]
    traces, counts = np.zeros_like(q), np.zeros_like(q)
    for step, next_pair in zip(steps, next_pairs, strict=True):
        row = q[pairs_of(run.problem.model, step["next"])]
        if step["end"] == TERMINATED or name == "q-learning":
            bootstrap = row.max()
        elif name == "expected-sarsa":
            bootstrap = row @ (EPSILON / 4 + (1 - EPSILON) * np.eye(4)[row.argmax()])
        else:
            bootstrap = q[next_pair]
        traces[step["pair"]] = 1
        counts[step["pair"]] += 1
        q += (alpha or 50 / (counts + 100)) * (step["reward"] + GAMMA * bootstrap - q[step["pair"]]) * traces
        traces *= GAMMA * LAMBDA * (name == "sarsa-lambda" and step["end"] != TERMINATED)
    assert run.round > 20
    assert run.action_values() == approx(q, abs=2e-3 if name == "sarsa-lambda" else 1e-12)


def test_on_policy_monte_carlo_averages_first_visit_returns():
    run, steps, q = experience("on-policy-mc", textbook=True)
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
    run = LEARNERS["dyna-q"](build(load_world("pacman-4x4")), alpha=ALPHA, planning_steps=3, textbook=True)
    model, q, seen = run.problem.model, run.action_values().copy(), {}
    for _ in range(200):
        run.step()
        (step,) = run.recent_steps(1)
        seen[step["pair"]] = step["reward"], step["next"]
        for pair in [step["pair"], *run.imagined["pair"]]:
            reward, state = seen[pair]
            q[pair] += ALPHA * (reward + GAMMA * q[pairs_of(model, state)].max() - q[pair])
    assert run.action_values() == approx(q)


def test_dyna_q_imagines_outcomes_as_often_as_they_happened():
    moves = (Transition("s", "bet", "end", 0.25, 8), Transition("s", "bet", "end", 0.75, 0))
    run = LEARNERS["dyna-q"](build(GraphWorld(states=("s", "end"), transitions=moves)), seed=4)
    run.step(12)
    won = (run.recent_steps()["reward"] == 8).mean()
    imagined = [run.learned_model.imagine(0, run.state.rng)[0] for _ in range(4000)]
    assert won not in (0, 0.25) and np.mean(imagined) == approx(8 * won, abs=0.2)
