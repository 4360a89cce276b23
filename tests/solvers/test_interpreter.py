"""Kernels give the same bits in Python as compiled, and only short, small calls are left to Python."""

import math
import os
import subprocess
import sys
from contextlib import contextmanager
from functools import cache

import numpy as np
import pytest

import solvers
from benchmarks.models import random_graph
from solvers import jit
from solvers.agents.lookahead import Lookahead
from solvers.algorithms import ALGORITHMS, ALL_LEARNERS
from solvers.bandits import BANDIT_LEARNERS
from solvers.catalogue import load_world
from solvers.exact import solve_exactly
from solvers.jit.interpreter import interpret
from solvers.problem import build
from solvers.rng import make_rng, normal
from solvers.runs import stopwatch
from solvers.runs.clock import make_clock
from solvers.simulation.games import UniformPlayer, play_games
from solvers.warmup import STAGES
from solvers.worlds import GridWorld, MazeWorld, TrackWorld
from solvers.worlds.pacman.rules import new_game

TRACK = TrackWorld(cells=np.array([[0, 0, 0, 2], [0, 0, -1, -1], [1, 1, -1, -1]], np.int8))
TINY_MAZE = MazeWorld(cells=np.array([[0, 1, 0, 2]], np.uint8))
WORLDS = {
    "slippery": load_world("russell-norvig"),
    "discounted": load_world("frozen-lake-4x4"),
    "track": TRACK,
    "gaussian": load_world("maximization-bias"),
}
OWN_WORLDS = {**dict.fromkeys(BANDIT_LEARNERS, "bandit"), "approximate-q": "maze-medium"}
RUNS = [
    *((name, world) for name in ALGORITHMS if name not in OWN_WORLDS for world in WORLDS),
    *OWN_WORLDS.items(),
    ("sarsa", "mountain-car"),
]


@contextmanager
def in_python():
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(jit.interpreting, "always", True)
        yield


def bits(*arrays):
    """Field by field, since a record's padding means nothing."""
    arrays = map(np.asarray, arrays)
    return [
        bits(*(each[name] for name in each.dtype.names)) if each.dtype.names else each.tobytes()
        for each in arrays
    ]


def assert_same_both_ways(compute):
    with in_python():
        interpreted = compute()
    assert bits(*interpreted) == bits(*compute())


@cache
def problem_of(world):
    return build(WORLDS.get(world) or load_world(world))


@pytest.mark.parametrize(("name", "world"), RUNS)
def test_every_algorithm_gives_the_same_bits_interpreted_compiled_and_changed_over(name, world):
    problem, ticks = problem_of(world), 30 if name.startswith(("dyna", "approximate")) else 150
    settings = {"seed": 3, "max_steps": 40} if name in ALL_LEARNERS else {}

    def begun():
        run = ALGORITHMS[name](problem, **settings)
        run.step(ticks)
        return run

    def finished(run):
        run.step(ticks)
        shown = (run.values(), run.action_values(), run.policy()) if problem.has_model else ()
        return bits(*run.memory.values(), *shown)

    with in_python():
        interpreted, half_way = finished(begun()), begun()
    assert interpreted == finished(begun()) == finished(half_way)


@pytest.mark.parametrize(
    "world",
    [
        *WORLDS.values(),
        TINY_MAZE,
        load_world("russell-norvig", rules={"step_reward": 0.1}),  # infinite values
        load_world("russell-norvig", rules={"step_reward": 0}),  # a chain that never leaves
        GridWorld(cells=np.array([[0, 0, 1], [0, 3, 2]], np.uint8)).with_rules({"mode": "chase"}),
        GridWorld(cells=np.eye(1, 256, dtype=np.uint8).reshape(16, 16), gamma=0.9),  # solved by sweeps
    ],
)
def test_building_solving_and_simulating_give_the_same_bits(world):
    def compute():
        problem = build(world)
        best, rollouts = problem.optimum, solvers.simulate(problem, "optimal", 5, max_steps=30)
        uniform = solvers.evaluate(problem, "uniform").values
        return *problem.model, best.values, best.action_values, best.policy, uniform, rollouts.mean

    assert_same_both_ways(compute)


def test_a_rapidly_mixing_graph_is_solved_to_the_same_bits():
    model = random_graph(30, 3, 18, seed=1)
    assert_same_both_ways(lambda: solve_exactly(model)[:4])


def test_pacman_plays_the_same_games():
    maze = load_world("maze-arcade").maze()  # its food fills all 64 bits of a word
    agent = Lookahead(TINY_MAZE)

    def compute():
        games = play_games(maze, lambda: UniformPlayer(maze), 2, max_steps=80)
        player = agent.player()
        return new_game(maze), games.mean, player.choose(new_game(agent.maze), make_rng(1)), player.tallies

    assert_same_both_ways(compute)


