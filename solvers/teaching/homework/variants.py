"""Each student's world and questions, drawn from the seed and their name."""

import hashlib
from collections import Counter
from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import singledispatch
from typing import Any

import numpy as np

from solvers.errors import InputError, check_name
from solvers.formats.native import native_text
from solvers.problem import Problem, build
from solvers.teaching.homework import features, learning, planning
from solvers.teaching.homework.graphs import GraphMaster
from solvers.teaching.homework.grids import GridMaster
from solvers.teaching.homework.kinds import KINDS, USUAL_KINDS, usual_kinds
from solvers.teaching.homework.masters import Master
from solvers.teaching.homework.page import written
from solvers.teaching.homework.question import Draw, SheetQuestion
from solvers.worlds import GraphWorld, GridWorld, World
from solvers.worlds.textbook.world import ListedWorld

_ASK: dict[str, Callable[[Draw], SheetQuestion | None]] = {
    "sweeps": planning.sweeps,
    "policy": planning.greedy_policy,
    "policy-iteration": planning.policy_iteration,
    "q-learning": learning.q_learning,
    "sarsa": learning.sarsa,
    "monte-carlo": learning.monte_carlo,
    "prediction": learning.prediction,
    "features": features.weight_updates,
}
_DRAWS = 200  # for one student
_SPREAD, _DRAWS_A_SPREAD = 5, 5
_TRIAL_DRAWS = 20  # to tell whether a kind of question suits a world


@dataclass(frozen=True, eq=False)
class StudentVariant:
    name: str
    master: Master[World]
    problem: Problem
    questions: dict[str, SheetQuestion]  # by kind

    @property
    def world(self) -> World:
        """As it is saved for the student."""
        return replace(self.master.world, title=f"{self.master.world.title}: {self.name}", about="")

    def answers(self) -> list[dict[str, Any]]:
        """As JSON has them."""
        place = Draw(self.master, self.problem, np.random.default_rng(0)).place
        return [
            {"kind": kind, "label": answer.label, "state": place(answer.state), "value": answer.value}
            | ({"action": answer.action} if answer.action else {})
            | dict(answer.facts)
            for kind, question in self.questions.items()
            for answer in question.answers
        ]


@singledispatch
def master_of(world: World) -> Master[World]:
    raise InputError(
        f"“{world.title}” ({world.kind_and_size}) cannot be worked by hand. "
        "A sheet is made from a grid world, or from a small graph."
    )


master_of.register(GridWorld, GridMaster)
master_of.register(GraphWorld, GraphMaster)


@master_of.register
def _listed(world: ListedWorld) -> Master[World]:
    return GraphMaster(replace(world.graph, title=world.title))


def check_master(master: Master[World]) -> None:
    """Raises InputError, with the cause, if the world is ill-posed or its numbers cannot be printed."""
    build(master.world)
    written(master.world.gamma, "γ")
    master.picture()
    master.conventions()


def choose_kinds(master: Master[World], asked: Sequence[str]) -> tuple[list[str], list[str]]:
    """The kinds of question to set, and notes. With none asked for, the usual ones that suit the world."""
    for kind in asked:
        check_name(kind, KINDS, "kind of question")
    usual = usual_kinds(build(master.world))
    reasons = {kind: _why_not(master, kind) for kind in dict.fromkeys(asked or usual)}
    kinds = [kind for kind, reason in reasons.items() if not reason]
    notes = [f"This world gives no {kind} question: {reason}." for kind, reason in reasons.items() if reason]
    if notes and (asked or not kinds):
        raise InputError(" ".join(notes))
    if usual != USUAL_KINDS and not asked:
        notes.append("No state offers a choice of actions, so the sheets ask for values and not for control.")
    return kinds, notes


def _why_not(master: Master[World], kind: str) -> str:
    problem = build(master.world)
    if problem.model.terminal.all():
        return "no state has an action"
    if kind in ("policy", "policy-iteration", "monte-carlo") and not planning.choosing(problem.model).any():
        return "no state offers a choice of actions"
    if kind in ("monte-carlo", "prediction") and problem.endless:
        return "its episodes never end, so they have no return"
    if any(_drawn(master, "", [kind], 0, attempt) for attempt in range(_TRIAL_DRAWS)):
        return ""
    if kind in ("q-learning", "sarsa", "monte-carlo", "prediction", "features"):
        return "it has no episodes of two to four steps that make one"
    return "its actions tie, or its values are 0 or not finite"


def _drawn(
    master: Master[World], name: str, kinds: Sequence[str], identity: int, attempt: int
) -> StudentVariant | None:
    spread = _SPREAD + attempt // _DRAWS_A_SPREAD  # a plain world runs out of small numbers
    own = master.varied(np.random.default_rng([identity, attempt]), spread)
    problem, questions = build(own.world), {}
    for kind in kinds:
        rng = np.random.default_rng([identity, attempt, 1 + list(KINDS).index(kind)])
        if (question := _ASK[kind](Draw(own, problem, rng))) is None:
            return None
        questions[kind] = question
    return StudentVariant(name, own, problem, questions)


def variants(
    master: Master[World], names: Sequence[str], kinds: Sequence[str], seed: int, *, numbered: bool = False
) -> Iterator[StudentVariant]:
    """A student draws again if an earlier one has the very same answers.

    That is rare, so a name can be put in anywhere. A `numbered` class grows only at its end, and so can
    also be spared the same world twice, and the same numbers in other cells.
    """
    namesakes: Counter[str] = Counter()
    taken: set[Hashable] = set()
    for count, name in enumerate(names):
        namesakes[name] += 1
        identity = hashlib.sha256(f"{seed} {namesakes[name]} {name}".encode(errors="replace")).digest()
        for attempt in range(_DRAWS):
            if (variant := _drawn(master, name, kinds, int.from_bytes(identity), attempt)) is None:
                continue
            answers = [answer for question in variant.questions.values() for answer in question.answers]
            marks: set[Hashable] = {tuple((each.label, round(each.value, 2)) for each in answers)}
            if numbered:
                marks |= {native_text(variant.master.world), tuple(round(each.value, 2) for each in answers)}
            if taken.isdisjoint(marks):
                taken |= marks
                yield variant
                break
        else:
            raise InputError(
                f"This world gave only {count:,} different problems, for {len(names):,} students. "
                "Add a kind of reward to vary, such as a second exit, or ask more kinds of question."
            )
