"""Where an agent may be after one action, or after any number of steps under a policy."""

from collections import Counter
from collections.abc import Callable, Hashable

import numpy as np

from solvers.exact import markov
from solvers.mdp import Floats, Model, Policy, outcomes_of


def successor_probabilities(model: Model, pair: int, group: Callable[[int], Hashable]) -> Counter[int]:
    """P(s′ | s, a), summed over the successors in each group. A group's last state stands for it."""
    totals, states = Counter[Hashable](), {}
    for outcome in outcomes_of(model, pair):
        key = group(state := int(model.successor[outcome]))
        totals[key] += model.probability[outcome]
        states[key] = state
    return Counter({states[key]: total for key, total in totals.items()})


class StateDistribution:
    """Raises InputError if the model has too many states for a transition matrix."""

    def __init__(self, model: Model, policy: Policy, start: int | None = None) -> None:
        self.matrix = markov.transition_matrix(model, policy)
        self._first = np.eye(len(self.matrix))[model.starts[0] if start is None else start]
        self.long_run = markov.long_run(self.matrix, self._first)

    def after(self, steps: int) -> Floats:
        return markov.after(self.matrix, self._first, steps)

    def distance_from_limit(self, steps: int) -> float:
        """The largest difference in any state's probability."""
        return float(np.abs(self.after(steps) - self.long_run.shares).max())
