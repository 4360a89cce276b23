"""Calls every kernel once on a tiny world, which compiles it or loads it from the cache.

The caller sees to it that they are not interpreted. Run as a program, it reads stage names from its input
and answers each when that stage is cached.
"""

import gc
import os
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from importlib import import_module
from typing import cast

import numpy as np

from solvers.agents.approximate_q import ApproximateQ
from solvers.agents.explain import feature_marks
from solvers.agents.features import FEATURES
from solvers.agents.lookahead import Lookahead
from solvers.algorithms import ALGORITHMS, ALL_LEARNERS
from solvers.bandits import BANDIT_LEARNERS
from solvers.bandits.learner import BanditLearner
from solvers.catalogue import builtin_names, load_world
from solvers.errors import InputError
from solvers.exact import evaluate, expected_visits
from solvers.exact.chain import follow
from solvers.exact.explain import explain_backup
from solvers.exact.iteration import by_gauss_seidel, by_krylov
from solvers.exact.mixing import sweep_and_shift
from solvers.experiments.lineups import RunSpec
from solvers.experiments.study import Study
from solvers.experiments.trials import StudyDesign
from solvers.jit import stop_interpreting
from solvers.jit.stages import mark_cached
from solvers.learning import Learner
from solvers.learning.off_policy_mc import OffPolicyMonteCarlo
from solvers.learning.policy_gradient import PolicyGradient
from solvers.mdp import read_only, uniform_policy
from solvers.planning import Planner
from solvers.planning.stopping import end_sweep
from solvers.problem import Problem, build
from solvers.racetracks.importance import estimate_start_value
from solvers.racetracks.laps import driven, lap
from solvers.racetracks.track_maps import track_maps
from solvers.rng import make_rng
from solvers.runs.run import Run
from solvers.runs.settings import Settings
from solvers.runs.units import Unit
from solvers.simulation.experience import PlayedGame
from solvers.simulation.games import play_games
from solvers.simulation.recorded_game import RecordedGame
from solvers.simulation.rollouts import RolloutBatch, expectation
from solvers.simulation.trajectory import Trajectory
from solvers.teaching.homework.kinds import KINDS
from solvers.teaching.homework.variants import master_of, variants
from solvers.teaching.playing.learning import FeatureLearner, Schedule
from solvers.worlds import GridWorld, MazeWorld, TrackWorld, World
from solvers.worlds.bandit import Bandit
from solvers.worlds.mountain_car import MountainCar
from solvers.worlds.mountain_car.tiles import cost_to_go, tile_sum
from solvers.worlds.pacman.layout import GameLayout
from solvers.worlds.pacman.maze import ACTION_NAMES
from solvers.worlds.pacman.rules import new_game
from solvers.worlds.pacman.view import GameView
from solvers.worlds.racetrack.driving import physics_of
from solvers.worlds.racetrack.size import count_states


def _grid(**rules: object) -> Problem:
    return build(GridWorld(cells=np.array([[0, 0, 1], [0, 3, 2]], np.uint8)).with_rules(rules))


def _track() -> Problem:
    return build(TrackWorld(cells=np.array([[0, 0, 2], [0, -1, -1], [1, -1, -1]], np.int8)))


def _building_tracks() -> None:
    count_states(physics_of(cast(TrackWorld, _track().world), "any"), False)  # as for a large one


def _exact() -> None:
    for problem in (_grid(), _grid(gamma=1, step_reward=0)):
        expected_visits(problem.model, problem.optimum.policy)
    cells = np.eye(1, 256, dtype=np.uint8).reshape(16, 16)
    chain = follow(problem.model, problem.optimum.policy, problem.model.starts)
    next(by_gauss_seidel(chain)), next(by_krylov(chain))
    fixed = read_only(problem.optimum.policy.copy())  # as a predictor's is: another type, to numba
    follow(problem.model, fixed, problem.model.starts)
    sweep_and_shift(_grid().model, 1.0)
    _ = build(GridWorld(cells=cells, gamma=1)).optimum


def _explain() -> None:
    for values in (np.zeros(5), read_only(np.zeros(5))):
        explain_backup(_grid().model, values, 0)


def _algorithm(algorithm: type[Run]) -> None:
    run = algorithm(_grid())
    run.step(200)
    run = run.edited(_grid(slip=0.1), run.settings)
    run.values(), run.action_values(), run.policy()
    if isinstance(run, Learner):
        run.start_estimate()
    elif isinstance(run, Planner):
        end_sweep(run.problem.model, run.state, 0.0)  # as after an exact step
    if issubclass(algorithm, PolicyGradient):
        _policy_gradient(algorithm)


def _policy_gradient(algorithm: type[PolicyGradient]) -> None:
    """On a table, and on the features of a world whose states look alike."""
    for problem in (_grid(), build(load_world("short-corridor"))):
        run = algorithm(problem)
        run.step(1, Unit.ROUND)
        run.values(), run.action_values(), run.policy(), run.last_update()
        run.present_value("baseline_alpha")


