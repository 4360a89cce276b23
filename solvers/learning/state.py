"""What every learner keeps while it runs. It is all arrays, so that a run can be copied and rewound."""

from typing import NamedTuple

import numpy as np

from solvers.mdp import Floats
from solvers.rng import Rng
from solvers.runs.clock import Records

# Why an action was taken.
GREEDY, EXPLORING, STEERED, EXPLORING_START = range(4)

# How a step left its episode. Truncated is the step cap, not a terminal.
GOES_ON, TERMINATED, TRUNCATED = range(3)

WAITING = -2  # in place of the next pair, while a person has yet to choose it

AGENT = np.dtype(
    [
        ("state", np.int64),  # where it stands now
        ("alpha", np.float64),  # in this episode, like the next seven
        ("epsilon", np.float64),
        ("exploring_start", np.bool_),
        ("step_cap", np.int64),
        ("steps", np.int64),
        ("updates", np.int64),
        ("episode_return", np.float64),  # discounted, so far
        ("discount", np.float64),  # γ to the power of `steps`
        ("probability", np.float64),  # b(a | s) of the action chosen last
        ("why", np.int64),  # and the reason for it
        ("next_pair", np.int64),  # the A′ that SARSA has already chosen, or NOWHERE
        ("listed", np.int64),  # entries in use of the learner's own list: its episode, traces or model
        ("steps_owed", np.int64),  # to episodes with exploring starts
        ("rewarded", np.bool_),  # whether it has ever been paid more than 0
        ("edited_at", np.int64),  # a tick: older steps were made in another world
    ],
    align=True,
)

STEP = np.dtype(
    [
        ("reward", np.float64),
        ("state", np.uint32),
        ("pair", np.uint32),
        ("outcome", np.uint32),
        ("next", np.uint32),  # after a crash, the start that the car was put on
        ("why", np.uint8),
        ("end", np.uint8),
    ],
    align=True,
)
RECENT_STEPS = 1024


class Update(NamedTuple):
    """One change to one Q value, term by term."""

    old: float
    reward: float  # for Monte Carlo, the whole return
    bootstrap: float  # the estimate of what follows, before discounting
    target: float
    alpha: float
    new: float

    @property
    def error(self) -> float:
        return self.target - self.old


UPDATE = np.dtype([("pair", np.int64), *((name, np.float64) for name in Update._fields)], align=True)


class Hyperparameters(NamedTuple):
    """The settings as a kernel reads them, with every choice made."""

    episodes: int  # α and ε go to their final values over this many, then stay
    max_steps: int
    alpha: float
    final_alpha: float
    alpha_by_count: bool  # whether each pair's α falls with its own number of updates instead
    epsilon: float
    final_epsilon: float
    epsilon_half_life: float  # the episode by which ε has faded to half; ∞ if it does not fade
    exploring_starts: bool
    alpha_power: float = 0.0  # above 0, a temporal-difference α by count is polynomial, with this ω


class LearnerState(NamedTuple):
    hyperparameters: Hyperparameters
    clock: Records
    log: Records
    rng: Rng
    agent: Records  # one AGENT
    recent: Records  # a ring of the latest STEPs, indexed by tick
    update: Records  # the last UPDATE, for the screen
    counts: Floats  # n(s, a): how often each pair was updated. Empty where there is no table
