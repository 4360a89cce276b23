"""Keeps the terms of a learner's updates for the screen. Nothing here affects what is learned."""

from typing import NamedTuple

import numpy as np

from solvers.jit import kernel
from solvers.learning.state import RECENT_STEPS, LearnerState, Update
from solvers.runs.clock import Record, Records

# Why a backward walk stopped.
NO_WALK, NOT_GREEDY, AT_THE_START, DROPPED = range(4)

_WALK = np.dtype(
    [(name, np.int64) for name in ("moves", "used", "stop", "greedy")]
    + [("tail", np.float64), ("truncated", np.bool_), ("exploring_start", np.bool_)],
    align=True,
)
_LINE = np.dtype(
    [(name, np.uint32) for name in ("time", "state", "pair")]
    + [(name, np.float64) for name in ("probability", "G", "W", "C", "n", "step", "old", "new")],
    align=True,
)


@kernel
def record(learner: LearnerState, pair: int, update: Update) -> None:
    learner.agent[0].updates += 1
    kept = learner.update[0]
    kept.pair = pair
    kept.old, kept.reward, kept.bootstrap, kept.target, kept.alpha, kept.new = update


class Walk(NamedTuple):
    """Off-policy Monte Carlo's backward walk through its latest episode."""

    moves: int  # in the episode
    used: int  # of them, learned from
    stop: int
    greedy: int  # the target policy's pair in the state where the walk stopped
    tail: float  # G before the walk's first line: a terminal's value, or the estimate that stood in for one
    truncated: bool
    exploring_start: bool
    lines: Records  # one for each update, last move first. A very long walk leaves some out before its last


class WalkRecord(NamedTuple):
    summary: Records
    lines: Records

    def read(self) -> Walk:
        return Walk._make((*self.summary[0].tolist(), self.lines[: self.summary["used"][0]].copy()))


def make_walk_record() -> WalkRecord:
    return WalkRecord(np.zeros(1, _WALK), np.zeros(RECENT_STEPS, _LINE))


@kernel
def record_episode(learner: LearnerState, walk: WalkRecord, tail: float, truncated: bool) -> None:
    summary, agent = walk.summary[0], learner.agent[0]
    summary.moves, summary.used, summary.stop = agent.steps, 0, DROPPED
    summary.tail, summary.truncated, summary.exploring_start = tail, truncated, agent.exploring_start


@kernel
def record_line(
    learner: LearnerState, walk: WalkRecord, move: Record, update: Update, W: float, C: float, greedy: int
) -> None:
    record(learner, move.pair, update)
    summary = walk.summary[0]
    line = walk.lines[min(summary.used, len(walk.lines) - 1)]
    summary.used += 1
    summary.greedy, summary.stop = greedy, AT_THE_START if move.pair == greedy else NOT_GREEDY
    line.time, line.state, line.pair = summary.moves - summary.used, move.state, move.pair
    line.probability, line.G, line.W, line.C = move.probability, update.target, W, C
    line.n, line.step, line.old, line.new = learner.counts[move.pair], update.alpha, update.old, update.new
