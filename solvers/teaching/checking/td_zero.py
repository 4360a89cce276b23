"""One step of TD(0), checked against the learner's own `td_update`."""

from collections.abc import Set
from functools import partial
from typing import Any

import numpy as np

from solvers.learning.td_zero import td_update
from solvers.learning.value_functions import Table
from solvers.mdp import Floats, max_by_state, pairs_of
from solvers.teaching.checking import one_step
from solvers.teaching.checking.exercise import Case, Changes, Exercise, term
from solvers.teaching.checking.mistakes import BOOTSTRAPPING, target
from solvers.teaching.checking.one_step import SampleStep, StartingPoint


def _cases(point: StartingPoint, steps: list[SampleStep]) -> list[Case]:
    """V has one entry for a state, so a trial has one step from each, by an action drawn at random."""
    course, rng = point.course, np.random.default_rng(0)
    values = max_by_state(course.model, point.q)
    table = course.state_table(values, point.at_terminals)
    taken = {int(rng.choice(pairs_of(course.model, state))) for state in course.live_states}
    return [_case(point, values, table, step) for step in steps if step.pair in taken]


def _case(point: StartingPoint, values: Floats, table: object, step: SampleStep) -> Case:
    course, alpha = point.course, point.alpha
    update = td_update(Table(values.copy()), step.state, step.reward, step.next, course.model.gamma, alpha)
    later = term(values[step.next])
    working = one_step.target_working(point, step, later, update), one_step.step_working("V", alpha, update)
    _, state = entry = "V", course.states[step.state]
    taken = {"state": state, "reward": step.reward, "next_state": course.states[step.next]}
    arguments = {"V": table, **taken, **one_step.last_arguments(point, step)}
    return Case(arguments, {entry: update.new}, working, entry)


def _imitate(
    mistakes: Set[str],
    V: dict[Any, float],
    state: Any,
    reward: float,
    next_state: Any,
    done: bool,
    alpha: float,
    gamma: float,
) -> Changes:
    aim = target(mistakes, reward, V[state if "own-state" in mistakes else next_state], done, gamma)
    return {("V", state): one_step.moved(mistakes, V[state], aim, alpha, gamma)}


TD_ZERO = Exercise(
    "td_update",
    partial(one_step.one_step_trials, table="V", cases=_cases),
    BOOTSTRAPPING | one_step.STEPPING,
    _imitate,
)
