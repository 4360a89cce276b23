"""Choosing ε, α or the algorithm, to learn well within a budget of episodes."""

from typing import Any, NamedTuple

import numpy as np

from solvers.algorithms import SETTINGS, read_settings
from solvers.bandits import BANDIT_LEARNERS
from solvers.errors import InputError
from solvers.exact import evaluate_starts
from solvers.learning import LEARNERS, PREDICTORS, Learner
from solvers.learning.prediction import Predictor
from solvers.mdp import Floats, Policy, mean_value
from solvers.problem import Problem
from solvers.runs.units import Unit
from solvers.teaching.goals.dials import Notches, all_settings, in_words, named, read_dials, read_setting
from solvers.teaching.goals.goal import Learn
from solvers.teaching.goals.observations import (
    endings_in_words,
    error_in_words,
    observe,
    pulls_in_words,
    train_counting_endings,
)
from solvers.teaching.goals.training import Observed, TrainingJudge, Trial
from solvers.teaching.numbers import rounded
from solvers.worlds.description import Rule

_KINDS = LEARNERS | PREDICTORS | BANDIT_LEARNERS
_MEASURES = {
    "policy": "Value of what he learned",
    "returns": "Mean return while learning",
    "error": "Error of his values",
}
_USUAL: dict[str, Any] = {"algorithm": "q-learning", "textbook": True, "max_steps": 200}
_SNAPSHOTS = 40
_MOST_STEPS = 2 * 10**9  # real and imagined, over all choices and seeds


class LearnerAtEpisode(NamedTuple):
    episode: int
    values: Floats  # the best Q of each state, or a predictor's V
    policy: Policy
    learner: Learner  # a copy


class LearnJudge(TrainingJudge[Learn, Notches]):
    def __init__(self, goal: Learn, problem: Problem) -> None:
        super().__init__(goal, problem)
        if not problem.has_model:
            raise InputError(problem.world.why_no_model())
        if goal.measure == "error" and problem.world.own_learners:
            raise InputError(f"A {problem.world.noun} is scored by its policy or its returns.")
        self.lower_is_better = goal.measure == "error"
        suited = PREDICTORS if self.lower_is_better else problem.world.own_learners or LEARNERS
        self._algorithm = Rule("Algorithm", "The rule that he learns by", tuple(suited))
        dials = read_dials(goal.dials, {"algorithm": self._algorithm, **SETTINGS})
        titles = {name: _KINDS[name].title for name in suited}
        self.dials = [dial._replace(titles=titles) for dial in dials]
        given = goal.settings or {}
        self.blank = tuple(dial.notch_of(given.get(dial.name, dial.stops[0])) for dial in self.dials)
        self.attempts = all_settings(self.dials)
        self.among = f"all {len(self.attempts)} settings, each with {goal.seeds} learners"
        self.measure = _MEASURES[goal.measure]

    @classmethod
    def kernel_stages(cls, goal: Learn) -> tuple[str, ...]:
        offered = goal.dials.get("algorithm")
        names = offered if isinstance(offered, list) else [(_USUAL | dict(goal.settings or {}))["algorithm"]]
        return "rollouts", *(name for name in _KINDS if name in names)

    def learner(self, attempt: Notches, seed: int) -> Learner:
        settings = _USUAL | dict(self.goal.settings or {}) | named(self.dials, attempt)
        kind = _KINDS[str(self._algorithm.read("algorithm", settings.pop("algorithm")))]
        if unknown := settings.keys() - kind.catalogue().keys():
            raise InputError(f"{kind.name} has no setting {min(unknown)!r}.")
        settings = read_settings(settings) | {"seed": seed, "episodes": self.goal.episodes}
        return kind(self.problem, **settings)

    def trial(self, attempt: Notches, seed: int) -> Trial:
        learner = self.learner(attempt, seed)
        self._check_work(learner)
        endings = train_counting_endings(learner, self.goal.episodes)
        return Trial(self._score(learner), observe(learner, endings))

    def _score(self, learner: Learner) -> float:
        if self.goal.measure == "policy":
            return mean_value(evaluate_starts(self.problem.model, learner.policy()))
        if isinstance(learner, Predictor):
            return learner.given.rms_error(learner.learned())
        curves = learner.curves()
        return float(np.average(curves.means["return"], weights=curves.counts))

    def account(self, mean: Observed) -> str:
        if "tried" in mean:
            return pulls_in_words(mean)
        if "error" in mean:
            return error_in_words(mean)
        belief = f" On average he believes that the start is worth {rounded(mean['estimate'])}."
        return endings_in_words(self.problem, mean) + (belief if self.goal.measure == "policy" else "")

    def _check_work(self, learner: Learner) -> None:
        episodes = len(self.attempts) * self.goal.seeds * self.goal.episodes
        updates_a_step = 1 + getattr(learner.settings, "planning_steps", 0)
        if episodes * learner.state.hyperparameters.max_steps * updates_a_step > _MOST_STEPS:
            raise InputError(
                f"Training every choice could take over {_MOST_STEPS:,} steps. "
                "Lower max_steps, planning_steps, episodes or seeds."
            )

    def film(self, attempt: Notches) -> list[LearnerAtEpisode]:
        """The median learner, as it learns."""
        scores = [trial.score for trial in self.trials[self.attempts.index(attempt)]]
        seed = int(np.argsort(scores)[self.goal.seeds // 2])
        learner, snapshots = self.learner(attempt, seed), []
        for episode in np.unique(np.linspace(0, self.goal.episodes, _SNAPSHOTS).round().astype(int)).tolist():
            learner.step(episode - learner.round, Unit.ROUND)
            copy = learner.edited(self.problem, learner.settings)
            snapshots.append(LearnerAtEpisode(episode, copy.values(), copy.policy(), copy))
        return snapshots

    def read(self, written: object) -> Notches:
        return read_setting(self.dials, written)

    def in_words(self, attempt: Notches) -> str:
        return in_words(self.dials, attempt)
