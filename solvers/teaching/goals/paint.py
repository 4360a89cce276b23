"""Painting a policy, scored by its exact value at the start."""

from collections.abc import Mapping
from itertools import combinations, product
from math import comb

import numpy as np
from numpy.random import Generator

from solvers.caching import cached_property
from solvers.errors import InputError
from solvers.exact import evaluate, evaluate_starts
from solvers.formats.policy import read_policy
from solvers.mdp import Floats, Policy, mean_value, pairs_of, uniform_policy
from solvers.policies import painted, place_of, state_at
from solvers.problem import Problem
from solvers.teaching.goals.goal import Paint
from solvers.teaching.goals.judge import (
    MOST_ALTERNATIVES,
    SAMPLES,
    TIE,
    Judge,
    action_of,
    best_start_value,
    points_at_stake,
)
from solvers.teaching.numbers import rounded
from solvers.text.tables import typed
from solvers.worlds.layout import Place

Arrows = Mapping[Place, str]
"""The name of an action for each cell that the player has painted."""


class PaintJudge(Judge[Paint, Arrows]):
    measure = "Value of the start"

    def __init__(self, goal: Paint, problem: Problem) -> None:
        super().__init__(goal, problem)
        saved, model = problem.world.saved_policies, problem.model
        if goal.policy and goal.policy not in saved:
            raise InputError(
                f"This world has no policy {goal.policy!r}. It has: {', '.join(saved) or 'none'}."
            )
        if goal.changes and not goal.policy:
            raise InputError("changes needs a policy whose arrows are to be turned.")
        places = (place_of(problem, int(state)) for state in np.flatnonzero(np.diff(model.first_pair) > 1))
        self.places, self.blank = list(dict.fromkeys(places)), {}
        self.given = self._arrows_of(read_policy(saved[goal.policy], problem)) if goal.policy else {}
        self.among = (
            f"all {len(self._changes):,} ways to do it" if goal.changes else f"{SAMPLES} random policies"
        )

    def policy(self, attempt: Arrows) -> Policy:
        """On a cell with no arrow, every action is as likely."""
        return painted(self.problem, uniform_policy(self.problem.model), {**self.given, **attempt})

    def shown_arrows(self, attempt: Arrows) -> Policy:
        return painted(self.problem, np.zeros(len(self.problem.model.action)), {**self.given, **attempt})

    def values(self, attempt: Arrows) -> Floats:
        return evaluate(self.problem.model, self.policy(attempt))

    def with_arrow(self, attempt: Arrows, place: Place, action: str) -> Arrows:
        """Once the changes are used up, the oldest is taken back."""
        arrows = [(each, name) for each, name in attempt.items() if each != place]
        if self.given.get(place) != action:
            arrows.append((place, action))
        return dict(arrows[-self.goal.changes :] if self.goal.changes else arrows)

    @cached_property
    def best(self) -> float:
        return self.value(self.search()) if self.goal.changes else best_start_value(self.problem)

    @cached_property
    def stake(self) -> float:
        gain = self.best - self.value(self.blank)
        return gain if self.given and np.isfinite(gain) else min(gain, points_at_stake(self.problem))

    @cached_property
    def alternatives(self) -> Floats:
        if self.goal.changes:
            return np.array([self.value(each) for each in self.until_cancelled(self._changes)])
        return super().alternatives

    def read(self, written: object) -> Arrows:
        arrows = self._arrows_of(read_policy(typed(written, str, "The solution"), self.problem))
        return {place: name for place, name in arrows.items() if self.given.get(place) != name}

    def search(self) -> Arrows:
        if self.goal.changes:
            return self._changes[int(np.nan_to_num(self.alternatives, nan=-np.inf).argmax())]
        return self._arrows_of(self.problem.optimum.policy)

    def random_attempt(self, rng: Generator) -> Arrows:
        if self.goal.changes:
            return self._changes[rng.integers(len(self._changes))]
        return {place: str(rng.choice(self.problem.layout.action_names)) for place in self.places}

    def complete(self, attempt: Arrows) -> bool:
        return not 0 < self.goal.changes < len(attempt)

    def value(self, attempt: Arrows) -> float:
        return mean_value(evaluate_starts(self.problem.model, self.policy(attempt)))

    def verdict(self, attempt: Arrows) -> str:
        value, blanks = self.value(attempt), len(self.places) - len({**self.given, **attempt})
        if value >= self.best - TIE:
            return "No arrows could do better."
        if value == -np.inf:
            return "He can get stuck for ever, paying for every step."
        aside = " On a cell with no arrow he moves at random." if blanks else ""
        return f"Better arrows would gain {rounded(self.best - value)} more.{aside}"

    def working(self, attempt: Arrows) -> list[str]:
        before = "The given arrows are" if self.given else "Moving at random is"
        return [
            f"{before} worth {rounded(self.value(self.blank))} from the start, "
            f"and these {rounded(self.value(attempt))}."
        ]

    def _arrows_of(self, policy: Policy) -> dict[Place, str]:
        def likeliest(place: Place) -> int:
            return max(pairs_of(self.problem.model, state_at(self.problem, place)), key=policy.item)

        return {place: action_of(self.problem, likeliest(place)) for place in self.places}

    @cached_property
    def _changes(self) -> list[Arrows]:
        """Every way to turn no more arrows than allowed."""
        names, counts = (
            self.problem.layout.action_names,
            range(1, min(self.goal.changes, len(self.places)) + 1),
        )
        if sum(comb(len(self.places), n) * (len(names) - 1) ** n for n in counts) > MOST_ALTERNATIVES:
            raise InputError(
                f"There are over {MOST_ALTERNATIVES:,} ways to turn the arrows: allow fewer changes."
            )
        return [
            dict(zip(places, actions, strict=True))
            for count in counts
            for places in combinations(self.places, count)
            for actions in product(*([name for name in names if name != self.given[at]] for at in places))
        ]
