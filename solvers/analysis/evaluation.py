"""What a given policy is worth."""

import numpy as np

from solvers.analysis.chain import Chain, follow
from solvers.analysis.elimination import eliminate
from solvers.mdp import Floats, Model, Policy, state_count


def evaluate(model: Model, policy: Policy) -> Floats:
    """V^π by state. At γ = 1 it may be ±∞, or NaN for ∞ − ∞."""
    return _totals(follow(model, policy, np.arange(state_count(model))))


def evaluate_starts(model: Model, policy: Policy) -> Floats:
    """V^π of each start. Only the states that the policy can reach are looked at."""
    return _totals(follow(model, policy, model.starts))[: len(model.starts)]


def expected_visits(model: Model, policy: Policy, start: int | None = None) -> Floats:
    """Σ γᵗ P(Sₜ = s) by state, from `start` or else from the model's starts. ∞ in a loop that never ends."""
    starts = model.starts if start is None else np.array([start])
    chain = follow(model, policy, starts)
    arrivals = np.zeros(len(chain.states))
    arrivals[: len(starts)] = 1 / len(starts)
    visits = np.zeros(state_count(model))
    visits[chain.states] = eliminate(chain).visits(arrivals)
    return visits


def _totals(chain: Chain) -> Floats:
    return eliminate(chain).totals(chain.reward)
