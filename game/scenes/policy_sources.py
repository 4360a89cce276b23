"""The policies that Plan and Play offer to start from, under the same names in both."""

from solvers.policies import saved_policies
from solvers.problem import Problem

OPTIMAL, RANDOM, UNIFORM = "optimal", "random", "uniform"
_TITLES = {OPTIMAL: "The optimal policy", RANDOM: "A random policy", UNIFORM: "The uniform policy"}


def policy_sources(problem: Problem) -> dict[str, str]:
    """Each `PolicySpec.source` that this world has, with its title."""
    return _TITLES | {name: name for name in saved_policies(problem) if name not in _TITLES}
