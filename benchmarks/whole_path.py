"""Everything around the kernels: reading, building, evaluating, and whole commands in a new process."""

import os
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from functools import cache, partial
from pathlib import Path

import numpy as np

from benchmarks import models
from benchmarks.table import Benchmark, Options, Result
from benchmarks.timing import Timed, warm_time
from solvers.catalogue import load_world
from solvers.errors import InputError
from solvers.exact import evaluate, evaluate_starts, solve_exactly
from solvers.mdp import uniform_policy
from solvers.problem import Problem, build
from solvers.worlds import TrackWorld, World
from solvers.worlds.generators import generate_track
from solvers.worlds.racetrack import FINISH, START

_ROOT = Path(__file__).parent.parent
# A child's own peak is hidden by the size of the parent that forked it, so a small one stands between.
_MEASURE = """
import resource, subprocess, sys, time
began = time.perf_counter()
subprocess.run([sys.executable, *sys.argv[1:]], stdout=subprocess.DEVNULL, check=True)
seconds, used = time.perf_counter() - began, resource.getrusage(resource.RUSAGE_CHILDREN)
print(seconds, used.ru_utime + used.ru_stime, used.ru_maxrss * (1 if sys.platform == "darwin" else 1024))
"""


def benchmarks(options: Options) -> Iterator[Benchmark]:
    with tempfile.TemporaryDirectory() as folder:
        for side in (64, 256) if options.quick else (64, 256, 1024):
            path = Path(folder, f"city-{side}.csv")
            np.savetxt(path, models.city(side, options.seed).cells, "%d", ",")
            yield Benchmark(f"path: read a city of {side}²", partial(_time, partial(load_world, path)))
            yield from _stages(f"city {side}²", partial(load_world, path, gamma=0.99))
            command = ("main.py", "solve", str(path), "--gamma", "0.99", "--json")
            yield Benchmark(f"path: `solve --json`, city {side}²", partial(_process, *command))
    free = {"gamma": 1, "step_reward": 0}
    strewn = partial(models.scattered_grid(256, options.seed).with_rules, free)
    yield from _stages("scattered food 256², γ 1, free steps", strewn)
    yield from _stages("track 200 × 100", partial(generate_track, 200, 100, options.seed))
    for name in ("track-loop", "pacman-chase"):
        yield from _stages(name, partial(load_world, name))
    yield Benchmark("path: refuse an open track of 1000²", partial(_time, _refuse_track))
    yield Benchmark("path: `import solvers.api`", partial(_process, "-c", "import solvers.api"))
    small = ("main.py", "solve", "pacman-4x4", "--json")
    yield Benchmark("path: `solve pacman-4x4`", partial(_process, *small))
    yield Benchmark("path: the same with an empty cache", partial(_process, *small, cached=False))


def _stages(name: str, make: Callable[[], World]) -> Iterator[Benchmark]:
    world = cache(make)
    problem = cache(lambda: build(world()))

    def timed(prepare: Callable[[Problem], Callable[[], object]]) -> Callable[[], Result]:
        return lambda: _time(prepare(problem()))

    stages = {
        "build": lambda: _time(partial(build, world())),
        "solve to 10⁻⁹": timed(lambda it: partial(solve_exactly, it.model)),
        "evaluate the optimal policy's starts": timed(
            lambda it: partial(evaluate_starts, it.model, it.optimum.policy)
        ),
        "evaluate the uniform policy": timed(
            lambda it: partial(evaluate, it.model, uniform_policy(it.model))
        ),
    }
    for stage, measure in stages.items():
        yield Benchmark(f"path: {stage}, {name}", measure)


def _refuse_track() -> InputError:
    cells = np.zeros((1000, 1000), np.int8)
    cells[-1], cells[0] = START, FINISH
    try:
        build(TrackWorld(cells=cells))
    except InputError as refusal:
        return refusal
    raise SystemExit("A track of over 5 million states was built.")


def _time(work: Callable[[], object]) -> Result:
    return Result(str(warm_time(work)))


def _process(*arguments: str, cached: bool = True) -> Result:
    with tempfile.TemporaryDirectory() as empty:
        environment = os.environ | ({} if cached else {"BELLMAN_ARCADE_CACHE": empty})
        command = [sys.executable, "-c", _MEASURE, *arguments]
        seconds, cpu, peak = map(float, subprocess.check_output(command, cwd=_ROOT, env=environment).split())
    return Result(f"{Timed(seconds, cpu / seconds, None)}, {peak / 2**20:,.0f} MB at most")
