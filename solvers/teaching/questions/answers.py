"""Works out the answer to a lesson's question, so that no number in a lesson is typed in."""

from math import log10, prod
from typing import NamedTuple

from solvers.agents.approximate_q import ApproximateQ
from solvers.errors import InputError
from solvers.exact import action_values, evaluate
from solvers.mdp import EXIT, NOWHERE, Floats, pairs_of, start_value
from solvers.policies import Place, count_policies, find_policy, state_at
from solvers.problem import Problem
from solvers.runs.run import Run
from solvers.runs.units import Unit
from solvers.teaching.questions.question import ABOUT_THE_RUN, Question


class CorrectAnswer(NamedTuple):
    number: float | None = None
    words: str = ""


def find_state(problem: Problem, place: Place | None) -> int:
    state = int(problem.model.starts[0]) if place is None else state_at(problem, place)
    if state == NOWHERE:
        raise InputError(f"The question asks about {place!r}, which is not a state of this world.")
    return state


def answer(question: Question, problem: Problem, run: Run | None) -> CorrectAnswer:
    """`run` is the scene's, already moved on by `question.after`."""
    ask = question.ask
    if ask in ABOUT_THE_RUN and run is None:
        raise InputError(f"A question of kind {ask!r} needs a scene that runs one algorithm.")
    if run and ask == "count":
        return CorrectAnswer(words=f"{run.round:,} {run.units[Unit.ROUND]}{'s' * (run.round != 1)}")
    if run and ask == "weight":
        return CorrectAnswer(_weight(run, question.feature))
    model = problem.model
    state = find_state(problem, question.state)

    def at_state(values: Floats) -> CorrectAnswer:
        return CorrectAnswer(start_value(model, values) if question.state is None else float(values[state]))

    if run and ask in ABOUT_THE_RUN:
        if ask == "q":
            return CorrectAnswer(float(run.action_values()[_find_pair(problem, state, question.action)]))
        return at_state(run.values() if ask == "value" else evaluate(model, run.policy()))
    if ask == "exact-value":
        return at_state(_exact_values(problem, question.policy))
    if ask == "exact-q":
        q = action_values(model, _exact_values(problem, question.policy))
        return CorrectAnswer(float(q[_find_pair(problem, state, question.action)]))
    if ask == "best-action":
        best = [model.action[pair] for pair in pairs_of(model, state) if problem.optimum.best[pair]]
        return CorrectAnswer(
            words=" or ".join(problem.layout.action_names[a] for a in best if a != EXIT) or "none"
        )
    if ask == "chance":
        pair = _find_pair(problem, state, question.action)
        outcomes = slice(model.first_outcome[pair], model.first_outcome[pair + 1])
        arrives = model.successor[outcomes] == find_state(problem, question.to)
        return CorrectAnswer(float(model.probability[outcomes][arrives].sum()))
    return CorrectAnswer(words=_policy_count(problem))


def _weight(run: Run, feature: str | None) -> float:
    if not isinstance(run, ApproximateQ):
        raise InputError(f"A question about a weight needs {ApproximateQ.name}, not {run.name}.")
    if feature not in run.features:
        raise InputError(f"The question needs one of the features in use: {', '.join(run.features)}.")
    return run.weights[feature]


def _find_pair(problem: Problem, state: int, action: str | None) -> int:
    model, names = problem.model, problem.layout.action_names
    offered = {
        names[model.action[pair]]: pair for pair in pairs_of(model, state) if model.action[pair] != EXIT
    }
    if action is None and len(offered) == 1:
        return next(iter(offered.values()))
    if action not in offered:
        choices = ", ".join(offered) or "none"
        raise InputError(
            f"The question needs an action of {problem.layout.describe(state)}: it has {choices}."
        )
    return offered[action]


def _exact_values(problem: Problem, policy: str) -> Floats:
    return evaluate(problem.model, find_policy(problem, policy))


def _policy_count(problem: Problem) -> str:
    powers = count_policies(problem.model).items()
    digits = sum(exponent * log10(base) for base, exponent in powers)
    return (
        f"{prod(base**exponent for base, exponent in powers):,}" if digits < 15 else f"about 10^{digits:,.0f}"
    )
