"""The Python API, and the examples on its page."""

import doctest

import numpy as np
import pytest
from numba.core.compiler_lock import global_compiler_lock

import solvers
from solvers.api import SOLVERS
from solvers.runs import stopwatch
from tests.places import ROOT

DOCS = ROOT / "docs"


def test_the_examples_in_the_manual_are_true():
    text = (DOCS / "api.md").read_text(encoding="utf-8").replace("```", "")
    result = doctest.DocTestRunner().run(doctest.DocTestParser().get_doctest(text, {}, "api.md", None, 0))
    assert result.attempted > 10
    assert not result.failed


@pytest.mark.parametrize("algorithm", SOLVERS)
def test_every_planner_reports_the_books_values_and_all_ties(algorithm):
    answer = solvers.solve(solvers.load("corners-4x4"), algorithm)
    assert answer.value_table()[0] == pytest.approx([0, -1, -2, -3])
    assert answer.action_table()[0] == [(), ("left",), ("left",), ("left", "down")]


def test_training_in_slices_equals_training_straight():
    problem = solvers.load("frozen-lake-4x4")
    shares = []
    sliced = solvers.train(problem, "sarsa", 3000, seed=2, progress=shares.append).run
    straight = solvers.start(problem, "sarsa", seed=2, episodes=3000)
    straight.step(3000, solvers.Unit.ROUND)
    assert (sliced.action_values() == straight.action_values()).all()
    assert len(shares) > 1
    assert shares[-1] == 1


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda problem: solvers.solve(problem, "sarsa"), "no planner called 'sarsa'"),
        (lambda problem: solvers.train(problem, "in-place", 1), "no learner called 'in-place'"),
        (lambda problem: solvers.start(problem, "sarsa", epsilom=1), "no setting called 'epsilom'"),
        (lambda problem: solvers.evaluate(problem, np.ones(3)), "54 entries"),
        (lambda problem: solvers.evaluate(problem, np.ones(54)), "add up to 1"),
        (lambda problem: solvers.simulate(problem, "uniform", 0), "rollouts must be"),
    ],
)
def test_bad_calls_name_their_cause(call, cause):
    with pytest.raises(solvers.InputError, match=cause):
        call(solvers.load("pacman-4x4"))


def test_the_stopwatch_leaves_out_compiling(monkeypatch):
    monkeypatch.setattr("solvers.jit.compiler._compiling._duration", 0.0, raising=False)
    now = [0.0]
    monkeypatch.setattr(stopwatch, "perf_counter", lambda: now[0])
    monkeypatch.setattr("numba.core.event.timer", lambda: now[0])
    with stopwatch.Stopwatch() as watch:
        now[0] += 2
        with global_compiler_lock:
            now[0] += 30
    assert watch.seconds == 2


def test_every_name_on_offer_exists_and_can_be_completed():
    assert all(name in dir(solvers) and getattr(solvers, name).__name__ == name for name in solvers.__all__)
