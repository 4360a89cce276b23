"""With nothing given but the number of episodes, every learner finds a good policy, or says why not."""

import numpy as np
import pytest

import solvers
from solvers.catalogue import builtin_names
from solvers.learning import LEARNERS, POLICY_LEARNERS
from solvers.learning.grading import grade
from solvers.learning.learner import Family
from solvers.learning.settings import default_episodes
from solvers.mdp import policy_of_choices
from solvers.problem import build
from solvers.rng import make_rng
from solvers.worlds import GraphWorld, GridWorld, TrackWorld
from solvers.worlds.graph import Transition
from solvers.worlds.racetrack import FINISH, ROAD, START, WALL

# These need more episodes than a test can give. `python -m benchmarks.defaults` has them too.
TOO_SLOW = ("track-wide", "track-loop", "pacman-chase", "maze-tiny")
TESTED_APART = ("car-rental", "blackjack")
NO_TABLE = ("maze-small", "maze-medium", "maze-large", "maze-arcade", "mountain-car")


def shortfall(training):
    return (training.optimal_value - training.policy_value) / (abs(training.optimal_value) or 1)


def circuit():
    cells = np.full((16, 26), ROAD, np.int8)
    cells[3:-3, 3:-3] = WALL
    cells[-3:, 12:15] = FINISH, WALL, START
    return build(TrackWorld(cells=cells))


@pytest.mark.parametrize("learner", LEARNERS)
@pytest.mark.parametrize("world", sorted({*builtin_names()} - {*TOO_SLOW, *NO_TABLE, *TESTED_APART}))
def test_every_learner_learns_every_world(world, learner):
    problem = solvers.load(world)
    episodes = min(
        default_episodes(problem) // (10 if problem.endless and learner.startswith("dyna-q") else 1), 50_000
    )
    training = solvers.train(problem, learner, episodes, seed=1)
    assert shortfall(training) < (0.001 if learner == "q-learning" and world == "cliff" else 0.35)


@pytest.mark.parametrize("learner", ["q-learning", "dyna-q", "dyna-q-plus"])
def test_lucky_stakes_do_not_make_the_gambler_dither(learner):
    gambler = solvers.load("gambler")
    for seed in range(1, 7):
        training = solvers.train(gambler, learner, 30_000, seed=seed)
        assert training.policy_value > 0.3 and training.learned_value < 0.5
    aid = "α = 1/(n+1)^0.73" if learner == "q-learning" else "cautious model"
    assert aid in [each.label for each in training.run.aids()]


@pytest.mark.parametrize("learner", ["q-learning", "dyna-q"])
def test_a_gambler_with_the_odds_on_his_side_still_learns_small_stakes(learner):
    """Staking all wins 0.6, and staking 1 wins almost surely."""
    kind = solvers.load("gambler", heads=0.6, goal=40)
    assert solvers.train(kind, learner, 20_000, seed=1).policy_value > 0.9


@pytest.mark.parametrize("learner", ["sarsa-lambda", "n-step-sarsa", "double-q"])
def test_one_poor_try_of_the_better_route_does_not_end_the_search(learner):
    maze = solvers.load("pacman-maze")
    training = solvers.train(maze, learner, 50_000, seed=3)
    assert shortfall(training) < 0.01 and "exploring starts" in [aid.label for aid in training.run.aids()]
    for own in ({"alpha": 0.5}, {"textbook": True}):
        assert not solvers.start(maze, learner, **own).state.hyperparameters.exploring_starts


def test_reinforce_learns_from_every_visit_and_so_crosses_the_large_lake():
    training = solvers.train(solvers.load("frozen-lake-8x8"), "reinforce-baseline", 20_000, seed=1)
    assert shortfall(training) < 0.25


def test_the_textbooks_dyna_q_is_left_to_overrate_the_gamblers_chances():
    training = solvers.train(solvers.load("gambler"), "dyna-q", 3000, textbook=True)
    assert not training.run.aids() and training.learned_value > 1.5 * training.optimal_value


@pytest.mark.parametrize("seed", range(3))
def test_a_near_small_prize_does_not_end_the_search(seed):
    assert shortfall(solvers.train(solvers.load("discount-grid"), "q-learning", 20_000, seed=seed)) < 0.05


@pytest.mark.parametrize("learner", LEARNERS | POLICY_LEARNERS)
def test_blackjack_is_learned_as_closely_as_its_noise_allows(learner):
    """A hand's return has a deviation near 1, and many choices differ by 0.02. Even the exact solution of
    what was seen, with tries spread evenly, loses about 0.006 after 50,000 hands, and 0.001 after 500,000.
    """
    training = solvers.train(solvers.load("blackjack"), learner, 500_000, seed=1)
    assert training.optimal_value - training.policy_value < 0.01


