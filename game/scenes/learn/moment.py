"""The step that a learner has just made."""

from typing import NamedTuple

import numpy as np

from solvers.learning import Learner
from solvers.learning.learner import Echoes, last_update, recent_steps
from solvers.learning.mind import GOES_ON, Update
from solvers.mdp import state_of
from solvers.runs.clock import Record
from solvers.runs.run import Run

_TRAIL = 40  # steps


class Moment(NamedTuple):
    standing: int  # the state that the agent acts from next
    step: Record | None
    path: list[int]  # the states that it acted from lately, since its last start or crash
    pair: int | None  # updated last, like the next three
    state: int | None
    read: int | None  # the state whose value the target took
    update: Update | None
    echoes: Echoes | None

    @classmethod
    def of(cls, learner: Learner, run: Run) -> "Moment":
        steps = recent_steps(run, _TRAIL)
        model = run.problem.model
        crashed = model.successor[steps["outcome"]] != steps["next"]
        breaks = np.flatnonzero(crashed | np.append(steps["end"][:-1] != GOES_ON, False)[: len(steps)])
        path = steps["state"][breaks[-1] + 1 if len(breaks) else 0 :].tolist()
        pair, update = last_update(run) or (None, None)
        state = None if pair is None else state_of(model, pair)
        taught = steps["next"][steps["pair"] == pair] if learner.ahead else []
        return cls(
            standing=int(run.memory.agent["state"][0]),
            step=steps[-1] if len(steps) else None,
            path=path,
            pair=pair,
            state=state,
            read=int(taught[-1]) if len(taught) else None,
            update=update,
            echoes=learner.echoes(run) if update else None,
        )
