"""One step of Q-learning, checked against the learner's own `q_learning_update`."""

from collections.abc import Set
from functools import partial
from typing import Any

from solvers.learning.q_learning import q_learning_update
from solvers.learning.value_functions import Table
from solvers.mdp import pairs_of
from solvers.teaching.checking import one_step
from solvers.teaching.checking.exercise import Case, Changes, Exercise, shown
from solvers.teaching.checking.mistakes import BOOTSTRAPPING, MAXIMISING, largest, target
from solvers.teaching.checking.one_step import SampleStep, StartingPoint

SAME_ACTION = "It looks at the same action in the next state, where it should take"

_MISTAKES = BOOTSTRAPPING | MAXIMISING | one_step.STEPPING | {"same-action": f"{SAME_ACTION} the best one."}


def _cases(point: StartingPoint, steps: list[SampleStep]) -> list[Case]:
    table = point.course.table(point.q, point.at_terminals)
    return [_case(point, table, step) for step in steps]


def _case(point: StartingPoint, table: object, step: SampleStep) -> Case:
    course, q, alpha, _ = point
    update = q_learning_update(point.env, Table(q.copy()), step.pair, step.reward, step.next, alpha)
    later = f"max({', '.join(map(shown, q[pairs_of(course.model, step.next)]))})"
    return one_step.q_case(point, table, step, later, update)


def _imitate(
    mistakes: Set[str],
    Q: dict[Any, dict[str, float]],
    state: Any,
    action: str,
    reward: float,
    next_state: Any,
    done: bool,
    alpha: float,
    gamma: float,
) -> Changes:
    row = Q[state if "own-state" in mistakes else next_state]
    later = row.get(action, 0.0) if "same-action" in mistakes else largest(mistakes, row.values())
    aim = target(mistakes, reward, later, done, gamma)
    return {("Q", state, action): one_step.moved(mistakes, Q[state][action], aim, alpha, gamma)}


Q_LEARNING = Exercise(
    "q_learning_update", partial(one_step.one_step_trials, table="Q", cases=_cases), _MISTAKES, _imitate
)
