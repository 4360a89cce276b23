from itertools import pairwise

import numpy as np
import pytest
from scipy import stats

from solvers.catalogue import load_world
from solvers.errors import InputError
from solvers.experiments.conditions import entrants_of
from solvers.experiments.contest import Contest, greedy_route
from solvers.experiments.files import races
from solvers.experiments.lineups import Entrant, labels, make_specs
from solvers.experiments.study import study_of_episodes
from solvers.learning.acting import EXPLORING_START_STEPS
from solvers.problem import build
from solvers.runs.units import NEVER, Unit


def specs_of(world, *texts):
    return make_specs([Entrant.from_text(text) for text in texts], build(load_world(world)))


def studied(name, seeds, workers=None, episodes=None):
    race = races()[name]
    study = study_of_episodes(
        make_specs(entrants_of(race), build(race.load_world())), seeds, episodes or race.length
    )
    study.run(workers=workers)
    return study


def test_on_the_cliff_sarsa_earns_more_and_q_learning_finds_the_shorter_path():
    study = studied("cliff", 12)
    sarsa, q_learning = (study.band(index, "return").mean[-20:].mean() for index in (0, 1))
    assert sarsa > q_learning + 15
    assert study.band(1, "greedy").mean[-1] == -13 and study.band(1, "greedy").counted[-1] == 12
    assert study.band(0, "greedy").mean[-1] <= -15


def test_more_planning_needs_fewer_real_steps():
    study = studied("dyna", 6, episodes=12)
    none, some, many = (study.band(index, "steps").mean[1:].sum() for index in range(3))
    assert none > 2 * some > 2 * many


def test_the_band_is_the_t_interval_of_separate_runs_whatever_the_workers():
    study = studied("cliff", 4, workers=3, episodes=100)
    lengths = []
    for seed in range(4):
        run = study.specs[0].start(seed=seed)
        run.step(98, Unit.ROUND)
        before = run.tick
        run.step(2, Unit.ROUND)
        lengths.append((run.tick - before) / 2)
    band = study.band(0, "steps")
    assert band.mean[-1] == np.mean(lengths)
    assert np.allclose((band.low[-1], band.high[-1]), stats.ttest_1samp(lengths, 0).confidence_interval())
    assert str(list(study.rows())) == str(list(studied("cliff", 4, workers=1, episodes=100).rows()))


def test_an_endless_study_can_be_cancelled():
    study = study_of_episodes(specs_of("cliff", "sarsa", "q-learning"), 10_000, 10**9)
    study.run(lambda _: study.cancel())
    assert study.seeds_done(0) == 0 and np.isnan(study.band(0, "return").mean).all()


@pytest.mark.parametrize(
    "texts", [("sarsa", "dyna-q", "in-place"), ("policy-iteration", "prioritized-sweeping")]
)
def test_a_contest_is_level_and_equals_separate_runs_wherever_it_goes(texts):
    contest = Contest(specs_of("pacman-4x4", *texts))
    for tick in (7, 150, 31, 149, 0, 160):
        contest.seek(tick)
        assert contest.tick == tick
        for spec, timeline in zip(contest.specs, contest.timelines, strict=True):
            alone = spec.start()
            alone.step(tick)
            assert timeline.tick == alone.tick and np.array_equal(timeline.run.values(), alone.values())
    assert contest.sampled_ticks == sorted(set(contest.sampled_ticks))


def test_a_contest_that_is_stopped_on_the_way_ends_level():
    contest = Contest(specs_of("cliff", "sarsa", "dyna-q:planning_steps=200"))
    contest.aim(NEVER)
    while contest.tick < 3000:
        contest.work(0.001)
    contest.halt()
    while contest.busy:
        contest.work(0.001)
    assert {each.tick for each in contest.timelines} == {contest.tick}


def test_planners_finish_at_their_own_discounts():
    contest = Contest(make_specs(entrants_of(races()["discounts"]), build(load_world("three-states"))))
    contest.seek(NEVER)
    short, long = contest.timelines
    assert contest.done and short.tick < long.tick == contest.tick
    assert contest.start_values[-1][0] == pytest.approx(7 / (1 - 0.5 * 0.7))
    contest.seek(3)
    assert not contest.done and short.tick == long.tick == 3


def test_the_greedy_route_follows_the_cliff_and_stops_at_a_loop():
    problem = build(load_world("cliff"))
    assert len(greedy_route(problem.model, problem.optimum.action_values)) == 14
    assert len(greedy_route(problem.model, np.zeros(len(problem.model.action)))) == 1


def test_labels_say_what_differs():
    assert labels(entrants_of(races()["dyna"]))[1] == "planning steps 5"
    assert labels(entrants_of(races()["cliff"])) == ["SARSA", "Q-learning"]
    assert labels([Entrant("sarsa")] * 2) == ["SARSA (1)", "SARSA (2)"]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("sarza", "no algorithm"),
        ("sarsa:speed=1", "no setting"),
        ("sarsa:alpha=2", "from 0 to 1"),
        ("sarsa:gamma", "gamma"),
    ],
)
def test_a_bad_entrant_is_refused_with_the_cause(text, cause):
    with pytest.raises(InputError, match=cause):
        Entrant.from_text(text)


def test_a_few_lucky_seeds_do_not_stand_for_policies_that_mostly_never_finish():
    band = studied("cliff", 12, episodes=100).band(1, "greedy")
    assert ((band.counted > 0) & (band.counted <= 6)).any()
    assert (np.isfinite(band.mean) == (band.counted > 6)).all()


@pytest.mark.parametrize(
    ("texts", "names"),
    [
        (("sarsa:textbook=yes", "sarsa"), ["textbook", "SARSA"]),
        (("sarsa:textbook=no", "q-learning"), ["SARSA", "Q-learning"]),
        (("sarsa:initial_q=0", "q-learning"), ["SARSA, initial q 0", "Q-learning"]),
        (("sarsa:planning_steps=5", "dyna-q:planning_steps=5"), ["SARSA", "Dyna-Q, planning steps 5"]),
    ],
)
def test_a_label_names_only_settings_that_make_a_difference(texts, names):
    assert labels([Entrant.from_text(text) for text in texts]) == names


@pytest.mark.parametrize("name", ["cliff", "dyna"])
def test_the_races_from_the_textbook_use_no_aids(name):
    specs = make_specs(entrants_of(races()[name]), build(load_world(races()[name].world)))
    assert [spec.start().aids() for spec in specs] == [[]] * len(specs)


@pytest.mark.parametrize("learner", ["on-policy-mc", "sarsa-lambda"])
@pytest.mark.parametrize("episodes", [7, 150])
def test_exploring_starts_use_up_every_second_episode_of_a_study(learner, episodes):
    study = study_of_episodes(specs_of("cliff", learner, "sarsa"), 2, episodes)
    study.run()
    lengths = []
    for seed in range(2):
        run = study.specs[0].start(seed=seed)
        lengths.append([])
        while len(lengths[-1]) < episodes / 2:
            before, exploring_start = run.tick, bool(run.agent["exploring_start"])
            run.step(1, Unit.ROUND)
            if not exploring_start:
                lengths[-1].append(run.tick - before)
        assert sum(lengths[-1]) < run.tick <= 2 * sum(lengths[-1]) + EXPLORING_START_STEPS
    means, ends = np.mean(lengths, axis=0), (study.marks + 1) // 2
    expected = [means[min(first, end - 1) : end].mean() for first, end in pairwise([0, *ends])]
    assert study.band(0, "steps").mean == pytest.approx(expected)
    assert study.exploring_starts() == [f"Half of the work for {study.specs[0].label} is exploring starts."]
