"""A question that a lesson puts to the class. `solvers.teaching.questions.answers` works it out."""

from dataclasses import dataclass

from solvers.runs.units import Unit
from solvers.worlds.description import Cell

ABOUT_THE_RUN = ("value", "q", "greedy-value", "count", "weight")
KINDS = (*ABOUT_THE_RUN, "exact-value", "exact-q", "best-action", "chance", "policies")


@dataclass(frozen=True)
class Question:
    text: str
    ask: str = "value"  # one of KINDS
    state: Cell | str | None = None  # None: the mean over the starts, or else the first start
    action: str | None = None
    to: Cell | str | None = None  # for "chance"
    feature: str | None = None  # for "weight"
    policy: str = "optimal"  # for exact answers: also "uniform", or one that the world holds
    after: tuple[int, Unit] | None = None  # how far the run goes on before it is asked
