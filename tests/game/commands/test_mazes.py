"""`solve` and `evaluate` on games of Pac-Man."""

from pathlib import Path

import pytest


def test_a_small_maze_has_exact_values_and_counts_its_wins(ask):
    Path("a.lay").write_text("%%%%%%%%\n%P G.  %\n%%%%%%%%\n")
    answer = ask("evaluate a.lay --policy optimal --rollouts 1000")
    assert answer["start_value"] == ask("solve a.lay")["start_value"] == pytest.approx(3)
    won = answer["rollouts"]["won"]
    assert 440 < won < 560 and answer["rollouts"]["mean"] == pytest.approx(
        (507 * won - 501 * (1000 - won)) / 1000
    )


@pytest.mark.parametrize("world", ["maze-small", "maze-small --set mode=chase"])
def test_a_large_game_is_played_but_not_solved(ask, say, world):
    answer = ask(f"evaluate {world} --policy uniform --rollouts 20")
    assert answer["start_value"] is answer["values"] is None
    assert (answer["rollouts"]["finished"], answer["rollouts"]["won"]) == (20, 0)
    assert "Won" in say(f"evaluate {world} --policy uniform --rollouts 20")[1]
    assert "--rollouts" in say(f"evaluate {world} --policy uniform")[2]
    for command in (f"solve {world}", f"evaluate {world} --policy optimal --rollouts 5"):
        status, _, complaint = say(command)
        assert status == 2 and "× 10^" in complaint and "approximate-q" in complaint


def test_only_pacman_counts_wins(ask):
    assert ask("evaluate cliff --policy optimal --rollouts 2")["rollouts"]["won"] is None
