"""What every learner keeps in memory. It is all arrays, so that a run can be copied and rewound."""

from typing import NamedTuple

import numpy as np

from solvers.chance import Dice
from solvers.mdp import Floats
from solvers.runs.clock import Records

# Why an action was taken.
GREEDY, EXPLORING, STEERED = range(3)

# How a step left its episode. A cut is the step cap, not a terminal.
GOES_ON, FINISHED, CUT = range(3)

WAITING = -2  # in place of a promised pair, while a person has yet to choose it

# The settings, as a kernel reads them.
TUNING = np.dtype(
    [
        ("episodes", np.int64),  # α and ε go to their final values over this many, then stay
        ("alpha", np.float64),
        ("final_alpha", np.float64),
        ("alpha_given", np.bool_),
        ("epsilon", np.float64),
        ("final_epsilon", np.float64),
        ("max_steps", np.int64),
        ("endless", np.bool_),
        ("initial_q", np.float64),
        ("step_floor", np.float64),
        ("trace_decay", np.float64),
    ],
    align=True,
)
TUNING_NAMES = TUNING.names or ()

AGENT = np.dtype(
    [
        ("state", np.int64),  # where it stands now
        ("alpha", np.float64),  # in this episode, like the next five
        ("epsilon", np.float64),
        ("steps", np.int64),
        ("updates", np.int64),
        ("earned", np.float64),  # the discounted return so far
        ("discount", np.float64),  # γ to the power of `steps`
        ("chance", np.float64),  # b(a | s) of the action chosen last
        ("why", np.int64),  # and the reason for it
        ("promised", np.int64),  # the pair that SARSA has already chosen to take next, or NOWHERE
        ("kept", np.int64),  # entries in use of the learner's own list: its episode, traces or model
        ("trail_start", np.int64),  # the tick of the last edit: older steps were made in another world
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
TRAIL_LENGTH = 1024


class Update(NamedTuple):
    """One change to one Q value, term by term."""

    old: float
    reward: float  # for Monte Carlo, the whole return
    ahead: float  # the estimate of what follows, before discounting
    target: float
    error: float
    alpha: float
    new: float


UPDATE = np.dtype([("pair", np.int64), *((name, np.float64) for name in Update._fields)], align=True)


class Mind(NamedTuple):
    clock: Records
    log: Records
    dice: Dice
    tuning: Records  # one TUNING
    agent: Records  # one AGENT
    trail: Records  # a ring of the latest STEPs, indexed by tick
    update: Records  # the last UPDATE, for the screen
    q: Floats  # by pair. A terminal's one pair holds what the terminal is worth, and never changes
