"""How the step size α and the exploration ε change as a run goes on."""

import math

from solvers.jit import kernel
from solvers.learning.state import LearnerState
from solvers.operators import unsigned

TD_PATIENCE = 50.0


@kernel
def falling_step(count: float, patience: float) -> float:
    """k / (n + 2k): about ½ at first, then falling as 1 / n, which meets Sutton and Barto's conditions (2.7).

    It depends on no plan for the run, so a run can always go on learning.
    """
    return patience / (count + 2 * patience)


@kernel
def polynomial_step(count: float, power: float) -> float:
    """1 / (n + 1)^ω meets the same conditions, for ω above ½ and up to 1.

    It is soon small, so a few lucky tries are averaged. Later it falls more slowly than 1 / n, so a value can
    still travel down a long chain of states.
    """
    return math.pow(count + 1.0, -power)


@kernel
def present_step_size(learner: LearnerState, pair: int) -> float:
    """α for a temporal-difference update of a pair."""
    given = learner.hyperparameters
    if not given.alpha_by_count:
        return float(learner.agent[0].alpha)
    count = learner.counts[unsigned(pair)]
    return (
        polynomial_step(count, given.alpha_power) if given.alpha_power else falling_step(count, TD_PATIENCE)
    )


@kernel
def step_size(learner: LearnerState, pair: int) -> float:
    """The same for an update that is counted."""
    if learner.hyperparameters.alpha_by_count:
        learner.counts[unsigned(pair)] += 1
    return present_step_size(learner, pair)


@kernel
def schedule_episode(learner: LearnerState) -> None:
    """Set α and ε for the episode that begins."""
    agent, given, episode = learner.agent[0], learner.hyperparameters, learner.clock[0].round
    progress = episode / given.episodes
    # α holds for the first half: large steps carry values across the world, and small ones only refine them.
    agent.alpha = _decayed(given.alpha, given.final_alpha, 2 * progress - 1)
    agent.epsilon = _decayed(given.epsilon, given.final_epsilon, progress)
    agent.epsilon /= 1 + episode / given.epsilon_half_life


@kernel
def _decayed(first: float, last: float, progress: float) -> float:
    """A value on its way from first to last. It slows as it arrives, which lets noise average out."""
    if progress <= 0.0:
        return first
    left = max(1.0 - progress, 0.0)
    return last + (first - last) * left * left
