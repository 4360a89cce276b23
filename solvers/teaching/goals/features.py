"""Choosing the few features that Pac-Man learns with, scored by the games that he then plays."""

from itertools import combinations

from solvers.agents.approximate_q import ApproximateQ
from solvers.agents.features import FEATURES
from solvers.errors import InputError, check_name
from solvers.problem import Problem
from solvers.runs.units import Unit
from solvers.simulation.games import play_games
from solvers.teaching.goals.goal import ChooseFeatures
from solvers.teaching.goals.training import Observed, TrainingJudge, Trial, share
from solvers.teaching.numbers import rounded
from solvers.text.tables import typed
from solvers.worlds.ghost_games import playable_maze
from solvers.worlds.pacman.state import Game, score

Chosen = frozenset[str]

_TEST_GAMES, _MOST_TURNS, _AUDITIONS = 40, 300, 7
_ENDINGS = ("won", "was caught in", "ran out of time in")


class FeaturesJudge(TrainingJudge[ChooseFeatures, Chosen]):
    measure = "Mean score after training"
    blank = frozenset[str]()

    def __init__(self, goal: ChooseFeatures, problem: Problem) -> None:
        super().__init__(goal, problem)
        for name in goal.offered:
            check_name(name, FEATURES, "feature")
        self.maze = playable_maze(problem.world)
        self.offered = [FEATURES[name] for name in dict.fromkeys(goal.offered)]
        names, counts = [each.name for each in self.offered], range(min(goal.pieces, len(self.offered)) + 1)
        self.attempts = [frozenset(chosen) for count in counts for chosen in combinations(names, count)]
        self.among = f"all {len(self.attempts)} choices, each with {goal.seeds} learners"

    @classmethod
    def kernel_stages(cls, goal: ChooseFeatures) -> tuple[str, ...]:
        return ApproximateQ.name, "arcade"

    def trained(self, attempt: Chosen, seed: int) -> ApproximateQ:
        features = [name for name in FEATURES if name in attempt or name == "bias"]
        episodes = self.goal.episodes
        learner = ApproximateQ(
            self.problem, features=features, episodes=episodes, max_steps=_MOST_TURNS, seed=seed
        )
        learner.step(episodes, Unit.ROUND)
        return learner

    def trial(self, attempt: Chosen, seed: int) -> Trial:
        learner = self.trained(attempt, seed)
        games = play_games(learner.maze, learner.player, _TEST_GAMES, max_steps=_MOST_TURNS, seed=seed)
        won = games.won or 0
        counts = won, games.finished - won, games.count - games.finished
        shares = {ending: count / games.count for ending, count in zip(_ENDINGS, counts, strict=True)}
        return Trial(games.mean, shares | {name: learner.weights[name] for name in attempt})

    def complete(self, attempt: Chosen) -> bool:
        """A few pellets before every catch beat doing nothing, but are no pass where he could gain points."""
        return self.value(attempt) > 0 or self.best <= 0

    def account(self, mean: Observed) -> str:
        """A weight's sign shows whether he learned to seek what the feature tells of, or to shun it."""
        endings = ", ".join(f"{ending} {share(mean[ending])}" for ending in _ENDINGS if mean[ending])
        weights = [f"{each.label} {rounded(mean[each.name])}" for each in self.offered if each.name in mean]
        return f"Of his games after training, he {endings}." + (
            f" Mean weights: {', '.join(weights)}." if weights else ""
        )

    def film(self, attempt: Chosen) -> list[Game]:
        """A typical game of the first learner's, turn by turn, once it has stopped learning and exploring."""
        learner = self.trained(attempt, 0)
        learner = learner.edited(self.problem, learner.settings.changed(alpha=0, epsilon=0))
        games: list[list[Game]] = []
        for _ in range(_AUDITIONS):
            games.append([learner.game.copy()])
            played = learner.round
            while learner.round == played and not learner.done:
                learner.step()
                if move := learner.last_move:
                    games[-1].append(move[2].copy())
        return sorted(games, key=lambda game: score(game[-1]))[_AUDITIONS // 2]

    def read(self, written: object) -> Chosen:
        attempt = frozenset(typed(each, str, "Each feature") for each in typed(written, list, "The solution"))
        if attempt not in self.attempts:
            raise InputError(f"The solution lists at most {self.goal.pieces} of the features offered.")
        return attempt

    def in_words(self, attempt: Chosen) -> str:
        return " + ".join(each.label for each in self.offered if each.name in attempt) or "No feature"

    def working(self, attempt: Chosen) -> list[str]:
        weights = self.trained(attempt, 0).weights
        learned = [
            f"{each.label} {rounded(weights[each.name])}" for each in self.offered if each.name in attempt
        ]
        lines = super().working(attempt)
        return [*lines, f"Weights learned: {', '.join(learned)}."] if learned else lines
