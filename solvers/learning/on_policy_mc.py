"""On-policy first-visit Monte Carlo control (Sutton and Barto, Reinforcement Learning, 2nd edition, 5.4)."""

import numpy as np

from solvers.jit import kernel
from solvers.learning.acting import epsilon_greedy, move_on, take
from solvers.learning.episode import episode_is_sound, final_return, make_episode, remember
from solvers.learning.learner import MonteCarlo, same_world
from solvers.learning.mind import Mind
from solvers.learning.soundness import Checks, indexes_nothing
from solvers.learning.updating import apply, monte_carlo_update
from solvers.mdp import Floats, Ints, Model
from solvers.problem import Match, Problem
from solvers.runs.clock import Limit, Records, running
from solvers.runs.memory import Tables
from solvers.runs.run import Run
from solvers.runs.settings import Settings


@kernel
def _learn(
    model: Model, mind: Mind, limit: Limit, episode: Records, visits: Floats, first_time: Ints
) -> None:
    q, agent, tuning = mind.q, mind.agent[0], mind.tuning[0]
    while running(mind.clock[0], limit):
        step = take(model, mind, epsilon_greedy(model, mind, agent.state))
        length = remember(mind, episode, step)
        for time in range(length - 1, -1, -1):
            first_time[episode[time].pair] = time
        earned = final_return(model, step)
        for time in range(length - 1, -1, -1):
            pair = episode[time].pair
            earned = episode[time].reward + model.gamma * earned
            if first_time[pair] == time:
                visits[pair] += 1
                alpha = agent.alpha if tuning.alpha_given else max(1.0 / visits[pair], tuning.step_floor)
                apply(mind, q, pair, monte_carlo_update(q[pair], earned, alpha))
        move_on(model, mind, step)


class OnPolicyMonteCarlo(MonteCarlo):
    """Q is the average of the returns seen, unless α is given."""

    name = "on-policy-mc"
    title = "On-policy Monte Carlo"
    on_policy = True
    also_reads = ("alpha",)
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
    learn = staticmethod(_learn)

    def tables(self, problem: Problem, settings: Settings, mind: Mind) -> Tables:
        pairs = len(mind.q)
        return {
            "episode": make_episode(mind),
            "visits": np.zeros(pairs),
            "first_time": np.zeros(pairs, np.int32),
        }

    def carry(self, old: Run, new: Run, same: Match) -> None:
        """In a changed world the averages start afresh, or a million old returns would outvote the new."""
        super().carry(old, new, same)
        if same_world(old, new):
            new.memory.visits[:] = old.memory.visits

    def checks(self) -> Checks:
        return {"episode": episode_is_sound, "first_time": indexes_nothing}
