"""What REINFORCE keeps besides its rule: its settings, its baseline and its aids."""

import math
from dataclasses import dataclass
from typing import ClassVar, NamedTuple, Self

import numpy as np

from solvers.environments.features import feature_matrix
from solvers.jit import kernel, method
from solvers.learning.learner import EXPLORING_STARTS, Aid, Family, Learner, Target, in_use
from solvers.learning.monte_carlo import PATIENCE, Episode, carry_episode, make_episode
from solvers.learning.schedules import falling_step
from solvers.learning.settings import FeatureSettings
from solvers.learning.softmax import action_features, softmax, softmax_policy
from solvers.learning.state import Hyperparameters, LearnerState, Update
from solvers.learning.value_functions import Linear, Table
from solvers.mdp import NOWHERE, Floats, Policy, pairs_of, start_value, state_count, state_of
from solvers.operators import signed
from solvers.problem import Match
from solvers.worlds.description import Rule, rule

FALLING = -1.0  # in place of a constant step size of the baseline
_ALPHA, _ALPHA_ON_FEATURES = 0.1, 0.003  # where steps are scaled
_TEXTBOOK_ALPHA, _TEXTBOOK_ALPHA_WITH_BASELINE, _TEXTBOOK_BASELINE_ALPHA = 2**-13, 2**-9, 2**-6  # figure 13.2
_TEXTBOOK_TABLE_ALPHA = 0.01  # the book gives none
_LEAST_WHERE_ALIKE = 0.05
_TINY = 1e-200  # keeps a mean square above 0

_SCALED = Aid(
    "scaled steps",
    "In place of γᵗ, each step is divided by the usual size of its state's steps, so one α suits any rewards",
)
_FALLING_BETA = Aid("β falls", "Each state's baseline takes large steps at first, and then ones of 0.01")
_FIRST_VISITS = Aid("first visits", "A state is updated once an episode, so one long loop cannot swamp it")
_DAMPED_VISITS = Aid(
    "damped revisits",
    "Steps in a state that an episode visits m times are divided by √m, or one long loop would swamp it",
)
_TRUNCATED_COUNT = Aid(
    "cut episodes count",
    "An episode that is cut short takes the mean return of where it stopped for the rest",
)


@kernel
def _falling_beta(count: float) -> float:
    """It never falls far, since the returns change as the policy does."""
    return max(1 / count, falling_step(count, PATIENCE), 0.01)


class Gradient(NamedTuple):
    values: Floats  # the mean return by state, which is the baseline. One entry if states look alike
    squares: Floats  # likewise: the mean of (G − b)²
    has_baseline: bool
    baseline_alpha: float
    least: float  # probability of any action
    scales: bool
    damps_revisits: bool
    probabilities: Floats  # room for one state's π, and for the next two of an episode
    returns: Floats
    visits: Floats  # by state

    @method
    def seen_as(self, state: int) -> int:
        return min(signed(state), len(self.values) - 1)

    @method
    def observe(self, learner: LearnerState, seen_as: int, G: float, delta: float) -> None:
        """V(S) ← V(S) + β [G − V(S)]"""
        learner.counts[seen_as] += 1
        beta = self.baseline_alpha
        if self.scales or beta == FALLING:
            falling = _falling_beta(learner.counts[seen_as])
            self.squares[seen_as] += falling * (delta * delta - self.squares[seen_as]) + _TINY
            beta = falling if beta == FALLING else beta
        self.values[seen_as] += beta * (G - self.values[seen_as])

    @method
    def count_visits(self, episode: Episode, length: int) -> None:
        for time in range(length):
            self.visits[episode.moves[time].state] = 0.0
        for time in range(length):
            self.visits[episode.moves[time].state] += 1.0

    @method
    def weigh_visit(self, state: int) -> float:
        """Of the next visit to a state. The noise of m visits adds up to √m times that of one."""
        if not self.damps_revisits:
            return 1.0
        if self.has_baseline:
            return 1 / math.sqrt(self.visits[state])
        # With no baseline, all of a loop's steps push the same way, and only the first can be afforded.
        is_first, self.visits[state] = self.visits[state] > 0, 0.0
        return 1.0 if is_first else 0.0


@dataclass(frozen=True, eq=False, kw_only=True)
class PolicyGradientSettings(FeatureSettings):
    least_probability: float | None = rule(
        None,
        Rule(
            "Least probability",
            "No action's probability falls below it",
            low=0,
            high=0.5,
            stops=(0, 0.001, 0.01, 0.02, 0.05, 0.1, 0.2),
        ),
    )

    @classmethod
    def catalogue(cls) -> dict[str, Rule]:
        unused = ("epsilon", "final_epsilon", "initial_q")
        return {name: about for name, about in super().catalogue().items() if name not in unused}


@dataclass(frozen=True, eq=False, kw_only=True)
class BaselineSettings(PolicyGradientSettings):
    baseline_alpha: float | None = rule(
        None, Rule("Baseline step β", "The step size of the baseline V: constant if given", low=0, high=1)
    )


