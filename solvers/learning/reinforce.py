"""REINFORCE (Williams, 1992; Sutton and Barto, Reinforcement Learning, 2nd edition, sections 13.3, 13.4)."""

import math
from functools import partial
from typing import ClassVar

from solvers.environments.environment import Environment
from solvers.jit import kernel
from solvers.learning.acting import explore_around, move_on, take
from solvers.learning.monte_carlo import Episode, add_move, behave
from solvers.learning.policy_gradient import BaselineSettings, Gradient, PolicyGradient
from solvers.learning.recording import record
from solvers.learning.softmax import draw_action, softmax
from solvers.learning.state import GOES_ON, TERMINATED, LearnerState, Update
from solvers.learning.value_functions import LearnedValues
from solvers.mdp import Floats
from solvers.rounding import NEGLIGIBLE
from solvers.runs.clock import Limit, Record, running


@kernel
def reinforce_update(h: LearnedValues, first: int, end: int, taken: int, pi: Floats, step: float) -> None:
    """θ ← θ + α γᵗ (G − b(S)) ∇ ln π(A | S),  where ∇ ln π(A | S) = x(S, A) − Σ π(a | S) x(S, a)

    That is equations 13.11 and 13.9, and `step` is α γᵗ (G − b(S)). An action that did better than the
    baseline b becomes more likely, at the cost of the others. Plain REINFORCE has b = 0.
    """
    for pair in range(first, end):
        h.add(pair, step * ((pair == taken) - pi[pair - first]))


@kernel
def learn_from_episode(
    env: Environment, h: LearnedValues, learner: LearnerState, episode: Episode, length: int, own: Gradient
) -> None:
    pi, discount = own.probabilities, 1.0
    own.count_visits(episode, length)
    for time in range(length):
        move = episode.moves[time]
        weight = own.weigh_visit(move.state)  # 1 in the textbook
        if weight > 0:
            G, seen_as = own.returns[time], own.seen_as(move.state)
            b = own.values[seen_as] if own.has_baseline else 0.0
            own.observe(learner, seen_as, G, G - b)
            scale = weight / math.sqrt(own.squares[seen_as]) if own.scales else discount
            alpha = learner.agent[0].alpha * scale
            first, end = env.pairs(move.state)
            softmax(h, first, end, own.least, pi)
            reinforce_update(h, first, end, move.pair, pi, alpha * (G - b))
            record(learner, move.pair, Update(pi[move.pair - first], G, b, G - b, alpha, 0.0))
        discount = discount * env.gamma if discount > NEGLIGIBLE else 0.0


@kernel
def _find_returns(env: Environment, episode: Episode, length: int, last: Record, own: Gradient) -> None:
    G = own.values[own.seen_as(last.next)] if episode.bootstraps else 0.0
    if last.end == TERMINATED:
        G = env.terminal_value(last.next)
    for time in range(length - 1, -1, -1):
        G = own.returns[time] = env.gamma * G + episode.moves[time].reward


@kernel
def reinforce(
    env: Environment, h: LearnedValues, learner: LearnerState, episode: Episode, own: Gradient, limit: Limit
) -> None:
    while running(learner.clock[0], limit):
        first, end = env.pairs(learner.agent[0].state)
        softmax(h, first, end, own.least, own.probabilities)
        drawn = first + draw_action(own.probabilities, end - first, learner.rng)
        if own.has_baseline:
            step = take(env, learner, behave(env, learner, drawn, 0.0))
        else:  # with no baseline, an exploring start must not force an action: that would bias the gradient
            step = take(env, learner, explore_around(env, learner, learner.agent[0].state, drawn, 0.0))
        length = add_move(learner, episode, step)
        if step.end == TERMINATED or (step.end != GOES_ON and (episode.bootstraps or episode.endless)):
            _find_returns(env, episode, length, step, own)
            learn_from_episode(env, h, learner, episode, length, own)
        move_on(env, learner, step)


class Reinforce(PolicyGradient):
    name = "reinforce"
    title = "REINFORCE"
    pseudocode: ClassVar[tuple[str, ...]] = (
        "for each episode:",
        "  follow π = softmax h to the end",
        "  for each step t, first to last:",
        "    G ← the return from t on",
        "    h += α γᵗ G ∇ ln π(a|s)",
    )
    update_line = 4

    def loop(self) -> partial[None]:
        return partial(reinforce, self.env, self.q, self.state, self.episode, self.gradient)


class ReinforceWithBaseline(Reinforce):
    name = "reinforce-baseline"
    title = "REINFORCE with baseline"
    bootstrap = "V(s)"
    sliders = ("alpha", "baseline_alpha")
    pseudocode = (
        *Reinforce.pseudocode[:-1],
        "    δ ← G − V(s);  V(s) += β δ",
        "    h += α γᵗ δ ∇ ln π(a|s)",
    )
    update_line = 5

    settings: BaselineSettings
