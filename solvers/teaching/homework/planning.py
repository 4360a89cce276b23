"""Questions on planning. Each gives None if a student's numbers allow no good one."""

import math
from collections.abc import Sequence

import numpy as np

from solvers import exact
from solvers.exact.explain import Option, explain_backup
from solvers.mdp import Flags, Floats, Model, policy_of_choices, random_choices
from solvers.planning.policy_iteration import likeliest_pairs
from solvers.planning.value_iteration import ValueIteration
from solvers.runs.units import Unit
from solvers.teaching.homework.question import SMALLEST_ANSWER, Draw, SheetAnswer, SheetQuestion, is_short
from solvers.teaching.numbers import number
from solvers.teaching.questions.working import expected_reward, look_ahead, option_of

_SUBSCRIPTS = "₀₁₂₃"
_SWEEPS_FOR_GIVEN_VALUES = 6
_LARGEST_GIVEN_VALUE = 10_000


def choosing(model: Model) -> Flags:
    """By state: whether it has several actions."""
    return np.diff(model.first_pair) > 1


def _swept(draw: Draw, sweeps: int) -> list[Floats]:
    """V₀, V₁ and so on."""
    run = ValueIteration(draw.problem, sweeps=sweeps)
    tables = [run.values().copy()]
    for _ in range(sweeps):
        run.step(1, Unit.ROUND)
        tables.append(run.values().copy())
    return tables


def _leads(draw: Draw, values: Floats) -> Floats:
    """By state: how much the best action is worth more than the next best. ∞ where there is one action."""
    model = draw.problem.model
    ranked = map(np.sort, np.split(exact.action_values(model, values), model.first_pair[1:-1]))
    return np.array([q[-1] - q[-2] if len(q) > 1 else np.inf for q in ranked])


def _worked(draw: Draw, options: Sequence[Option]) -> list[str]:
    return [
        f"{draw.action(each.pair)}: {look_ahead(each)} = {number(each.q)}{expected_reward(each)}"
        for each in options
    ]


def _greedy_answer(draw: Draw, values: Floats, state: int, label: str) -> SheetAnswer | None:
    options = explain_backup(draw.problem.model, values, state).options
    *_, second, best = sorted(options, key=lambda option: option.q)
    if min(best.q - second.q, abs(best.q)) < SMALLEST_ANSWER:
        return None
    return SheetAnswer(label, state, best.q, _worked(draw, options), {}, draw.action(best.pair))


def _given(draw: Draw, values: Floats, states: Sequence[int]) -> list[list[object]]:
    return [[draw.place(state), float(values[state])] for state in states]


def sweeps(draw: Draw) -> SheetQuestion | None:
    """Three values after two sweeps. One of them is after three, if that keeps the numbers short."""
    model, tables = draw.problem.model, _swept(draw, 3)
    asks = choosing(model) if choosing(model).any() else ~model.terminal
    answers: list[SheetAnswer] = []
    for sweep, count in ((2, 2), (3, 1)) if all(map(is_short, tables[3])) else ((2, 3),):
        before, values = tables[sweep - 1], tables[sweep]
        # Where all actions tie, no reward is near, and the answer is only the cost of the steps.
        leads, common = _leads(draw, before), np.median(values[asks])
        states = draw.shuffled(np.flatnonzero(asks & (np.abs(values) >= SMALLEST_ANSWER)).tolist())
        states.sort(key=lambda state: (leads[state] < SMALLEST_ANSWER, values[state] == common))
        if not states:
            return None
        for state in sorted(states[:count]):
            options = explain_backup(model, before, state).options
            read = sorted({term.successor for option in options for term in option.terms})
            symbols = (f"V{_SUBSCRIPTS[sweep - 1]}", f"V{_SUBSCRIPTS[sweep]}")
            known = ",  ".join(f"{draw.of(symbols[0], each)} = {number(before[each])}" for each in read)
            working = [known, *_worked(draw, options)]
            label = draw.of(symbols[1], state)
            answers.append(SheetAnswer(label, state, float(values[state]), working, {"sweeps": sweep}))
    text = (
        "V₀ is 0 in every state, terminals included. Sweeps are synchronous: each new value is the largest "
        "Q(s,a), worked out from the values of the sweep before. Find these values after the sweeps shown."
    )
    return SheetQuestion("Value iteration", text, answers, lines=9)


