import numpy as np
import pytest

from solvers.errors import InputError
from solvers.simulation.recorded_game import RecordedGame
from solvers.worlds.pacman.maze import LEFT, RIGHT, STOP
from tests.mazes import maze_of

APART = """
%%%%%%%%%%
%P .%G   %
%%%%%   G%
%%%%%    %
%%%%%%%%%%
"""


def played(seed, actions):
    record, games = RecordedGame(maze_of(APART), seed), []
    for action in actions:
        games.append(record.latest)
        record.play(action)
    return record, [*games, record.latest]


def test_every_earlier_turn_is_found_again():
    record, games = played(3, [RIGHT, LEFT] * 50)
    assert all(np.array_equal(record.after(turn), game) for turn, game in enumerate(games))


@pytest.mark.parametrize("kept", [0, 31, 32, 33, 64])
def test_playing_on_from_a_rewind_equals_having_played_so_at_first(kept):
    record, _ = played(3, [STOP] * 80)
    record.keep(kept)
    for action in [RIGHT, LEFT] * 20:
        record.play(action)
    direct, games = played(3, [STOP] * kept + [RIGHT, LEFT] * 20)
    assert record.scores == direct.scores
    assert all(np.array_equal(record.after(turn), game) for turn, game in enumerate(games))


def test_the_seed_decides_where_the_ghosts_go():
    assert len({played(seed, [STOP] * 20)[0].latest.tobytes() for seed in range(10)}) > 5


def test_the_last_pellet_pays_510_and_ends_the_game():
    record, _ = played(0, [RIGHT, RIGHT])
    assert (record.prize(1), record.prize(2), record.scores) == (0, 510, [0, -1, 508])
    with pytest.raises(InputError, match="the game is over"):
        record.play(STOP)
