"""What the Python API hands back."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, cast

import numpy as np

from solvers.analysis import evaluate_starts, why_not_finite
from solvers.learning import LEARNERS, Learner
from solvers.mdp import EXIT, NOWHERE, Flags, Floats, Ints, Policy, mean_value, pair_states, start_value
from solvers.problem import Problem
from solvers.runs.run import Run
from solvers.runs.settings import Settings
from solvers.worlds.layout import BoardLayout

# Which of a cell's equally good velocities is shown must not hang on the error that a planner leaves.
_SAME_VALUE = 2 * Settings.tolerance


@dataclass(frozen=True, eq=False)
class Answer:
    """The values of a solved world or of an evaluated policy."""

    problem: Problem = field(repr=False)
    algorithm: str
    values: Floats  # by state
    find_actions: Callable[[], tuple[Flags, Policy]] = field(repr=False)  # `best` and `policy`
    seconds: float
    notes: tuple[str, ...]
    run: Run | None = field(default=None, repr=False)  # of an iterative planner
    converged: bool = True  # False if the values are not proved to be within the tolerance

    @cached_property
    def _actions(self) -> tuple[Flags, Policy]:
        """Telling ties can take more precision than the values need, so it waits until it is asked for."""
        return self.find_actions()

    @property
    def best(self) -> Flags:
        """By pair: all the tied best actions, or those that the policy takes."""
        return self._actions[0]

    @property
    def policy(self) -> Policy:
        return self._actions[1]

    @property
    def start_value(self) -> float:
        return start_value(self.problem.model, self.values)

    @cached_property
    def shown_states(self) -> Ints:
        """The state that stands for each cell of a map (NOWHERE on walls), or all the states of a graph."""
        layout = self.problem.layout
        if isinstance(layout, BoardLayout):
            return layout.shown_states(int(self.problem.model.starts[0]), self.values)
        return np.arange(len(self.values))

    def value_table(self) -> list[Any]:
        """Rows of values with None on walls, or a flat list for a graph."""
        shown = self.shown_states
        return cast(list[Any], np.where(shown == NOWHERE, np.array(None), self.values[shown] + 0.0).tolist())

    def action_table(self) -> list[Any]:
        """Shaped like `value_table`: a tuple of the names of the best actions."""
        model, names = self.problem.model, self.problem.layout.action_names
        chosen = self.best & (model.action != EXIT)
        states, actions = pair_states(model)[chosen], model.action[chosen]
        if isinstance(self.problem.layout, BoardLayout):
            # A board has few sets of actions and may have millions of states, so each set is made once.
            sets = np.empty(1 << len(names), object)
            for bits in range(len(sets)):
                sets[bits] = tuple(name for index, name in enumerate(names) if bits >> index & 1)
            set_of = np.bincount(states, 1 << actions, len(self.values)).astype(np.intp)
            shown = self.problem.layout.shown_states(int(model.starts[0]), self.values, _SAME_VALUE)
            return cast(list[Any], np.where(shown == NOWHERE, np.array(None), sets[set_of[shown]]).tolist())
        lists: list[list[str]] = [[] for _ in self.values]
        for state, action in zip(states.tolist(), actions.tolist(), strict=True):
            lists[state].append(names[action])
        return [tuple(each) for each in lists]


@dataclass(frozen=True, eq=False)
class Training:
    """A learner after its episodes. Each figure is worked out from `run` when it is first asked for."""

    run: Run
    seconds: float

    @property
    def steps(self) -> int:
        return self.run.tick

    @cached_property
    def policy(self) -> Policy:
        """The learner's greedy policy."""
        return self.run.policy()

    @cached_property
    def learned_value(self) -> float:
        """The learner's own estimate of the start value: max Q."""
        return start_value(self.run.problem.model, self.run.values())

    @cached_property
    def policy_value(self) -> float:
        """What the greedy policy is really worth from the start."""
        return mean_value(evaluate_starts(self.run.problem.model, self.policy))

    @property
    def optimal_value(self) -> float:
        return start_value(self.run.problem.model, self.run.problem.optimum.values)

    @property
    def notes(self) -> tuple[str, ...]:
        why = why_not_finite(self.run.problem.model, np.array([self.policy_value]), self.policy)
        learner = cast(Learner, self.run.algorithm)
        settings = self.run.settings
        notes = [*learner.caveats(self.run), *why.values(), *_unused_settings(learner, settings)]
        averages_all = "step_floor" in learner.tunables and settings.step_floor == 0
        if averages_all and self.learned_value - self.policy_value > abs(self.learned_value) / 2:
            notes.append(
                "Its estimate is far above what its policy earns, since old returns never fade from the "
                "textbook's average. A step floor, such as 0.1, lets them fade."
            )
        return tuple(notes)


def _unused_settings(learner: Learner, settings: Settings) -> list[str]:
    """A sentence for each setting that was given although it belongs to other learners."""
    others = {name for each in LEARNERS.values() for name in each.tunables}
    return [
        f"The setting {name.replace('_', '-')} has no effect on {learner.name}."
        for name in sorted(others - {*learner.tunables, *learner.also_reads})
        if getattr(settings, name) != getattr(Settings, name)
    ]
