"""The points on each slider at which the optimal policy changes."""

from collections.abc import Sequence
from functools import partial

from game.scenes.rule_controls import rule_stops
from game.services.jobs import Jobs
from solvers.exact.breakpoints import policy_changes
from solvers.mdp import state_count
from solvers.problem import Problem
from solvers.worlds import World

_MOST_STATES = 50


class SliderMarks:
    """Found by a worker, one rule at a time, for small worlds only."""

    def __init__(self, jobs: Jobs) -> None:
        self._jobs = jobs
        self._problem: Problem | None = None
        self._found: dict[str, tuple[World, Sequence[float]]] = {}  # each with the world that it holds for

    def of(self, rule: str) -> Sequence[float]:
        return self._found[rule][1] if rule in self._found else ()

    def follow(self, problem: Problem, rules: Sequence[str], *, dragging: bool) -> None:
        if problem is not self._problem:
            self._problem = problem
            self._found = {rule: found for rule, found in self._found.items() if self._holds(rule, found[0])}
        missing = [rule for rule in rules if rule not in self._found]
        if (
            missing
            and not dragging
            and state_count(problem.model) <= _MOST_STATES
            and not self._jobs.busy(self)
        ):
            rule, stops = missing[0], rule_stops(missing[0])
            work = partial(policy_changes, problem.world, rule, stops[0], stops[-1])
            self._jobs.start(self, work, partial(self._accept, rule, problem.world))

    def _holds(self, rule: str, world: World) -> bool:
        """A slider's marks stay where they are while only that slider moves."""
        assert self._problem is not None
        now = self._problem.world
        return type(now) is type(world) and now.with_rules({rule: 0}) == world.with_rules({rule: 0})

    def _accept(self, rule: str, world: World, marks: Sequence[float]) -> None:
        if self._holds(rule, world):
            self._found[rule] = (world, marks)
