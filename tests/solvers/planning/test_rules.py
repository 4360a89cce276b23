"""Each planner's update rule, against numbers worked out by hand."""

import numpy as np
import pytest

from solvers.mdp import pairs_of
from solvers.planning import (
    in_place,
    modified_policy_iteration,
    policy_iteration,
    prioritized_sweeping,
    value_iteration,
)
from solvers.planning.policy_evaluation import bellman_expectation_backup
from solvers.planning.q_iteration import max_q, q_backup
from solvers.problem import build
from solvers.worlds import GraphWorld
from solvers.worlds.graph import Transition

MOVES = (
    Transition("a", "safe", "a", 1, 1),
    Transition("a", "risky", "b", 0.75, 4),
    Transition("a", "risky", "a", 0.25, -4),
    Transition("b", "back", "a", 1, 0),
)
MODEL = build(GraphWorld(states=("a", "b"), transitions=MOVES, gamma=0.5)).model
VALUES = np.array([2.0, 10.0])
SAFE, RISKY = 0, 1  # Q = 1 + 0.5·2 = 2, and 2 + 0.5·(0.75·10 + 0.25·2) = 6


@pytest.mark.parametrize("module", [value_iteration, in_place])
def test_the_optimality_backup_takes_the_best_action(module):
    backup = module.bellman_optimality_backup.__wrapped__  # Python cannot hand a kernel a range
    assert [backup(MODEL, VALUES, pairs_of(MODEL, state)) for state in (0, 1)] == [6, 1]


def test_the_expectation_backup_averages_over_the_policy():
    assert bellman_expectation_backup(MODEL, np.array([0.75, 0.25, 1]), VALUES, 0) == 3
    assert bellman_expectation_backup(MODEL, np.array([1.0, 0, 1]), np.array([2, -np.inf]), 0) == 2


@pytest.mark.parametrize("module", [policy_iteration, modified_policy_iteration])
def test_policy_iteration_follows_one_action_and_picks_the_best(module):
    assert module.policy_backup(MODEL, VALUES, SAFE) == 2
    assert module.greedy_action(MODEL, VALUES, 0) == (RISKY, 6)


def test_the_q_backup_reads_each_successors_best_action():
    q = np.array([2.0, -1, 10])
    assert q_backup(MODEL, np.array([max_q(MODEL, q, state) for state in (0, 1)]), RISKY) == 6


def test_a_priority_is_the_size_of_the_bellman_error():
    assert prioritized_sweeping.bellman_optimality_backup(MODEL, VALUES, 0) == 6
    assert [prioritized_sweeping.bellman_error(MODEL, VALUES, state) for state in (0, 1)] == [4, 9]
