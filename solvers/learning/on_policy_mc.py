"""On-policy first-visit Monte Carlo control (Sutton and Barto, Reinforcement Learning, 2nd edition, 5.4)."""

from dataclasses import dataclass
from functools import partial

import numpy as np

from solvers.environments.environment import Environment
from solvers.jit import kernel
from solvers.learning.acting import move_on, take
from solvers.learning.learner import Aid, in_use
from solvers.learning.monte_carlo import (
    LOW_INITIAL_Q,
    Episode,
    FirstVisitMonteCarlo,
    MonteCarloSettings,
    behave,
    final_return,
    remember,
    step_floor,
)
from solvers.learning.recording import record
from solvers.learning.settings import StepSizeSettings
from solvers.learning.state import Hyperparameters, LearnerState, Update
from solvers.learning.value_functions import LearnedValues, greedy_pair
from solvers.mdp import Ints
from solvers.runs.clock import Limit, running

_SHORTEST_HALF_LIFE = 5000.0  # episodes


@kernel
def first_visit_update(
    env: Environment,
    q: LearnedValues,
    learner: LearnerState,
    episode: Episode,
    length: int,
    G: float,
    first_visit: Ints,
) -> None:
    """G ← γ G + R;  at the first visit to (S, A):  N ← N + 1;  Q ← Q + (G − Q) / N

    So Q is the average of the returns seen. A floor under the step, or a given α, lets old ones fade.
    """
    N = learner.counts
    for time in range(length - 1, -1, -1):
        first_visit[episode.moves[time].pair] = time
    for time in range(length - 1, -1, -1):
        pair = episode.moves[time].pair
        G = env.gamma * G + episode.moves[time].reward
        if first_visit[pair] == time:
            N[pair] += 1
            averages = learner.hyperparameters.alpha_by_count
            alpha = max(1.0 / N[pair], step_floor(episode, N[pair])) if averages else learner.agent[0].alpha
            old = q.value(pair)
            q.add(pair, alpha * (G - old))
            record(learner, pair, Update(old, G, 0.0, G, alpha, q.value(pair)))


@kernel
def on_policy_monte_carlo(
    env: Environment,
    q: LearnedValues,
    learner: LearnerState,
    episode: Episode,
    first_visit: Ints,
    limit: Limit,
) -> None:
    agent = learner.agent[0]
    while running(learner.clock[0], limit):
        greedy = greedy_pair(env, q, agent.state, learner.rng)
        step = take(env, learner, behave(env, learner, greedy, agent.epsilon))
        length = remember(env, learner, episode, step)
        if length:
            G = final_return(env, q, episode, step)
            first_visit_update(env, q, learner, episode, length, G, first_visit)
        move_on(env, learner, step)


@dataclass(frozen=True, eq=False, kw_only=True)
class OnPolicySettings(MonteCarloSettings, StepSizeSettings):
    pass


class OnPolicyMonteCarlo(FirstVisitMonteCarlo):
    name = "on-policy-mc"
    title = "On-policy Monte Carlo"
    on_policy = True
    pseudocode = (
        "for each episode:",
        "  play ε-greedy to the end; G ← 0",
        "  for each step, last to first:",
        "    G ← r + γ G",
        "    if (s,a) came no earlier:",
        "      N(s,a) += 1",
        "      Q(s,a) += (G − Q(s,a)) / N",
    )
    update_line = 6

    settings: OnPolicySettings

    def loop(self) -> partial[None]:
        return partial(on_policy_monte_carlo, self.env, self.q, self.state, self.episode, self.first_visit)

    def hyperparameters(self) -> Hyperparameters:
        settings, chosen = self.settings, super().hyperparameters()
        if settings.epsilon is None and settings.final_epsilon is None and not settings.textbook:
            chosen = chosen._replace(epsilon_half_life=_SHORTEST_HALF_LIFE + len(self.problem.model.action))
        if settings.alpha is None:
            return chosen._replace(alpha_by_count=True)
        final_alpha = settings.alpha if settings.final_alpha is None else settings.final_alpha
        return chosen._replace(alpha=settings.alpha, final_alpha=final_alpha)

    def aids(self) -> list[Aid]:
        fading = Aid("ε fades", "It values its own exploring, so it nears the optimum only as ε falls")
        fades = np.isfinite(self.state.hyperparameters.epsilon_half_life)
        starts_low = self.settings.initial_q is None and self.initial_q < 0 and not self.settings.textbook
        return super().aids() + in_use({fading: bool(fades), LOW_INITIAL_Q: starts_low})
