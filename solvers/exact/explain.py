"""The terms of a state's Bellman equation, with their numbers."""

import heapq
import math
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from operator import attrgetter, mul
from typing import Any, NamedTuple

import numpy as np

from solvers.exact.greedy import best_pairs
from solvers.mdp import NOWHERE, Floats, Model, Policy, pairs_of
from solvers.operators import action_value

_MOST_TERMS, _MOST_OPTIONS = 48, 9  # more than these cannot be read, so the leading few stand for them
_LEADING_TERMS, _LEADING_OPTIONS = 5, 5


class Term(NamedTuple):
    """One outcome of an action."""

    successor: int
    probability: float
    value: float  # V(s′), as it was read
    payoff: float


@dataclass(frozen=True)
class Terms(Sequence[Term]):
    """An action's outcomes, kept by column: there can be hundreds, of which few are ever shown."""

    successors: Sequence[int]
    probabilities: Sequence[float]
    values: Sequence[float]
    payoffs: Sequence[float]

    @classmethod
    def of(cls, terms: Sequence[Term]) -> "Terms":
        return cls(*zip(*terms, strict=True)) if terms else cls((), (), (), ())

    def __len__(self) -> int:
        return len(self.successors)

    def __iter__(self) -> Iterator[Term]:
        return map(Term, self.successors, self.probabilities, self.values, self.payoffs)

    def __getitem__(self, index: Any) -> Any:
        parts = self.successors[index], self.probabilities[index], self.values[index], self.payoffs[index]
        return Terms(*parts) if isinstance(index, slice) else Term(*parts)

    @cached_property
    def leading(self) -> tuple[Term, ...]:
        if len(self) <= _MOST_TERMS:
            return tuple(self)
        likeliest = heapq.nlargest(_LEADING_TERMS, range(len(self)), key=self.probabilities.__getitem__)
        return tuple(self[index] for index in likeliest)


class Option(NamedTuple):
    """One action of a state: q = reward + discount × Σ probability × value."""

    pair: int
    action: int
    reward: float
    discount: float
    terms: Terms
    q: float
    best: bool
    probability: float | None  # π(a | s), where a policy is followed

    @property
    def expected_value(self) -> float:
        """The expected value of the next state."""
        return float(sum(map(mul, self.terms.probabilities, self.terms.values)))

    @property
    def leading_terms(self) -> tuple[Term, ...]:
        """All its outcomes, or if there are very many, the likeliest."""
        return self.terms.leading


class Backup(NamedTuple):
    state: int
    options: tuple[Option, ...]
    old: float
    new: float  # the largest q, or Σ probability × q
    made: bool  # whether it has happened, or only would
    pair: int = NOWHERE  # set where only this pair was backed up: `old` and `new` are then its Q


def explain_backup(
    model: Model, values: Floats, state: int, policy: Policy | None = None, *, result: float | None = None
) -> Backup:
    """The backup of a state that reads `values`. `result` is what a kernel wrote, if it has made it."""
    pairs = pairs_of(model, state)
    q = np.array([action_value(model, values, int(state), pair) for pair in pairs])
    alone = model._replace(first_pair=np.array([0, len(q)], np.uint32), terminal=model.terminal[:1])
    best = best_pairs(alone, q)
    options = tuple(
        Option(
            pair=pair,
            action=int(model.action[pair]),
            reward=float(model.reward[pair]),
            discount=1.0 if state == model.restart else model.gamma,
            terms=_terms(model, values, pair),
            q=float(q[index]),
            best=bool(best[index]),
            probability=None if policy is None else float(policy[pair]),
        )
        for index, pair in enumerate(pairs)
    )
    old = float(values[state])
    if result is not None:
        return Backup(state, options, old, result, made=True)
    new = float(q[best].max()) if policy is None else average(options)
    return Backup(state, options, old, new if math.isfinite(old) else old, made=False)


def average(options: Sequence[Option]) -> float:
    """Σ π(a | s) Q(s, a). An action that is never taken adds nothing, even if it is worth ±∞."""
    return sum(each.probability * each.q for each in options if each.probability)


def leading_options(options: Sequence[Option], wanted: Collection[int | None] = ()) -> list[Option]:
    """All the actions, or if there are many, the `wanted` pairs and the likeliest or best, in their order."""
    if len(options) <= _MOST_OPTIONS:
        return list(options)
    ranked = sorted(
        options, key=lambda each: (each.pair in wanted, each.probability or 0, each.q), reverse=True
    )
    return sorted(ranked[:_LEADING_OPTIONS], key=attrgetter("pair"))


def _terms(model: Model, values: Floats, pair: int) -> Terms:
    outcomes = slice(model.first_outcome[pair], model.first_outcome[pair + 1])
    successors = model.successor[outcomes]
    columns = successors, model.probability[outcomes], values[successors], model.payoff[outcomes]
    return Terms(*(column.tolist() for column in columns))
