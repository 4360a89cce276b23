"""Hands our models to other libraries. Converting a model is never counted in a peer's time."""

import warnings
from collections.abc import Callable
from functools import partial
from itertools import pairwise
from typing import Any

import mdpsolver
import numpy as np
from bettermdptools.algorithms.planner import Planner
from quantecon.markov import DiscreteDP
from scipy import sparse

from benchmarks.models import random_graph
from solvers.mdp import Floats, Model, pair_states, state_count

TOLERANCE = 1e-6
NO_CAP = 10**9

Solver = Callable[[], Floats]


def transition_matrix(model: Model) -> Any:
    """P by (pair, state). The peers have no terminals, so an extra last state absorbs what ends."""
    count = state_count(model)
    shape = (len(model.action), count)
    moves = sparse.csr_matrix((model.probability, model.successor, model.first_outcome), shape, copy=True)
    moves.sum_duplicates()
    ends = np.diff(model.first_outcome) == 0
    if not ends.any():
        return moves
    return sparse.bmat([[moves, sparse.csr_matrix(ends[:, None] * 1.0)], [None, sparse.eye(1)]], "csr")


def quantecon_model(model: Model) -> Any:
    moves = transition_matrix(model)
    extra = moves.shape[1] - state_count(model)
    states = np.append(pair_states(model), [state_count(model)] * extra).astype(np.int64)
    actions = np.arange(len(states)) - model.first_pair[states]
    if moves.nnz > moves.shape[0] * moves.shape[1] / 4:
        moves = moves.toarray()  # its dense routines are faster there
    return DiscreteDP(np.append(model.reward, [0.0] * extra), moves, model.gamma, states, actions)


def _by_state(model: Model) -> tuple[list[list[float]], list[list[list[float]]], list[list[list[int]]]]:
    """Rewards, probabilities and successors as nested lists."""
    moves = transition_matrix(model)
    chances, successors = moves.data.tolist(), moves.indices.tolist()
    pairs = list(pairwise(moves.indptr.tolist()))
    rewards = [*model.reward.tolist(), 0.0]
    states = list(pairwise([*model.first_pair.tolist(), len(pairs)]))[: moves.shape[1]]
    return (
        [rewards[first:end] for first, end in states],
        [[chances[a:b] for a, b in pairs[first:end]] for first, end in states],
        [[successors[a:b] for a, b in pairs[first:end]] for first, end in states],
    )


def _quantecon(method: str, model: Model) -> Solver:
    problem = quantecon_model(model)
    # Its values are within ε / 2 of the truth.
    return lambda: problem.solve(method, epsilon=2 * TOLERANCE, max_iter=NO_CAP).v


def _mdpsolver(method: str, update: str, model: Model, threads: bool = True) -> Solver:
    rewards, chances, successors = _by_state(model)
    problem = mdpsolver.model()
    problem.mdp(discount=model.gamma, rewards=rewards, tranMatProbs=chances, tranMatColumns=successors)

    def solve() -> Floats:
        problem.solve(method, TOLERANCE, update, makeFinalCheck=False, parallel=threads)
        return np.array(problem.getValueVector())

    return solve


def _bettermdptools(model: Model) -> Solver:
    states = list(zip(*_by_state(model), strict=True))
    width = max(len(rewards) for rewards, _, _ in states)
    table = {}
    for state, (rewards, chances, successors) in enumerate(states):
        # It needs as many actions in every state, so a state with fewer repeats them.
        offered = [action % len(rewards) for action in range(width)]
        table[state] = [
            [(p, to, rewards[a], False) for p, to in zip(chances[a], successors[a], strict=True)]
            for a in offered
        ]
    change = TOLERANCE * (1 - model.gamma)
    sweeps = int(np.log(change / np.abs(model.reward).max()) / np.log(model.gamma)) + 3
    warnings.simplefilter("ignore")
    return lambda: Planner(table).value_iteration_vectorized(model.gamma, sweeps, change, np.float64)[0]


METHODS: dict[str, Callable[[Model], Solver]] = {
    "QuantEcon MPI": partial(_quantecon, "mpi"),
    "mdpsolver MPI": partial(_mdpsolver, "mpi", "standard"),
    "mdpsolver MPI without threads": partial(_mdpsolver, "mpi", "standard", threads=False),
    "mdpsolver MPI-GS": partial(_mdpsolver, "mpi", "gs"),
    "mdpsolver VI": partial(_mdpsolver, "vi", "standard"),
    "mdpsolver VI-GS": partial(_mdpsolver, "vi", "gs"),
    "mdpsolver PI": partial(_mdpsolver, "pi", "standard"),
    "QuantEcon VI": partial(_quantecon, "vi"),
    "QuantEcon PI": partial(_quantecon, "pi"),
    "bettermdptools VI": _bettermdptools,
}


def contenders(model: Model, quick: bool) -> list[str]:
    """The methods to try. Nested lists of a large model take minutes and gigabytes, so it meets fewer."""
    usual_winners = ["QuantEcon MPI", "mdpsolver MPI", "QuantEcon VI"]
    if len(model.successor) > 3_000_000:
        return usual_winners[:1]
    if quick:
        return usual_winners
    return list(METHODS) if len(model.successor) <= 250_000 else [*usual_winners, "QuantEcon PI"]


def warm_up() -> None:
    """Compile QuantEcon's kernels, for sparse and dense models.

    mdpsolver must not run here: its threads would not survive the fork in which it is timed.
    """
    for outcomes in (2, 20):
        for method in ("vi", "pi", "mpi"):
            _quantecon(method, random_graph(20, 2, outcomes, seed=0))()
