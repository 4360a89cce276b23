"""Off-policy Monte Carlo against plain arithmetic, and the physics it drives by."""

from dataclasses import replace
from fractions import Fraction

import numpy as np
import pytest
from pytest import approx

from solvers.learning import LEARNERS
from solvers.learning.recording import AT_THE_START, DROPPED, NOT_GREEDY
from solvers.learning.state import EXPLORING_START, GREEDY
from solvers.mdp import pairs_of
from solvers.problem import build
from solvers.racetracks.importance import estimate_start_value, short_track
from solvers.runs.units import Unit
from solvers.worlds import GraphWorld, TrackWorld
from solvers.worlds.graph import Transition
from solvers.worlds.racetrack import FINISH, ROAD, START, WALL, TrackRules

LEARNER = LEARNERS["off-policy-mc"]


def chain(length, gamma=1.0):
    """At each link, `cheap` pays −1 and `dear` pays −3."""
    names = [*map(str, range(length)), "end"]
    moves = [
        Transition(names[link], action, names[link + 1], 1, reward)
        for link in range(length)
        for action, reward in (("cheap", -1), ("dear", -3))
    ]
    return build(GraphWorld(states=tuple(names), transitions=tuple(moves), gamma=gamma))


def test_an_episode_worked_out_by_hand():
    run = LEARNER(chain(3, gamma=0.5), epsilon=0.2, seed=1, textbook=True)
    q, tables = run.action_values(), run.tables
    q[:6] = [-5, -1, -4, -6, -2, -9]
    tables.total_weights[:6] = [1, 1, 2, 2, 3, 3]
    tables.target[:3] = [1, 2, 4]
    run.step(1, Unit.ROUND)
    assert run.recent_steps()["pair"].tolist() == [1, 2, 4]  # dear, cheap, cheap: each with b = 0.8 + 0.1

    last = -2 + 1 / (3 + 1) * (-1 + 2)
    middle = -4 + (1 / 0.9) / (2 + 1 / 0.9) * (-1.5 + 4)
    first = -1 + (1 / 0.81) / (1 + 1 / 0.81) * (-3.75 + 1)
    walk = run.last_walk()
    assert walk.lines["G"].tolist() == [-1, -1.5, -3.75]
    assert walk.lines["W"] == approx([1, 1 / 0.9, 1 / 0.81])
    assert walk.lines["C"] == approx([4, 2 + 1 / 0.9, 1 + 1 / 0.81])
    assert q[:6] == approx([-5, first, middle, -6, last, -9])
    assert (walk.moves, walk.used, walk.stop) == (3, 3, AT_THE_START)


@pytest.mark.parametrize("floor", [0.0, 0.1])
def test_many_episodes_agree_with_the_textbook_written_plainly(floor):
    """ε changes in mid-episode, and b must stay what it was when each action was drawn."""
    problem = build(short_track())
    run = LEARNER(problem, seed=3, epsilon=0.3, step_floor=floor, textbook=True)
    run.action_values()[problem.model.action >= 0] -= np.random.default_rng(0).random(
        (problem.model.action >= 0).sum()
    )
    q, total = run.action_values().copy(), np.zeros(len(run.action_values()))
    states = range(len(run.tables.target))
    run.tables.target[:] = [max(pairs_of(problem.model, state), key=q.__getitem__) for state in states]
    stops = set()
    for _ in range(150):
        episode, count = [], run.round
        while run.round == count:
            if run.tick % 97 == 0:
                run = run.edited(problem, replace(run.settings, epsilon=0.4 - run.settings.epsilon))
            epsilon, target = run.settings.epsilon, run.tables.target.copy()
            run.step()
            state, pair = run.recent_steps(1)[["state", "pair"]][0].tolist()
            probability = epsilon / len(pairs_of(problem.model, state)) + (1 - epsilon) * (
                pair == target[state]
            )
            episode.append((state, pair, probability))
        G, weight, used = 0.0, 1.0, 0
        for state, pair, probability in reversed(episode):
            G, used = G - 1, used + 1
            total[pair] += weight
            q[pair] += max(weight / total[pair], floor) * (G - q[pair])
            target[state] = max([target[state], *pairs_of(problem.model, state)], key=q.__getitem__)
            if pair != target[state]:
                break
            weight /= probability
        walk = run.last_walk()
        assert (walk.moves, walk.used) == (len(episode), used)
        assert run.action_values() == approx(q) and run.tables.total_weights == approx(total)
        stops.add(walk.stop)
        if run.round < 100:
            assert run.curves().means["updates"][-1] == used
    assert stops == {NOT_GREEDY, AT_THE_START}


def test_weights_never_overflow():
    run = LEARNER(chain(1500), epsilon=1, initial_q=-1e6, textbook=True)
    run.step(1, Unit.ROUND)
    walk = run.last_walk()
    assert walk.used == 1500  # so W would be 2¹⁴⁹⁹
    assert walk.lines["time"][-1] == 0
    assert np.isfinite(run.action_values()).all() and np.isfinite(run.tables.total_weights).all()


