"""Small random models against every deterministic policy, each evaluated in exact fractions."""

import itertools
import math
import random
from fractions import Fraction
from functools import cache

import numpy as np
import pytest

from solvers.exact import (
    evaluate,
    evaluate_starts,
    evaluation,
    expected_visits,
    greedy_policy,
    optimum,
    solve_exactly,
)
from solvers.mdp import outcomes_of, pairs_of, policy_of_choices, state_count, uniform_policy
from solvers.problem import build
from solvers.worlds.graph import GraphWorld, Transition

SPLITS = [(1,), (1,), (1,), (0.5, 0.5), (0.25, 0.75), (0.125, 0.375, 0.5)]
REWARDS = [(-1, 0, 0, 1), (-2, -1, 0), (0, 0, 0, 1), (-3, -2, -1, 1, 2), (-1,), (-1e9, -1, 0, 1e9)]


def random_model(seed, gamma):
    rng = random.Random(seed)
    names = [f"s{index}" for index in range(rng.randint(2, 6))]
    rewards = rng.choice(REWARDS)
    transitions = []
    for index, state in enumerate(names[:-1]):
        near = names[max(index - 1, 0) : index + 2] if rng.random() < 0.6 else names
        for action in "abc"[: rng.choice([1, 1, 2, 2, 3])]:
            reward = rng.choice(rewards)
            transitions += [
                Transition(state, action, rng.choice(near), p, reward) for p in rng.choice(SPLITS)
            ]
    return build(GraphWorld(states=tuple(names), transitions=tuple(transitions), gamma=gamma)).model


def matrices(model, policy):
    count = state_count(model)
    moves, pay = [[Fraction(0)] * count for _ in range(count)], [Fraction(0)] * count
    for state in range(count):
        for pair in pairs_of(model, state):
            probability = Fraction(policy[pair]).limit_denominator(100)
            pay[state] += probability * Fraction(model.reward[pair])
            for outcome in outcomes_of(model, pair):
                step = probability * Fraction(model.probability[outcome]) * Fraction(model.gamma)
                moves[state][model.successor[outcome]] += step
    return moves, pay


def solve_among(states, moves, pay):
    rows = [[(i == j) - moves[i][j] for j in states] + [pay[i]] for i in states]
    for k in range(len(rows)):
        rows[k] = [entry / rows[k][k] for entry in rows[k]]
        for i, row in enumerate(rows):
            if i != k and row[k]:
                rows[i] = [a - row[k] * b for a, b in zip(row, rows[k], strict=True)]
    return {state: row[-1] for state, row in zip(states, rows, strict=True)}


def true_values(model, policy):
    moves, pay = matrices(model, policy)
    states = range(len(pay))
    reach = [{i} | {j for j in states if moves[i][j]} for i in states]
    for k, i in itertools.product(states, states):
        if k in reach[i]:
            reach[i] |= reach[k]
    loops = {}
    for i in states:
        if all(i in reach[j] and sum(moves[j]) == 1 for j in reach[i]):
            rest = solve_among(sorted(reach[i] - {i}), moves, pay)
            lap = pay[i] + sum(moves[i][j] * value for j, value in rest.items())
            loops[i] = lap * math.inf if lap else math.nan if any(pay[j] for j in reach[i]) else 0.0
    passing = solve_among([i for i in states if i not in loops], moves, pay)
    return np.array([float(passing.get(i, 0)) + sum(loops.get(j, 0) for j in reach[i]) for i in states])


@cache
def true_optimum(seed, gamma):
    model = random_model(seed, gamma)
    every = itertools.product(*(pairs_of(model, state) for state in range(state_count(model))))
    table = np.array([true_values(model, policy_of_choices(model, list(choices))) for choices in every])
    best = np.where(np.isnan(table), -1e300, table).max(axis=0)
    return np.where(best == -1e300, np.nan, best)


def assert_close(model, found, expected):
    size = np.abs(np.append(expected[np.isfinite(expected)], model.reward)).max()
    np.testing.assert_allclose(found, expected, rtol=0, atol=2e-9 + 1e-13 * size)


@pytest.mark.parametrize(("gamma", "count"), [(1, 400), (0, 20), (0.9, 50), (0.999999, 80)])
@pytest.mark.parametrize("route", ["policy iteration", "sweeping", "mixing"])
def test_the_optimum_is_the_best_of_all_policies_and_is_attained(gamma, count, route, monkeypatch):
    monkeypatch.setattr(optimum, "SMALL", math.inf if route == "policy iteration" else -1)
    monkeypatch.setattr(optimum, "mixes_quickly", lambda model: route == "mixing")
    for seed in range(count):
        model = random_model(seed, gamma)
        solution, expected = solve_exactly(model), true_optimum(seed, gamma)
        assert_close(model, solution.values, expected)
        assert_close(model, true_values(model, solution.policy), expected)
        assert solution.best[solution.policy > 0].all()
        if gamma == 1:
            assert_close(model, true_values(model, greedy_policy(model, solution.action_values)), expected)


def test_the_random_models_cover_every_kind_of_value():
    values = np.concatenate([solve_exactly(random_model(seed, 1)).values for seed in range(400)])
    for kind in (np.isposinf, np.isneginf, np.isnan, np.isfinite):
        assert kind(values).sum() >= 5


@pytest.mark.parametrize("gamma", [0, 0.9, 0.999999, 1])
@pytest.mark.parametrize("iterate_first", [False, True])
def test_stochastic_policies_are_evaluated_exactly(gamma, iterate_first, monkeypatch):
    monkeypatch.setattr(evaluation, "DENSE", -math.inf if iterate_first else math.inf)
    for seed in range(120):
        model = random_model(seed, gamma)
        policy = uniform_policy(model)
        expected = true_values(model, policy)
        assert_close(model, evaluate(model, policy), expected)
        assert_close(model, evaluate_starts(model, policy), expected[:1])


@pytest.mark.parametrize("gamma", [0.9, 1])
def test_visits_add_up_the_chance_of_being_there_at_each_step(gamma):
    for seed in range(100):
        model = random_model(seed, gamma)
        policy = uniform_policy(model)
        power = np.array(matrices(model, policy)[0], float)
        total = np.eye(len(power))
        for _ in range(24):
            total, power = total + power @ total, power @ power
        expected = np.where(power[0] > 1e-12, np.inf, total[0])
        expected[total[0] > 1e5] = np.inf
        np.testing.assert_allclose(expected_visits(model, policy), expected, rtol=1e-6)
