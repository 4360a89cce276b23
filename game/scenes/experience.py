"""A learner's run as an `ExperiencePresenter` shows it."""

import numpy as np

from game.services.playback import Playback
from game.views.frame import Experience
from solvers.learning import Learner
from solvers.learning.state import GOES_ON


def experience_of(run: Learner, playback: Playback) -> Experience:
    """An episode that has just ended stays in view until the next step."""
    steps = run.recent_steps()
    ends = np.flatnonzero(steps["end"][:-1] != GOES_ON)
    episode = steps[ends[-1] + 1 if len(ends) else 0 :]
    path = np.append(episode["state"], episode["next"][-1] if len(episode) else run.agent["state"])
    brisk = playback.brisk
    return Experience(
        run.env, steps, path, run, 1.0 if brisk else playback.glide, playback.since_moved, brisk
    )