def greedy_policy(draw: Draw) -> SheetQuestion | None:
    model = draw.problem.model
    values = _swept(draw, _SWEEPS_FOR_GIVEN_VALUES)[-1].round() + 0.0
    states = draw.shuffled(
        np.flatnonzero(choosing(model) & (_leads(draw, values) >= SMALLEST_ANSWER)).tolist()
    )
    found = (_greedy_answer(draw, values, state, draw.of("π", state)) for state in sorted(states[:2]))
    if not (answers := [answer for answer in found if answer]):
        return None
    return SheetQuestion(
        "The greedy policy",
        "Take these values V as given. In each state below, find the action with the largest Q(s,a), "
        "and that Q.",
        answers,
        draw.master.labelled(draw.problem, {"V": dict(enumerate(map(number, values)))}),
        {"values": _given(draw, values, range(len(values)))},
        lines=5,
    )


def policy_iteration(draw: Draw) -> SheetQuestion | None:
    """One state's part in a step: its Bellman equation under π, and then its improvement."""
    model, rng = draw.problem.model, draw.rng
    best = likeliest_pairs(model, draw.problem.optimum.policy)
    # Without a discount, a policy that strays too much may never end, and then has no values.
    for straying in (0.7, 0.7, 0.5, 0.5, 0.3, 0.3, 0.2, 0.1, 0.1, 0.05):
        pairs = np.where(
            rng.random(len(best)) < straying, random_choices(model, int(rng.integers(2**32))), best
        )
        values = exact.evaluate(model, policy_of_choices(model, pairs)).round(1) + 0.0
        if (np.abs(values) < _LARGEST_GIVEN_VALUE).all():
            improvable = ~exact.best_pairs(model, exact.action_values(model, values))[pairs]
            for state in draw.shuffled(np.flatnonzero(improvable).tolist()):
                if question := _step_at(draw, pairs.tolist(), values.copy(), state):
                    return question
    return None


def _step_at(draw: Draw, pairs: list[int], values: Floats, state: int) -> SheetQuestion | None:
    problem, unknown = draw.problem, draw.of("V", state)
    values[state] = 0
    followed = option_of(problem, values, state, pairs[state])
    stays = followed.discount * sum(term.probability for term in followed.terms if term.successor == state)
    if stays > 0.95:  # the rounding of the other values would swamp the answer
        return None
    value = followed.q / (1 - stays)
    values[state] = round(value, 2)
    if math.isclose(abs(values[state] - value), 0.005):  # it could be rounded either way
        return None
    improved = _greedy_answer(draw, values, state, f"new {draw.of('π', state)}")
    if not improved or improved.action == draw.action(pairs[state]) or abs(value) < SMALLEST_ANSWER:
        return None
    working = _worked(draw, [followed])
    if stays:
        working = [
            f"With 0 in place of {unknown} itself, {working[0]}",
            f"So {unknown} = {number(followed.q)} + {number(stays)} × {unknown}, "
            f"which gives {number(followed.q)} / {number(1 - stays)}",
        ]
    others = [each for each in range(len(values)) if each != state]
    acting = np.flatnonzero(choosing(problem.model)).tolist()
    arrows = {each: draw.action(pairs[each]) for each in acting}
    texts = {each: number(values[each]) for each in others} | {state: "?"}
    return SheetQuestion(
        "A step of policy iteration",
        f"Here are a policy π and its values V, which you may take as exact. Evaluate: solve {unknown} = "
        "Q(s,π(s)) for the missing value. Improve: with that value rounded to 2 decimals, find the greedy "
        "action in the same state, and its Q.",
        [SheetAnswer(unknown, state, value, working, {}), improved],
        draw.master.labelled(problem, {"π": arrows, "V": texts}),
        {"values": _given(draw, values, others), "policy": [[draw.place(s), a] for s, a in arrows.items()]},
        lines=5,
    )
