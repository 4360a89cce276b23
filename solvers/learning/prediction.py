"""What the learners share that estimate V for a given policy, and never change that policy."""

from dataclasses import dataclass, field
from typing import Any, ClassVar, Self

import numpy as np

from solvers.environments.tabular import ModelEnvironment
from solvers.exact import action_values
from solvers.jit import kernel
from solvers.learning.acting import explore_around
from solvers.learning.given_policy import PolicyRule, PolicySetting, policy_in
from solvers.learning.grading import Grade
from solvers.learning.learner import Aid, Family, Learner, in_use
from solvers.learning.schedules import TD_PATIENCE, falling_step
from solvers.learning.settings import StepSizeSettings
from solvers.learning.state import GREEDY, LearnerState
from solvers.learning.temporal_difference import TemporalDifference
from solvers.learning.value_functions import Table
from solvers.mdp import NOWHERE, Floats, Policy, mean_value, start_value, state_count
from solvers.operators import draw_pair
from solvers.problem import Match
from solvers.runs.clock import NO_ACTION
from solvers.worlds.description import Rule, rule

_POLICY = PolicyRule("Policy", "The one to evaluate: uniform, optimal, one saved with the world, or a file")
_INITIAL_VALUES = (-100, -50, -20, -10, -5, -1, -0.5, 0, 0.5, 1, 5, 10, 20, 50, 100)
_OF_CONTROL = ("epsilon", "final_epsilon", "initial_q")
_FALLING_ALPHA = Aid(
    f"α = {TD_PATIENCE:g}/(n+{2 * TD_PATIENCE:g})",
    "Each state's step size falls with n: its own number of updates, or of episodes if that is less",
)


@kernel
def follow_policy(env: ModelEnvironment, learner: LearnerState, policy: Policy) -> int:
    """A ∼ π(· | S), unless a person steers."""
    agent = learner.agent[0]
    pair, agent.why = draw_pair(env.model, policy, agent.state, learner.rng), GREEDY
    agent.probability = policy[pair]
    steered = learner.clock[0].steer != NO_ACTION
    return explore_around(env, learner, agent.state, pair, 0.0) if steered else pair


@kernel
def state_step_size(learner: LearnerState, state: int) -> float:
    """α for an update of V(S). A falling one must not run out within a few very long episodes."""
    if not learner.hyperparameters.alpha_by_count:
        return float(learner.agent[0].alpha)
    learner.counts[state] += 1
    return falling_step(min(learner.counts[state], learner.clock[0].round), TD_PATIENCE)


@dataclass(frozen=True, eq=False, kw_only=True)
class PredictionSettings(StepSizeSettings):
    policy: PolicySetting = field(default="uniform", metadata={"rule": _POLICY})
    initial_v: float = rule(
        0.0, Rule("Initial V", "What every state is believed to be worth at first", stops=_INITIAL_VALUES)
    )

    @classmethod
    def catalogue(cls) -> dict[str, Rule]:
        return {name: about for name, about in super().catalogue().items() if name not in _OF_CONTROL}

    def named(self) -> dict[str, Any]:
        return super().named() | {"policy": self.policy if isinstance(self.policy, str) else self.policy.name}

    def __post_init__(self) -> None:
        super().__post_init__()
        for name in _OF_CONTROL:
            object.__setattr__(self, name, None)


class Predictor(Learner):
    """Its table, `v`, has an entry for each state, where other learners have one for each pair."""

    family = Family.PREDICTION
    table, graded = "V", None
    sliders: ClassVar[tuple[str, ...]] = ("alpha",)

    settings: PredictionSettings
    env: ModelEnvironment
    q: Table

    def set_up(self) -> None:
        self.given = policy_in(self.problem, self.settings.policy)
        super().set_up()

    @property
    def v(self) -> Table:
        return self.q

    def default_initial_q(self) -> float:
        return self.settings.initial_v

    def value_function(self) -> Table:
        """What a terminal is worth is known, and never learned."""
        model = self.problem.model
        values = np.full(state_count(model), self.initial_q)
        values[model.terminal] = self.initial_table()[model.first_pair[:-1][model.terminal]]
        return Table(values)

    def carry_values(self, old: Self, same: Match) -> None:
        learned = (same.states != NOWHERE) & ~self.problem.model.terminal
        learned[learned] = ~old.problem.model.terminal[same.states[learned]]
        self.v.entries[learned] = old.v.entries[same.states[learned]]

    def values(self) -> Floats:
        model = self.problem.model
        if model.restart == NOWHERE:
            return self.v.entries
        values = self.v.entries.copy()
        values[model.restart] = start_value(model, values)
        return values

    def action_values(self) -> Floats:
        """It learns no Q. This is for tables and pictures: one step ahead of V, by the model."""
        return action_values(self.problem.model, self.values())

    def start_estimate(self) -> float:
        return start_value(self.problem.model, self.v.entries)

    def reference(self) -> Floats | None:
        return self.given.exact if self.given.is_evaluated else None

    def learned(self) -> Floats:
        return self.v.entries

    def policy_from(self, learned: Floats) -> Policy:
        return self.given.probabilities

    def grade(self, learned: Floats) -> Grade:
        starts, model = self.given.exact[self.problem.model.starts], self.problem.model
        optimum = start_value(model, self.problem.optimum.values)
        return Grade(mean_value(starts), optimum, starts, 0, error=self.given.rms_error(learned))


class TemporalDifferencePredictor(Predictor, TemporalDifference):
    settings: PredictionSettings

    def aids(self) -> list[Aid]:
        return in_use({_FALLING_ALPHA: self.state.hyperparameters.alpha_by_count})
