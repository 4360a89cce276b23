"""Being the algorithm: each new number is picked among those that the usual mistakes would give."""

from abc import abstractmethod
from collections.abc import Mapping
from typing import NamedTuple

from numpy.random import Generator

from solvers.caching import cached_property
from solvers.errors import InputError
from solvers.mdp import Floats
from solvers.teaching.goals.judge import SAMPLES, GoalT, Judge
from solvers.text.decimals import half_up
from solvers.text.tables import typed
from solvers.text.words import counted

Picks = tuple[float, ...]
"""The numbers picked, right and wrong. A right one leads to the next question."""

_MOST_CHOICES = 4


class QuizQuestion(NamedTuple):
    state: int
    pair: int  # the move that is learned from, or the best one
    before: Floats  # the table: V by state, or Q by pair
    after: Floats
    text: str
    right: float
    mistakes: Mapping[float, str]  # the wrong choices, each with what leads to it
    working: str

    @property
    def choices(self) -> list[float]:
        return sorted([self.right, *self.mistakes])


class Standing(NamedTuple):
    answered: int
    wrong_picks: Picks  # at the open question
    mistakes: int


def wrong_choices(right: float, mistakes: Mapping[str, float]) -> dict[float, str]:
    """The first few mistakes that can be told from the right answer, and from each other."""
    choices: dict[float, str] = {}
    for cause, value in mistakes.items():
        if abs(value - right) > 0.02 and len(choices) + 1 < _MOST_CHOICES:
            choices.setdefault(round(half_up(value), 2) + 0.0, cause)
    return choices


class QuizJudge(Judge[GoalT, Picks]):
    measure, lower_is_better = "Mistakes", True
    among = f"{SAMPLES} players who guess"
    blank = ()
    by_pair: bool  # whether its tables hold Q

    @abstractmethod
    def ask(self) -> list[QuizQuestion]: ...

    @property
    @abstractmethod
    def rule(self) -> str:
        """The rule to follow, in words and with this world's numbers."""

    @cached_property
    def questions(self) -> list[QuizQuestion]:
        if not (questions := self.ask()):
            raise InputError("The goal leaves nothing to work out.")
        return questions

    @cached_property
    def stake(self) -> float:
        return max(len(self.questions) + 1, 4)

    def standing(self, attempt: Picks) -> Standing:
        answered, wrong = 0, list[float]()
        for pick in attempt:
            if answered < len(self.questions) and pick == self.questions[answered].right:
                answered, wrong = answered + 1, []
            else:
                wrong.append(pick)
        return Standing(answered, tuple(wrong), len(attempt) - answered)

    def read(self, written: object) -> Picks:
        return tuple(
            round(typed(each, float, "Each answer"), 2) for each in typed(written, list, "The solution")
        )

    def search(self) -> Picks:
        return tuple(question.right for question in self.questions)

    def random_attempt(self, rng: Generator) -> Picks:
        picks: list[float] = []
        for question in self.questions:
            order = rng.permutation(question.choices).tolist()
            picks += order[: order.index(question.right) + 1]
        return tuple(picks)

    def complete(self, attempt: Picks) -> bool:
        return self.standing(attempt).answered == len(self.questions)

    def value(self, attempt: Picks) -> float:
        return self.standing(attempt).mistakes

    def verdict(self, attempt: Picks) -> str:
        count = self.standing(attempt).mistakes
        return f"That took {counted(count, 'wrong pick')}." if count else "All right first time."

    def working(self, attempt: Picks) -> list[str]:
        return [f"{index}. {each.working}" for index, each in enumerate(self.questions, start=1)]
