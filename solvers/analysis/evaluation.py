"""What a given policy is worth.

Elimination is exact and always ends, but some chains fill it up. So it takes turns
with iterative methods, and the first to have a proved answer wins.
"""

from collections.abc import Iterator
from itertools import cycle

import numpy as np

from solvers.analysis.chain import Chain, follow
from solvers.analysis.elimination import eliminate
from solvers.analysis.iteration import by_krylov, by_sliding, by_sweeping
from solvers.analysis.reachability import Reachability
from solvers.mdp import NOWHERE, Floats, Ints, Model, Policy, state_count

TANGLED = 20_000
"""With this many moves more than two a state, iteration has the first turn. At γ = 1 it is less promising."""


def evaluate(model: Model, policy: Policy) -> Floats:
    """V^π by state. At γ = 1 it may be ±∞, or NaN for ∞ − ∞."""
    return _totals(model, policy, np.arange(state_count(model)))


def evaluate_starts(model: Model, policy: Policy) -> Floats:
    """V^π of each start. Only the states that the policy can reach are looked at."""
    return _totals(model, policy, model.starts)


def expected_visits(model: Model, policy: Policy, start: int | None = None) -> Floats:
    """Σ γᵗ P(Sₜ = s) by state, from `start` or else from the model's starts. ∞ in a loop that never ends."""
    starts = model.starts if start is None else np.array([start])
    chain = follow(model, policy, starts)
    arrivals = np.zeros(len(chain.states))
    arrivals[: len(starts)] = 1 / len(starts)
    exactly = (factors and factors.visits(arrivals) for factors in eliminate(chain))
    visits = np.zeros(state_count(model))
    visits[chain.states] = _first_answer(exactly, by_krylov(chain, arrivals))
    return visits


def _totals(model: Model, policy: Policy, sources: Ints) -> Floats:
    chain = follow(model, policy, sources)
    exactly = (factors and factors.totals(chain.reward) for factors in eliminate(chain))
    tangled = len(chain.column) - 2 * len(chain.states) > (TANGLED if model.gamma < 1 else 5 * TANGLED)
    totals = None if tangled else next(exactly)
    if totals is None and model.gamma == 1:
        totals = _without_endless_loops(model, policy, chain)
    # On a track every crash leads back to the start, so no part of it settles before the rest.
    if totals is None and tangled and model.restart == NOWHERE:
        totals = by_sliding(chain, model.gamma)
    if totals is None:
        iterations = by_sweeping(chain), by_krylov(chain)
        thin = tangled and len(chain.column) < 3 * len(chain.states)  # elimination may well be quick
        totals = _first_answer(exactly, *iterations) if thin else _first_answer(*iterations, exactly)
    return totals[: len(sources)]


def _first_answer(*methods: Iterator[Floats | None]) -> Floats:
    return next(answer for method in cycle(methods) if (answer := next(method)) is not None)


def _without_endless_loops(model: Model, policy: Policy, chain: Chain) -> Floats | None:
    """Iteration needs episodes that end. None if they all do, or if only elimination can judge the rest."""
    graph, taken = Reachability(model), policy > 0
    reward, ends, visited = np.zeros(state_count(model)), model.terminal.copy(), np.zeros_like(model.terminal)
    reward[chain.states], ends[chain.states], visited[chain.states] = chain.reward, chain.leak > 0, True
    trapped = visited & ~graph.toward(ends, taken).reaches
    if not trapped.any():
        return None
    idle = trapped & ~graph.toward(reward != 0, taken).reaches
    if idle.any():
        return _totals(model, np.where(graph.pairs_in(idle), 0.0, policy), chain.states)
    if reward[trapped].min() < 0 < reward[trapped].max():
        return None
    doomed = graph.toward(trapped, taken).reaches
    totals = _totals(model, np.where(graph.pairs_in(doomed), 0.0, policy), chain.states)
    return np.where(doomed[chain.states], np.sign(reward[trapped].sum()) * np.inf, totals)
