"""The numbers of each line on the way from the return to the Bellman equation, for one state."""

from collections import defaultdict
from typing import NamedTuple

from solvers.exact.explain import Option, Term, Terms, explain_backup
from solvers.exact.transitions import transition_row
from solvers.mdp import Floats, Model, Policy, outcomes_of, pairs_of

_REWARDS_SPELLED_OUT = 3


class Derivation(NamedTuple):
    state: int
    gamma: float
    value: float  # V(s) under the policy
    rewards: tuple[float, ...]  # E[R₁], E[R₂] and E[R₃]
    rest: float  # E[G₃]
    next_return: float  # E[G₁]
    options: tuple[Option, ...]  # under the policy
    optimal_value: float
    optimal_options: tuple[Option, ...]
    own_reward: float | None  # R(s), where the state alone decides the reward


def derive(model: Model, state: int, policy: Policy, values: Floats, optimal_values: Floats) -> Derivation:
    """`values` are the policy's exact ones."""
    shares, rewards, returns = {state: 1.0}, [], []
    for _ in range(_REWARDS_SPELLED_OUT):
        rewards.append(sum(share * _mean_reward(model, policy, each) for each, share in shares.items()))
        shares = _step(model, policy, shares)
        returns.append(sum(share * float(values[each]) for each, share in shares.items()))
    options = explain_backup(model, values, state, policy).options
    payoffs = {term.payoff for option in options for term in option.terms}
    return Derivation(
        state=state,
        gamma=model.gamma,
        value=float(values[state]),
        rewards=tuple(rewards),
        rest=returns[-1],
        next_return=returns[0],
        options=tuple(map(_merged, options)),
        optimal_value=float(optimal_values[state]),
        optimal_options=tuple(map(_merged, explain_backup(model, optimal_values, state).options)),
        own_reward=payoffs.pop() if model.pays_at_end and len(payoffs) == 1 else None,
    )


def _mean_reward(model: Model, policy: Policy, state: int) -> float:
    return float(sum(policy[pair] * model.reward[pair] for pair in pairs_of(model, state)))


def _step(model: Model, policy: Policy, shares: dict[int, float]) -> dict[int, float]:
    """The probability of each state one step later. What ends its episode drops out."""
    later: dict[int, float] = defaultdict(float)
    for state, share in shares.items():
        if outcomes_of(model, int(model.first_pair[state])):
            row = transition_row(model, policy, state)
            for successor, probability in zip(row.states.tolist(), row.probabilities.tolist(), strict=True):
                later[successor] += share * probability
    return later


def _merged(option: Option) -> Option:
    """Outcomes that end alike, such as two bumps, become one. The likeliest come first."""
    terms: dict[tuple[int, float], Term] = {}
    for term in option.terms:
        same = terms.get(key := (term.successor, term.payoff))
        terms[key] = term._replace(probability=term.probability + (same.probability if same else 0))
    return option._replace(terms=Terms.of(sorted(terms.values(), key=lambda term: -term.probability)))
