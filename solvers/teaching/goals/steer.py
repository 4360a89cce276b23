"""Steering and driving, scored by decisions: each move loses V*(s) − Q*(s, a), whatever luck then does."""

from collections.abc import Callable

import numpy as np
from numpy.random import Generator

from solvers.caching import cached_property
from solvers.errors import InputError
from solvers.mdp import Floats, Policy, uniform_policy
from solvers.problem import Problem
from solvers.simulation.trajectory import Trajectory
from solvers.teaching.goals.goal import Drive, Steer
from solvers.teaching.goals.judge import (
    SAMPLES,
    TIE,
    Judge,
    action_of,
    action_values_in_words,
    points_at_stake,
)
from solvers.teaching.numbers import rounded
from solvers.text.tables import typed
from solvers.worlds.compass import ACTIONS, ARROWS
from solvers.worlds.racetrack import ACCELERATIONS

Moves = tuple[str, ...]
"""The names of actions."""

MOST_MOVES = 200
_CARELESSNESS = 0.25


def read_moves(written: object) -> Moves:
    """From arrows such as ">>^", or names with spaces between, or a list of names, which may hold spaces."""
    if isinstance(written, list):
        return tuple(typed(each, str, "A move") for each in written)
    names: list[str] = []
    for word in typed(written, str, "A list of moves").split():
        names += [ACTIONS[ARROWS.index(arrow)] for arrow in word] if set(word) <= set(ARROWS) else [word]
    return tuple(names)


def make_move(problem: Problem, episode: Trajectory, name: str) -> None:
    names, time = problem.layout.action_names, episode.length
    if episode.over(time) or name not in names or not episode.take_action(names.index(name), time):
        why = "the episode is over" if episode.over(time) else "it is not offered there"
        raise InputError(f"Move {time + 1} cannot be {name!r}: {why}.")


class SteerJudge(Judge[Steer | Drive, Moves]):
    measure, lower_is_better = "Points lost by choices", True
    among = f"{SAMPLES} players who make one move in four at random"
    blank = ()

    @cached_property
    def stake(self) -> float:
        return points_at_stake(self.problem)

    @cached_property
    def alternatives(self) -> Floats:
        careless = (1 - _CARELESSNESS) * self.problem.optimum.policy
        careless += _CARELESSNESS * uniform_policy(self.problem.model)
        return np.array(
            [self._lost(self._follow(careless, seed)) for seed in self.until_cancelled(range(SAMPLES))]
        )

    def episode(self, attempt: Moves) -> Trajectory:
        """The seed fixes the luck of each move, so taking one back does not draw it again."""
        episode = self._begin(self.goal.seed)
        for name in attempt:
            make_move(self.problem, episode, name)
        return episode

    def losses(self, attempt: Moves) -> Floats:
        """What each move gave away, discounted back to the start."""
        advantages = self.episode(attempt).score(len(attempt), self.problem.optimum).advantages
        return np.asarray(-advantages * self.problem.model.gamma ** np.arange(len(attempt)))

    def read(self, written: object) -> Moves:
        return read_moves(written)

    def search(self) -> Moves:
        return self._play(lambda _: self.problem.optimum.policy)

    def random_attempt(self, rng: Generator) -> Moves:
        return self._play(lambda _: rng.random(len(self.problem.model.action)))

    def complete(self, attempt: Moves) -> bool:
        return self.episode(attempt).finished(len(attempt))

    def value(self, attempt: Moves) -> float:
        return self._lost(self.episode(attempt))

    def verdict(self, attempt: Moves) -> str:
        losses = self.losses(attempt)
        if not self.complete(attempt):
            return f"After {len(attempt)} moves the episode has not ended."
        luck = self.episode(attempt).score(len(attempt), self.problem.optimum).luck
        aside = ""
        if abs(luck) > 0.005:
            aside = f" Luck {'gave' if luck > 0 else 'took'} {rounded(abs(luck))}, which does not count."
        if mistakes := int(np.count_nonzero(losses > TIE)):
            which = "One move was" if mistakes == 1 else f"{mistakes} moves were"
            if not self.problem.world.shape:  # it may have no place to mark them on
                time = int(np.argmax(losses > TIE))
                where = self.problem.layout.describe(self.episode(attempt).state(time))
                first = "It" if mistakes == 1 else "The first"
                return f"{which} not the best. {first} was “{attempt[time]}” at {where}.{aside}"
            cost = "costs on average" if aside else "costs"
            return f"{which} not the best. The board shows what that {cost}.{aside}"
        return f"Every move was the best.{aside}"

    def working(self, attempt: Moves) -> list[str]:
        """The first move, and the first two changes of direction."""
        problem, steps = self.problem, self.episode(attempt).steps(len(attempt))
        turns = [time for time in range(len(attempt)) if not time or attempt[time] != attempt[time - 1]]
        lines = [
            f"Move {time + 1}: {action_values_in_words(problem, int(steps['state'][time]), attempt[time])}."
            for time in turns[:3]
        ]
        return ["What each move is worth, with the best play after it:", *lines]

    def _begin(self, seed: int) -> Trajectory:
        starts = self.problem.model.starts
        return Trajectory(self.problem.model, seed, MOST_MOVES, int(starts[len(starts) // 2]))

    def _follow(self, policy: Policy, seed: int) -> Trajectory:
        episode = self._begin(seed)
        episode.follow(policy, MOST_MOVES)
        return episode

    def _play(self, preference: Callable[[int], Floats]) -> Moves:
        """With the luck that a person would have. `Trajectory.follow` spends some on drawing actions."""
        episode, first_pair, moves = self._begin(self.goal.seed), self.problem.model.first_pair, []
        while not episode.over(time := episode.length):
            first, end = first_pair[episode.state(time) :][:2].tolist()
            episode.take(pair := first + int(preference(time)[first:end].argmax()), time)
            moves.append(action_of(self.problem, pair))
        return tuple(moves)

    def _lost(self, episode: Trajectory) -> float:
        return 0.0 - episode.score(episode.length, self.problem.optimum).decisions


class DriveJudge(SteerJudge):
    measure = "Moves lost by choices"
    among = f"{SAMPLES} drivers who make one move in four at random"

    @classmethod
    def kernel_stages(cls, goal: Steer | Drive) -> tuple[str, ...]:
        return "rollouts", "racing"

    def search(self) -> Moves:
        """Of equally good moves, the gentlest, so that the ghost does not weave."""
        push = np.abs(ACCELERATIONS).sum(axis=1)[self.problem.model.action]
        return self._play(lambda _: self.problem.optimum.best - push / 10)

    def stars(self, attempt: Moves) -> int:
        """Any finish earns one."""
        return max(super().stars(attempt), int(self.complete(attempt)))

    def verdict(self, attempt: Moves) -> str:
        race = f"You took {len(attempt)} moves, and the ghost {len(self.solution)} moves. "
        return (race if self.complete(attempt) else "") + super().verdict(attempt)
