"""The episode that a Monte Carlo learner keeps until its end, when the returns are known."""

import numpy as np

from solvers.jit import kernel
from solvers.learning.mind import FINISHED, GOES_ON, Mind
from solvers.learning.soundness import in_model
from solvers.mdp import Model
from solvers.operators import terminal_value
from solvers.runs.clock import Record, Records
from solvers.runs.run import Run

MOVE = np.dtype([("state", np.uint32), ("pair", np.uint32), ("reward", np.float64), ("chance", np.float64)])


def make_episode(mind: Mind) -> Records:
    return np.zeros(mind.tuning["max_steps"][0], MOVE)


@kernel
def remember(mind: Mind, episode: Records, step: Record) -> int:
    """Add a step. Returns how many moves there are to learn from now: none until the episode is over.

    An episode that was cut has no return and is dropped, except in a world where every episode is cut.
    """
    agent = mind.agent[0]
    move = episode[agent.kept]
    move.state, move.pair, move.reward, move.chance = step.state, step.pair, step.reward, agent.chance
    agent.kept += 1
    if step.end == GOES_ON:
        return 0
    length, agent.kept = agent.kept, 0
    return int(length) if step.end == FINISHED or mind.tuning[0].endless else 0


@kernel
def final_return(model: Model, step: Record) -> float:
    """G after an episode's last step: what its terminal is worth, or 0 if it was cut."""
    return terminal_value(model, step.next) if step.end == FINISHED else 0.0


def episode_is_sound(run: Run) -> bool:
    agent = run.memory.agent[0]
    moves = run.memory.episode[: agent["kept"]]
    return bool(agent["kept"] <= agent["steps"] and in_model(run, moves) and (moves["chance"] > 0).all())
