"""Approximate Q-learning: its updates, its history, its edits and its files."""

import numpy as np
import pytest

import solvers
from solvers.agents.approximate_q import ApproximateQ
from solvers.agents.explain import q_terms
from solvers.formats.runs.file import OtherWorldError, load_run, load_weights, save_run
from solvers.learning import LEARNERS
from solvers.runs.timeline import Timeline
from solvers.runs.units import Unit
from solvers.worlds.pacman.maze import ACTION_NAMES
from solvers.worlds.pacman.state import FIRST_GHOST, PACMAN
from solvers.worlds.pacman.view import GameView
from tests.plain_features import classic_features


@pytest.fixture(scope="module")
def small():
    return solvers.load("maze-small")


def snapshot(run):
    return {path: array.tolist() if path != "log" else array.tobytes() for path, array in run.memory.items()}


def test_every_update_and_the_log_match_a_replay_in_plain_python(small):
    run = ApproximateQ(small, features="classic", alpha=0.2, epsilon=0.05, discount=0.8, seed=2)
    weights, scores, wins = np.zeros(4), [], []
    while run.round < 12:
        run.step()
        before, action, after = run.last_move
        before, after = GameView(run.maze, before), GameView(run.maze, after)
        values = {move: weights @ classic_features(before, move) for move in before.legal_moves}
        if run.recent_steps(1)["why"] == 0:
            assert values[ACTION_NAMES[action]] == pytest.approx(max(values.values()))
        best = max((weights @ classic_features(after, move) for move in after.legal_moves), default=0)
        error = after.score - before.score + 0.8 * best - values[ACTION_NAMES[action]]
        weights += 0.2 * error * np.array(classic_features(before, ACTION_NAMES[action]))
        assert list(run.weights.values()) == pytest.approx(weights)
        if after.over:
            scores.append(after.score)
            wins.append(after.won)
    assert 0 < sum(wins) < 12
    assert run.curves().means["score"].tolist() == scores
    assert run.curves().means["won"].tolist() == wins


def test_rewinding_through_edits_is_bit_for_bit(small):
    timeline, seen = Timeline(ApproximateQ(small, seed=1)), {}
    for change in (
        lambda run: (small, run.with_weights({"danger": -900})),
        lambda run: (small, run.with_features(["classic", "doomed"])),
        lambda run: (solvers.load("maze-medium"), run.settings),
    ):
        timeline.edit(*change(timeline.run))
        for _ in range(333):
            timeline.seek(timeline.tick + 1)
        seen[timeline.tick] = snapshot(timeline.run)
        timeline.seek(timeline.tick + 100)
    for tick in (*seen, *reversed(seen)):
        timeline.seek(tick)
        assert snapshot(timeline.run) == seen[tick]


def test_a_weight_is_set_once_and_the_game_goes_on(small):
    run, unedited = ApproximateQ(small), ApproximateQ(small)
    run.step(505)
    edited = run.edited(small, run.with_weights({"danger": 7}))
    assert edited.weights == run.weights | {"danger": 7}
    assert np.array_equal(edited.game, run.game)
    edited.step(2000)
    assert edited.edited(small, edited.settings.changed(epsilon=0)).weights == edited.weights
    assert edited.weights["danger"] < 0
    assert edited.edited(small, edited.with_weights({"danger": 7})).weights["danger"] == 7
    same = run.edited(small, run.settings)
    same.step(500)
    unedited.step(1005)
    assert same.weights == unedited.weights


def test_a_feature_that_is_off_keeps_its_weight_and_does_not_count(small):
    run = ApproximateQ(small)
    run.step(3000)
    off = run.edited(small, run.with_features(set(run.features) - {"trapped"}))
    off.step(3000)
    assert "trapped" not in off.weights
    assert off.all_weights["trapped"] == run.weights["trapped"] < 0
    terms = q_terms(off.maze, off.game, off.weights)
    first, end = off.env.pairs(int(off.agent["state"]))
    assert [off.q.value(pair) for pair in range(first, end)] == pytest.approx(
        [sum(each.values()) for each in terms.values()]
    )


def test_weights_win_a_maze_that_they_never_saw(small, tmp_path):
    save_run(solvers.train(small, "approximate-q", 200).run, tmp_path / "a.run")
    assert solvers.simulate(solvers.load("maze-medium"), tmp_path / "a.run", 50).won >= 42
    assert solvers.evaluate(solvers.load("maze-tiny"), tmp_path / "a.run").start_value > 400


def test_the_exact_value_of_its_policy_is_what_it_scores():
    tiny = solvers.load("maze-tiny")
    training = solvers.train(tiny, "approximate-q", 100, features="classic")
    played = solvers.simulate(tiny, training.run.player, 40_000)
    assert played.mean == pytest.approx(training.policy_value, abs=10)
    assert training.policy_value < training.optimal_value


def test_it_learns_a_chase_too():
    chase = solvers.load("pacman-4x4", mode="chase")
    training = solvers.train(chase, "approximate-q", 2000)
    assert solvers.evaluate(chase, "uniform").start_value < training.policy_value <= training.optimal_value


def test_without_a_model_there_are_no_exact_figures(small):
    training = solvers.train(small, "approximate-q", 5, textbook=True)
    assert (training.policy_value, training.optimal_value, training.run.round) == (None, None, 5)
    assert training.notes == ("The setting textbook has no effect on approximate-q.",)


def test_a_saved_run_goes_on_bit_for_bit(small, tmp_path):
    run = ApproximateQ(small, features="classic,doomed", discount=0.8, weights={"bias": 3})
    run.step(1234)
    save_run(run, tmp_path / "a.run")
    loaded = load_run(tmp_path / "a.run", small)
    assert load_weights(tmp_path / "a.run") == run.weights
    for each in (run, loaded):
        each.step(5, Unit.ROUND)
    assert snapshot(loaded) == snapshot(run)
    with pytest.raises(OtherWorldError, match="ghosts=random"):
        load_run(tmp_path / "a.run", solvers.load("maze-small", ghosts="directional"))


@pytest.mark.parametrize("field", [PACMAN, *range(FIRST_GHOST, FIRST_GHOST + 4)])
def test_a_saved_game_that_leaves_its_maze_is_refused(small, tmp_path, field):
    run = ApproximateQ(small)
    run.game[field] = 10**6
    save_run(run, tmp_path / "a.run")
    with pytest.raises(solvers.InputError, match="damaged"):
        load_run(tmp_path / "a.run")


def test_divergence_stops_it_and_is_told_in_words(small):
    run = ApproximateQ(small, features="bias,toward-pellet", discount=1, alpha=1, epsilon=1)
    run.q.weights[:] = 1e8
    training = solvers.resume(run, 1000)
    assert run.done
    assert run.round < 1000
    assert "diverged" in training.notes[0]
    assert np.isfinite(run.q.weights).all()


def test_it_is_only_for_the_ghost_game():
    assert "approximate-q" not in LEARNERS
    with pytest.raises(solvers.InputError, match="not a game of Pac-Man"):
        solvers.start(solvers.load("cliff"), "approximate-q")


@pytest.mark.parametrize("learner", LEARNERS)
def test_a_table_refuses_a_large_maze_and_names_what_works(small, learner):
    with pytest.raises(solvers.InputError, match=r"states.*approximate-q"):
        solvers.start(small, learner)


@pytest.mark.parametrize("weights", ["danger", "speed=1", "danger=nan", {"bias": 1e9}])
def test_bad_weights_are_refused(small, weights):
    with pytest.raises(solvers.InputError):
        solvers.start(small, "approximate-q", weights=weights)
