"""The numbers of an approximate Q-learner, laid out for people: its sums, its updates and its results."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from solvers.agents.approximate_q import ApproximateQ
from solvers.agents.explain import Marks, feature_marks, feature_values
from solvers.agents.features import FEATURES
from solvers.learning.state import GOES_ON, Update
from solvers.mdp import Floats, Ints, start_value, state_count
from solvers.problem import Problem
from solvers.runs.run import Curves
from solvers.worlds.ghost_games import is_ghost_game
from solvers.worlds.pacman.maze import ACTION_NAMES
from solvers.worlds.pacman.state import Game

_WINDOW = 20  # rows of the log


class FeatureTerm(NamedTuple):
    """One feature's part in Q(s, a) = Σ weight × feature."""

    weight: float
    value: float

    @property
    def product(self) -> float:
        return self.weight * self.value


class Choice:
    """The moves on offer in one moment of a game, by name, as a learner's present weights judge them."""

    def __init__(self, run: ApproximateQ, game: Game) -> None:
        self._maze, self._game, weights = run.maze, game.copy(), run.weights
        self.terms = {
            ACTION_NAMES[action]: {name: FeatureTerm(weights[name], values[name]) for name in weights}
            for action, values in feature_values(run.maze, game).items()
        }
        self.q = {
            action: sum(each.product for each in terms.values()) for action, terms in self.terms.items()
        }
        self.best = [action for action, q in self.q.items() if q == max(self.q.values())]

    def marks(self, action: str, feature: str) -> Marks:
        return feature_marks(self._maze, self._game, ACTION_NAMES.index(action), feature)


class WeightUpdate(NamedTuple):
    """w ← w + α δ x(S, A), for the latest step."""

    choice: Choice  # in S
    action: str
    why: int  # GREEDY or EXPLORING
    terms: Update
    steps: dict[str, tuple[float, float]]  # by feature: x(S, A), and how far its weight moved


def latest_update(run: ApproximateQ) -> WeightUpdate | None:
    """None if it has made no step in this maze."""
    move, update = run.last_move, run.last_update()
    if move is None or update is None:
        return None
    choice, action, terms = Choice(run, move[0]), ACTION_NAMES[move[1]], update[1]
    steps = {name: (x, terms.alpha * terms.error * x) for name, (_, x) in choice.terms[action].items()}
    return WeightUpdate(choice, action, int(run.recent_steps(1)["why"][0]), terms, steps)


def is_held(run: ApproximateQ) -> bool:
    """Whether its step size is 0, so that it plays without learning."""
    return run.in_force("alpha") == run.in_force("final_alpha") == 0


class SampleGame:
    """Games beside a learner's own, played greedily with its weights of the moment. They teach it nothing."""

    def __init__(self, learner: ApproximateQ) -> None:
        self.run = ApproximateQ(
            learner.problem, features=learner.features, alpha=0, epsilon=0, seed=learner.round
        )

    @property
    def over(self) -> bool:
        return bool((self.run.recent_steps(1)["end"] != GOES_ON).any())

    def suits(self, learner: ApproximateQ) -> bool:
        return learner.problem is self.run.problem and learner.features == self.run.features

    def move(self, learner: ApproximateQ) -> None:
        self.run.q.weights[:] = learner.q.weights
        self.run.step()


class RecentResults(NamedTuple):
    """Moving means, with an entry for each row of a run's log."""

    games: Ints  # played so far
    window: Ints  # how many of the latest the means are over
    won: Floats  # the share
    score: Floats


def recent_results(curves: Curves, edits: Sequence[int] = ()) -> RecentResults:
    """No mean reaches back past an edit, so that each is of one set of settings. `edits` are ticks."""
    ends = np.arange(1, len(curves.rounds) + 1)
    fresh = np.append(0, np.searchsorted(curves.ticks, edits, side="right"))
    firsts = np.maximum(ends - _WINDOW, fresh[np.searchsorted(fresh, ends) - 1])
    played = np.append(0, np.cumsum(curves.counts))
    window = played[ends] - played[firsts]

    def moving_mean(figure: str) -> Floats:
        totals = np.append(0, np.cumsum(curves.means[figure] * curves.counts))
        return np.asarray((totals[ends] - totals[firsts]) / window)

    return RecentResults(curves.rounds, window, moving_mean("won").clip(0, 1), moving_mean("score"))


def best_score(problem: Problem) -> float | None:
    """The largest mean score of any policy, where it is known. A discounted value is no score."""
    if not problem.has_model or problem.model.gamma != 1:
        return None
    return start_value(problem.model, problem.optimum.values)


def count_states(problem: Problem) -> str:
    """Such as "1,024" or, where they cannot be listed, "up to 3.1 × 10^38"."""
    world = problem.world
    if problem.has_model or not is_ghost_game(world):
        return f"{state_count(problem.model):,}"
    return world.states_in_words()


def weight_rows(run: ApproximateQ) -> Iterator[Sequence[object]]:
    yield "feature", "weight", "meaning"
    for name, weight in run.weights.items():
        yield name, weight, FEATURES[name].meaning
