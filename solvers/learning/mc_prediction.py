"""Monte Carlo prediction (Sutton and Barto, Reinforcement Learning, 2nd edition, sections 5.1 and 6.1)."""

from dataclasses import dataclass
from functools import partial
from typing import Self

import numpy as np

from solvers.environments.tabular import ModelEnvironment
from solvers.jit import kernel
from solvers.learning.acting import move_on, take
from solvers.learning.learner import Aid, in_use
from solvers.learning.monte_carlo import Episode, add_move, carry_episode, make_episode, mark_first_visits
from solvers.learning.prediction import PredictionSettings, Predictor, follow_policy
from solvers.learning.recording import record
from solvers.learning.state import GOES_ON, TERMINATED, Hyperparameters, LearnerState, Update
from solvers.learning.value_functions import Table
from solvers.mdp import Ints, Policy
from solvers.problem import Match
from solvers.runs.clock import Limit, running
from solvers.worlds.description import Rule, rule

_TRUNCATED_COUNT = Aid(
    "cut episodes count", "An episode that is cut short takes V where it stopped for the rest of G"
)


@kernel
def monte_carlo_update(v: Table, state: int, G: float, alpha: float) -> Update:
    """V(S) ← V(S) + α [G − V(S)]   (equation 6.1)

    G is the return that really followed. With α = 1 / N(S), V is the plain average of a state's N returns.
    """
    old = v.value(state)
    v.add(state, alpha * (G - old))
    return Update(old, G, 0.0, G, alpha, v.value(state))


@kernel
def mc_prediction(
    env: ModelEnvironment,
    v: Table,
    learner: LearnerState,
    policy: Policy,
    episode: Episode,
    first_visit: Ints,
    every_visit: bool,
    limit: Limit,
) -> None:
    agent, N = learner.agent[0], learner.counts
    while running(learner.clock[0], limit):
        step = take(env, learner, follow_policy(env, learner, policy))
        length = add_move(learner, episode, step)
        # A truncated episode has no return. The textbook drops it, unless every episode is truncated.
        has_rest = step.end == TERMINATED or episode.bootstraps
        if step.end != GOES_ON and (has_rest or episode.endless):
            G = v.value(step.next) if has_rest else 0.0
            mark_first_visits(episode, length, first_visit)
            for time in range(length - 1, -1, -1):
                move = episode.moves[time]
                G = env.gamma * G + move.reward
                if every_visit or first_visit[move.state] == time:
                    N[move.state] += 1
                    alpha = 1 / N[move.state] if learner.hyperparameters.alpha_by_count else agent.alpha
                    record(learner, move.pair, monte_carlo_update(v, move.state, G, alpha))
        move_on(env, learner, step)


@dataclass(frozen=True, eq=False, kw_only=True)
class VisitSettings(PredictionSettings):
    every_visit: bool = rule(
        False,
        Rule("Every visit", "Learn from each visit to a state, not only an episode's first", switch=True),
    )


class MonteCarloPrediction(Predictor):
    name = "mc-prediction"
    title = "Monte Carlo prediction"
    bootstraps = False
    sliders = ("alpha", "every_visit")
    pseudocode = (
        "for each episode:",
        "  follow π to the end; G ← 0",
        "  for each step, last to first:",
        "    G ← r + γ G",
        "    if every visit, or s's first:",
        "      N(s) += 1; α is 1/N, or given",
        "      V(s) += α (G − V(s))",
    )
    update_line = 6

    settings: VisitSettings

    def set_up(self) -> None:
        super().set_up()
        self.episode = make_episode(self)
        self.first_visit = np.zeros(len(self.v.entries), np.int32)

    def loop(self) -> partial[None]:
        following = self.env, self.v, self.state, self.given.probabilities
        return partial(mc_prediction, *following, self.episode, self.first_visit, self.settings.every_visit)

    def hyperparameters(self) -> Hyperparameters:
        return self.with_given_alpha(self.settings.alpha, self.settings.final_alpha)

    def present_value(self, name: str) -> tuple[float, bool]:
        if self.state.hyperparameters.alpha_by_count:
            return float(self.state.update["alpha"][0]) or 1.0, True
        return super().present_value(name)

    def falling(self, name: str) -> dict[str, float | None]:
        return {"alpha": None, "final_alpha": None}

    def aids(self) -> list[Aid]:
        return in_use({_TRUNCATED_COUNT: self.episode.bootstraps})

    def carry_over(self, old: Self, same: Match) -> None:
        super().carry_over(old, same)
        carry_episode(self, self.episode, old, old.episode)
