"""A question on Q-learning with linear features: the TD error of two steps, and the weights after each."""

from itertools import islice

from solvers.learning.q_learning import QLearning
from solvers.learning.trace import TraceStep
from solvers.learning.value_functions import Linear
from solvers.mdp import Floats, pairs_of
from solvers.problem import Problem
from solvers.teaching.homework.experience import Step, episodes, listed, replayed, shown, terminals
from solvers.teaching.homework.page import Picture
from solvers.teaching.homework.question import SMALLEST_ANSWER, Draw, SheetAnswer, SheetQuestion
from solvers.teaching.numbers import number, operand

ALPHA = 0.1
_SUBSCRIPTS = "₁₂"  # one for each feature
_FEATURE_VALUES, _FIRST_WEIGHTS = (-2.0, -1.0, 1.0, 2.0), (-2.0, -1.0, 1.0, 2.0, 3.0)
_STEPS, _CANDIDATES = 2, 4
_SMALLEST_ERROR = SMALLEST_ANSWER / ALPHA  # or the old weights would pass for the new


def weight_updates(draw: Draw) -> SheetQuestion | None:
    """Gives None if a student's numbers allow no good question."""
    model = draw.problem.model
    x = draw.rng.choice(_FEATURE_VALUES, (len(model.action), len(_SUBSCRIPTS)))
    first = draw.rng.choice(_FIRST_WEIGHTS, len(_SUBSCRIPTS))
    for episode in islice(episodes(draw), _CANDIDATES):
        steps, answers, weights = episode[-_STEPS:], [], first
        for time in range(1, len(steps) + 1):
            traced, after = _learn(draw, x, first, steps[:time])
            answers += _answers(draw, time, traced[-1], x, weights, after)
            weights = after
        if all(map(_is_worth_asking, answers)):
            break
    else:
        return None
    table: list[list[str | None]] = [["step", "s", "a", "r", "s′", "δ", *(f"new w{i}" for i in _SUBSCRIPTS)]]
    table += [[str(time), *shown(draw, step), None, None, None] for time, step in enumerate(steps, 1)]
    text = (
        "Q(s,a) = w₁x₁ + w₂x₂, and the table gives the features (x₁, x₂) of each action. At first "
        f"(w₁, w₂) = {_vector(first)}, and α = {number(ALPHA)}. After each step, find the TD error "
        "δ = r + γ max Q(s′,·) − Q(s,a), and move each weight: w ← w + α δ x, with its own x of (s,a)."
        + terminals(draw, traced)
    )
    met = dict.fromkeys(state for step in steps for state in (step.state, step.next))
    pairs = {state: pairs_of(model, state) for state in met if not model.terminal[state]}
    given = {
        "alpha": ALPHA,
        "weights": first.tolist(),
        "features": [
            [draw.place(s), draw.action(pair), x[pair].tolist()] for s in pairs for pair in pairs[s]
        ],
        "experiences": [listed(draw, step) for step in steps],
    }
    picture = _feature_table(draw, x, pairs)
    return SheetQuestion("Q-learning on features", text, answers, picture, given, table, lines=4)


def _learn(draw: Draw, x: Floats, first: Floats, steps: list[Step]) -> tuple[list[TraceStep], Floats]:
    """The steps as Q-learning makes them, and its weights after the last."""
    learned: list[Floats] = []

    def start(problem: Problem) -> QLearning:
        run = QLearning(problem, textbook=True, alpha=ALPHA, features=x)
        assert isinstance(run.q, Linear)
        run.q.weights[:] = first
        learned.append(run.q.weights)
        return run

    return replayed(start, draw, steps), learned[0]


def _answers(
    draw: Draw, time: int, step: TraceStep, x: Floats, old: Floats, new: Floats
) -> list[SheetAnswer]:
    assert step.update is not None
    update, model, features = step.update, draw.problem.model, x[step.pair]
    products = " + ".join(f"{operand(w)} × {operand(each)}" for w, each in zip(old, features, strict=True))
    working = [f"Q({draw.name(step.state)}, {draw.action(step.pair)}) = {products} = {number(update.old)}"]
    if not model.terminal[step.next]:
        row = x[pairs_of(model, step.next)] @ old
        working.append(f"max Q({draw.name(step.next)},·) = max{_vector(row)} = {number(update.bootstrap)}")
    working.append(
        f"{number(step.reward)} + {number(model.gamma)} × {operand(update.bootstrap)} − {operand(update.old)}"
    )
    facts = {"step": time, "measure": "error"}
    answers = [SheetAnswer(f"step {time}: δ", step.state, update.error, working, facts)]
    for index, subscript in enumerate(_SUBSCRIPTS):
        moved = (
            f"{number(old[index])} + {number(ALPHA)} × {operand(update.error)} × {operand(features[index])}"
        )
        facts = {"step": time, "measure": "weight", "feature": index + 1}
        answers.append(
            SheetAnswer(f"step {time}: w{subscript}", step.state, float(new[index]), [moved], facts)
        )
    return answers


def _is_worth_asking(answer: SheetAnswer) -> bool:
    return abs(answer.value) >= (_SMALLEST_ERROR if answer.facts["measure"] == "error" else SMALLEST_ANSWER)


def _feature_table(draw: Draw, x: Floats, pairs: dict[int, range]) -> Picture:
    """A row for each state, and a column for each action that any of them has."""
    rows = {state: {draw.action(pair): _vector(x[pair]) for pair in pairs[state]} for state in pairs}
    actions = list(dict.fromkeys(action for row in rows.values() for action in row))
    body = [[draw.name(state), *(row.get(action, "") for action in actions)] for state, row in rows.items()]
    return {"table": [["s", *actions], *body]}


def _vector(numbers: Floats) -> str:
    return f"({', '.join(map(number, numbers.tolist()))})"
