"""What Learn's panels draw in one frame."""

from typing import NamedTuple

from solvers.learning import Learner
from solvers.learning.estimated_values import EstimatedValues
from solvers.learning.grading import Grade
from solvers.learning.latest_step import LatestStep
from solvers.mdp import Floats


class LearnSnapshot(NamedTuple):
    run: Learner
    latest: LatestStep
    estimates: EstimatedValues
    earlier: dict[str, Floats]  # the values after some early episodes
    grade: Grade | None
    cursor: int  # the selected state, or else the agent's
    inspected: int | None  # the selected state, while the inspector is open
    glide: float  # how much of the latest step has been shown, from 0 to 1
    brisk: bool  # whether it runs too fast for the eye to follow single steps
    at_the_wheel: bool
