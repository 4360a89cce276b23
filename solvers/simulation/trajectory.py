"""One episode, step by step: S₀, A₀, R₁, …, its return, and how much of that was skill and how much luck."""

from typing import NamedTuple

import numpy as np

from solvers.exact import Solution
from solvers.jit import kernel
from solvers.mdp import NOWHERE, Floats, Model, Policy, pairs_of
from solvers.operators import arrive, draw_outcome, draw_pair, draw_start, terminal_value
from solvers.rng import Rng, make_rng
from solvers.runs.clock import Records
from solvers.simulation.rollouts import final_reward

STEP = np.dtype(
    [
        ("state", np.int64),
        ("pair", np.int64),
        ("outcome", np.int64),
        ("next", np.int64),
        ("reward", np.float64),
        ("rng", np.uint64),  # as this step found them, so that taking a move back does not change the luck
    ]
)


class Terms(NamedTuple):
    """What each step adds to the total and to the return. The present state may add one more."""

    plain: Floats
    discounted: Floats
    last: float  # the last discounted term, before its discount


class Score(NamedTuple):
    """The return so far + `ahead` = `par` + Σ γᵗ decisions + Σ γᵗ luck."""

    par: float  # V*(S₀)
    decisions: Floats  # by step: Q*(S, A) − V*(S), never above 0
    luck: Floats  # by step: R + γ V*(S′) − Q*(S, A), 0 on average
    weights: Floats  # by step: γᵗ
    ahead: float  # what the best play would still add, discounted

    def in_all(self, by_step: Floats) -> float:
        with np.errstate(invalid="ignore"):
            return float((by_step * self.weights).sum())


class Trajectory:
    """It grows on demand, up to `max_steps`. `time` is a number of steps made, at most `length`."""

    def __init__(self, model: Model, seed: int, max_steps: int, start: int = NOWHERE) -> None:
        self.model, self.max_steps, self.length = model, max_steps, 0
        self._dice = make_rng(seed)
        self._steps = np.zeros(max_steps + 1, STEP)
        self._steps["state"][0] = draw_start(model, self._dice) if start == NOWHERE else start
        self._steps["rng"][0] = self._dice[0]

    def steps(self, time: int) -> Records:
        return self._steps[:time]

    def state(self, time: int) -> int:
        return int(self._steps["state"][time])

    def finished(self, time: int) -> bool:
        return bool(self.model.terminal[self.state(time)])

    def over(self, time: int) -> bool:
        return self.finished(time) or time == self.max_steps

    def follow(self, policy: Policy, time: int) -> None:
        """Grow to this many steps, unless the episode ends first."""
        end = min(time, self.max_steps)
        self.length = _grow(self.model, policy, NOWHERE, self._steps, self._dice, self.length, end)

    def take(self, pair: int, time: int) -> None:
        """Make a move of one's own at this time, in place of all that came after."""
        self.length = _grow(self.model, np.empty(0), pair, self._steps, self._dice, time, time + 1)

    def terms(self, time: int) -> Terms:
        plain = discounted = self.steps(time)["reward"]
        if self.finished(time):
            last = self.state(time)
            total, worth = final_reward(self.model, last), terminal_value(self.model, last)
            if self.model.pays_at_end or worth:
                plain, discounted = np.append(plain, total), np.append(discounted, worth)
        elif (reward := self._reward_here(time)) is not None:
            plain = discounted = np.append(plain, reward)
        return Terms(plain, discounted * self._weights(len(discounted)), float(discounted[-1:].sum()))

    def score(self, time: int, optimum: Solution) -> Score:
        """Hold the steps so far against the best play. Where V* is infinite, the parts are NaN."""
        steps, values, weights = self.steps(time), optimum.values, self._weights(time + 1)
        q = optimum.action_values[steps["pair"]]
        with np.errstate(invalid="ignore"):
            decisions = np.where(optimum.best[steps["pair"]], 0.0, q - values[steps["state"]])
            luck = steps["reward"] + self.model.gamma * values[steps["next"]] - q
            to_come = values[self.state(time)] - (self._reward_here(time) or 0.0)
            ahead = 0.0 if self.finished(time) else float(weights[time] * to_come)
        return Score(float(values[self.state(0)]), decisions, luck, weights[:time], ahead)

    def _reward_here(self, time: int) -> float | None:
        """A reward for the cell one is in counts on arrival, unless the move will decide it."""
        model, pairs = self.model, pairs_of(self.model, self.state(time))
        if not model.pays_at_end or self.over(time):
            return None
        payoffs = model.payoff[model.first_outcome[pairs.start] : model.first_outcome[pairs.stop]]
        return float(payoffs[0]) if (payoffs == payoffs[0]).all() else None

    def _weights(self, count: int) -> Floats:
        return np.asarray(self.model.gamma ** np.arange(count, dtype=np.float64))


@kernel
def _grow(model: Model, policy: Policy, pair: int, steps: Records, rng: Rng, time: int, end: int) -> int:
    while time < end and not model.terminal[steps[time].state]:
        step = steps[time]
        rng[0] = step.rng
        step.pair = draw_pair(model, policy, step.state, rng) if pair == NOWHERE else pair
        step.outcome = draw_outcome(model, step.pair, rng)
        step.reward, step.next = model.payoff[step.outcome], arrive(model, step.outcome, rng)
        time += 1
        steps[time].state, steps[time].rng = step.next, rng[0]
    return time
