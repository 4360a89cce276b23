import subprocess
import sys
from collections import Counter, defaultdict
from types import SimpleNamespace

import numpy as np
import pytest

from solvers.catalogue import builtin_names, load_world
from solvers.errors import InputError
from solvers.mdp import start_value
from solvers.problem import build
from solvers.worlds.generators import generate_track

gymnasium = pytest.importorskip("gymnasium")

from gymnasium.utils.env_checker import check_env  # noqa: E402

from solvers.gym.environment import WorldEnv  # noqa: E402
from solvers.gym.tables import world_from_env, world_from_id  # noqa: E402

CONVENTIONS = [{"reward_on": on, "terminal": end} for on in ("state", "entry") for end in ("once", "repeat")]


def iterate(table, gamma):
    """Value iteration straight on a Gymnasium table, sharing nothing with the engine."""
    rows = [(s, a, *outcome) for s in table for a in table[s] for outcome in table[s][a]]
    state, action, probability, to, reward, done = map(np.array, zip(*rows, strict=True))
    values = np.zeros(len(table))
    while True:
        q = np.zeros((len(table), action.max() + 1))
        np.add.at(q, (state, action), probability * (reward + gamma * values[to] * ~done))
        values, before = q.max(axis=1), values
        if np.abs(values - before).max() < 1e-11:
            return values


def custom(table, **more):
    core = SimpleNamespace(P=table, **more)
    return SimpleNamespace(unwrapped=core, spec=None)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    "name", [name for name in builtin_names() if name not in ("track-wide", "mountain-car")]
)
def test_every_world_passes_check_env(name):
    id = "BellmanArcade-v0" if build(load_world(name)).has_model else "BellmanArcadePacman-v0"
    check_env(gymnasium.make(id, world=name, render_mode="ansi").unwrapped)


def test_the_mountain_car_has_no_numbered_states():
    with pytest.raises(InputError, match="continuous"):
        WorldEnv("mountain-car")


def test_a_maze_too_large_to_number_names_the_other_environment():
    with pytest.raises(InputError, match="BellmanArcadePacman-v0"):
        WorldEnv("maze-medium")


@pytest.mark.parametrize(
    ("world", "rules"),
    [
        *(("pacman-4x4", rules) for rules in CONVENTIONS),
        ("three-states", {}),
        (build(load_world("exam-week")), {}),
        ("mine-robot", {}),
        (generate_track(12, 12), {"max_speed": 2, "noise": 0.1}),
    ],
)
def test_the_table_has_the_worlds_values_although_it_allows_every_action(world, rules):
    env = WorldEnv(world, **rules)
    model, count = env.problem.model, env.observation_space.n
    expected = np.where(model.terminal, 0, env.problem.optimum.values)[:count]
    assert iterate(env.P, model.gamma) == pytest.approx(expected, abs=1e-7)
    again = build(world_from_env(env, model.gamma))
    assert start_value(again.model, again.optimum.values) == pytest.approx(expected[model.starts].mean())


@pytest.mark.parametrize("rules", CONVENTIONS)
def test_a_discounted_return_is_the_planners_value(rules):
    env = WorldEnv("pacman-4x4", slip=0, **rules)
    start, _ = env.reset(seed=0)
    steps = [env.step(env.action_names.index(name)) for name in ["right"] * 3 + ["down"] * 3]
    assert [step[2] for step in steps] == [False] * 5 + [True]
    G = sum(0.85**time * step[1] for time, step in enumerate(steps))
    assert pytest.approx(env.problem.optimum.values[start]) == G
    assert env.step(0)[1:3] == (0, True)


def test_steps_are_drawn_as_the_table_says_and_a_seed_repeats_them():
    env = WorldEnv("three-states")

    def draws(seed):
        env.reset(seed=seed)
        return [(env.reset(), env.step(0)[:2])[1] for _ in range(2000)]

    assert draws(1) == draws(1) != draws(2)
    assert Counter(draws(1))[0, 10.0] / 2000 == pytest.approx(0.7, abs=0.04)


def test_a_forbidden_action_is_masked_and_stands_for_an_allowed_one():
    env = WorldEnv("track-small")
    _, info = env.reset(seed=0)
    mask = info["action_mask"]
    assert mask.sum() == 3  # at rest: up, right, or both
    assert mask[env.step(int(mask.argmin()))[4]["action"]]


def test_a_crash_is_seen_as_a_start():
    env = WorldEnv("track-small")
    starts, crashes = set(env.problem.model.starts), 0
    env.action_space.seed(0)
    _, info = env.reset(seed=0)
    for _ in range(200):
        state, reward, _, _, info = env.step(env.action_space.sample(info["action_mask"]))
        assert state in env.observation_space and reward == -1
        crashes += state in starts
    assert crashes


