"""Works out the answer to a lesson's question, so that no number in a lesson is typed in."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from decimal import Decimal, localcontext
from math import prod

from solvers.agents.approximate_q import ApproximateQ
from solvers.errors import InputError
from solvers.exact import evaluate
from solvers.exact.explain import explain_backup
from solvers.mdp import EXIT, NOWHERE, Policy, pairs_of, start_value
from solvers.policies import count_policies, find_policy, state_at
from solvers.problem import Problem
from solvers.runs.run import Run
from solvers.runs.units import Unit
from solvers.teaching.numbers import number
from solvers.teaching.questions import working
from solvers.teaching.questions.guesses import WIDE, is_near_enough
from solvers.teaching.questions.question import ABOUT_THE_RUN, BY_THE_AUTHOR, Question
from solvers.text.words import counted
from solvers.worlds.layout import Place


@dataclass(frozen=True)
class CorrectAnswer:
    number: float | Decimal | None = None
    words: str = ""  # shown in place of the number
    steps: Sequence[str] = ()  # of the working. For a number, the last stops short of "= the number"
    accepted: Sequence[str] = ()  # the right actions or choice
    why_not: Mapping[str, Sequence[str]] = field(default_factory=dict)  # the working of each wrong action

    @property
    def text(self) -> str:
        return self.words or number(float(self.number or 0))

    def working(self) -> list[str]:
        return self._ending_in(self.text)

    def hint(self, wrong_guess: str) -> list[str]:
        """As much of the working as leaves something for another try."""
        return [*self.why_not.get(wrong_guess, ())] if self.number is None else self._ending_in("?")

    def accepts(self, guess: str, tolerance: float = 0.0) -> bool:
        """Raises InputError if a number is wanted and the guess is none."""
        return (
            guess in self.accepted if self.number is None else is_near_enough(guess, self.number, tolerance)
        )

    def _ending_in(self, result: str) -> list[str]:
        if self.number is None:
            return [*self.steps]
        return [*self.steps[:-1], f"{self.steps[-1]} = {result}"]


def find_state(problem: Problem, place: Place | None) -> int:
    state = int(problem.model.starts[0]) if place is None else state_at(problem, place)
    if state == NOWHERE:
        raise InputError(f"The step names {place!r}, which is not a state of this world.")
    return state


def offered_actions(problem: Problem, state: int) -> dict[str, int]:
    """The pair of each action of a state, by name."""
    model, names = problem.model, problem.layout.action_names
    return {names[model.action[pair]]: pair for pair in pairs_of(model, state) if model.action[pair] != EXIT}


def answer(question: Question, problem: Problem | None, run: Run | None) -> CorrectAnswer:
    """`run` is the scene's, already moved on by `question.after`."""
    ask = question.ask
    if ask in BY_THE_AUTHOR:
        return CorrectAnswer(words=question.answer, accepted=[question.answer])
    if problem is None:
        raise InputError("A question needs a scene that solves its world.")
    if ask in ABOUT_THE_RUN:
        if run is None:
            raise InputError(f"A question of kind {ask!r} needs a scene that runs one algorithm.")
        return _about_the_run(question, run)
    state = find_state(problem, question.state)
    if ask == "exact-value":
        return _policy_value(question, problem, find_policy(problem, question.policy))
    if ask == "exact-q":
        values = evaluate(problem.model, find_policy(problem, question.policy))
        option = working.option_of(problem, values, state, _find_pair(problem, state, question.action))
        return CorrectAnswer(option.q, steps=working.of_action(problem, option))
    if ask == "best-action":
        return _best_action(problem, state)
    if ask == "chance":
        return _chance(problem, _find_pair(problem, state, question.action), find_state(problem, question.to))
    return _policy_count(problem)


def _about_the_run(question: Question, run: Run) -> CorrectAnswer:
    problem = run.problem
    if question.ask == "count":
        words = counted(run.round, run.units[Unit.ROUND])
        return CorrectAnswer(run.round, words, working.of_count(run))
    if question.ask == "weight":
        return _weight(run, question.feature)
    if question.ask == "greedy-value":
        return _policy_value(question, problem, run.policy())
    state = find_state(problem, question.state)
    if question.ask == "q":
        pair = _find_pair(problem, state, question.action)
        return CorrectAnswer(float(run.action_values()[pair]), steps=working.of_estimated_q(run, state, pair))
    values = run.values()
    if _is_about_many_starts(question, problem):
        return CorrectAnswer(start_value(problem.model, values), steps=working.of_starts(problem, values))
    return CorrectAnswer(float(values[state]), steps=working.of_estimate(run, state))


def _is_about_many_starts(question: Question, problem: Problem) -> bool:
    return question.state is None and len(problem.model.starts) > 1


def _policy_value(question: Question, problem: Problem, policy: Policy) -> CorrectAnswer:
    state, values = find_state(problem, question.state), evaluate(problem.model, policy)
    if _is_about_many_starts(question, problem):
        return CorrectAnswer(start_value(problem.model, values), steps=working.of_starts(problem, values))
    return CorrectAnswer(float(values[state]), steps=working.of_policy(problem, values, state, policy))


def _weight(run: Run, feature: str | None) -> CorrectAnswer:
    if not isinstance(run, ApproximateQ):
        raise InputError(f"A question about a weight needs {ApproximateQ.name}, not {run.name}.")
    if feature not in run.features:
        raise InputError(f"The question needs one of the features in use: {', '.join(run.features)}.")
    return CorrectAnswer(run.weights[feature], steps=working.of_weight(run, feature))


def _best_action(problem: Problem, state: int) -> CorrectAnswer:
    if not (offered := offered_actions(problem, state)):
        return CorrectAnswer(words="none", steps=["The episode ends here, so there is nothing to choose."])
    options = {
        each.pair: each for each in explain_backup(problem.model, problem.optimum.values, state).options
    }
    best = [name for name, pair in offered.items() if problem.optimum.best[pair]]
    why_not = {
        name: working.of_worse_action(problem, options[offered[name]]) for name in offered.keys() - best
    }
    steps = working.of_best_action(problem, [*options.values()])
    return CorrectAnswer(words=" or ".join(best), steps=steps, accepted=best, why_not=why_not)


def _chance(problem: Problem, pair: int, to: int) -> CorrectAnswer:
    model = problem.model
    outcomes = slice(model.first_outcome[pair], model.first_outcome[pair + 1])
    probability = float(model.probability[outcomes][model.successor[outcomes] == to].sum())
    return CorrectAnswer(probability, steps=working.of_chance(problem, pair, to))


def _find_pair(problem: Problem, state: int, action: str | None) -> int:
    offered = offered_actions(problem, state)
    if action is None and len(offered) == 1:
        return next(iter(offered.values()))
    if action not in offered:
        choices = ", ".join(offered) or "none"
        raise InputError(
            f"The question needs an action of {problem.layout.describe(state)}: it has {choices}."
        )
    return offered[action]


def _policy_count(problem: Problem) -> CorrectAnswer:
    powers = count_policies(problem.model)
    with localcontext(WIDE):
        count = Decimal(prod(Decimal(base) ** exponent for base, exponent in powers.items()))
        words = f"{count:,}" if count < 10**15 else f"about 10^{count.log10():,.0f}"
    return CorrectAnswer(count, words, working.of_policies(powers))
