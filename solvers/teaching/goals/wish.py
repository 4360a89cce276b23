"""Changing a world so that its optimal agent does as wished. Every change on offer is solved exactly."""

from abc import abstractmethod
from typing import NamedTuple, TypeVar, cast

import numpy as np
from numpy.random import Generator

from solvers.caching import cached_property
from solvers.errors import InputError
from solvers.mdp import Floats, pairs_of, start_value
from solvers.policies import place_of
from solvers.problem import Problem, build
from solvers.simulation.trajectory import Trajectory
from solvers.teaching.goals.dials import Dial
from solvers.teaching.goals.goal import MOST_STARS, Wish
from solvers.teaching.goals.judge import AttemptT, Judge, action_values_in_words, existing_state
from solvers.teaching.numbers import rounded
from solvers.worlds import GridWorld
from solvers.worlds.grid.description import Tile
from solvers.worlds.layout import Place

WishT = TypeVar("WishT", bound=Wish)

NEVER = "never"
_STEPS_OF_A_LOOP = 8


class IntendedRoute(NamedTuple):
    """Where the optimal agent goes if no move slips."""

    problem: Problem
    states: list[int]  # to an ending, or to the first state that comes up again
    actions: list[int]

    @property
    def places(self) -> list[Place]:
        return [place_of(self.problem, state) for state in self.states]

    @property
    def end(self) -> Place:
        return self.places[-1] if self.problem.model.terminal[self.states[-1]] else NEVER

    @property
    def value(self) -> float:
        return start_value(self.problem.model, self.problem.optimum.values)

    def episode(self) -> tuple[Problem, Trajectory]:
        """The route as an episode of the same world without slip. A loop is gone round a few times."""
        firm = build(self.problem.world.with_rules({"slip": 0}))
        episode = Trajectory(firm.model, 0, len(self.actions) + _STEPS_OF_A_LOOP)
        episode.follow(self.problem.optimum.policy, episode.max_steps)
        return firm, episode


def intended_route(problem: Problem) -> IntendedRoute:
    policy = problem.optimum.policy
    model, states, actions = problem.model, [int(problem.model.starts[0])], []
    while not model.terminal[states[-1]] and states[-1] not in states[:-1]:
        pair = max(pairs_of(model, states[-1]), key=policy.item)
        actions.append(int(model.action[pair]))
        states.append(int(model.successor[model.first_outcome[pair]]))  # the first outcome is the one meant
    return IntendedRoute(problem, states, actions)


def tile_name(tile: Tile) -> str:
    """As the board draws it."""
    return "cherries" if tile.name == "food" else tile.name


class WishJudge(Judge[WishT, AttemptT]):
    """A subclass lists its `attempts`, and says what world each makes and how much `effort` it takes."""

    attempts: list[AttemptT]
    lower_is_better = True

    def __init__(self, goal: WishT, problem: Problem) -> None:
        super().__init__(goal, problem)
        self.grid = cast(GridWorld, problem.world)
        self.has_wish = bool(goal.ends or goal.visits or goal.avoids)
        self.dials: list[Dial] = []  # if the attempts are their settings
        self._routes: dict[AttemptT, IntendedRoute] = {}
        for place in (*goal.visits, *goal.avoids):
            existing_state(problem, place)
        if (
            goal.ends
            and goal.ends != NEVER
            and not problem.model.terminal[existing_state(problem, goal.ends)]
        ):
            raise InputError(f"ends must be a cell where episodes end, and {list(goal.ends)} is not.")

    @abstractmethod
    def world(self, attempt: AttemptT) -> GridWorld: ...

    @abstractmethod
    def effort(self, attempt: AttemptT) -> int: ...

    def route(self, attempt: AttemptT) -> IntendedRoute:
        if attempt not in self._routes:
            self._routes[attempt] = intended_route(build(self.world(attempt)))
        return self._routes[attempt]

    def objection(self, attempt: AttemptT) -> str:
        """The first part of the wish that is not met, or "" if all are."""
        route, goal = self.route(attempt), self.goal
        if goal.ends and route.end != goal.ends:
            if isinstance(route.end, str):
                return "He never finishes: going on for ever is worth more to him."
            name = tile_name(self.grid.tiles[self.world(attempt).cells[route.end]])
            return (
                f"He still finishes, at the {name}."
                if goal.ends == NEVER
                else f"He goes to the {name} instead."
            )
        if set(goal.visits) - set(route.places):
            return "He does not pass where he should."
        return "He crosses a cell that he should keep off." if set(goal.avoids) & set(route.places) else ""

    @cached_property
    def granted(self) -> list[bool]:
        """For each of the `attempts`, whether it meets the wish."""
        return [self.complete(attempt) for attempt in self.until_cancelled(self.attempts)]

    @cached_property
    def alternatives(self) -> Floats:
        return np.array([self.value(attempt) for attempt in self.until_cancelled(self.attempts)])

    def search(self) -> AttemptT:
        if not any(self.granted):
            raise InputError(f"None of the {len(self.attempts):,} possible attempts makes him do as asked.")
        return self.attempts[int(self.alternatives.argmin())]

    def random_attempt(self, rng: Generator) -> AttemptT:
        return self.attempts[rng.integers(len(self.attempts))]

    def complete(self, attempt: AttemptT) -> bool:
        return not self.objection(attempt)

    def value(self, attempt: AttemptT) -> float:
        return self.effort(attempt) if self.complete(attempt) else np.inf

    def stars(self, attempt: AttemptT) -> int:
        """One for meeting the wish, two with a little effort to spare, and three with none."""
        if not self.complete(attempt):
            return 0
        spare = self.effort(attempt) - self.best
        return MOST_STARS if spare <= 0 else 2 if spare <= 2 else 1

    def working(self, attempt: AttemptT) -> list[str]:
        """The values of the actions where his route leaves the old one."""
        old, new = self.route(self.blank), self.route(attempt)
        ways = enumerate(zip(old.actions, new.actions, old.places, new.places, strict=False))
        fork = next((time for time, (was, now, here, there) in ways if was != now and here == there), None)
        if fork is None:
            return [f"The start was worth {rounded(old.value)}, and is now worth {rounded(new.value)}."]
        before, after = (action_values_in_words(each.problem, each.states[fork]) for each in (old, new))
        return [f"What his move {fork + 1} is worth, each way:", f"Before: {before}.", f"Now: {after}."]
