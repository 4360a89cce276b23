"""The interface between an agent and its world (Sutton and Barto, section 3.1)."""

from typing import NamedTuple, Protocol

from solvers.rng import Rng


class StepResult(NamedTuple):
    reward: float
    next: int  # a state
    outcome: int  # which of the things that could happen did


class Environment(Protocol):
    """A NamedTuple whose methods are compiled with `solvers.jit.method`.

    A state is a number, and so is a pair: a state together with one of its actions. In a model they are
    fixed. An environment with too many states to list keeps the latest two in arrays of its own, and its
    numbers point into those.
    """

    @property
    def gamma(self) -> float: ...

    def reset(self, rng: Rng) -> int:
        """The first state of an episode."""

    def reset_anywhere(self, rng: Rng) -> int:
        """Any state that is not terminal, for an exploring start."""

    def pairs(self, state: int) -> tuple[int, int]:
        """The legal actions: a state's first pair, and one past its last."""

    def action(self, pair: int) -> int:
        """An index into the world's action names."""

    def step(self, pair: int, rng: Rng) -> StepResult: ...

    def is_terminal(self, state: int) -> bool: ...

    def terminal_value(self, state: int) -> float:
        """What a terminal state is worth. It is 0 in the textbook, but some courses pay a reward there."""
