"""Exact policy evaluation.

Elimination is exact and always ends, but on densely connected chains its fill-in is large. So it takes
turns with iterative methods, and the first answer with a proved error is used.
"""

from collections.abc import Iterator
from itertools import cycle

import numpy as np

from solvers.exact.chain import Chain, follow
from solvers.exact.elimination import eliminate
from solvers.exact.iteration import by_gauss_seidel, by_krylov, by_ordered_sweeps
from solvers.exact.reachability import Reachability
from solvers.mdp import NOWHERE, Floats, Ints, Model, Policy, state_count

DENSE = 20_000
"""With this many transitions beyond two a state, iteration is tried first. At γ = 1 it takes more."""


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
    dense = len(chain.column) - 2 * len(chain.states) > (DENSE if model.gamma < 1 else 5 * DENSE)
    totals = None if dense else next(exactly)
    if totals is None and model.gamma == 1:
        totals = _without_endless_loops(model, policy, chain)
    # On a track every crash leads back to the start, so no part of it settles before the rest.
    if totals is None and dense and model.restart == NOWHERE:
        totals = by_ordered_sweeps(chain, model.gamma)
    if totals is None:
        totals = _first_answer(by_gauss_seidel(chain), by_krylov(chain), exactly)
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
    unrewarded = trapped & ~graph.toward(reward != 0, taken).reaches
    if unrewarded.any():
        return _totals(model, np.where(graph.pairs_in(unrewarded), 0.0, policy), chain.states)
    if reward[trapped].min() < 0 < reward[trapped].max():
        return None
    endless = graph.toward(trapped, taken).reaches
    totals = _totals(model, np.where(graph.pairs_in(endless), 0.0, policy), chain.states)
    return np.where(endless[chain.states], np.sign(reward[trapped].sum()) * np.inf, totals)
