"""The episodes that a question gives, and how they are printed."""

from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

import numpy as np

from solvers.learning import Learner
from solvers.learning.trace import TraceStep
from solvers.mdp import outcomes_of, pairs_of
from solvers.planning.policy_iteration import likeliest_pairs
from solvers.problem import Problem
from solvers.teaching.homework.question import Draw
from solvers.teaching.numbers import number
from solvers.teaching.replay import replay_through
from solvers.text.decimals import half_up

_TRIES = 150
_LONGEST_EPISODE, _STRETCH = 4, 6  # steps; a stretch is for a world with no end
_EXPLORING = 0.3


class Step(NamedTuple):
    state: int
    pair: int
    reward: float
    next: int


def _walker(draw: Draw) -> Callable[[int, int], list[Step]]:
    """A function that plays fairly well from a state, for up to so many steps."""
    model, rng = draw.problem.model, draw.rng
    best = likeliest_pairs(model, draw.problem.optimum.policy)

    def walk(state: int, most: int) -> list[Step]:
        steps: list[Step] = []
        while len(steps) < most and not model.terminal[state]:
            pairs = pairs_of(model, state)
            pair = pairs[int(rng.random() * len(pairs))] if rng.random() < _EXPLORING else int(best[state])
            outcomes = outcomes_of(model, pair)
            outcome = outcomes[int(model.probability[outcomes].cumsum()[:-1].searchsorted(rng.random()))]
            steps.append(Step(state, pair, float(model.payoff[outcome]), int(model.successor[outcome])))
            state = steps[-1].next
        return steps

    return walk


def episodes(draw: Draw) -> Iterator[list[Step]]:
    """Short ones from anywhere, with two steps or more. In a world with no end, stretches of steps."""
    model, walk = draw.problem.model, _walker(draw)
    for state in draw.rng.choice(np.flatnonzero(~model.terminal), _TRIES).tolist():
        steps = walk(state, _STRETCH if draw.problem.endless else _LONGEST_EPISODE)
        if draw.problem.endless or (len(steps) > 1 and model.terminal[steps[-1].next]):
            yield steps


def shown(draw: Draw, step: Step | TraceStep) -> list[str | None]:
    return [draw.name(step.state), draw.action(step.pair), number(step.reward), draw.name(step.next)]


def listed(draw: Draw, step: Step | TraceStep) -> list[Any]:
    return [draw.place(step.state), draw.action(step.pair), step.reward, draw.place(step.next)]


def terminals(draw: Draw, steps: list[TraceStep]) -> str:
    ends = dict.fromkeys(step.next for step in steps if draw.problem.model.terminal[step.next])
    values = draw.problem.optimum.values
    worths = dict.fromkeys(
        f"{draw.name(end)} is worth {number(round(half_up(values[end]), 4))}" for end in ends
    )
    return f" A terminal's value is known, not learned: {', '.join(worths)}." if worths else ""


def replayed(start: Callable[[Problem], Learner], draw: Draw, steps: list[Step]) -> list[TraceStep]:
    describe = draw.problem.layout.describe
    given = [(describe(s), draw.action(pair), r, describe(reached)) for s, pair, r, reached in steps]
    return replay_through(draw.problem, start, given).steps