def test_the_step_cap_truncates_and_does_not_terminate():
    env = WorldEnv("jumping-grid", max_steps=3)
    for _ in range(2):
        env.reset()
        assert [env.step(0)[2:4] for _ in range(3)] == [(False, False), (False, False), (False, True)]


def test_misuse_is_refused():
    env = WorldEnv("cliff")
    with pytest.raises(gymnasium.error.ResetNeeded):
        env.step(0)
    env.reset()
    with pytest.raises(InputError, match="below 4"):
        env.step(4)


@pytest.mark.parametrize(
    ("ours", "theirs", "actions"),
    [
        ("frozen-lake-4x4", "FrozenLake", "left down right up"),
        ("frozen-lake-8x8", "FrozenLake8x8", "left down right up"),
        ("cliff", "CliffWalking", "up right down left"),
    ],
)
def test_our_maps_have_gymnasiums_own_transitions(ours, theirs, actions):
    env, table = WorldEnv(ours), gymnasium.make(world_from_id(theirs).title).unwrapped
    number = np.ravel_multi_index(env.problem.layout.cell.T, env.problem.layout.shape)

    def merged(outcomes, rename):
        probabilities = defaultdict(float)
        for probability, to, reward, done in outcomes:
            probabilities[int(rename(to)), reward, done] += probability
        return dict(probabilities)

    assert number[env.reset()[0]] == table.reset()[0]
    for state in np.flatnonzero(~env.problem.model.terminal):
        for action, name in enumerate(actions.split()):
            mine = merged(env.P[state][env.action_names.index(name)], number.item)
            assert mine == pytest.approx(merged(table.P[number[state]][action], int))


@pytest.mark.parametrize("name", ["FrozenLake", "FrozenLake8x8-v1", "CliffWalking", "taxi"])
def test_a_loaded_environment_has_the_values_of_its_table(name):
    problem = build(load_world(f"gym:{name}", gamma=0.95))
    core = gymnasium.make(problem.world.title).unwrapped
    expected = iterate(core.P, 0.95)
    live = np.flatnonzero(~problem.model.terminal)
    assert problem.optimum.values[live] == pytest.approx(expected[live], abs=1e-7)
    assert start_value(problem.model, problem.optimum.values) == pytest.approx(
        core.initial_state_distrib @ expected
    )


@pytest.mark.parametrize(("name", "known"), [("FrozenLake", 14 / 17), ("CliffWalking", -13), ("Taxi", 7.93)])
def test_known_answers_without_discount(name, known):
    problem = build(load_world(f"gym:{name}", gamma=1))
    assert start_value(problem.model, problem.optimum.values) == pytest.approx(known)


def test_taxis_starts_survive_saving(tmp_path):
    from solvers.catalogue import save_world

    save_world(load_world("gym:Taxi"), tmp_path / "taxi.toml")
    assert len(set(build(load_world(tmp_path / "taxi.toml")).model.starts)) == 300


def test_uneven_starts_and_an_ending_in_a_state_that_goes_on():
    table = [[[(1.0, 1, 1.0, False)]], [[(0.5, 0, 4.0, True), (0.5, 1, 0.0, False)]]]
    problem = build(world_from_env(custom(table, initial_state_distrib=[0.3, 0.7]), gamma=1))
    assert problem.optimum.values == pytest.approx([5, 4, 0])
    assert start_value(problem.model, problem.optimum.values) == pytest.approx(4.3)


@pytest.mark.parametrize(
    ("name", "cause"),
    [("CartPole", "no transition table"), ("Taxi-v0", "Did you mean gym:Taxi-v"), ("", "Try gym:")],
)
def test_bad_names(name, cause):
    with pytest.raises(InputError, match=cause):
        load_world(f"gym:{name}")


def test_a_bad_table_is_refused():
    with pytest.raises(InputError, match="must list"):
        world_from_env(custom({0: {0: [(1.0, 0)]}}))


def test_a_name_imports_no_module(tmp_path, monkeypatch):
    (tmp_path / "bystander.py").touch()
    monkeypatch.syspath_prepend(tmp_path)
    with pytest.raises(InputError, match="no environment"):
        load_world("gym:bystander:FrozenLake-v1")
    assert "bystander" not in sys.modules


def test_without_gymnasium_the_message_says_what_to_install():
    program = (
        "import sys, game.cli as c; sys.modules['gymnasium'] = None; exit(c.main(['solve', 'gym:Taxi']))"
    )
    ended = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
    assert ended.returncode == 2 and "pip install gymnasium" in ended.stderr


def test_a_maze_takes_a_mode_as_it_does_on_the_command_line():
    env = WorldEnv("maze-tiny", mode="static", slip=0)
    assert env.problem.world == load_world("maze-tiny", rules={"mode": "static", "slip": 0})
