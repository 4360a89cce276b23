"""`auto` against the fastest method of any peer, and the named planners against their counterparts."""

from collections.abc import Callable, Iterator
from functools import partial

import numpy as np

from benchmarks import models, peers
from benchmarks.table import Benchmark, Options, Result, require_agreement
from benchmarks.timing import best_time, capped_time, plain_time, warm_time
from solvers import api
from solvers.catalogue import load_world
from solvers.exact import solve_in_stages
from solvers.mdp import NOWHERE, Floats, Model
from solvers.problem import build
from solvers.runs.units import Unit
from solvers.worlds import World
from solvers.worlds.generators import generate_maze, generate_track

_LONGEST_PEER = 60.0
_SWEEPS = 50

GRIDS: dict[str, Callable[[int, int], World]] = {
    "random grid": models.random_grid,
    "maze": lambda side, seed: generate_maze(side, side, seed),
    "city": models.city,
    "scattered food": models.scattered_grid,
}


def benchmarks(options: Options) -> Iterator[Benchmark]:
    seed = options.seed

    def auto(name: str, make: Callable[[], World | Model], gamma: float, target: float) -> Benchmark:
        return Benchmark(f"solve: {name}, γ {gamma}", partial(_race, make, gamma, options.quick), target)

    for side in (128,) if options.quick else (128, 300, 1000):
        for name, make in GRIDS.items():
            yield auto(f"{name} {side}²", partial(make, side, seed), 0.99, 20)
    for path in options.maps:
        yield auto(path.name, partial(load_world, path), 0.99, 20)
    for gamma in (0.9, 0.999):
        for name, make in list(GRIDS.items())[: 1 if options.quick else None]:
            yield auto(f"{name} 128²", partial(make, 128, seed), gamma, 3)
    others: dict[str, Callable[[], World | Model]] = {}
    for rows, columns in ((60, 30),) if options.quick else ((60, 30), (200, 100)):
        others[f"track {rows} × {columns}"] = partial(_track, rows, columns, seed, 0.0)
        others[f"track {rows} × {columns}, noise 0.1"] = partial(_track, rows, columns, seed, 0.1)
    others |= {
        "pacman-chase": partial(load_world, "pacman-chase"),
        "graph of 500 states, 10 actions, 500 outcomes": partial(models.random_graph, 500, 10, 500, seed),
        "graph of 2,000 states, 10 actions, 100 outcomes": partial(models.random_graph, 2000, 10, 100, seed),
        "graph of 20,000 states, 4 actions, 5 outcomes": partial(models.random_graph, 20_000, 4, 5, seed),
    }
    for name, source in others.items():
        for gamma in (0.99,) if options.quick else (0.9, 0.99, 0.999):
            yield auto(name, source, gamma, 3)

    side = 48 if options.quick else 128
    grid = models.random_grid(side, seed)
    yield Benchmark(f"plan: one two-array sweep, {side}²", partial(_sweep, grid), 3)
    for planner in api.SOLVERS[1:]:
        target = 3 if planner.endswith("policy-iteration") else None
        yield Benchmark(f"plan: {planner}, {side}²", partial(_planner, planner, grid), target)


def _track(rows: int, columns: int, seed: int, noise: float) -> World:
    return generate_track(rows, columns, seed).with_rules({"noise": noise})


def _race(make: Callable[[], World | Model], gamma: float, quick: bool) -> Result:
    source = make()
    model = source if isinstance(source, Model) else build(source.with_rules({"gamma": gamma})).model
    # The peers discount every step, so for them and for us a restart takes one too.
    model = model._replace(gamma=gamma, restart=NOWHERE)
    # As in `solvers.solve`, and like the peers: values and a policy to the tolerance, with ties not yet told.
    ours = warm_time(lambda: next(solve_in_stages(model, peers.TOLERANCE)).values)
    winner, fastest = f"all over {_LONGEST_PEER:g} s", _LONGEST_PEER
    for method in peers.contenders(model, quick):
        if timed := capped_time(partial(peers.METHODS[method], model), cap=1.25 * fastest + 0.02):
            require_agreement(method, timed.result, ours.result, 2 * peers.TOLERANCE)
            if timed.seconds < fastest:
                winner, fastest = f"{method}, {timed}", timed.seconds
    return Result(str(ours), winner, fastest / ours.seconds)


def _sweep(world: World) -> Result:
    problem = build(world)
    theirs = peers.quantecon_model(problem.model)

    def our_sweeps() -> Callable[[], Floats]:
        run = api.start(problem, "value-iteration")

        def work() -> Floats:
            run.step(_SWEEPS, Unit.ROUND)
            return run.values()

        return work

    def their_sweeps() -> Floats:
        values, new = np.zeros((2, theirs.num_states))
        for _ in range(_SWEEPS):
            values, new = theirs.bellman_operator(values, Tv=new), values
        return np.asarray(values)

    our_sweeps()()  # compiles them
    ours, peer = best_time(our_sweeps), warm_time(their_sweeps)
    require_agreement("QuantEcon", peer.result, ours.result, 1e-12)
    each, their_each = ours.scaled(1 / _SWEEPS), peer.scaled(1 / _SWEEPS)
    return Result(str(each), f"QuantEcon, {their_each}", peer.seconds / ours.seconds)


def _planner(name: str, world: World) -> Result:
    problem = build(world)
    ours = warm_time(lambda: api.solve(problem, name).values)
    require_agreement(name, ours.result, problem.optimum.values, peers.TOLERANCE + 1e-9)
    methods = {"value-iteration": "vi", "policy-iteration": "pi", "modified-policy-iteration": "mpi"}
    if name not in methods:
        return Result(str(ours))
    theirs, cap = peers.quantecon_model(problem.model), 250 if name == "policy-iteration" else peers.NO_CAP
    peer = plain_time(lambda: theirs.solve(methods[name], epsilon=2 * peers.TOLERANCE, max_iter=cap))
    require_agreement("QuantEcon", peer.result.v, ours.result, 2 * peers.TOLERANCE)
    capped = f", stopped at its cap of {cap} rounds" if peer.result.num_iter == cap else ""
    label = f"QuantEcon {methods[name].upper()}, {peer}{capped}"
    return Result(str(ours), label, peer.seconds / ours.seconds)