def test_a_cut_episode_is_dropped():
    run = LEARNER(chain(5), max_steps=3, textbook=True)
    before = run.action_values().copy()
    run.step(4, Unit.ROUND)
    assert run.last_walk()[:3] == (3, 0, DROPPED)
    assert np.array_equal(run.action_values(), before)


def test_the_default_floor_falls_with_each_pairs_updates():
    run, counts, floored = LEARNER(build(short_track())), {}, 0
    for _ in range(400):
        run.step(1, Unit.ROUND)
        for line in run.last_walk().lines:
            n = counts[line["pair"]] = counts.get(line["pair"], 0) + 1
            assert line["step"] == approx(max(line["W"] / line["C"], 10 / (n + 20)))
            floored += line["step"] > line["W"] / line["C"]
    assert floored > 100


def test_exploring_starts_take_half_the_steps_and_stay_out_of_the_log():
    run, steps, firsts = LEARNER(build(short_track())), {True: 0, False: 0}, set()
    for _ in range(500):
        run.step(1, Unit.ROUND)
        walk = run.last_walk()
        steps[walk.exploring_start] += walk.moves
        if walk.exploring_start:
            episode = run.recent_steps(walk.moves)
            firsts.add(episode["state"][0])
            assert episode["why"].tolist() == [EXPLORING_START] + [GREEDY] * (walk.moves - 1)
    assert steps[True] == approx(steps[False], rel=0.1) and len(firsts) > 30
    assert run.log["sums"][:, 1].sum() == steps[False]


def test_with_the_aids_a_cut_episode_goes_on_from_the_best_q_where_it_stopped():
    run, seen = LEARNER(chain(8), max_steps=3), set()
    for _ in range(300):
        before, known = (
            run.values().copy(),
            np.add.reduceat(run.state.counts, run.problem.model.first_pair[:-1]),
        )
        run.step(1, Unit.ROUND)
        walk, last = run.last_walk(), run.recent_steps(1)[0]
        if walk.truncated:
            seen.add(walk.stop == DROPPED)
            assert (walk.stop == DROPPED) == (known[last["next"]] == 0)
            assert walk.stop == DROPPED or walk.lines["G"][0] == last["reward"] + before[last["next"]]
    assert seen == {True, False}


@pytest.mark.parametrize("order", ["accelerate-first", "move-first"])
def test_no_car_crosses_a_wall(order):
    cells = np.random.default_rng(4).choice([ROAD, WALL], (14, 14), p=[0.85, 0.15]).astype(np.int8)
    cells[-1], cells[0] = START, FINISH
    rules = TrackRules(directions="any", order=order, noise=0.1, crash="stop")
    problem = build(TrackWorld(cells=cells, rules=rules))
    run = LEARNER(problem, epsilon=1)
    run.step(1024)
    steps = run.recent_steps()
    moves = {
        (*problem.layout.cell[s].tolist(), *problem.layout.cell[n].tolist())
        for s, n in steps[["state", "next"]]
    }
    moves = {move for move in moves if cells[move[2:]] != FINISH}
    assert max(abs(row - to_row) + abs(column - to_column) for row, column, to_row, to_column in moves) >= 4
    for row, column, to_row, to_column in moves:
        for share in (Fraction(part, 101) for part in range(102)):  # 101 is odd, so no point is on a border
            at = round(row + (to_row - row) * share), round(column + (to_column - column) * share)
            assert cells[at] != WALL


def test_importance_sampling_matches_a_case_solved_by_hand():
    """Two links, ε = 0.5: an episode matches with probability 9/16, and then has ρ = 16/9 and G = −2."""
    found = estimate_start_value(chain(2), epsilon=0.5, runs=4000, episodes=10)
    assert (found.truth, found.heaviest) == (-2, approx(16 / 9))
    assert np.unique(found.ordinary.runs[:, 0]) == approx([-32 / 9, 0])
    assert np.unique(found.weighted.runs[:, 0]) == approx([-2, 0])
    assert found.matched == approx(9 / 16, abs=0.01)
    assert found.weighted.bias[0] == approx(2 * 7 / 16, abs=0.05)
    assert found.ordinary.spread[0] == approx(32 / 9 * (9 / 16 * 7 / 16) ** 0.5, abs=0.05)


@pytest.mark.parametrize("seed", range(3))
def test_the_short_track_shows_the_variance_of_one_and_the_bias_of_the_other(seed):
    found = estimate_start_value(build(short_track()), episodes=300, seed=seed)
    ten, thirty = np.searchsorted(found.episodes, [10, 30])
    assert abs(found.ordinary.bias[ten]) < 0.4 < 0.8 < found.weighted.bias[ten]
    assert (found.weighted.runs[:, thirty] != 0).mean() > 0.995 and found.weighted.bias[thirty] > 0.3
    assert found.ordinary.spread[ten] > 3 * found.weighted.spread[ten]
    assert found.weighted.bias[-1] == approx(0, abs=0.15)


@pytest.mark.parametrize("epsilon", [0, 1])
def test_estimates_are_numbers_at_any_epsilon(epsilon):
    found = estimate_start_value(chain(1500), epsilon, runs=5, episodes=5)
    assert np.isfinite(found.ordinary.runs).all() and np.isfinite(found.weighted.runs).all()
