"""Explains, in words, why a learner's numbers are not yet or will never be the optimal ones."""

import math
from collections.abc import Iterator

from solvers.learning.dyna_q import DynaQ
from solvers.learning.grading import Grade, finishing_share
from solvers.learning.learner import Family, Learner
from solvers.learning.off_policy_mc import OffPolicyMonteCarlo
from solvers.learning.prediction import Predictor
from solvers.learning.settings import is_deterministic
from solvers.learning.value_functions import Linear
from solvers.mdp import start_value

_DIVERGED = 1e9  # a Q beyond any episode's return
_ENOUGH_EPISODES = 10  # before it is worth saying that something has not happened


def diagnose(run: Learner, grade: Grade | None = None) -> list[str]:
    """The weightiest first. Given the grade of the greedy policy, it can say more."""
    if run.done:
        return ["The start is a terminal, so there is nothing to learn."]
    if run.family is Family.BANDITS:
        return list(_bandit(run))
    if not run.problem.has_model:
        return [*_divergence(run), *_truncation(run)]
    if isinstance(run, Predictor):
        return [*_truncation(run), *_prediction(run)]
    return [*_experience(run), *_estimate(run, grade), *_method(run)]


def explain_driving(run: Learner, grade: Grade | None) -> str:
    """The one main reason why a car that learns by off-policy Monte Carlo drives as it does."""
    if run.tick == 0:
        return "The car knows nothing yet. Each move costs 1, so it will learn to hurry."
    if grade and grade.finishes:
        share = finishing_share(grade)
        return f"The greedy car finishes {share} of its laps. The rest circle for ever, so its mean is −∞."
    reasons, settings = diagnose(run, grade), run.settings
    hopeless = start_value(run.problem.model, run.problem.optimum.values) == -math.inf
    if reasons and (settings.textbook or settings.initial_q is not None or hopeless):
        return reasons[0]
    if grade and grade.value == -math.inf and not settings.textbook:
        return "It cannot finish from the line yet. Short runs from random states teach it the end first."
    steps, used = run.recent_mean("steps"), run.recent_mean("updates")
    text = "It explores, then learns Q backward from the finish, as long as each move was greedy"
    return text + (f": lately {used:,.0f} of {steps:,.0f} moves an episode." if run.round else ".")


def _experience(run: Learner) -> Iterator[str]:
    """What the episodes have failed to show it."""
    problem = run.problem
    optimum = start_value(problem.model, problem.optimum.values)
    if optimum == -math.inf:
        yield "Under these rules no policy is sure to finish, so even the best is worth −∞."
    if run.round >= _ENOUGH_EPISODES and optimum > 0 and not run.agent["rewarded"]:
        remedy = "more episodes, or a larger ε" if "epsilon" in run.catalogue() else "more episodes"
        yield f"It has not met a reward yet, so it cannot know the way. It needs {remedy}."
    yield from _truncation(run)


def _truncation(run: Learner) -> Iterator[str]:
    cap = run.state.hyperparameters.max_steps
    if not run.problem.endless and (share := run.recent_mean("cut")) > 0.2:
        dropped = not run.bootstraps and run.settings.textbook
        fate = "and dropped: they have no return" if dropped else "before they find a terminal"
        yield f"{share:.0%} of recent episodes from the start are cut at {cap:,} steps, {fate}."


def _bandit(run: Learner) -> Iterator[str]:
    counts = run.state.counts[:-1]
    if run.tick >= 10 * len(counts) and (untried := int((counts == 0).sum())):
        yield f"It has never pulled {untried} of the {len(counts)} arms, so it knows nothing of them."


def _divergence(run: Learner) -> Iterator[str]:
    if isinstance(run.q, Linear) and not abs(run.state.update["new"][0]) < _DIVERGED:
        active = run.q.features.squared_length
        yield (
            f"The weights have diverged. A step moves {active:g} of them at once, so an α above 1/{active:g} "
            "overshoots its target. Begin again with a smaller one."
        )


def _prediction(run: Predictor) -> Iterator[str]:
    """What keeps a predictor's error from falling. It never waits for the exact values."""
    given, counts = run.state.hyperparameters, run.state.counts
    if run.given.is_evaluated and (left_out := len(run.given.reached) - len(run.given.judged)):
        yield f"This policy may never finish from {left_out:,} states. The error leaves them out."
    if run.given.is_evaluated and given.alpha_by_count and run.round >= _ENOUGH_EPISODES:
        judged = run.given.judged
        if unseen := int((counts[judged] == 0).sum()):
            yield f"{unseen:,} of the {len(judged):,} states that it can reach have had no update yet."
    if run.settings.textbook and not run.bootstraps and run.problem.endless:
        yield f"This world never ends, so its returns are truncated at {given.max_steps:,} steps."


def _estimate(run: Learner, grade: Grade | None) -> Iterator[str]:
    """Why what it believes of the start is far from the truth."""
    if run.round < _ENOUGH_EPISODES or run.table != "Q":
        return
    believed, best = run.start_estimate(), start_value(run.problem.model, run.problem.optimum.values)
    averages = not run.bootstraps and run.in_force("step_floor") == 0
    if math.isfinite(best) and believed - best > abs(best) / 4 and run.initial_q > best + abs(best) / 4:
        yield (
            f"Its estimate is above the best possible, {best:z.3g}: actions tried too seldom are still near "
            f"the initial Q of {run.initial_q:z.3g}. More episodes bring them down."
        ).replace("-", "−")
    elif averages and grade and believed - grade.value > abs(believed) / 2:
        yield "Its estimate is far above what its policy earns: old returns never fade from a plain average."


def _method(run: Learner) -> Iterator[str]:
    """What the method cannot do in this world, however long it runs."""
    given = run.state.hyperparameters
    if run.table == "π" and run.problem.world.states_look_alike:
        yield "It cannot tell the states apart, so it stays short of the optimum, which needs that."
    if run.settings.textbook and not run.bootstraps:
        steps, updates = run.recent_mean("steps"), run.recent_mean("updates")
        if run.problem.endless:
            yield f"This world never ends, so its returns are truncated at {given.max_steps:,} steps."
        elif isinstance(run, OffPolicyMonteCarlo) and updates < steps / 4:
            yield f"Only each episode's greedy tail is learned from: {updates:,.0f} steps of {steps:,.0f}."
    if run.settings.textbook and isinstance(run, DynaQ) and not is_deterministic(run.problem.model):
        yield "Outcomes are random here, but the textbook's model remembers only the latest of each action."
    if run.on_policy and given.final_epsilon > 0 and given.epsilon_half_life == math.inf:
        yield "It learns to act well while exploring, so it may prefer a safer, slower way."
