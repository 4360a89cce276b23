"""Ordinary against weighted importance sampling (Sutton and Barto, 2nd edition, section 5.5).

Both estimate a target policy's start value from the same episodes of a behaviour that explores around it.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from solvers.errors import InputError
from solvers.exact import evaluate_starts
from solvers.jit import kernel
from solvers.mdp import Floats, Ints, Model, policy_of_choices
from solvers.operators import arrive, draw_outcome, draw_start, pair_span, signed, terminal_value
from solvers.problem import Problem
from solvers.rng import Rng, below, make_rng, uniform
from solvers.worlds import TrackWorld
from solvers.worlds.racetrack import FINISH, ROAD, START, WALL, TrackRules

_SHORT_TRACK = ("#...F", "#...F", "..###", "..###", "..###", "SS###")


def short_track() -> TrackWorld:
    """Short enough that a behaviour often matches the target all the way, and noisy enough to crash."""
    ground = {"#": WALL, ".": ROAD, "S": START, "F": FINISH}
    cells = np.array([[ground[symbol] for symbol in row] for row in _SHORT_TRACK], np.int8)
    return TrackWorld(title="Short track", cells=cells, rules=TrackRules(noise=0.2))


class Estimator(NamedTuple):
    """One estimator's results. Each array has an entry for every number in `SamplingResult.episodes`."""

    runs: Floats  # a row for each
    mean: Floats
    bias: Floats
    spread: Floats  # the standard deviation over the runs
    error: Floats  # the root of the mean squared error
    middle: Floats  # the two bounds within which nine runs in ten lie

    @classmethod
    def of(cls, runs: Floats, truth: float) -> "Estimator":
        mean, spread = runs.mean(axis=0), runs.std(axis=0)
        middle = np.quantile(runs, (0.05, 0.95), axis=0)
        return cls(runs, mean, mean - truth, spread, np.hypot(mean - truth, spread), middle)


class SamplingResult(NamedTuple):
    episodes: Ints
    ordinary: Estimator  # Σ ρ G / n
    weighted: Estimator  # Σ ρ G / Σ ρ, or 0 until an episode has any weight
    truth: float
    matched: float  # the share of episodes with any weight
    heaviest: float  # the largest ρ

    def rows(self) -> Iterator[list[object]]:
        """For a spreadsheet, the heading first."""
        yield [
            "episodes",
            "true value",
            "ordinary mean",
            "ordinary spread",
            "weighted mean",
            "weighted spread",
        ]
        figures = (self.ordinary.mean, self.ordinary.spread, self.weighted.mean, self.weighted.spread)
        for count, numbers in zip(self.episodes.tolist(), np.transpose(figures).tolist(), strict=True):
            yield [count, self.truth, *numbers]


def estimate_start_value(
    problem: Problem, epsilon: float = 0.3, runs: int = 4000, episodes: int = 1000, seed: int = 0
) -> SamplingResult:
    """The target is an optimal policy, and the behaviour is ε-greedy around it."""
    if problem.endless:
        raise InputError("Importance sampling needs episodes, and this world never ends.")
    model = problem.model
    taken = np.flatnonzero(problem.optimum.policy)
    target = taken[np.searchsorted(taken, model.first_pair[:-1])]
    counts = np.unique(np.geomspace(1, episodes, 61).round().astype(np.int64))
    ordinary, weighted = np.empty((2, runs, len(counts)))
    matched, heaviest = _estimate(
        model, target, float(epsilon), problem.default_max_steps, make_rng(seed), counts, ordinary, weighted
    )
    truth = float(evaluate_starts(model, policy_of_choices(model, target)).mean())
    both = Estimator.of(ordinary, truth), Estimator.of(weighted, truth)
    return SamplingResult(counts, *both, truth, matched / (runs * episodes), heaviest)


@kernel
def _estimate(
    model: Model,
    target: Ints,
    epsilon: float,
    max_steps: int,
    rng: Rng,
    counts: Ints,
    ordinary: Floats,
    weighted: Floats,
) -> tuple[int, float]:
    matched, heaviest = 0, 0.0
    for run in range(len(ordinary)):
        seen, weights, weighted_returns = 0, 0.0, 0.0
        for column in range(len(counts)):
            while seen < counts[column]:
                weight, episode_return = _weigh_episode(model, target, epsilon, max_steps, rng)
                seen += 1
                weights += weight
                weighted_returns += weight * episode_return
                matched, heaviest = matched + (weight > 0), max(heaviest, weight)
            ordinary[run, column] = weighted_returns / seen
            weighted[run, column] = weighted_returns / weights if weights > 0 else 0.0
    return matched, heaviest


@kernel
def _weigh_episode(
    model: Model, target: Ints, epsilon: float, max_steps: int, rng: Rng
) -> tuple[float, float]:
    """One episode's ρ = Π π(a | s) / b(a | s), and its return. It is left as soon as ρ is 0.

    That keeps ρ from overflowing too: its mean is 1, so it passes x in at most one episode of x.
    """
    state, weight, episode_return, discount = draw_start(model, rng), 1.0, 0.0, 1.0
    for _ in range(max_steps):
        if model.terminal[state]:
            return weight, episode_return + discount * terminal_value(model, state)
        first, end = pair_span(model, state)
        if uniform(rng) < epsilon and first + below(rng, end - first) != target[state]:
            break
        weight /= 1.0 - epsilon + epsilon / (end - first)
        outcome = draw_outcome(model, signed(target[state]), rng)
        episode_return += discount * model.payoff[outcome]
        discount *= model.gamma
        state = arrive(model, outcome, rng)
    return 0.0, 0.0
