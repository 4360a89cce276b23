"""What the exercises on a single step of experience share: the steps, the working and the last line."""

from collections.abc import Callable, Iterator, Set
from typing import Any, NamedTuple

import numpy as np

from solvers.environments.tabular import ModelEnvironment
from solvers.learning.state import Update
from solvers.mdp import Floats, pairs_of
from solvers.outcomes import listed_outcomes
from solvers.teaching.checking.exercise import LEFTOVER, Case, Course, Trial, shown, term

DISCOUNTED_OLD = (
    "The old value is discounted too. Only the next value is multiplied by gamma: see the brackets."
)

STEPPING = {
    "no-alpha": "α is missing: the estimate jumps to the target, where it should move only alpha of the way.",
    "swapped-alpha": "α and 1 − α have changed places: the target gets alpha, the old value 1 − alpha.",
    "no-subtraction": "The old value is not subtracted. The step is alpha * (target - old).",
    "discounted-old": DISCOUNTED_OLD,
    "only-the-step": "This is only the step, alpha * (target - old). Add it to the old value.",
}


class StartingPoint(NamedTuple):
    """What the steps of one trial start from."""

    course: Course
    q: Floats  # by pair
    alpha: float
    at_terminals: float  # what the student's table holds there

    @property
    def env(self) -> ModelEnvironment:
        return ModelEnvironment.of(self.course.model)


class SampleStep(NamedTuple):
    state: int
    pair: int
    reward: float
    next: int
    done: bool


def one_step_trials(
    course: Course, table: str, cases: Callable[[StartingPoint, list[SampleStep]], list[Case]]
) -> Iterator[Trial]:
    """`table` is "Q" or "V", for the titles."""

    def trial(title: str, q: Floats, alpha: float, turn: int, at_terminals: float = 0.0) -> Trial:
        return Trial(
            course, title, cases(StartingPoint(course, q, alpha, at_terminals), steps_of(course, turn))
        )

    rng = np.random.default_rng(0)
    yield trial(f"a step from a half-learned {table}", course.half_learned_q(rng), 0.1, 0)
    yield trial(f"a step from {table} = 0", np.zeros(len(course.model.action)), 0.5, 1)
    if not course.problem.endless:
        title = f"a step with {LEFTOVER:g} left in the terminals"
        yield trial(title, course.half_learned_q(rng), 0.25, 0, LEFTOVER)
    yield trial(f"a step from another {table}", course.half_learned_q(rng), 0.3, 2)


def steps_of(course: Course, turn: int) -> list[SampleStep]:
    """A step for each pair, with the outcome whose turn it is."""
    steps = []
    for state in course.live_states:
        for pair in pairs_of(course.model, state):
            outcomes = listed_outcomes(course.model, pair)
            _, to, reward, done = outcomes[turn % len(outcomes)]
            steps.append(SampleStep(state, pair, reward, to, done))
    return steps


def last_arguments(point: StartingPoint, step: SampleStep) -> dict[str, Any]:
    return {"done": step.done, "alpha": point.alpha, "gamma": point.course.model.gamma}


def target_working(point: StartingPoint, step: SampleStep, later: str, update: Update) -> str:
    bootstrap = f"{shown(step.reward)} + {shown(point.course.model.gamma)} × {later}"
    return f"target = {'the reward alone [done]' if step.done else bootstrap} = {shown(update.target)}"


def step_working(table: str, alpha: float, update: Update) -> str:
    error = f"{shown(update.target)} − {term(update.old)}"
    return f"{table} = {shown(update.old)} + {shown(alpha)} × ({error}) = {shown(update.new)}"


def q_case(
    point: StartingPoint, table: object, step: SampleStep, later: str, update: Update, **own: str
) -> Case:
    """An update of one Q. `later` is the working of its bootstrap, and `own` the rule's further arguments."""
    course = point.course
    working = target_working(point, step, later, update), step_working("Q", point.alpha, update)
    _, state, action = entry = course.entry("Q", step.pair)
    taken = {"state": state, "action": action, "reward": step.reward, "next_state": course.states[step.next]}
    return Case(
        {"Q": table, **taken, **own, **last_arguments(point, step)}, {entry: update.new}, working, entry
    )


def moved(mistakes: Set[str], old: float, target: float, alpha: float, gamma: float) -> float:
    """old + α (target − old), as it comes out with these mistakes."""
    share = 1.0 if "no-alpha" in mistakes else 1 - alpha if "swapped-alpha" in mistakes else alpha
    error = target - subtracted(mistakes, old, gamma)
    return share * error + (0.0 if "only-the-step" in mistakes else old)


def subtracted(mistakes: Set[str], old: float, gamma: float) -> float:
    """What is taken from the target, to give the TD error."""
    return 0.0 if "no-subtraction" in mistakes else gamma * old if "discounted-old" in mistakes else old
