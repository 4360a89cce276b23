"""The policy that policy evaluation is given."""

from dataclasses import replace
from functools import partial

from game.scenes.policy_sources import UNIFORM
from game.services.cache import BackgroundCache
from game.services.jobs import Jobs
from solvers.errors import InputError
from solvers.mdp import Policy, state_count
from solvers.problem import Problem
from solvers.simulation.evaluated_policy import EvaluatedPolicy, evaluate_spec
from solvers.simulation.policy_spec import PolicySpec

_AT_ONCE = 2000  # states that can be evaluated within a frame


class GivenPolicy:
    """Follows the policy spec in the present world, and finds the exact values that the sweeps head for."""

    def __init__(self, jobs: Jobs) -> None:
        self.spec = PolicySpec()
        self._cache = BackgroundCache[tuple[EvaluatedPolicy, tuple[str, ...]]](jobs)

    def notes_on(self, policy: Policy | None) -> tuple[str, ...]:
        latest = self._cache.latest
        return latest[1] if latest and latest[0].policy is policy else ()

    def for_problem(self, problem: Problem, *, wait: bool = False) -> EvaluatedPolicy | None:
        """None while a worker is at it."""
        now = wait or state_count(problem.model) <= _AT_ONCE
        self._cache.update((problem, self.spec), partial(_evaluate, problem, self.spec), now=now)
        return self._cache.fresh[0] if self._cache.fresh else None


def _evaluate(problem: Problem, spec: PolicySpec) -> tuple[EvaluatedPolicy, tuple[str, ...]]:
    try:
        return evaluate_spec(problem, spec), ()
    except InputError:
        note = f"{spec.source} does not fit the edited map, so the uniform policy stands in for it."
        return evaluate_spec(problem, replace(spec, source=UNIFORM)), (note,)
