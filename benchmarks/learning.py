"""Environment steps a second, through `train`, against bettermdptools' Q-learning on the cliff."""

import contextlib
import io
from collections.abc import Callable, Iterator
from functools import cache, partial

import gymnasium
import numpy as np
from bettermdptools.algorithms.rl import RL

from benchmarks.table import Benchmark, Options, Result, require_agreement
from benchmarks.timing import plain_time, warm_time
from solvers import api
from solvers.learning import LEARNERS
from solvers.problem import Problem, build
from solvers.worlds.generators import generate_track

_CLIFF_OPTIMUM = np.array([-13.0])
_SLOW_ON_THE_CLIFF = ("off-policy-mc", "on-policy-mc")  # their episodes can run to the step cap


def benchmarks(options: Options) -> Iterator[Benchmark]:
    episodes = 20_000 if options.quick else 200_000
    for learner in LEARNERS:
        world = "pacman-4x4" if learner in _SLOW_ON_THE_CLIFF else "cliff"
        measure = partial(_rate, partial(api.load, world), learner, episodes)
        yield Benchmark(f"learn: {learner}, {world}", measure, 400 if learner == "q-learning" else None)
    track = cache(lambda: build(generate_track(200, 100, options.seed)))
    for learner, target in (("off-policy-mc", 200), ("q-learning", None)):
        yield Benchmark(
            f"learn: {learner}, track 200 × 100", partial(_rate, track, learner, episodes), target
        )


def _rate(make: Callable[[], Problem], learner: str, episodes: int) -> Result:
    problem = make()
    seconds, _, training = warm_time(lambda: api.train(problem, learner, episodes, seed=1))
    if learner == "q-learning" and training.optimal_value == _CLIFF_OPTIMUM:
        require_agreement("the optimum", _CLIFF_OPTIMUM, np.array([training.policy_value]), 1e-9)
    rate = training.steps / seconds
    return Result(
        f"{rate / 1e6:.1f} M steps/s", f"bettermdptools, {_peer_rate():,.0f}/s", rate / _peer_rate()
    )


@cache
def _peer_rate() -> float:
    def train(cliff: gymnasium.Env[int, int]) -> float:
        with contextlib.redirect_stderr(io.StringIO()):  # its progress bar
            _, values, *_ = RL(cliff).q_learning(gamma=1.0, init_epsilon=0.2, n_episodes=3000, seed=1)
        return float(values[cliff.reset()[0]])

    # The steps are counted in a second run with the same seed, so that counting is not timed.
    seconds, _, value = plain_time(lambda: train(gymnasium.make("CliffWalking-v1")))
    counted = gymnasium.wrappers.RecordEpisodeStatistics(gymnasium.make("CliffWalking-v1"), 3000)
    require_agreement("bettermdptools", np.array([value, train(counted)]), _CLIFF_OPTIMUM.repeat(2), 1e-3)
    return sum(counted.length_queue) / seconds
