"""The policy that a predictor follows, and the exact values that its estimates are held against."""

from functools import cached_property
from weakref import WeakKeyDictionary

import numpy as np

from solvers.errors import InputError
from solvers.exact import evaluate
from solvers.exact.chain import follow
from solvers.mdp import Floats, Ints, Model, Policy, read_only, uniform_policy
from solvers.problem import FixedPolicy, Problem
from solvers.worlds.description import Rule

PolicySetting = str | FixedPolicy
"""A name, "uniform" or "optimal", or any policy from `solvers.policies.given_policy`."""


class PolicyRule(Rule):
    def read(self, name: str, value: object) -> PolicySetting:  # type: ignore[override]
        if not isinstance(value, str | FixedPolicy):
            raise InputError(f"{name} is the name of a policy, such as uniform or optimal, not {value!r}.")
        return value


class FollowedPolicy:
    """Its arrays are read-only, because all runs of one problem share them."""

    def __init__(self, model: Model, probabilities: Policy) -> None:
        self._model = model
        self.probabilities = read_only(np.array(probabilities, np.float64))

    @cached_property
    def exact(self) -> Floats:
        """V^π by state. Slow on a large world: a window asks for it from a worker."""
        return read_only(evaluate(self._model, self.probabilities))

    @cached_property
    def reached(self) -> Ints:
        """The states that the policy can lead to and act in. No other can be learned about."""
        model = self._model
        states = np.sort(follow(model, self.probabilities, model.starts).states).astype(np.int64)
        return np.asarray(states[~model.terminal[states] & (states != model.restart)])

    @cached_property
    def judged(self) -> Ints:
        """Those of them whose value is finite."""
        return self.reached[np.isfinite(self.exact[self.reached])]

    @property
    def is_evaluated(self) -> bool:
        """Whether all of the above can be read without a wait."""
        return "judged" in vars(self)

    def rms_error(self, values: Floats) -> float:
        """√ mean of (V(s) − V^π(s))², over the judged states. NaN if there are none."""
        errors = values[self.judged] - self.exact[self.judged]
        with np.errstate(over="ignore"):
            return float(np.sqrt(np.mean(errors**2))) if len(errors) else np.nan


_kept: WeakKeyDictionary[Problem, FollowedPolicy] = WeakKeyDictionary()


def policy_in(problem: Problem, setting: PolicySetting) -> FollowedPolicy:
    """Each move of a slider makes a new run, so a problem's latest policy is kept, with its exact values."""
    probabilities, kept = _probabilities(problem, setting), _kept.get(problem)
    if kept is None or not np.array_equal(kept.probabilities, probabilities):
        kept = _kept[problem] = FollowedPolicy(problem.model, probabilities)
    return kept


def _probabilities(problem: Problem, setting: PolicySetting) -> Policy:
    if isinstance(setting, FixedPolicy):
        return setting.carried_to(problem)
    if setting not in ("uniform", "optimal"):
        raise InputError(f"The policy {setting!r} must first be found, with solvers.policies.given_policy.")
    return uniform_policy(problem.model) if setting == "uniform" else problem.optimum.policy
