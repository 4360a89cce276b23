"""SARSA(λ) with replacing traces (Singh and Sutton, 1996; Sutton and Barto, 2nd edition, section 12.7)."""

import math
from dataclasses import dataclass
from functools import partial

import numpy as np

from solvers.environments.environment import Environment
from solvers.jit import kernel
from solvers.learning.acting import move_on, take
from solvers.learning.learner import MOST_SECONDARY_UPDATES, SecondaryUpdates
from solvers.learning.next_action import choose_next_pair, chosen_pair, previous_step
from solvers.learning.recording import record
from solvers.learning.schedules import step_size
from solvers.learning.settings import StepSizeSettings
from solvers.learning.state import WAITING, LearnerState, Update
from solvers.learning.temporal_difference import TemporalDifference
from solvers.learning.value_functions import LearnedValues, pair_value
from solvers.runs.clock import Limit, Record, Records, running
from solvers.worlds.description import Rule, rule

TRACE = np.dtype([("pair", np.uint64), ("strength", np.float64), ("alpha", np.float64)])
FADED = 1e-4


@kernel
def sarsa_lambda_update(
    env: Environment,
    q: LearnedValues,
    learner: LearnerState,
    traces: Records,
    trace_decay: float,
    step: Record,
    next_pair: int,
) -> None:
    """δ ← R + γ Q(S′, A′) − Q(S, A);  e ← γ λ e;  e(S, A) ← 1;  Q ← Q + α δ e, for every pair

    Only the traces e that have not faded are listed, so a step costs the same in a world of any size.
    """
    agent, alpha = learner.agent[0], step_size(learner, step.pair)
    old, next_q = q.value(step.pair), pair_value(env, q, step.next, next_pair)
    target = step.reward + env.gamma * next_q
    delta = target - old
    listed = 0
    for trace in traces[: agent.listed]:
        pair, own_alpha, e = trace.pair, trace.alpha, env.gamma * trace_decay * trace.strength
        if pair != step.pair and e >= FADED:
            q.add(pair, own_alpha * delta * e)
            traces[listed].pair, traces[listed].strength, traces[listed].alpha = pair, e, own_alpha
            listed += 1
    q.add(step.pair, alpha * delta)
    traces[listed].pair, traces[listed].strength, traces[listed].alpha = step.pair, 1.0, alpha
    agent.listed = listed + 1
    record(learner, step.pair, Update(old, step.reward, next_q, target, alpha, q.value(step.pair)))


@kernel
def sarsa_lambda(
    env: Environment, q: LearnedValues, learner: LearnerState, traces: Records, decay: float, limit: Limit
) -> None:
    agent = learner.agent[0]
    while running(learner.clock[0], limit):
        if agent.steps == 0:
            agent.listed = 0
        pair = chosen_pair(env, q, learner)
        if agent.next_pair == WAITING:  # a person has only now chosen A′ for the step before
            sarsa_lambda_update(env, q, learner, traces, decay, previous_step(learner), pair)
        step = take(env, learner, pair)
        next_pair = choose_next_pair(env, q, learner, step)
        if next_pair != WAITING:
            sarsa_lambda_update(env, q, learner, traces, decay, step, next_pair)
        move_on(env, learner, step)


@dataclass(frozen=True, eq=False, kw_only=True)
class TraceSettings(StepSizeSettings):
    trace_decay: float = rule(0.9, Rule("Trace decay λ", "How far back a surprise reaches", low=0, high=1))


class SarsaLambda(TemporalDifference):
    name = "sarsa-lambda"
    title = "SARSA(λ)"
    bootstrap = "Q(s′,a′)"
    on_policy = True
    loses_optimism = True
    sliders = ("epsilon", "alpha", "trace_decay")
    pseudocode = (
        "each episode: e ← 0; choose a",
        "  until s is terminal:",
        "    take a; observe r, s′; choose a′",
        "    δ ← r + γ Q(s′,a′) − Q(s,a)",
        "    e ← γ λ e;  e(s,a) ← 1",
        "    Q += α δ e, for every pair",
        "    s ← s′; a ← a′",
    )
    update_line = 5

    settings: TraceSettings

    def set_up(self) -> None:
        super().set_up()
        most = min(len(self.problem.model.action), self.state.hyperparameters.max_steps)
        if (decay := self.env.gamma * self.settings.trace_decay) < 1:
            most = min(most, 2 + int(math.log(FADED, max(decay, FADED))))
        self.traces = np.zeros(most, TRACE)

    def loop(self) -> partial[None]:
        return partial(sarsa_lambda, self.env, self.q, self.state, self.traces, self.settings.trace_decay)

    def secondary_updates(self) -> SecondaryUpdates:
        traces = self.traces[: self.agent["listed"]]
        caption = f"Traces: {max(len(traces) - 1, 0):,} earlier pairs take a share of the step"
        return SecondaryUpdates(
            dict(traces[["pair", "strength"]][-MOST_SECONDARY_UPDATES:].tolist()), caption
        )
