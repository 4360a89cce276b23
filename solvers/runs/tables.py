"""Values, Q, policies and curves as rows, the heading first. The rows are made as they are read."""

from collections.abc import Callable, Iterator, Sequence
from itertools import chain

from solvers.mdp import EXIT, Floats, Ints, Policy, pair_states
from solvers.problem import Problem
from solvers.runs.run import Run
from solvers.runs.units import Unit

Rows = Iterator[Sequence[object]]


def _place(problem: Problem) -> tuple[tuple[str, ...], Callable[[int], tuple[object, ...]]]:
    """The headings that identify a state, and their entries for one."""
    layout = problem.layout
    return ("state", *layout.axes), lambda state: (layout.describe(state), *layout.coordinates(state))


def value_rows(problem: Problem, values: Floats) -> Rows:
    headings, place = _place(problem)
    known = enumerate(values.tolist())
    return chain(
        [(*headings, "value")], ((*place(s), value) for s, value in known if s != problem.model.restart)
    )


def _pair_rows(problem: Problem, pairs: Ints, heading: str, numbers: Floats) -> Rows:
    headings, place = _place(problem)
    model, names = problem.model, problem.layout.action_names
    columns = pair_states(model)[pairs], model.action[pairs], numbers[pairs]
    rows = (
        (*place(state), names[action], float(number)) for state, action, number in zip(*columns, strict=True)
    )
    return chain([(*headings, "action", heading)], rows)


def q_rows(problem: Problem, q: Floats) -> Rows:
    return _pair_rows(problem, (problem.model.action != EXIT).nonzero()[0], "Q", q)


def policy_rows(problem: Problem, policy: Policy) -> Rows:
    return _pair_rows(
        problem, ((problem.model.action != EXIT) & (policy > 0)).nonzero()[0], "probability", policy
    )


def curve_rows(run: Run) -> Rows:
    """A row stands for all the rounds since the one before, and holds their means."""
    curves, names = run.curves(), run.units
    columns = (each.tolist() for each in (curves.rounds, curves.ticks, *curves.means.values()))
    return chain(
        [(names[Unit.ROUND], f"{names[Unit.TICK]}s so far", *curves.means)], zip(*columns, strict=True)
    )


RUN_TABLES: dict[str, Callable[[Run], Rows]] = {
    "values": lambda run: value_rows(run.problem, run.values()),
    "q": lambda run: q_rows(run.problem, run.action_values()),
    "policy": lambda run: policy_rows(run.problem, run.policy()),
    "curves": curve_rows,
}