@pytest.mark.parametrize("stage", [name for name in STAGES if name not in (*ALGORITHMS, "lookahead")])
def test_no_other_kernel_needs_the_compiler(stage, monkeypatch):
    monkeypatch.setattr(jit.Kernel, "compiled", property(lambda kernel: pytest.fail("it compiled")))
    with in_python():
        STAGES[stage]()


def test_gaussian_numbers_are_the_same():
    def compute():
        rng = make_rng(0)
        return [[normal(rng) for _ in range(8000)]]

    assert np.abs(compute()).max() > 3.66  # so one came from the tail
    assert_same_both_ways(compute)


def test_an_experiment_gives_the_same_figure():
    def compute():
        study = solvers.experiment("random-walk", runs=2, workers=1).study
        return [study.band(index, study.measures[0]).mean for index in range(len(study.specs))]

    assert_same_both_ways(compute)


def test_narrow_integers_are_widened_and_stores_wrap():
    def mix(small, flags, wide):
        wide[0] |= 1 << 63
        return small[0] + small[0], flags[0] + flags[0], 1 << small[1]

    wide = np.ones(1, np.int64)
    assert interpret(mix, (np.array([100, 9], np.int8), np.array([True]), wide), {}) == (200, 2, 512)
    assert wide[0] == 1 - 2**63


def test_ctrl_c_undoes_an_interpreted_call():
    def interrupted(clock, row):
        clock.tick, row[1] = 5, 2.0
        raise KeyboardInterrupt

    clock, table = make_clock(), np.zeros((2, 2))
    with pytest.raises(KeyboardInterrupt):
        interpret(interrupted, (clock[0], table[:, 0]), {})
    assert clock["tick"] == 0 and not table.any()


@pytest.fixture
def handed_over(monkeypatch):
    """As in a new process. Lists the times that Python would not do."""
    calls = []
    monkeypatch.setattr(jit.interpreting, "allowance", 0.05)
    monkeypatch.setattr(jit.interpreting, "before_compiling", calls.append)
    monkeypatch.setattr(jit.this_thread, "used", 0.0)
    return calls


def test_a_long_call_is_undone_and_made_again_compiled(request):
    problem = problem_of("slippery")
    expected, run = (solvers.start(problem, "q-learning") for _ in range(2))
    expected.step(1_000_000)
    handed_over = request.getfixturevalue("handed_over")
    run.loop().func._loaded_for.clear()
    run.step(10)
    assert not handed_over
    run.step(1_000_000 - 10)
    assert len(handed_over) == 1
    assert bits(*run.memory.values()) == bits(*expected.memory.values())


def ratio(counts):
    return counts[0] / counts[1]


@pytest.mark.parametrize(
    ("counts", "expected", "compiled"),
    [(np.array([1, 2]), 0.5, False), (np.array([1, 0]), math.inf, True), (np.ones(200_000, int), 1, True)],
)
def test_large_arrays_and_what_python_refuses_are_compiled(counts, expected, compiled, handed_over):
    assert jit.kernel(ratio)(counts) == expected
    assert bool(handed_over) == compiled


@pytest.mark.parametrize(("loading", "seconds"), [(0, 7), (4, 1)])
def test_the_stopwatch_counts_interpreting_only_if_nothing_was_compiled(loading, seconds, monkeypatch):
    monkeypatch.setattr(stopwatch, "perf_counter", iter([0, 7]).__next__)
    with stopwatch.Stopwatch() as watch:
        jit.this_thread.interpreted_seconds += 2
        jit.this_thread.loading_seconds += loading
    assert watch.seconds == pytest.approx(seconds)


def python(code, **environment):
    environment = os.environ | environment | {"PYTHONIOENCODING": "utf-8"}
    done = subprocess.run([sys.executable, "-c", code], env=environment, capture_output=True)
    assert done.returncode == 0, done.stderr.decode()
    return done.stdout.decode().splitlines()[-1]


def test_solving_a_small_world_imports_neither_numba_nor_scipy():
    code = "import sys, game.cli; game.cli.main(['solve', 'pacman-4x4']);"
    assert python(code + "print({'numba', 'scipy'} & set(sys.modules))") == "set()"


def test_with_the_compiler_disabled_a_debugger_sees_the_kernels():
    code = (
        "import sys, solvers; seen = set(); world = solvers.load('russell-norvig')\n"
        "sys.settrace(lambda frame, *_: seen.add(frame.f_code.co_name))\n"
        "solvers.solve(world, 'value-iteration'), solvers.train(world, 'q-learning', 300)\n"
        "print({'bellman_optimality_backup', 'q_learning_update'} <= seen, 'numba' in sys.modules)"
    )
    assert python(code, NUMBA_DISABLE_JIT="1") == "True False"
