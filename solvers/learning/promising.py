"""SARSA chooses its next action before it updates, and must then take that very action.

A person at the wheel cannot be asked in advance, so the update of a steered step waits for their next move.
"""

from solvers.jit import kernel
from solvers.learning.acting import epsilon_greedy
from solvers.learning.mind import GOES_ON, STEERED, TRAIL_LENGTH, WAITING, Mind
from solvers.mdp import Model
from solvers.runs.clock import NO_ACTION, Record


@kernel
def promise(model: Model, mind: Mind, step: Record) -> int:
    """Choose A′, the pair to follow a step. WAITING if that is up to a person."""
    waits = step.why == STEERED and step.end == GOES_ON
    mind.agent[0].promised = WAITING if waits else epsilon_greedy(model, mind, step.next)
    return int(mind.agent[0].promised)


@kernel
def keep_promise(model: Model, mind: Mind) -> int:
    """The pair to take now: the promised one, unless there is none or a person steers."""
    agent = mind.agent[0]
    if agent.promised >= 0 and mind.clock[0].steer == NO_ACTION:
        return int(agent.promised)
    return epsilon_greedy(model, mind, agent.state)


@kernel
def previous_step(mind: Mind) -> Record:
    return mind.trail[(mind.clock[0].tick - 1) & (TRAIL_LENGTH - 1)]
