import numpy as np
import pytest

import solvers
from solvers.mdp import NOWHERE, uniform_policy
from solvers.policies import state_at
from solvers.simulation.evaluated_policy import evaluate_spec
from solvers.simulation.policy_spec import PolicySpec


def test_the_uniform_policy_has_the_books_values_and_gap():
    problem = solvers.load("corners-4x4")
    uniform, corner = evaluate_spec(problem, PolicySpec()), state_at(problem, (0, 3))
    assert uniform.value_from(corner) == pytest.approx(-22)
    assert uniform.optimal_value_from(corner) == pytest.approx(-3)
    assert uniform.gap_from(corner) == pytest.approx(19)
    assert evaluate_spec(problem, PolicySpec("optimal")).gap_from(NOWHERE) == 0


def test_changes_are_laid_over_a_given_base_and_a_loop_is_explained():
    problem = solvers.load("corners-4x4")
    spec = PolicySpec("elsewhere").with_arrows({(0, 3): "up"})
    evaluated = evaluate_spec(problem, spec, uniform_policy(problem.model))
    assert evaluated.value_from(state_at(problem, (0, 3))) == -np.inf and "loop" in evaluated.notes[0]


def test_only_a_deterministic_policy_can_be_written_as_arrows():
    problem = solvers.load("pacman-4x4")
    random = evaluate_spec(problem, PolicySpec("random", 3))
    assert np.array_equal(random.as_changes_to_optimum().policy(problem), random.policy)
    assert evaluate_spec(problem, PolicySpec("uniform")).as_changes_to_optimum() is None
