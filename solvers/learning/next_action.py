"""SARSA chooses its next action before it updates, and must then take that very action.

A person at the wheel cannot be asked in advance, so the update of a steered step waits for their next move.
"""

from solvers.environments.environment import Environment
from solvers.jit import kernel
from solvers.learning.acting import epsilon_greedy, explore_around
from solvers.learning.state import GOES_ON, RECENT_STEPS, STEERED, WAITING, LearnerState
from solvers.learning.value_functions import ValueFunction, greedy_pair
from solvers.runs.clock import NO_ACTION, Record


@kernel
def choose_next_pair(env: Environment, q: ValueFunction, learner: LearnerState, step: Record) -> int:
    """A′, the pair to follow a step. WAITING if that is up to a person."""
    waits = step.why == STEERED and step.end == GOES_ON
    learner.agent[0].next_pair = WAITING if waits else epsilon_greedy(env, q, learner, step.next)
    return int(learner.agent[0].next_pair)


@kernel
def chosen_pair(env: Environment, q: ValueFunction, learner: LearnerState) -> int:
    """The pair to take now: the one chosen a step ago, unless there is none or a person steers."""
    agent = learner.agent[0]
    if agent.next_pair >= 0 and learner.clock[0].steer == NO_ACTION:
        return int(agent.next_pair)
    return choose_pair(env, q, learner)


@kernel
def choose_pair(env: Environment, q: ValueFunction, learner: LearnerState) -> int:
    """ε-greedy where the agent stands. For the first action of an exploring start, ε is 1."""
    agent = learner.agent[0]
    epsilon = 1.0 if agent.exploring_start and agent.steps == 0 else agent.epsilon
    return explore_around(env, learner, agent.state, greedy_pair(env, q, agent.state, learner.rng), epsilon)


@kernel
def previous_step(learner: LearnerState) -> Record:
    return learner.recent[(learner.clock[0].tick - 1) & (RECENT_STEPS - 1)]
