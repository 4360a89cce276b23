import pytest

from solvers.errors import InputError

gymnasium = pytest.importorskip("gymnasium")

from gymnasium.utils.env_checker import check_env  # noqa: E402

ID = "solvers.gym:BellmanArcadePacman-v0"
LEFT, UP, RIGHT, DOWN, STOP = range(5)


@pytest.fixture
def make(tmp_path):
    def make(row, **options):
        (path := tmp_path / "row.lay").write_text("\n".join(["%" * len(row), row, "%" * len(row)]))
        return gymnasium.make(ID, world=path, **options)

    return make


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    "options",
    [
        {"world": "maze-tiny"},
        {"world": "maze-arcade", "ghosts": "directional"},
        {"world": "pacman-4x4", "mode": "chase"},
    ],
)
def test_gymnasiums_checker_passes(options):
    check_env(gymnasium.make(ID, **options).unwrapped)


def test_a_game_is_paid_and_seen_as_the_rules_say(make):
    env = make("%Po..    G%", render_mode="ansi")
    _, info = env.reset(seed=0)
    assert info["action_mask"].tolist() == [0, 0, 1, 0, 1] and env.render().split("\n")[1] == "%Po..    G%"
    planes, reward, *_ = env.step(RIGHT)
    assert reward == -1 and env.render().split("\n")[1] == "% P..   gg%"
    assert planes[5, 1].tolist() == [0] * 8 + [39, 39, 0] and planes[6, 1, 8] == 1 + LEFT
    assert env.step(UP)[1] == -1 and env.unwrapped.game.pacman == (1, 2)
    assert env.step(RIGHT)[1:4] == (9, False, False)
    _, reward, terminated, _, info = env.step(RIGHT)
    assert (reward, terminated, info["won"], info["score"]) == (509, True, True, 516)


def test_a_catch_terminates_and_the_step_cap_truncates(make):
    for row, ending in {"%.PG%": (-501, True, False), "%.P  G%": (-1, False, True)}.items():
        env = make(row, max_steps=1)
        env.reset(seed=0)
        assert env.step(STOP)[1:4] == ending


def test_a_world_that_is_not_pacman_is_refused():
    with pytest.raises(InputError, match="not a game of Pac-Man"):
        gymnasium.make(ID, world="cliff")
