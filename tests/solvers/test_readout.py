import numpy as np
import pytest

from solvers.agents.approximate_q import ApproximateQ
from solvers.agents.readout import Choice, latest_update, recent_results
from solvers.catalogue import load_world
from solvers.problem import build
from solvers.runs.run import Curves


def test_the_sums_and_steps_on_show_are_those_that_the_kernel_used():
    run = ApproximateQ(build(load_world("maze-small")), features="all", epsilon=0.2)
    for _ in range(600):
        before, choice = run.weights, Choice(run, run.game)
        run.step()
        update = latest_update(run)
        assert choice.q[update.action] == pytest.approx(update.terms.old)
        moved = {name: weight - before[name] for name, weight in run.weights.items()}
        assert {name: step for name, (_, step) in update.steps.items()} == pytest.approx(moved, abs=1e-9)
    assert run.round > 2


def test_moving_means_weigh_rows_by_their_games_and_start_afresh_at_an_edit():
    means = {"won": np.array([0, 1, 0.5, 1]), "score": np.array([-500.0, 100, 400, 700])}
    curves = Curves(
        np.array([1, 2, 4, 8]), np.array([10, 20, 40, 80]), means=means, counts=np.array([1, 1, 2, 4])
    )
    assert recent_results(curves).won.tolist() == [0, 0.5, 0.5, 0.75]
    edited = recent_results(curves, [20, 25])
    assert edited.window.tolist() == [1, 2, 2, 6]
    assert edited.score.tolist() == [-500, -200, 400, 600]