@pytest.fixture(scope="module")
def car_rental():
    return solvers.load("car-rental")


@pytest.mark.parametrize("learner", LEARNERS)
def test_moving_cars_is_learned_to_pay(car_rental, learner):
    assert default_episodes(car_rental) == 4000  # of 1,000 steps each
    # Most of Monte Carlo's episodes are short exploring starts.
    episodes = {Family.PLANNING: 400, Family.MONTE_CARLO: 40_000}.get(LEARNERS[learner].family, 2000)
    never = solvers.evaluate(car_rental, "Never move").start_value
    assert solvers.train(car_rental, learner, episodes, seed=1).policy_value > never


def test_dyna_q_imagines_each_of_many_outcomes_as_often_as_it_happened():
    shares = (0.2, 0.0001, 0.3, 0.1, 0.0999, 0.1, 0.2)
    moves = tuple(Transition("start", "go", f"end {n}", share, n) for n, share in enumerate(shares))
    states = ("start", *(move[2] for move in moves))
    run, rng = solvers.start(build(GraphWorld(states=states, transitions=moves)), "dyna-q"), make_rng(0)
    run.step(20)
    seen = np.bincount(run.recent_steps()["reward"].astype(int), minlength=len(shares))
    imagined = np.bincount(
        [int(run.learned_model.imagine(0, rng)[0]) for _ in range(4000)], minlength=len(shares)
    )
    assert ((imagined > 0) == (seen > 0)).all() and not seen.all()
    assert imagined / 4000 == pytest.approx(seen / 20, abs=0.03)


@pytest.mark.parametrize("seed", range(3))
def test_the_car_laps_a_circuit_that_random_driving_never_finishes(seed):
    assert shortfall(solvers.train(circuit(), "off-policy-mc", 100_000, seed=seed)) < 0.12


def test_the_textbook_car_does_not_and_is_told_why():
    training = solvers.train(circuit(), "off-policy-mc", 20, textbook=True)
    assert training.policy_value < 100 * training.optimal_value
    assert "cut at 100,000 steps, and dropped" in training.notes[0]


def test_it_says_when_no_reward_was_ever_seen():
    moves = [Transition(f"s{n}", "on", f"s{n + 1}", 1, n == 29) for n in range(30)]
    moves += [Transition(f"s{n}", "off", "s30", 1, 0) for n in range(30)]
    lock = build(GraphWorld(states=tuple(f"s{n}" for n in range(31)), transitions=tuple(moves)))
    assert "not met a reward" in solvers.train(lock, "q-learning", 1000, textbook=True).notes[0]
    assert not solvers.train(solvers.load("frozen-lake-4x4"), "q-learning", 1000).notes


def test_it_says_why_an_estimate_is_impossible():
    track = solvers.load("track-small")
    early = solvers.train(track, "q-learning", 200)
    assert early.learned_value > -6 and "above the best possible, −9" in early.notes[0]
    assert not solvers.resume(early.run, 100_000).notes


def test_an_initial_q_of_zero_has_no_sign():
    notes = solvers.train(solvers.load("cliff"), "q-learning", 12).notes
    assert "initial Q of 0." in notes[0]


def test_optimism_is_not_used_where_a_free_loop_would_keep_it():
    world = GridWorld(cells=np.array([[0, 0, 1]], np.uint8)).with_rules(
        {"gamma": 1, "slip": 0, "step_reward": 0}
    )
    assert solvers.start(build(world), "q-learning").initial_q == 0


def test_a_policy_worth_minus_infinity_has_the_share_that_it_finishes():
    moves = (
        Transition("start", "go", "end", 0.7, -1),
        Transition("start", "go", "rut", 0.3, -1),
        Transition("rut", "spin", "rut", 1, -1),
        Transition("rut", "leave", "end", 1, -1),
    )
    problem = build(GraphWorld(states=("start", "rut", "end"), transitions=moves, gamma=1))
    found = grade(problem, policy_of_choices(problem.model, problem.model.first_pair[:-1]))
    assert (found.value, found.finishes) == (-np.inf, pytest.approx(0.7))


def test_a_stale_average_is_pointed_out_under_the_textbooks_rule():
    world = solvers.load("mine-robot")
    stuck, aided = (solvers.train(world, "off-policy-mc", 100_000, textbook=on) for on in (True, False))
    assert stuck.policy_value < 0 < aided.policy_value
    assert [any("never fade" in note for note in each.notes) for each in (stuck, aided)] == [True, False]