class PolicyGradient(Learner):
    """Its `q` holds the preferences h(s, a), which are not values: only their differences matter."""

    family = Family.POLICY_GRADIENT
    table, graded = "π", "its policy"
    bootstraps = False
    sliders: ClassVar[tuple[str, ...]] = ("alpha",)

    settings: PolicyGradientSettings

    def set_up(self) -> None:
        super().set_up()
        model, aided, alike = self.problem.model, not self.settings.textbook, self._states_look_alike
        seen = 1 if alike else state_count(model)
        self.state = self.state._replace(counts=np.zeros(seen))
        self.episode = make_episode(self)
        self.gradient = Gradient(
            values=np.zeros(seen),
            squares=np.zeros(seen),
            has_baseline=bool(self.bootstrap),
            baseline_alpha=self.in_force("baseline_alpha"),
            least=self.in_force("least_probability"),
            scales=aided,
            damps_revisits=aided and isinstance(self.q, Table),
            probabilities=np.zeros(np.diff(model.first_pair).max()),
            returns=np.zeros(len(self.episode.moves)),
            visits=np.zeros(state_count(model)),
        )

    @property
    def target(self) -> Target:
        return Target.GRADIENT

    @property
    def _states_look_alike(self) -> bool:
        return self.problem.world.states_look_alike

    def default_initial_q(self) -> float:
        return 0.0

    def value_function(self) -> Table | Linear:
        model, self.initial_q = self.problem.model, 0.0
        if self.settings.features is not None:
            features = feature_matrix(self.settings.features, len(model.action))
            return Linear(np.zeros(features.size), features)
        if not self._states_look_alike:
            return Table(np.zeros(len(model.action)))
        # As in figure 13.1, it begins by taking the first action 19 times as often as another.
        features = action_features(model)
        return Linear(math.log(1 / _LEAST_WHERE_ALIKE - 1) * np.eye(features.size)[0], features)

    def hyperparameters(self) -> Hyperparameters:
        settings, on_table = self.settings, isinstance(self.q, Table)
        if settings.textbook and on_table:
            usual = _TEXTBOOK_TABLE_ALPHA
        elif settings.textbook:
            usual = _TEXTBOOK_ALPHA_WITH_BASELINE if self.bootstrap else _TEXTBOOK_ALPHA
        else:
            usual = _ALPHA if on_table else _ALPHA_ON_FEATURES
        chosen = self.with_given_alpha(
            usual if settings.alpha is None else settings.alpha, settings.final_alpha
        )
        return chosen._replace(
            epsilon=0.0, final_epsilon=0.0, exploring_starts=on_table and not settings.textbook
        )

    def in_force(self, name: str) -> float:
        usual = {
            "baseline_alpha": _TEXTBOOK_BASELINE_ALPHA if self.settings.textbook else FALLING,
            # Where states look alike, a policy that is certain may never reach the end.
            "least_probability": _LEAST_WHERE_ALIKE if self._states_look_alike else 0.0,
        }
        if name not in usual:
            return super().in_force(name)
        given: float | None = getattr(self.settings, name, None)
        return usual[name] if given is None else given

    def present_value(self, name: str) -> tuple[float, bool]:
        if name != "baseline_alpha":
            return super().present_value(name)
        if self.gradient.baseline_alpha != FALLING:
            return self.gradient.baseline_alpha, False
        seen_as = min(self.problem.model.starts[0], len(self.state.counts) - 1)
        return _falling_beta(max(self.state.counts[seen_as], 1.0)), True

    def falling(self, name: str) -> dict[str, float | None]:
        return {name: None} if name == "baseline_alpha" else super().falling(name)

    def aids(self) -> list[Aid]:
        if self.settings.textbook:
            return []
        visits = _DAMPED_VISITS if self.gradient.has_baseline else _FIRST_VISITS
        on_table = [visits, EXPLORING_STARTS] if isinstance(self.q, Table) else []
        beta_falls = self.gradient.has_baseline and self.gradient.baseline_alpha == FALLING
        return [_SCALED, *on_table, _TRUNCATED_COUNT, *in_use({_FALLING_BETA: beta_falls})]

    def carry_over(self, old: Self, same: Match) -> None:
        super().carry_over(old, same)
        carry_episode(self, self.episode, old, old.episode)
        if self._states_look_alike == old._states_look_alike:
            before = np.zeros(1, int) if self._states_look_alike else same.states
            known = before != NOWHERE
            self.gradient.values[known] = old.gradient.values[before[known]]
            self.gradient.squares[known] = old.gradient.squares[before[known]]

    def values(self) -> Floats:
        """The mean returns that it has seen. Without a baseline they are only shown, and never used."""
        model = self.problem.model
        values = np.resize(self.gradient.values, state_count(model))
        values[model.terminal] = self.initial_table()[model.first_pair[:-1][model.terminal]]
        if model.restart != NOWHERE:
            values[model.restart] = start_value(model, values)
        return values

    def start_estimate(self) -> float:
        means = self.gradient.values
        return float(means[np.minimum(self.problem.model.starts, len(means) - 1)].mean())

    def policy_from(self, learned: Floats) -> Policy:
        return softmax_policy(self.problem.model, learned, self.gradient.least)

    def last_update(self) -> tuple[int, Update] | None:
        """Its `old` and `new` are π(A | S). The kernel has no use for the new one, so it is found here."""
        if (last := super().last_update()) is None:
            return None
        pair, update = last
        pairs = pairs_of(self.problem.model, state_of(self.problem.model, pair))
        softmax(self.q, pairs.start, pairs.stop, self.gradient.least, pi := np.empty(len(pairs)))
        return pair, update._replace(new=float(pi[pair - pairs.start]))
