"""Episodes in an environment, which need no model: a person's game, and a learner's greedy rollouts."""

import math
from collections.abc import Callable

import numpy as np

from solvers.environments.environment import Environment
from solvers.jit import kernel
from solvers.learning import Learner
from solvers.learning.value_functions import ValueFunction, greedy_pair
from solvers.rng import Rng, make_rng
from solvers.runs.clock import Records
from solvers.simulation.rollouts import Rollouts
from solvers.simulation.trajectory import STEP, RewardTerms

_BATCH_STEPS = 200_000


class PlayedGame:
    """A person's moves, as a `Trajectory` holds them. `max_steps` is within what the environment keeps."""

    def __init__(self, env: Environment, seed: int, max_steps: int, *, repeats: bool) -> None:
        """If it `repeats`, the end of an episode only begins the next."""
        self.env, self.max_steps, self.length, self._repeats = env, max_steps, 0, repeats
        self._steps, rng = np.zeros(max_steps + 1, STEP), make_rng(seed)
        self._steps["state"][0] = env.reset(rng)
        self._steps["rng"][0] = rng[0]

    def steps(self, time: int) -> Records:
        return self._steps[:time]

    def state(self, time: int) -> int:
        return int(self._steps["state"][time])

    def finished(self, time: int) -> bool:
        return self.env.is_terminal(self.state(time))

    def over(self, time: int) -> bool:
        return self.finished(time) or time == self.max_steps

    def actions(self, time: int) -> list[int]:
        return [self.env.action(pair) for pair in self.steps(time)["pair"].tolist()]

    def take_action(self, action: int | None, time: int) -> bool:
        """Make a move at this time, in place of all that came after. Returns whether it is on offer."""
        env, step, after = self.env, self._steps[time], self._steps[time + 1]
        for pair in range(*env.pairs(self.state(time))):
            if env.action(pair) == action:
                rng = np.array([step["rng"]])
                reward, reached, outcome = env.step(pair, rng)
                step["pair"], step["reward"], step["next"], step["outcome"] = pair, reward, reached, outcome
                after["state"] = env.reset(rng) if self._repeats and env.is_terminal(reached) else reached
                after["rng"], self.length = rng[0], time + 1
                return True
        return False

    def terms(self, time: int) -> RewardTerms:
        rewards = self.steps(time)["reward"]
        return RewardTerms(rewards, rewards * self.env.gamma ** np.arange(time), float(rewards[-1:].sum()))


def greedy_rollouts(run: Learner, count: int, progress: Callable[[float], object]) -> Rollouts:
    """Episodes in which it neither explores nor learns. The run itself is left as it is."""
    (env, q), cap = run.detached(), run.state.hyperparameters.max_steps
    rng, batch = make_rng(run.settings.seed + 1), 1 + _BATCH_STEPS // cap
    sums, best = np.zeros(3), -math.inf
    for first in range(0, count, batch):
        episodes = np.array([_greedy_episode(env, q, rng, cap) for _ in range(min(batch, count - first))])
        sums, best = sums + episodes.sum(axis=0), max(best, episodes[:, 0].max())
        progress((first + len(episodes)) / count)
    total, discounted, finished = sums.tolist()
    return Rollouts(count, int(finished), float(best), total / count, discounted / count)


@kernel
def _greedy_episode(env: Environment, q: ValueFunction, rng: Rng, cap: int) -> tuple[float, float, bool]:
    """Its total, its discounted return, and whether it terminated."""
    state, total, discounted, discount = env.reset(rng), 0.0, 0.0, 1.0
    for _ in range(cap):
        reward, state, _outcome = env.step(greedy_pair(env, q, state, rng), rng)
        total, discounted, discount = total + reward, discounted + discount * reward, discount * env.gamma
        if env.is_terminal(state):
            return total, discounted + discount * env.terminal_value(state), True
    return total, discounted, False
