"""The compiled loop of a study: for each seed, start the learner over, call its kernel, and measure it.

A short run takes microseconds, and calling a kernel from Python takes longer than that.
"""

import math
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from solvers.environments.environment import Environment
from solvers.experiments.addresses import call_at
from solvers.jit import kernel
from solvers.learning.acting import begin_episode
from solvers.learning.state import GOES_ON, RECENT_STEPS, LearnerState
from solvers.mdp import Flags, Floats, Ints
from solvers.operators import signed
from solvers.rng import Rng
from solvers.runs.clock import Limit, Record, Records
from solvers.runs.units import NEVER

Bytes = NDArray[np.uint8]

# Where a measure comes from. Those below 4 are the columns of the learner's own log.
REWARD, CUMULATIVE_REWARD, OPTIMAL, FIRST_ACTION, RMS_ERROR, ELSEWHERE = range(4, 10)

# Why the runs must stop.
GOING, CANCELLED, TOO_LONG, NEVER_ENDS = range(4)

_CUT = 2  # the log's column that counts truncated episodes

TALLY = np.dtype(
    [
        ("stop", np.int64),
        ("marks_passed", np.int64),  # these four are over all the runs of one thread
        ("diverged", np.int64),
        ("all_episodes", np.int64),
        ("all_cut", np.int64),
        ("episodes", np.int64),  # these five over the present run
        ("steps_read", np.int64),
        ("terminated_at", np.int64),  # a tick
        ("cumulative_reward", np.float64),
        ("opening", np.bool_),  # whether the next step is the first of an episode
        ("logged", np.float64, 4),  # and the rest since the last mark
        ("logged_episodes", np.int64),
        ("reward", np.float64),
        ("steps", np.int64),
        ("optimal", np.int64),
        ("openings", np.int64),
        ("wanted_openings", np.int64),
    ],
    align=True,
)


class Loop(NamedTuple):
    """A learner's kernel, and how to put the learner back to its beginning."""

    address: Any  # see `address_of`
    arguments: tuple[Any, ...]
    memory: tuple[Bytes, ...]  # the arrays that it changes
    initial: Bytes  # what they held at first, end to end


class Gauges(NamedTuple):
    """What to measure, and when. An array that no measure needs is empty."""

    marks: Ints  # a measure covers the steps or episodes since the mark before
    by_steps: bool
    sources: Ints  # by measure
    reads_steps: bool
    wanted_action: int
    best: Flags  # by pair
    means: Floats  # of a bandit's arms, which may change from run to run
    estimates: Floats  # the learner's own V
    exact: Floats
    judged: Ints  # the states that the error is over
    most_steps: int  # of a run
    most_steps_in_vain: int  # with no episode reaching a terminal


@kernel
def repeat(
    loop: Loop,
    env: Environment,
    learner: LearnerState,
    gauges: Gauges,
    tallies: Records,
    rngs: Rng,
    figures: Floats,
    first: int,
    end: int,
) -> None:
    """Fill in `figures[run, measure, first:end]`. Unless `first` is 0, the one run goes on from there."""
    tally = tallies[0]
    for run in range(len(rngs)):
        if first == 0:
            _start_over(loop, env, learner, tally, rngs[run])
        _find_best_arms(gauges)
        for place in range(first, end):
            if not _reach_mark(loop, env, learner, gauges, tally, gauges.marks[place], gauges.marks[end - 1]):
                tally.diverged += learner.clock[0].done
                break
            for measure in range(len(gauges.sources)):
                figures[run, measure, place] = _reading(gauges, tally, gauges.sources[measure])
            tally.marks_passed += 1
        if tally.stop != GOING:
            return


@kernel
def _start_over(loop: Loop, env: Environment, learner: LearnerState, tally: Record, rng: np.uint64) -> None:
    """Leave the learner as if it had just been made, with another seed."""
    offset = 0
    for array in loop.memory:
        initial = loop.initial[offset : offset + len(array)]
        for index in range(len(array)):
            array[index] = initial[index]
        offset += len(array)
    learner.rng[0] = rng
    begin_episode(env, learner)
    tally.episodes = tally.steps_read = tally.terminated_at = 0
    tally.cumulative_reward, tally.opening = 0.0, True


