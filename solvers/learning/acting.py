"""The agent in its world: choosing an action, taking it, and going from one episode to the next."""

from solvers.environments.environment import Environment
from solvers.jit import kernel
from solvers.learning.schedules import schedule_episode
from solvers.learning.state import (
    EXPLORING,
    GOES_ON,
    GREEDY,
    RECENT_STEPS,
    STEERED,
    TERMINATED,
    TRUNCATED,
    LearnerState,
)
from solvers.learning.value_functions import ValueFunction, greedy_pair
from solvers.mdp import NOWHERE
from solvers.rng import below, uniform
from solvers.rounding import NEGLIGIBLE
from solvers.runs.clock import NO_ACTION, Record, end_round

EXPLORING_START_STEPS = 50  # the step cap of an episode with an exploring start


@kernel
def epsilon_greedy(env: Environment, q: ValueFunction, learner: LearnerState, state: int) -> int:
    """The pair to take in a state: with probability ε any one, else one of the best."""
    greedy = greedy_pair(env, q, state, learner.rng)
    return explore_around(env, learner, state, greedy, learner.agent[0].epsilon)


@kernel
def explore_around(env: Environment, learner: LearnerState, state: int, greedy: int, epsilon: float) -> int:
    """A person's choice if there is one, else ε-greedy around the given pair. Notes b(a | s) in the agent."""
    agent, clock = learner.agent[0], learner.clock[0]
    first, end = env.pairs(state)
    if clock.steer != NO_ACTION:
        wanted, clock.steer = clock.steer, NO_ACTION
        for pair in range(first, end):
            if env.action(pair) == wanted:
                agent.why, agent.probability = STEERED, 1.0
                return pair
    pair, agent.why = greedy, GREEDY
    if uniform(learner.rng) < epsilon:
        pair, agent.why = first + below(learner.rng, end - first), EXPLORING
    agent.probability = epsilon / (end - first) + (1.0 - epsilon if pair == greedy else 0.0)
    return pair


@kernel
def take(env: Environment, learner: LearnerState, pair: int) -> Record:
    """Take an action and observe R and S′. Returns the STEP, which `move_on` completes after the update."""
    agent = learner.agent[0]
    step = learner.recent[learner.clock[0].tick & (RECENT_STEPS - 1)]
    step.state, step.pair, step.why = agent.state, pair, agent.why
    step.reward, step.next, step.outcome = env.step(pair, learner.rng)
    agent.steps += 1
    if env.is_terminal(step.next):
        step.end = TERMINATED
    else:
        step.end = TRUNCATED if agent.steps >= agent.step_cap else GOES_ON
    return step


@kernel
def move_on(env: Environment, learner: LearnerState, step: Record) -> None:
    """S ← S′, or on to the next episode."""
    agent = learner.agent[0]
    learner.clock[0].tick += 1
    agent.state = step.next
    agent.episode_return += agent.discount * step.reward
    agent.discount = agent.discount * env.gamma if agent.discount > NEGLIGIBLE else 0.0
    if step.reward > 0:
        agent.rewarded = True
    if step.end != GOES_ON:
        _end_episode(env, learner, step)
        begin_episode(env, learner)


@kernel
def _end_episode(env: Environment, learner: LearnerState, step: Record) -> None:
    agent, clock = learner.agent[0], learner.clock[0]
    if step.end == TERMINATED:
        agent.episode_return += agent.discount * env.terminal_value(step.next)
        agent.rewarded |= env.terminal_value(step.next) > 0
    clock.phase += 1
    if agent.exploring_start:
        agent.steps_owed -= agent.steps
        clock.round += 1  # it is not logged: its return says nothing about the real start
        return
    if learner.hyperparameters.exploring_starts and step.why != STEERED:
        agent.steps_owed += agent.steps
    truncated = 1.0 if step.end == TRUNCATED else 0.0
    end_round(clock, learner.log, (agent.episode_return, float(agent.steps), truncated, float(agent.updates)))


@kernel
def begin_episode(env: Environment, learner: LearnerState) -> None:
    """With exploring starts, short episodes from random states get as many steps as the others took."""
    agent, max_steps = learner.agent[0], learner.hyperparameters.max_steps
    agent.exploring_start = agent.steps_owed > 0
    if agent.exploring_start:
        agent.state, agent.step_cap = env.reset_anywhere(learner.rng), min(max_steps, EXPLORING_START_STEPS)
    else:
        agent.state, agent.step_cap = env.reset(learner.rng), max_steps
    agent.next_pair = NOWHERE
    agent.steps = agent.updates = 0
    agent.episode_return, agent.discount = 0.0, 1.0
    schedule_episode(learner)
