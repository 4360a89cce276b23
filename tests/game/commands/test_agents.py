"""`train` and `evaluate` with the agents of the ghost game."""

import pytest

TRAIN = "train maze-small --algorithm approximate-q"


def test_training_on_a_large_maze_reports_weights_and_games_but_nothing_exact(ask, say):
    result = ask(f"{TRAIN} --features classic --episodes 50 --rollouts 100")
    assert (result["policy_value"], result["optimal_value"]) == (None, None)
    assert list(result["weights"]) == ["bias", "ghosts-near", "eats-pellet", "pellet-distance"]
    assert result["weights"]["ghosts-near"] < 0 < result["weights"]["eats-pellet"]
    assert 50 < result["rollouts"]["won"] <= result["rollouts"]["count"] == 100
    assert "Weight of danger" in say(f"{TRAIN} --episodes 5")[1]


def test_a_run_resumes_on_its_own_maze_and_on_another_and_plays_a_third(ask):
    whole = ask(f"{TRAIN} --episodes 60 --alpha 0.5")
    ask(f"{TRAIN} --episodes 40 --alpha 0.5 --save a.run")
    assert ask("train maze-small --resume a.run --episodes 20")["weights"] == whole["weights"]
    assert ask("train maze-medium --resume a.run --episodes 20 --save a.run")["episodes"] == 60
    assert ask("evaluate maze-large --policy a.run --rollouts 20")["rollouts"]["won"] > 10


def test_a_table_is_tried_out_and_evaluated_from_its_run(ask, say):
    trained = ask(
        "train cliff --algorithm q-learning --episodes 2000 --rollouts 3 --features all --save a.run"
    )
    assert trained["rollouts"]["mean"] == ask("evaluate cliff --policy a.run")["start_value"] == -13
    assert "The setting features has no effect on q-learning." in trained["notes"]
    assert "table fits only" in say("evaluate maze-small --policy a.run --rollouts 1")[2]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        (f"{TRAIN} --episodes 1 --features speed", "'speed'"),
        (f"{TRAIN} --episodes 1 --discount 2", "discount"),
        (f"{TRAIN} --episodes 1 --rollouts many", "rollouts"),
        ("evaluate maze-small --policy lookahead", "--rollouts"),
        ("evaluate cliff --policy lookahead --rollouts 1", "not a game of Pac-Man"),
    ],
)
def test_bad_input_is_refused_with_its_cause(say, line, cause):
    status, _, complaint = say(line)
    assert status == 2
    assert cause in complaint
