"""n-step SARSA (Sutton and Barto, Reinforcement Learning, 2nd edition, section 7.2)."""

from functools import partial

from solvers.environments.environment import Environment
from solvers.jit import kernel
from solvers.learning.acting import move_on, take
from solvers.learning.n_step import NStep, NStepSettings, n_step_return, record_span, step_at, steps_due
from solvers.learning.next_action import choose_next_pair, chosen_pair
from solvers.learning.schedules import step_size
from solvers.learning.state import WAITING, LearnerState, Update
from solvers.learning.temporal_difference import TemporalDifference
from solvers.learning.value_functions import LearnedValues, pair_value
from solvers.runs.clock import Limit, Records, running


@kernel
def n_step_sarsa_update(
    env: Environment, q: LearnedValues, learner: LearnerState, first: int, last: int, next_pair: int
) -> Update:
    """Q(S, A) ← Q(S, A) + α [R₁ + γ R₂ + … + γⁿ⁻¹ Rₙ + γⁿ Q(Sₙ, Aₙ) − Q(S, A)]   (equation 7.5)

    One reward teaches the last n actions, where SARSA teaches only the last. `next_pair` is (Sₙ, Aₙ).
    """
    step = step_at(learner, first)
    old, rest = q.value(step.pair), pair_value(env, q, step_at(learner, last).next, next_pair)
    G, alpha = n_step_return(learner, first, last, env.gamma, rest), step_size(learner, step.pair)
    q.add(step.pair, alpha * (G - old))
    return Update(old, step.reward, rest, G, alpha, q.value(step.pair))


@kernel
def _update_due(
    env: Environment,
    q: LearnedValues,
    learner: LearnerState,
    n: int,
    span: Records,
    last: int,
    next_pair: int,
) -> None:
    first, end = steps_due(learner, n, last)
    for tick in range(first, end):
        update = n_step_sarsa_update(env, q, learner, tick, last, next_pair)
        record_span(learner, span, tick, first, last, update)


@kernel
def n_step_sarsa(
    env: Environment, q: LearnedValues, learner: LearnerState, n: int, span: Records, limit: Limit
) -> None:
    while running(learner.clock[0], limit):
        pair, now = chosen_pair(env, q, learner), learner.clock[0].tick
        if learner.agent[0].next_pair == WAITING:  # a person has only now chosen A′ for the step before
            _update_due(env, q, learner, n, span, now - 1, pair)
        step = take(env, learner, pair)
        next_pair = choose_next_pair(env, q, learner, step)
        if next_pair != WAITING:
            _update_due(env, q, learner, n, span, now, next_pair)
        move_on(env, learner, step)


class NStepSarsa(NStep, TemporalDifference):
    name = "n-step-sarsa"
    title = "n-step SARSA"
    bootstrap = "Q(sₙ,aₙ)"
    on_policy = True
    loses_optimism = True
    sliders = ("epsilon", "alpha", "n")
    pseudocode = (
        "for each step of each episode:",
        "  take a; keep s, a, r; choose a′",
        "  s, a ← those of n steps ago",
        "  G ← r₁ + γ r₂ + … + γⁿ Q(sₙ,aₙ)",
        "  Q(s,a) += α (G − Q(s,a))",
        "at the end, the same for the",
        "last pairs, with fewer rewards",
    )
    update_line = 4

    settings: NStepSettings

    def loop(self) -> partial[None]:
        return partial(n_step_sarsa, self.env, self.q, self.state, self.settings.n, self.span)
