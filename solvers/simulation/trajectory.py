"""One episode, step by step: S₀, A₀, R₁, …, its return, and how much of that was skill and how much luck."""

from typing import NamedTuple

import numpy as np

from solvers.exact import Solution
from solvers.jit import kernel
from solvers.mdp import NOWHERE, Floats, Model, Policy, pairs_of
from solvers.operators import arrive, draw_outcome, draw_pair, draw_reward, draw_start, terminal_value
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
        ("rng", np.uint64),  # as this step found it, so that taking a move back does not change the luck
    ]
)


class RewardTerms(NamedTuple):
    """What each step adds to the total and to the return. The present state may add one more."""

    plain: Floats
    discounted: Floats
    last: float  # the last discounted term, before its discount

    @property
    def total(self) -> float:
        return float(self.plain.sum())

    @property
    def discounted_return(self) -> float:
        return float(self.discounted.sum())


class Score(NamedTuple):
    """Splits an episode's return: `projected_return` = `optimal_value` + `decisions` + `luck`."""

    optimal_value: float  # V*(S₀)
    advantages: Floats  # by step: Q*(S, A) − V*(S), never above 0
    td_errors: Floats  # by step: R + γ V*(S′) − Q*(S, A), 0 on average
    decisions: float  # Σ γᵗ · advantage
    luck: float  # Σ γᵗ · TD error
    projected_return: float  # the return so far, and what optimal play would still add


class Trajectory:
    """It grows on demand, up to `max_steps`. `time` is a number of steps made, at most `length`."""

    def __init__(self, model: Model, seed: int, max_steps: int, start: int = NOWHERE) -> None:
        self.model, self.max_steps, self.length = model, max_steps, 0
        self._rng = make_rng(seed)
        self._steps = np.zeros(max_steps + 1, STEP)
        self._steps["state"][0] = draw_start(model, self._rng) if start == NOWHERE else start
        self._steps["rng"][0] = self._rng[0]

    def steps(self, time: int) -> Records:
        return self._steps[:time]

    def state(self, time: int) -> int:
        return int(self._steps["state"][time])

    def finished(self, time: int) -> bool:
        return bool(self.model.terminal[self.state(time)])

    def over(self, time: int) -> bool:
        return self.finished(time) or time == self.max_steps

    def actions(self, time: int) -> list[int]:
        return list(self.model.action[self.steps(time)["pair"]].tolist())

    def states_since_restart(self, time: int, most: int) -> list[int]:
        """The states that the latest steps left, back to the last crash and no more than `most`."""
        steps = self.steps(time)[-most:]
        crashes = np.flatnonzero(self.model.successor[steps["outcome"]] == self.model.restart)
        return list(steps["state"][crashes[-1] + 1 if len(crashes) else 0 :].tolist())

    def follow(self, policy: Policy, time: int) -> None:
        """Grow to this many steps, unless the episode ends first."""
        end = min(time, self.max_steps)
        self.length = _grow(self.model, policy, NOWHERE, self._steps, self._rng, self.length, end)

    def take(self, pair: int, time: int) -> None:
        """Make a move of one's own at this time, in place of all that came after."""
        self.length = _grow(self.model, np.empty(0), pair, self._steps, self._rng, time, time + 1)

    def take_action(self, action: int | None, time: int) -> bool:
        """Likewise, if the state at this time offers the action. Returns whether it does."""
        for pair in pairs_of(self.model, self.state(time)):
            if self.model.action[pair] == action:
                self.take(pair, time)
                return True
        return False

    def terms(self, time: int) -> RewardTerms:
        plain = discounted = self.steps(time)["reward"]
        if self.finished(time):
            last = self.state(time)
            total, value = final_reward(self.model, last), terminal_value(self.model, last)
            if self.model.pays_at_end or value:
                plain, discounted = np.append(plain, total), np.append(discounted, value)
        elif (reward := self._reward_here(time)) is not None:
            plain = discounted = np.append(plain, reward)
        return RewardTerms(plain, discounted * self._weights(len(discounted)), float(discounted[-1:].sum()))

    def score(self, time: int, optimum: Solution) -> Score:
        """Hold the steps so far against the best play. Where V* is infinite, the parts are NaN."""
        steps, values, weights = self.steps(time), optimum.values, self._weights(time + 1)
        q = optimum.action_values[steps["pair"]]
        with np.errstate(invalid="ignore"):
            advantages = np.where(optimum.best[steps["pair"]], 0.0, q - values[steps["state"]])
            td_errors = steps["reward"] + self.model.gamma * values[steps["next"]] - q
            decisions, luck = (float((each * weights[:time]).sum()) for each in (advantages, td_errors))
            bootstrap_value = values[self.state(time)] - (self._reward_here(time) or 0.0)
            to_come = 0.0 if self.finished(time) else weights[time] * bootstrap_value
            projected = float(self.terms(time).discounted_return + to_come)
        return Score(float(values[self.state(0)]), advantages, td_errors, decisions, luck, projected)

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
        step.reward, step.next = draw_reward(model, step.outcome, rng), arrive(model, step.outcome, rng)
        time += 1
        steps[time].state, steps[time].rng = step.next, rng[0]
    return time