@kernel
def _reach_mark(
    loop: Loop, env: Environment, learner: LearnerState, gauges: Gauges, tally: Record, mark: int, last: int
) -> bool:
    """False if the learner has diverged, or all must stop. A mark already passed repeats the last figures."""
    clock = learner.clock[0]
    if _progress(gauges, tally) < mark:
        _clear(tally)
    while _progress(gauges, tally) < mark:
        if tally.steps_read == clock.tick:
            if clock.done or tally.stop != GOING:
                return False
            # Its latest steps are kept, so it may run ahead of the marks unless its values are to be read.
            tick = clock.tick + RECENT_STEPS
            if gauges.by_steps:
                tick = min(tick, mark if len(gauges.estimates) else last)
            episodes_left = max((mark - tally.episodes) // _episode_cost(learner), 1)
            episode = NEVER if gauges.by_steps else clock.round + episodes_left
            call_at(loop.address, loop.arguments, Limit(tick, episode, NEVER))
            _read_log(learner, gauges, tally)
        _read_steps(env, learner, gauges, tally, min(clock.tick, mark) if gauges.by_steps else clock.tick)
    return not clock.done or tally.steps_read < clock.tick


@kernel
def _progress(gauges: Gauges, tally: Record) -> int:
    return int(tally.steps_read if gauges.by_steps else tally.episodes)


@kernel
def _episode_cost(learner: LearnerState) -> int:
    """Exploring starts take as many steps again as an episode from the start, so it counts as two."""
    return 2 if learner.hyperparameters.exploring_starts else 1


@kernel
def _find_best_arms(gauges: Gauges) -> None:
    highest = -math.inf
    for mean in gauges.means:
        highest = max(highest, mean)
    for pair in range(len(gauges.means)):
        gauges.best[pair] = gauges.means[pair] == highest


@kernel
def _read_log(learner: LearnerState, gauges: Gauges, tally: Record) -> None:
    """Empty the log into the tally. Episodes with exploring starts are not in it."""
    clock = learner.clock[0]
    for row in learner.log[: clock.log_row + 1]:
        tally.episodes += row.rounds * _episode_cost(learner)
        tally.logged_episodes += row.rounds
        tally.all_episodes += row.rounds
        tally.all_cut += int(row.sums[_CUT])
        if row.rounds > row.sums[_CUT]:
            tally.terminated_at = clock.tick
        for column in range(len(row.sums)):
            tally.logged[column] += row.sums[column]
            row.sums[column] = 0.0
        row.rounds = 0
    clock.log_row = 0
    if clock.tick > gauges.most_steps:
        tally.stop = TOO_LONG
    if clock.tick - tally.terminated_at > gauges.most_steps_in_vain:
        tally.stop = NEVER_ENDS


@kernel
def _read_steps(env: Environment, learner: LearnerState, gauges: Gauges, tally: Record, until: int) -> None:
    for tick in range(tally.steps_read, until if gauges.reads_steps else 0):
        step = learner.recent[tick & (RECENT_STEPS - 1)]
        tally.steps += 1
        tally.reward += step.reward
        tally.cumulative_reward += step.reward
        if len(gauges.best):
            tally.optimal += gauges.best[step.pair]
        if tally.opening:
            tally.openings += 1
            tally.wanted_openings += env.action(signed(step.pair)) == gauges.wanted_action
        tally.opening = step.end != GOES_ON
    tally.steps_read = until


@kernel
def _reading(gauges: Gauges, tally: Record, source: int) -> float:
    if source < REWARD:
        return float(tally.logged[source] / tally.logged_episodes)
    if source == REWARD:
        return float(tally.reward / tally.steps)
    if source == CUMULATIVE_REWARD:
        return float(tally.cumulative_reward)
    if source == OPTIMAL:
        return float(tally.optimal / tally.steps)
    if source == FIRST_ACTION:
        return float(tally.wanted_openings / tally.openings)
    return _rms_error(gauges) if source == RMS_ERROR else math.nan


@kernel
def _rms_error(gauges: Gauges) -> float:
    squares = 0.0
    for state in gauges.judged:
        error = gauges.estimates[state] - gauges.exact[state]
        squares += error * error
    return math.sqrt(squares / len(gauges.judged))


@kernel
def _clear(tally: Record) -> None:
    for column in range(len(tally.logged)):
        tally.logged[column] = 0.0
    tally.reward = 0.0
    tally.logged_episodes = tally.steps = tally.optimal = tally.openings = tally.wanted_openings = 0


# The rows of a table of sums.
COUNT, SUM, SQUARES, NOT_FINITE = range(4)


@kernel
def add_up(figures: Floats, sums: Floats) -> None:
    """Sum `figures[run, column]` over the runs, in their order. Those that are not finite are kept apart."""
    for run in figures:
        for column in range(len(run)):
            figure = run[column]
            if math.isfinite(figure):
                sums[COUNT, column] += 1
                sums[SUM, column] += figure
                sums[SQUARES, column] += figure * figure
            else:
                sums[NOT_FINITE, column] += figure
