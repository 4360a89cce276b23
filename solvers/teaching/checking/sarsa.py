"""One step of SARSA, checked against the learner's own `sarsa_update`."""

from collections.abc import Set
from functools import partial
from typing import Any

import numpy as np

from solvers.learning.sarsa import sarsa_update
from solvers.learning.state import STEP
from solvers.learning.value_functions import Table
from solvers.mdp import pairs_of
from solvers.teaching.checking import one_step
from solvers.teaching.checking.exercise import Case, Changes, Exercise, term
from solvers.teaching.checking.mistakes import BOOTSTRAPPING, target
from solvers.teaching.checking.one_step import SampleStep, StartingPoint
from solvers.teaching.checking.q_learning import SAME_ACTION

_MISTAKES = {
    **BOOTSTRAPPING,
    **one_step.STEPPING,
    "same-action": f"{SAME_ACTION} next_action.",
    "max-for-next": "It takes the best of the next state's actions, which is Q-learning. Use next_action.",
    "mean-for-next": "It averages the next state's actions, where it should take next_action.",
}


def _cases(point: StartingPoint, steps: list[SampleStep]) -> list[Case]:
    table, rng = point.course.table(point.q, point.at_terminals), np.random.default_rng(0)
    return [
        _case(point, table, step, int(rng.choice(pairs_of(point.course.model, step.next)))) for step in steps
    ]


def _case(point: StartingPoint, table: object, step: SampleStep, next_pair: int) -> Case:
    course, q, alpha, _ = point
    record = np.zeros(1, STEP)
    record["pair"], record["reward"], record["next"] = step.pair, step.reward, step.next
    update = sarsa_update(point.env, Table(q.copy()), record[0], next_pair, alpha)
    later = term(q[next_pair])
    # In a terminal it names an entry of the table, so that reading there is a mistake and not a crash.
    next_action = course.action(step.pair if step.done else next_pair)
    return one_step.q_case(point, table, step, later, update, next_action=next_action)


def _imitate(
    mistakes: Set[str],
    Q: dict[Any, dict[str, float]],
    state: Any,
    action: str,
    reward: float,
    next_state: Any,
    next_action: str,
    done: bool,
    alpha: float,
    gamma: float,
) -> Changes:
    row = Q[state if "own-state" in mistakes else next_state]
    if "max-for-next" in mistakes:
        later = max(row.values())
    elif "mean-for-next" in mistakes:
        later = sum(row.values()) / len(row)
    else:
        later = row.get(action if "same-action" in mistakes else next_action, 0.0)
    aim = target(mistakes, reward, later, done, gamma)
    return {("Q", state, action): one_step.moved(mistakes, Q[state][action], aim, alpha, gamma)}


SARSA = Exercise(
    "sarsa_update", partial(one_step.one_step_trials, table="Q", cases=_cases), _MISTAKES, _imitate
)
