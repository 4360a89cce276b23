"""Monte Carlo with exploring starts (Sutton and Barto, Reinforcement Learning, 2nd edition, section 5.3)."""

from dataclasses import dataclass
from functools import partial

from solvers.environments.environment import Environment
from solvers.jit import kernel
from solvers.learning.acting import EXPLORING_START_STEPS, move_on, take
from solvers.learning.learner import EXPLORING_STARTS, Aid, in_use
from solvers.learning.monte_carlo import (
    LOW_INITIAL_Q,
    Episode,
    FirstVisitMonteCarlo,
    MonteCarloSettings,
    behave,
    final_return,
    open_at_random,
    remember,
)
from solvers.learning.on_policy_mc import first_visit_update
from solvers.learning.state import Hyperparameters, LearnerState
from solvers.learning.value_functions import LearnedValues, greedy_pair
from solvers.mdp import Ints
from solvers.runs.clock import NO_ACTION, Limit, running
from solvers.worlds.description import Rule

_SHORT_EPISODE = 60  # steps
_SHORT_EPISODES = Aid(
    "low step cap", "The return of one long loop would ruin a good action's Q, which is then seldom tried"
)
_FROM_THE_START = Aid(
    "half from the start",
    f"Random starts last up to {EXPLORING_START_STEPS} steps, and half of all steps go to the real start",
)


@kernel
def mc_exploring_starts(
    env: Environment,
    q: LearnedValues,
    learner: LearnerState,
    episode: Episode,
    first_visit: Ints,
    limit: Limit,
) -> None:
    """Choose S₀ and A₀ at random;  then A ← argmax Q(S, ·);  Q(S, A) ← the average of its first-visit returns

    The starts do all the exploring, so the policy that it follows and values is the greedy one itself.
    """
    agent, clock, always = learner.agent[0], learner.clock[0], not learner.hyperparameters.exploring_starts
    while running(clock, limit):
        if always and agent.steps == 0 and clock.steer == NO_ACTION:
            agent.state = env.reset_anywhere(learner.rng)
            pair = open_at_random(env, learner)
        else:
            pair = behave(env, learner, greedy_pair(env, q, agent.state, learner.rng), 0.0)
        step = take(env, learner, pair)
        length = remember(env, learner, episode, step)
        if length:
            G = final_return(env, q, episode, step)
            first_visit_update(env, q, learner, episode, length, G, first_visit)
        move_on(env, learner, step)


@dataclass(frozen=True, eq=False, kw_only=True)
class ExploringStartsSettings(MonteCarloSettings):
    @classmethod
    def catalogue(cls) -> dict[str, Rule]:
        return {name: about for name, about in super().catalogue().items() if "epsilon" not in name}


class MonteCarloExploringStarts(FirstVisitMonteCarlo):
    name = "mc-exploring-starts"
    title = "Monte Carlo ES"
    sliders = ("step_floor",)
    pseudocode = (
        "each episode: any s and a, at random",
        "  then play greedily; G ← 0",
        "  for each step, last to first:",
        "    G ← r + γ G",
        "    if (s,a) came no earlier:",
        "      N(s,a) += 1",
        "      Q(s,a) += (G − Q(s,a)) / N",
    )
    update_line = 6

    settings: ExploringStartsSettings

    def loop(self) -> partial[None]:
        return partial(mc_exploring_starts, self.env, self.q, self.state, self.episode, self.first_visit)

    def hyperparameters(self) -> Hyperparameters:
        chosen = super().hyperparameters()._replace(alpha_by_count=True, epsilon=0.0, final_epsilon=0.0)
        if not self._cuts_early:
            return chosen
        short = max(_SHORT_EPISODE, 4 * sum(self.problem.world.shape))
        return chosen._replace(max_steps=min(chosen.max_steps, short))

    @property
    def _cuts_early(self) -> bool:
        return self.settings.max_steps is None and not (self.settings.textbook or self.problem.endless)

    def aids(self) -> list[Aid]:
        starts_low = self.settings.initial_q is None and self.initial_q < 0 and not self.settings.textbook
        aids = [_FROM_THE_START if aid is EXPLORING_STARTS else aid for aid in super().aids()]
        return aids + in_use({LOW_INITIAL_Q: starts_low, _SHORT_EPISODES: self._cuts_early})
