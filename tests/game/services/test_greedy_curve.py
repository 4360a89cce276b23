import weakref
from dataclasses import replace

import pytest
from pytest import approx

from game.services.greedy_curve import GreedyCurve
from game.services.jobs import Jobs
from solvers.catalogue import load_world
from solvers.exact import evaluate
from solvers.learning import LEARNERS
from solvers.learning.grading import grade, wrong_states
from solvers.mdp import pairs_of, start_value
from solvers.problem import build
from solvers.runs.timeline import Timeline


class Watched:
    def __init__(self, name="pacman-4x4"):
        self.jobs = Jobs()
        self.timeline = Timeline(LEARNERS["q-learning"](build(load_world(name))))
        self.curve = GreedyCurve(self.timeline, self.jobs)

    def go(self, tick):
        self.timeline.seek(tick)
        self.curve.update()
        self.curve.update()
        while self.jobs.any_busy:
            self.jobs.settle()
            self.curve.update()

    def check(self):
        """Every sample is what a rewind to its tick finds."""
        for sample in self.curve.samples[::5]:
            self.timeline.seek(sample.tick)
            run = self.timeline.run
            model = run.problem.model
            assert sample.grade.value == approx(start_value(model, evaluate(model, run.policy())))


def test_a_dropped_timeline_is_freed_without_the_garbage_collector():
    watched = Watched()
    watched.go(500)
    timeline = weakref.ref(watched.timeline)
    del watched
    assert timeline() is None


def test_one_leap_still_samples_the_early_episodes():
    watched = Watched()
    watched.go(1_000_003)
    assert sum(each.episode < 100 for each in watched.curve.samples) > 30
    assert len(watched.curve.samples) < 300
    assert watched.curve.latest.tick == 1_000_003
    watched.check()


def test_a_large_table_is_graded_once_room_for_its_copy_is_ready():
    watched = Watched("track-wide")
    watched.go(50_001)
    run = watched.timeline.run
    assert watched.curve.latest.tick == 50_001
    assert watched.curve.latest.grade.value == grade(run.problem, run.policy()).value


def test_a_rewind_keeps_the_curve_and_grades_the_present():
    watched = Watched()
    watched.go(5000)
    samples = list(watched.curve.samples)
    watched.go(1001)
    assert watched.curve.latest.tick == 1001
    watched.go(5000)
    assert [each.tick for each in watched.curve.samples] == [each.tick for each in samples]


@pytest.mark.parametrize("graded_first", [True, False])
@pytest.mark.parametrize("change", ["steer", "world", "settings", "restart"])
def test_a_changed_history_leaves_no_stale_sample(change, graded_first):
    watched = Watched()
    timeline = watched.timeline
    if graded_first:
        watched.go(3000)
    timeline.seek(3000)
    watched.curve.update()
    timeline.seek(64)
    run = timeline.run
    {
        "steer": lambda: timeline.steer(0),
        "world": lambda: timeline.edit(build(run.problem.world.with_rules({"gamma": 0.5}))),
        "settings": lambda: timeline.edit(run.problem, replace(run.settings, alpha=1)),
        "restart": timeline.restart,
    }[change]()
    watched.go(2000)
    ticks = [each.tick for each in watched.curve.samples]
    assert ticks == sorted(set(ticks)) and 1800 < ticks[-1] <= 2000
    watched.check()


def test_counts_optimal_starts_and_wrong_states():
    problem = build(load_world("track-small"))
    policy = problem.optimum.policy.copy()
    starts = problem.model.starts
    assert grade(problem, policy).optimal_starts == len(starts)
    assert len(wrong_states(problem, policy)) == 0
    pairs = pairs_of(problem.model, starts[0])
    policy[pairs] = 0
    policy[pairs[problem.optimum.action_values[pairs].argmin()]] = 1
    assert wrong_states(problem, policy).tolist() == [starts[0]]
    still_best = evaluate(problem.model, policy)[starts] > problem.optimum.values[starts] - 1e-6
    assert 0 < grade(problem, policy).optimal_starts == still_best.sum() < len(starts)
