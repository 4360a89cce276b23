"""Many rollouts of one policy at once. They draw from generators of their own, never from a run's."""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from solvers.exact import evaluate_starts
from solvers.exact.reachability import Reachability
from solvers.jit import kernel
from solvers.mdp import NOWHERE, Flags, Floats, Model, Policy, mean_value
from solvers.operators import arrive, draw_outcome, draw_pair, draw_start, terminal_value
from solvers.rng import Rng
from solvers.rounding import NEGLIGIBLE
from solvers.runs.clock import Records

WALKER = np.dtype(
    [
        ("state", np.int64),
        ("before", np.int64),  # the state that its last step left
        ("steps", np.int64),
        ("total", np.float64),  # undiscounted
        ("discounted", np.float64),
        ("discount", np.float64),
    ]
)

_BATCH, _SLICE = 10_000, 2_000_000


class Swarm:
    """Agents that follow one policy. Each has its own rng, so how the work is sliced changes nothing."""

    def __init__(
        self, model: Model, policy: Policy, count: int, seed: int | tuple[int, ...], start: int = NOWHERE
    ) -> None:
        """They set out from `start`, or else from the model's starts."""
        self.model, self.policy = model, policy
        self.walkers: Records = np.zeros(count, WALKER)
        self._dice: Rng = np.random.SeedSequence(seed).generate_state(count, np.uint64).astype(np.uint64)
        _set_out(model, self.walkers, self._dice, start)

    @property
    def finished(self) -> Flags:
        return np.asarray(self.model.terminal[self.walkers["state"]])

    def walk(self, steps: int, budget: int = 2**62) -> bool:
        """Go on until each has made `steps` in all or has finished. False if `budget` steps were too few."""
        return _walk(self.model, self.policy, self.walkers, self._dice, steps, budget)

    def returns(self, *, discounted: bool) -> Floats:
        """What each has earned so far."""
        return np.array(self.walkers["discounted" if discounted else "total"])


class Rollouts(NamedTuple):
    """A summary of rollouts. Those that were cut short count with what they had earned."""

    count: int  # type: ignore[assignment]
    finished: int  # at any terminal, pits too
    best: float  # of the undiscounted totals, like `mean`
    mean: float
    discounted_mean: float  # estimates the policy's start value


def roll_out(
    model: Model,
    policy: Policy,
    count: int,
    max_steps: int,
    seed: int = 0,
    progress: Callable[[float], object] = lambda share: None,
) -> Rollouts:
    """Any number of rollouts, a batch at a time so that memory stays small."""
    finished, best, total, discounted = 0, -math.inf, 0.0, 0.0
    for first in range(0, count, _BATCH):
        swarm = Swarm(model, policy, min(_BATCH, count - first), (seed, first))
        complete = False
        while not complete:
            complete = swarm.walk(max_steps, _SLICE)
            progress(
                (first + np.count_nonzero(swarm.finished | (swarm.walkers["steps"] == max_steps))) / count
            )
        totals = swarm.returns(discounted=False)
        finished += int(swarm.finished.sum())
        best = max(best, float(totals.max()))
        total += float(totals.sum())
        discounted += float(swarm.returns(discounted=True).sum())
    return Rollouts(count, finished, best, total / count, discounted / count)


class Outlook(NamedTuple):
    """What a swarm is bound for."""

    total: float  # the exact expectation of its undiscounted totals
    doomed: Flags  # by state: the policy can never finish from there


def outlook(model: Model, policy: Policy, start: int = NOWHERE) -> Outlook:
    if start != NOWHERE:
        model = model._replace(starts=np.array([start], np.int64))
    total = mean_value(evaluate_starts(undiscounted(model), policy))
    return Outlook(total, ~Reachability(model).toward(model.terminal, policy > 0).reaches)


def undiscounted(model: Model) -> Model:
    """The model whose values are the expected totals of rollouts: γ is 1, and terminals pay at most once."""
    ends = model.first_pair[:-1][model.terminal]
    reward = model.reward.copy()
    reward[ends] *= model.pays_at_end
    model = model._replace(gamma=1.0, reward=reward)
    loops = model.first_outcome[ends][model.first_outcome[ends + 1] > model.first_outcome[ends]]
    if len(loops) == 0:
        return model
    return model._replace(
        first_outcome=model.first_outcome - np.searchsorted(loops, model.first_outcome).astype(np.uint32),
        successor=np.delete(model.successor, loops),
        probability=np.delete(model.probability, loops),
        payoff=np.delete(model.payoff, loops),
        effect=np.delete(model.effect, loops),
    )


@kernel
def final_reward(model: Model, state: int) -> float:
    """What stopping in a terminal adds to a rollout's undiscounted total."""
    return model.reward[model.first_pair[state]] if model.pays_at_end else 0.0


@kernel
def _set_out(model: Model, walkers: Records, rng: Rng, start: int) -> None:
    for index in range(len(walkers)):
        walker = walkers[index]
        walker.state = draw_start(model, rng[index : index + 1]) if start == NOWHERE else start
        walker.before, walker.discount = walker.state, 1.0
        if model.terminal[walker.state]:
            walker.total = final_reward(model, walker.state)
            walker.discounted = terminal_value(model, walker.state)


@kernel
def _walk(model: Model, policy: Policy, walkers: Records, rng: Rng, steps: int, budget: int) -> bool:
    for index in range(len(walkers)):
        walker, own = walkers[index], rng[index : index + 1]
        while walker.steps < steps and not model.terminal[walker.state]:
            if budget == 0:
                return False
            budget -= 1
            outcome = draw_outcome(model, draw_pair(model, policy, walker.state, own), own)
            walker.before, walker.state = walker.state, arrive(model, outcome, own)
            walker.steps += 1
            walker.total += model.payoff[outcome]
            walker.discounted += walker.discount * model.payoff[outcome]
            walker.discount = walker.discount * model.gamma if walker.discount > NEGLIGIBLE else 0.0
            if model.terminal[walker.state]:
                walker.total += final_reward(model, walker.state)
                walker.discounted += walker.discount * terminal_value(model, walker.state)
    return True
