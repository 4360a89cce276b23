"""Any model as an environment: its outcomes are sampled, and its probabilities stay hidden."""

from typing import NamedTuple

from solvers.environments.environment import StepResult
from solvers.jit import method
from solvers.jit.prefetch import prefetch
from solvers.mdp import Ints, Model, read_only
from solvers.operators import (
    arrive,
    draw_outcome,
    draw_reward,
    draw_start,
    pair_span,
    signed,
    terminal_value,
    unsigned,
)
from solvers.rng import Rng, below

_FITS_IN_CACHE = 100_000  # outcomes


class ModelEnvironment(NamedTuple):
    model: Model
    gamma: float
    outcomes_from: Ints  # by state: the first outcome of its first pair. Empty if the model is small

    @classmethod
    def of(cls, model: Model) -> "ModelEnvironment":
        is_large = len(model.successor) > _FITS_IN_CACHE
        outcomes_from = read_only(model.first_outcome[model.first_pair if is_large else []])
        return cls(model, model.gamma, outcomes_from)

    @method
    def reset(self, rng: Rng) -> int:
        return draw_start(self.model, rng)

    @method
    def reset_anywhere(self, rng: Rng) -> int:
        while True:
            state = below(rng, len(self.model.terminal))
            if not self.model.terminal[state] and state != self.model.restart:
                return state

    @method
    def pairs(self, state: int) -> tuple[int, int]:
        return pair_span(self.model, state)

    @method
    def action(self, pair: int) -> int:
        return int(self.model.action[pair])

    @method
    def step(self, pair: int, rng: Rng) -> StepResult:
        outcome = draw_outcome(self.model, pair, rng)
        reward, state = draw_reward(self.model, outcome, rng), arrive(self.model, outcome, rng)
        if len(self.outcomes_from):
            self.prefetch_outcomes(state)
        return StepResult(reward, state, outcome)

    @method
    def prefetch_outcomes(self, state: int) -> None:
        """In a large model a step mostly waits for memory: for Q, then the pair, then its outcome.

        Asking for the last two before the action is chosen makes one wait of the three.
        """
        model = self.model
        first, end = pair_span(model, state)
        begin = signed(self.outcomes_from[unsigned(state)])
        stop = signed(self.outcomes_from[unsigned(state + 1)])
        prefetch(model.first_outcome, first)
        prefetch(model.first_outcome, end)
        for outcome in (begin, stop - 1):  # a state's outcomes mostly lie in two cache lines
            prefetch(model.successor, outcome)
            prefetch(model.payoff, outcome)
            if stop - begin > end - first:  # a certain outcome's probability is never read
                prefetch(model.probability, outcome)

    @method
    def is_terminal(self, state: int) -> bool:
        return bool(self.model.terminal[unsigned(state)])

    @method
    def terminal_value(self, state: int) -> float:
        return terminal_value(self.model, state)
