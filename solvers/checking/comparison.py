"""The student's table and ours after a whole trial, by state and pair, ready to be drawn."""

from typing import NamedTuple

import numpy as np

from solvers.checking.child import Entry, entries
from solvers.checking.exercise import Course
from solvers.checking.marking import Verdict, differences
from solvers.mdp import Floats
from solvers.problem import Problem


class Comparison(NamedTuple):
    problem: Problem
    title: str
    by_pair: bool  # Q, rather than V
    yours: Floats
    ours: Floats
    differing: list[int]  # states, in order
    unanswered: list[int]  # states that the student's function did not get to


def compare(verdict: Verdict) -> Comparison:
    """Every call of a trial starts from the same table, so a state differs only by its own update."""
    assert verdict.trial is not None
    course, title, cases = verdict.trial
    yours, ours = entries(cases[0].arguments), entries(cases[0].arguments)
    for case in cases:
        ours |= case.ours
    differing = set()
    for case, answer in zip(cases, verdict.answers, strict=False):
        yours |= answer
        differing |= {each.entry[1] for each in differences(case, answer, case.ours)}
    unanswered = {entry[1] for case in cases[len(verdict.answers) :] for entry in case.ours}
    by_pair = "Q" in cases[0].arguments
    return Comparison(
        course.problem,
        f"{verdict.name}: {title}",
        by_pair,
        _array(course, yours, by_pair),
        _array(course, ours, by_pair),
        sorted(map(course.states.index, differing)),
        sorted(map(course.states.index, unanswered)),
    )


def _array(course: Course, table: dict[Entry, float], by_pair: bool) -> Floats:
    """Terminals are shown as what they are worth, 0, whatever was left in their place."""
    terminal = course.model.terminal
    if not by_pair:
        return np.where(terminal, 0.0, [table["V", state] for state in course.states])
    ends = terminal[course.state_of_pair]
    return np.array([0.0 if ends[pair] else table[course.entry("Q", pair)] for pair in range(len(ends))])
