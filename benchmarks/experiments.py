"""The book's experiments, against plain scripts that do a share of the same work."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple

import numpy as np

from benchmarks import scripts
from benchmarks.table import Benchmark, Options, Result, require_agreement
from benchmarks.timing import plain_time, warm_time
from solvers import api
from solvers.experiments.figure import Figure
from solvers.experiments.files import built_in_experiments


def _mean(figure: Figure) -> float:
    return float(np.mean([each.y for each in figure.curves(figure.experiment.measures[0])]))


def _first_value(figure: Figure) -> float:
    return float(figure.snapshots[-1].values[0])


def _hard_twenty(figure: Figure) -> float:
    learned = figure.snapshots[-2]
    names = map(learned.problem.layout.describe, range(len(learned.values)))
    return float(learned.values[[name.startswith("hard 20") for name in names]].mean())


class _Peer(NamedTuple):
    script: Callable[[int, np.random.Generator], float]
    done: int  # runs or episodes
    of: int
    our_figure: Callable[[Figure], float]
    tolerance: float  # a few standard errors of the script's share


_PEERS = {
    "bandit-epsilon": _Peer(scripts.bandit_epsilon, 50, 2000, _mean, 0.12),
    "car-rental": _Peer(scripts.car_rental, 1, 1, _first_value, 0.001),
    "blackjack-prediction": _Peer(scripts.blackjack_prediction, 50_000, 500_000, _hard_twenty, 0.04),
    "blackjack-control": _Peer(scripts.blackjack_control, 50_000, 500_000, _hard_twenty, 0.07),
    "maximization-bias": _Peer(scripts.maximization_bias, 50, 1000, _mean, 0.05),
    "n-step": _Peer(scripts.n_step, 3, 100, _mean, 0.02),
    "mountain-car": _Peer(scripts.mountain_car, 1, 10, _mean, 15),
    "short-corridor": _Peer(scripts.short_corridor, 4, 100, _mean, 3),
}
_SLOW_PEERS = ("mountain-car", "short-corridor")


def benchmarks(options: Options) -> Iterator[Benchmark]:
    for name, experiment in built_in_experiments().items():
        if not experiment.race:
            peer = None if options.quick and name in _SLOW_PEERS else _PEERS.get(name)
            yield Benchmark(f"experiment: {name}", partial(_measure, name, peer, options.seed))


def _measure(name: str, peer: _Peer | None, seed: int) -> Result:
    ours = warm_time(partial(api.experiment, name))
    if peer is None:
        return Result(str(ours))
    theirs = plain_time(lambda: peer.script(peer.done, np.random.default_rng(seed))).scaled(
        peer.of / peer.done
    )
    require_agreement(
        name, np.array([theirs.result]), np.array([peer.our_figure(ours.result)]), peer.tolerance
    )
    return Result(str(ours), f"plain NumPy, {theirs}", theirs.seconds / ours.seconds)
