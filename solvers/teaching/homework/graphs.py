"""A graph world as homework: a table of transitions, with other rewards for each student."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import replace

from numpy.random import Generator

from solvers.errors import InputError
from solvers.problem import Problem
from solvers.teaching.homework.masters import INSTEAD_OF_ZERO, Master, scale_for, varied_reward
from solvers.teaching.homework.page import Picture, written
from solvers.teaching.numbers import number
from solvers.teaching.questions.working import MOST_TERMS
from solvers.worlds import GraphWorld

MOST_TRANSITIONS = 40


class GraphMaster(Master[GraphWorld]):
    def __init__(self, world: GraphWorld) -> None:
        possible = [each for each in world.transitions if each.probability > 0]
        # A state that only loops and pays nothing is a terminal, and must not be given a cost for ever.
        going_on = {
            each.state for each in possible if each.reward or each.deviation or each.next != each.state
        }
        self._possible = [each for each in possible if each.state in going_on]
        super().__init__(replace(world, transitions=tuple(self._possible)))
        if len(self._possible) > MOST_TRANSITIONS:
            raise InputError(
                f"This world has {len(self._possible):,} transitions. A sheet holds {MOST_TRANSITIONS}."
            )
        if any(each.deviation for each in self._possible):
            raise InputError("Gaussian rewards cannot be worked by hand. Set their deviation to 0.")
        for (state, action), count in Counter(each[:2] for each in self._possible).items():
            if count > MOST_TERMS:
                raise InputError(
                    f"{action!r} in {state!r} has {count} outcomes. A sheet allows {MOST_TERMS}."
                )

    @property
    def has_zero_reward(self) -> bool:
        return not all(each.reward for each in self._possible)

    def varied(self, rng: Generator, spread: int) -> "GraphMaster":
        """Outcomes of an action that paid the same still do."""
        scale = scale_for(each.reward for each in self._possible)
        payments = dict.fromkeys((each.state, each.action, each.reward) for each in self._possible)
        rewards = {
            payment: varied_reward(scale * payment[2] or INSTEAD_OF_ZERO, rng, spread) for payment in payments
        }
        transitions = tuple(
            each._replace(reward=rewards[each.state, each.action, each.reward]) for each in self._possible
        )
        return GraphMaster(replace(self.world, transitions=transitions))

    def picture(self) -> Picture:
        rows = [
            [state, action, reached, written(p, f"A probability of {action!r} in {state!r}"), number(reward)]
            for state, action, reached, p, reward, _ in self._possible
        ]
        return {"table": [["s", "a", "s′", "P", "r"], *rows]}

    def labelled(self, problem: Problem, columns: Mapping[str, Mapping[int, str]]) -> Picture:
        rows = [
            [name, *(texts.get(state, "") for texts in columns.values())]
            for state, name in enumerate(self.world.states)
        ]
        return {"table": [["s", *columns], *rows]}

    def conventions(self) -> list[str]:
        acting = {each.state for each in self._possible}
        ends = ", ".join(state for state in self.world.states if state not in acting)
        return [
            "Taking action a in state s leads to s′ with probability P, and that step pays r.",
            "A state has only the actions that are listed for it.",
            f"These states are terminal, and always worth 0: {ends}."
            if ends
            else "No state ends the episode.",
        ]
