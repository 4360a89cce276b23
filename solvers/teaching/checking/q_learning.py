"""One step of Q-learning, checked against the learner's own `q_learning_update`."""

from collections.abc import Iterator, Set
from typing import Any

import numpy as np

from solvers.environments.tabular import ModelEnvironment
from solvers.learning.q_learning import q_learning_update
from solvers.learning.value_functions import Table
from solvers.mdp import Floats, pairs_of
from solvers.outcomes import Outcome, listed_outcomes
from solvers.teaching.checking.exercise import LEFTOVER, Case, Changes, Course, Exercise, Trial, shown, term
from solvers.teaching.checking.mistakes import LOOKING_AHEAD, largest, target

_MISTAKES = LOOKING_AHEAD | {
    "same-action": "It looks at the same action in the next state, where it should take the best one.",
    "no-alpha": "α is missing: Q jumps to the target, where it should move only alpha of the way.",
    "swapped-alpha": "α and 1 − α have changed places: the target gets alpha, the old value 1 − alpha.",
    "no-subtraction": "The old value is not subtracted. The step is alpha * (target - old).",
    "only-the-step": "This is only the step, alpha * (target - old). Add it to the old value.",
}


def _trials(course: Course) -> Iterator[Trial]:
    rng = np.random.default_rng(0)
    yield _trial(course, "a step from a half-learned Q", course.half_learned_q(rng), 0.1, 0.0, turn=0)
    yield _trial(course, "a step from Q = 0", np.zeros(len(course.model.action)), 0.5, 0.0, turn=1)
    if not course.problem.endless:
        title = f"a step with {LEFTOVER:g} left in the terminals"
        yield _trial(course, title, course.half_learned_q(rng), 0.25, LEFTOVER, turn=0)
    yield _trial(course, "a step from another Q", course.half_learned_q(rng), 0.3, 0.0, turn=2)


def _trial(course: Course, title: str, q: Floats, alpha: float, at_terminals: float, turn: int) -> Trial:
    """One step for each pair. Its outcomes take turns from trial to trial."""
    table, cases = course.table(q, at_terminals), []
    for state in course.live_states:
        for pair in pairs_of(course.model, state):
            outcomes = listed_outcomes(course.model, pair)
            cases.append(_case(course, q, table, alpha, pair, outcomes[turn % len(outcomes)]))
    return Trial(course, title, cases)


def _case(course: Course, q: Floats, table: object, alpha: float, pair: int, outcome: Outcome) -> Case:
    _, to, reward, done = outcome
    gamma, next_row, entry = course.model.gamma, q[pairs_of(course.model, to)], course.entry("Q", pair)
    update = q_learning_update(
        ModelEnvironment(course.model, gamma), Table(q.copy()), pair, reward, to, alpha
    )
    bootstrap = f"{shown(reward)} + {shown(gamma)} × max({', '.join(map(shown, next_row))}) = "
    working = (
        f"target = {'the reward alone [done] = ' if done else bootstrap}{shown(update.target)}",
        f"Q = {shown(update.old)} + {shown(alpha)} × ({shown(update.target)} − {term(update.old)})"
        f" = {shown(update.new)}",
    )
    step = {"state": entry[1], "action": entry[2], "reward": reward, "next_state": course.states[to]}
    arguments = {"Q": table, **step, "done": done, "alpha": alpha, "gamma": gamma}
    return Case(arguments, {entry: update.new}, working, entry)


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
    old, row = Q[state][action], Q[state if "own-state" in mistakes else next_state]
    later = row.get(action, 0.0) if "same-action" in mistakes else largest(mistakes, row.values())
    share = 1.0 if "no-alpha" in mistakes else 1 - alpha if "swapped-alpha" in mistakes else alpha
    error = target(mistakes, reward, later, done, gamma) - (0.0 if "no-subtraction" in mistakes else old)
    return {("Q", state, action): share * error + (0.0 if "only-the-step" in mistakes else old)}


Q_LEARNING = Exercise("q_learning_update", _trials, _MISTAKES, _imitate)
