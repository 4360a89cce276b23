"""One step of approximate Q-learning, checked against `q_learning_update` on linear values."""

from collections.abc import Iterator, Set

import numpy as np

from solvers.environments.features import feature_matrix
from solvers.learning.q_learning import q_learning_update
from solvers.learning.value_functions import Linear
from solvers.mdp import Floats, pairs_of
from solvers.teaching.checking import one_step
from solvers.teaching.checking.exercise import Case, Changes, Course, Exercise, Trial, shown, term
from solvers.teaching.checking.mistakes import BOOTSTRAPPING, MAXIMISING, largest, target
from solvers.teaching.checking.one_step import SampleStep, StartingPoint

Named = dict[str, float]

_FEATURES = ("bias", "f1", "f2")

_MISTAKES = {name: advice for name, advice in BOOTSTRAPPING.items() if name != "own-state"} | {
    **MAXIMISING,
    "no-alpha": "α is missing. Each weight moves by alpha * (target - q) * its feature.",
    "no-subtraction": "The old Q is not subtracted. Each weight moves by alpha * (target - q) * its feature.",
    "discounted-old": one_step.DISCOUNTED_OLD,
    "only-the-step": "Each weight is set to its step. Add the step to it.",
    "no-feature": "Every weight moves by the same amount. Multiply each one's step by its own feature.",
    "moving-q": "Q is worked out again after each weight has changed. Work out the error once, first.",
    "moving-target": "The target is worked out again after each weight has changed. Work it out once, first.",
}


def _trials(course: Course) -> Iterator[Trial]:
    """The features are drawn at random, in halves, to be easy by hand. A terminal's are not all 0."""
    rng = np.random.default_rng(0)
    rows = rng.integers(-2, 5, (len(course.model.action), len(_FEATURES))) / 2
    rows[:, 0] = 1.0
    for turn, (start, alpha) in enumerate((([1.0, 2.0, -0.5], 0.1), ([0, 0, 0], 0.5), ([-6, 0.5, -1], 0.2))):
        weights = np.array(start, np.float64)
        point = StartingPoint(course, rows @ weights, alpha, 0.0)
        cases = [_case(point, rows, weights, step) for step in one_step.steps_of(course, turn)]
        yield Trial(course, f"a step from the weights {', '.join(map(shown, weights))}", cases)


def _named(numbers: Floats) -> Named:
    return dict(zip(_FEATURES, numbers.tolist(), strict=True))


def _case(point: StartingPoint, rows: Floats, weights: Floats, step: SampleStep) -> Case:
    course, q, alpha, _ = point
    linear = Linear(weights.copy(), feature_matrix(rows, len(rows)))
    update = q_learning_update(point.env, linear, step.pair, step.reward, step.next, alpha)
    features, next_pairs = rows[step.pair], pairs_of(course.model, step.next)
    terms = " + ".join(f"{term(w)} × {term(x)}" for w, x in zip(weights, features, strict=True))
    error = update.target - update.old
    working = (
        f"Q = {terms} = {shown(update.old)}",
        one_step.target_working(point, step, f"max({', '.join(map(shown, q[next_pairs]))})", update),
        f"error = {shown(update.target)} − {term(update.old)} = {shown(error)}",
        *(
            f"{name} = {shown(old)} + {shown(alpha)} × {term(error)} × {term(x)} = {shown(new)}"
            for name, old, x, new in zip(_FEATURES, weights, features, linear.weights, strict=True)
        ),
    )
    arguments = {
        "weights": _named(weights),
        "features": _named(features),
        "reward": step.reward,
        "next_features": {
            course.action(step.pair if step.done else pair): _named(rows[pair]) for pair in next_pairs
        },
        **one_step.last_arguments(point, step),
    }
    return Case(arguments, {("weights", name): new for name, new in _named(linear.weights).items()}, working)


def _imitate(
    mistakes: Set[str],
    weights: Named,
    features: Named,
    reward: float,
    next_features: dict[str, Named],
    done: bool,
    alpha: float,
    gamma: float,
) -> Changes:
    def q(by: Named, described: Named) -> float:
        return sum(by[name] * x for name, x in described.items())

    new = dict(weights)
    for name, x in features.items():
        for_target = new if "moving-target" in mistakes else weights
        later = largest(mistakes, [q(for_target, each) for each in next_features.values()])
        old = one_step.subtracted(mistakes, q(new if "moving-q" in mistakes else weights, features), gamma)
        step = (1.0 if "no-alpha" in mistakes else alpha) * (
            target(mistakes, reward, later, done, gamma) - old
        )
        kept = 0.0 if "only-the-step" in mistakes else new[name]
        new[name] = kept + step * (1.0 if "no-feature" in mistakes else x)
    return {("weights", name): weight for name, weight in new.items()}


APPROXIMATE_Q = Exercise("approximate_q_update", _trials, _MISTAKES, _imitate)