def _play_by_hand(world: World) -> None:
    game = PlayedGame(world.environment(), 0, 1, repeats=False)
    game.take_action(0, 0), game.finished(1)


def _own_learner(world: World, name: str) -> Learner:
    run = ALL_LEARNERS[name](build(world))
    run.step(2)
    run.start_estimate(), run.env.action(0)
    return run


def _bandit_learner(name: str) -> None:
    run = cast(BanditLearner, _own_learner(Bandit(), name))
    run.bonuses(), run.policy(), run.values()


def _mountain_car() -> None:
    _play_by_hand(car := MountainCar())
    for name in car.own_learners:
        _own_learner(car, name)
    weights = np.zeros(car.features(car.environment()).size)
    cost_to_go(weights), tile_sum(weights, 0.0, 0.0)


def _rollouts() -> None:
    problem = _grid()
    RolloutBatch(problem.model, problem.optimum.policy, 1, seed=0).walk(1)
    expectation(problem.model, problem.optimum.policy)
    evaluate(problem.model, uniform_policy(problem.model))
    trajectory = Trajectory(problem.model, 0, 1000)
    trajectory.follow(problem.optimum.policy, 1000)
    trajectory.terms(trajectory.length)


def _racing() -> None:
    problem = _track()
    run = OffPolicyMonteCarlo(problem)
    lap(problem, run.action_values(), 0), driven(problem, 0, [1], 0), track_maps(run)


def _homework() -> None:
    for _ in variants(master_of(load_world("russell-norvig")), [""], list(KINDS), 0):
        pass


def _ghost_game(problem: Problem) -> None:
    layout = cast(GameLayout, problem.layout)
    layout.layer(layout.state_of_game(layout.game(0))), layout.won()
    _ = GameView(layout.maze, layout.game(0)).ghosts


def _maze() -> MazeWorld:
    return MazeWorld(cells=np.array([[0, 1, 0, 2]], np.uint8))


def _arcade() -> None:
    record = RecordedGame(_maze().maze(), 0)
    view = GameView(record.maze, record.latest)
    record.play(ACTION_NAMES.index(view.legal_moves[0]))
    _ = view.ghosts


def _approximate_q() -> None:
    run = ApproximateQ(build(_maze()))
    run.step(10)
    run.values(), run.policy(), play_games(run.maze, run.player, 1)
    for name in FEATURES:
        feature_marks(run.maze, run.game, 0, name)


def _student() -> None:
    maze, rng = _maze().maze(), make_rng(0)
    learner = FeatureLearner(maze, lambda game, rng: [], Schedule(epsilon=1.0))
    learner.learn_from_game(rng)
    _ = GameView(maze, new_game(maze)).nearest_pellet()


def _lookahead() -> None:
    agent = Lookahead(_maze())
    agent.think(new_game(agent.maze), make_rng(0))


def _study(algorithm: str, kind: str) -> None:
    worlds = (world for world in map(load_world, builtin_names()) if world.kind == kind)
    problem = build(_maze() if algorithm == ApproximateQ.name else next(worlds))
    spec = RunSpec("", ALGORITHMS[algorithm], problem, Settings())
    import_module("scipy.special")  # for its bands
    with suppress(InputError):  # the study itself will say why the learner does not suit
        Study([spec], 1, StudyDesign((), np.ones(1, np.int64), by_steps=True)).prepare()


class _Stages(dict[str, Callable[[], object]]):
    def __missing__(self, stage: str) -> Callable[[], object]:
        """A `study_stage`. There are too many to compile before they are asked for."""
        return partial(_study, *stage.split(".")[1:])


STAGES = _Stages(
    {
        "exact": _exact,
        "track": _building_tracks,
        "explain": _explain,
        "rollouts": _rollouts,
        "racing": _racing,
        "importance": lambda: estimate_start_value(_track(), runs=1, episodes=1),
        "chase": lambda: _ghost_game(_grid(mode="chase")),
        "arcade": _arcade,
        "maze": lambda: _ghost_game(build(_maze())),
        **{name: partial(_algorithm, algorithm) for name, algorithm in ALGORITHMS.items()},
        ApproximateQ.name: _approximate_q,
        Bandit.kind: partial(_play_by_hand, Bandit()),
        **{name: partial(_bandit_learner, name) for name in BANDIT_LEARNERS},
        MountainCar.kind: _mountain_car,
        "lookahead": _lookahead,
        "student": _student,
        "homework": _homework,
    }
)


def _serve() -> None:
    stop_interpreting()
    gc.set_threshold(100_000)  # numba makes millions of objects, and keeps most
    for line in sys.stdin:
        STAGES[stage := line.strip()]()
        mark_cached(stage)
        os.write(sys.stdout.fileno(), b"\n")


if __name__ == "__main__":
    with suppress(KeyboardInterrupt, OSError):  # the window has gone
        _serve()
